"""Shader files, with their includes and defines filled in."""

import re
from collections.abc import Mapping
from pathlib import Path

from gpulife.core.errors import Error


def _find(folder: Path, name: str) -> Path:
    """Names are unique, so shaders include one another with no word of their subfolders."""
    return next(folder.glob(f"*/{name}"), folder / name)


def read_shader(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise Error(
            f"cannot read the shader {path}: {error.strerror}. "
            "The folder must be a whole copy of shaders/"
        ) from None


def shader_source(
    folder: Path, name: str, defines: Mapping[str, int], generated: Mapping[str, str]
) -> str:
    """`generated` holds the text of the includes that are no files."""

    def expand(name: str, parents: tuple[str, ...]) -> str:
        if name in parents:
            raise Error(f"the shader {_find(folder, name)} includes itself: remove that #include")
        text = generated[name] if name in generated else read_shader(_find(folder, name))
        # GLSL 3.30 has no line continuation, and some drivers refuse non-ASCII even in comments.
        text = re.sub(r"//.*", "", text).replace("\\\n", " ")
        return re.sub(r'(?m)^#include "(.+)"', lambda m: expand(m[1], (*parents, name)), text)

    version, _, body = expand(name, ()).lstrip().partition("\n")
    values = "".join(f"#define {key} {int(value)}\n" for key, value in defines.items())
    return f"{version}\n{values}{body}"
