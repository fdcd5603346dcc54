"""Lets `verify` check a copy of the shaders of 0.1.0, wrapped in what the host now expects."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gpulife.core.resources import resource_dir
from gpulife.engines.verification import Case
from gpulife.gl.sources import read_shader

_UNCHANGED = (
    *("step.frag", "blocks.vert", "cells.glsl", "cover.vert", "list.glsl", "noise.glsl"),
    *("rim.frag", "rim.glsl", "rim.vert", "scatter.frag"),
)
_PAINTERS = {"survey": "uvec4(summary, 0u, 0u)", "gather": "tray", "seam": "rim"}
"""These were fragment shaders, with these outputs."""

_RULE = """#include "rule.glsl"
Row rule(Line above, Line here, Line below, bool odd) {
    return rule(above, here, below, odd, false);
}
"""
# Its list held blocks, and now holds strips. So each strip has its whole block computed, which
# takes up to four invocations where the host starts one.
_BLOCK_OF_STRIP = """#include "list.glsl"
#define listed_block(i) (listed_block(i) & ivec2(0xFFFF, 0x3FFF)) / ivec2(BLOCK.x, 1)
"""


def is_old(folder: Path) -> bool:
    """They were not yet filed in subfolders."""
    return (folder / "survey.frag").exists()


def has_kernel_for(case: Case) -> bool:
    return case.kernel.compiled and case.kernel.shader.startswith("step.") and not case.pooled


@contextmanager
def upgraded(old: Path) -> Iterator[Path]:
    """A temporary folder of today's shaders, with the old ones in their places."""

    def read(name: str) -> str:
        return read_shader(old / name)

    texts = {name: read(name) for name in _UNCHANGED}
    texts["rim.glsl"] += "\n#define STRIPS 3\n"
    texts["life.glsl"] = read("life.glsl").replace('#include "rule.glsl"', _RULE)
    strips = read("step.comp").replace('#include "list.glsl"', _BLOCK_OF_STRIP)
    texts["step.comp"] = re.sub(r"local_size_x\s*=\s*\d+", "local_size_x = 256", strips)
    for name, output in _PAINTERS.items():
        body = re.sub(r"(?m)^(#version.*|out )", "", read(f"{name}.frag"))
        body = body.replace("gl_FragCoord", "painted").replace("main(", "old_main(")
        texts[f"{name}.glsl"] = (
            f"ivec2 painted;\n{body}\n"
            f"uvec4 paint(ivec2 place) {{ painted = place; old_main(); return {output}; }}\n"
        )
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(resource_dir("shaders"), Path(temporary, "shaders")))
        for path in folder.glob("*/*"):
            if path.name in texts:
                path.write_text(texts[path.name], "utf-8")
        yield folder
