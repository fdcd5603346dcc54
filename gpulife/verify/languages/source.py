"""Finds the shader that a file holds, or those that are meant among several."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from pathlib import Path

from gpulife.base.encoding import decode
from gpulife.base.errors import Error, printable
from gpulife.gl.sources import Line, expanded, read_bytes, shown, text_of, without_comments
from gpulife.verify.languages import dialects, hosts, templates, wgsl
from gpulife.verify.languages.shader import INSTEAD

FOREIGN = {
    "ISF": r"\b(?:IMG_(?:NORM_|THIS_)*PIXEL|isf_FragNormCoord)\b",
    "Godot's shading language": r"\bshader_type\s+\w+\s*;",
    "Metal": r"\bmetal_stdlib\b|\bnamespace\s+metal\b|\[\[\s*(thread_position|stage_in|texture\()",
    "HLSL": r"\[\s*numthreads\b|:\s*(?i:SV_\w+)|\)\s*:\s*COLOR|\b(RWTexture2D|cbuffer|CGPROGRAM)\b",
}
FOREIGN_SUFFIXES = {".hlsl": "HLSL", ".metal": "Metal", ".gdshader": "Godot's shading language"}
VERTEX = r"\bgl_(?:Position|VertexID)\b"
_TURNS_OVER = r"\b(?:vTexCoord|fragTexCoord)\b"
_TURNERS = r"(?i)\bp5\b|raylib|createCanvas"
_SHADER = rf"\bvoid\s+main(?:Image)?\s*\(|{wgsl.STAGE}|{dialects.EARLY_WGSL}|{dialects.LOVE}"
_READS = r"\b(?:texture|[tT]exel|imageLoad|buffer)|\w\s*\["
_COMPARED = r"(?:[=!]=|[<>]=?|\bcase)\s*"
_THREE, _NEIGHBOURS = rf"{_COMPARED}(?:3|2\.[5-9])(?!\d)", "(?i)neighbo"
_SIGNS = (_THREE, _NEIGHBOURS), (_THREE,), (_NEIGHBOURS,), (rf"{_COMPARED}2(?!\d)",)
"""What tells the shaders that step from those that draw and seed, the surest first."""
NO_SIGN = len(_SIGNS)


@dataclass(frozen=True)
class Source:
    name: str
    """Of the file, fit to be printed."""
    lines: list[Line]
    """With includes and without comments."""
    holes: frozenset[str]
    """The names of what the host puts into the text."""
    host: str
    """The suffix of the program or page that holds it, if one does."""
    may_turn: bool
    """It is for p5 or raylib, which draw a target upside down, and so it may turn that back."""
    entry: str | None = None
    """The entry point of WGSL. GLSL has none."""
    number: int = 1
    rank: int = 0
    """Of the first sign of a step that it shows."""
    sizes: Mapping[str, str] = field(default_factory=dict)
    """What each name means that is still in a hole."""
    assumed: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return text_of(self.lines)

    @property
    def place(self) -> str:
        start = rf"\bfn\s+{self.entry}\b" if self.entry else _SHADER
        line = next((each for each in self.lines if re.search(start, each.text)), self.lines[0])
        return f"line {line.origin.rpartition(':')[2]}" + (f", {self.entry}" if self.entry else "")

    def with_text(self, text: str) -> "Source":
        """Lines that are added at the end count as the last."""
        origins = chain((line.origin for line in self.lines), repeat(self.lines[-1].origin))
        return replace(self, lines=list(map(Line, text.removesuffix("\n").split("\n"), origins)))

    def with_values(self, values: Mapping[str, float]) -> "Source":
        return self.with_text(templates.with_values(self.text, values))

    def with_sizes(self) -> "Source":
        """Each hole that is left must be a workgroup's side, which is filled, or the board's."""
        source, meanings = self, templates.meanings_in(self.text) | dict(self.sizes)
        if groups := [name for name in meanings if meanings[name] == "workgroup"]:
            source = source.with_values(dict.fromkeys(groups, templates.USUAL_WORKGROUP))
            source = source.assuming(f"a workgroup's side is {templates.USUAL_WORKGROUP}")
        sizes = {name: each for name, each in meanings.items() if each and name not in groups}
        for line in source.with_values(dict.fromkeys(sizes, 64)).lines:
            if hole := hosts.HOLE.search(line.text):
                flag = shlex.quote(f"{printable(hosts.hole_name(hole[1]), 60)}=VALUE")
                raise Error(f"{line.origin}: the host fills in a value here: give --uniform {flag}")
        note = [f"the host writes {', '.join(sizes)} into the text"] * bool(sizes)
        return replace(source, sizes=sizes, assumed=(*source.assumed, *note))

    def assuming(self, note: str) -> "Source":
        return replace(self, assumed=(*self.assumed, note))


def file_and_number(path: Path) -> tuple[Path, int | None]:
    """Splits FILE#2, unless a file has that whole name."""
    match = re.fullmatch(r"(.+)#([0-9]{1,9})", str(path))
    return (Path(match[1]), int(match[2])) if match and not os.path.exists(path) else (path, None)


def find_sources(
    named: Path, given: Mapping[str, object], opening: Callable[[Path], object] = str
) -> list[Source]:
    """The likeliest to step the cells first. `opening` is told of each file that is read."""
    path, picked = file_and_number(named)
    every = [replace(each, rank=_rank(each)) for each in _sources(path, given, opening)]
    found = [each for each in every if not re.search(VERTEX, each.text)] if every[1:] else every
    found = [replace(each, number=n) for n, each in enumerate(found, start=1)]
    if not found:
        raise Error(f"{shown(path)} holds no fragment or compute shader. {INSTEAD}")
    if picked is not None:
        if not 0 < picked <= len(found):
            raise which_of(found)
        return [found[picked - 1]]
    if min(each.rank for each in every) == 0 and min(each.rank for each in found) >= NO_SIGN:
        raise Error(f"{shown(path)} seems to step its cells in a vertex shader. {INSTEAD}")
    if found[1:]:
        note = f"the shader is #{{0.number}} of {len(found)}, at {{0.place}}"
        found = [each.assuming(note.format(each)) for each in found]
    return sorted(found, key=lambda each: each.rank)


def which_of(sources: list[Source]) -> Error:
    choices = ", or ".join(f"{each.name}#{each.number} ({each.place})" for each in sources[:9])
    return Error(f"say which shader is meant: give {choices}{', or another' * bool(sources[9:])}")


def _rank(source: Source) -> int:
    code = wgsl.reached(source.text, source.entry) if source.entry else source.text
    if not re.search(_READS, code):
        return NO_SIGN + 1
    met = (all(re.search(each, code) for each in signs) for signs in _SIGNS)
    return next((rank for rank, found in enumerate(met) if found), NO_SIGN)


def _sources(
    path: Path, given: Mapping[str, object], opening: Callable[[Path], object]
) -> Iterator[Source]:
    def read(each: Path) -> str:
        opening(each)
        return re.sub(r"\r\n?", "\n", decode(read_bytes(each)))

    host, suffix = read(path), path.suffix.lower()
    if "\0" in host:
        raise Error(f"{shown(path)} is not text. {INSTEAD}")
    strings = hosts.strings(host, suffix)
    shaders = [each for each in strings if re.search(_SHADER, each.text)]
    versioned = without_comments(host).lstrip().startswith("#version")
    hosted = bool(shaders) or (suffix in hosts.SUFFIXES and not versioned)
    if not hosted:
        strings = shaders = [hosts.whole(host)]
    if shaders[dialects.MOST_SHADERS :]:
        raise Error(f"{shown(path)} holds over {dialects.MOST_SHADERS} shaders")
    _refuse_foreign(path, [each.text for each in shaders or strings])
    for string, holes in templates.completed(shaders, strings, host * hosted, given):
        lines = _lines(path, string.text, string.line_numbers(), read)
        turns = re.search(_TURNS_OVER, string.text) and (not hosted or re.search(_TURNERS, host))
        sizes = {n: str(it) for n, it in given.items() if n in holes and str(it) in templates.FIRST}
        source = Source(shown(path), lines, holes, suffix * hosted, bool(turns), sizes=sizes)
        if dialects.is_early_wgsl(source.text):
            source = source.with_text(dialects.todays_wgsl(source.text))
            source = source.assuming("it is in an early draft of WGSL, which is translated")
        if suffix == ".wgsl" or re.search(wgsl.STAGE, source.text):
            if (bound := dialects.with_bindings(source.text)) != source.text:
                source = source.with_text(bound).assuming("the host numbers the bindings")
            yield from (replace(source, entry=each) for each in wgsl.entry_points(source.text))
        else:
            yield from map(source.with_text, dialects.glsl_shaders(source.text))


def _lines(path: Path, text: str, numbers: list[int], read: Callable[[Path], str]) -> list[Line]:
    def without_chunks(each: Path) -> str:
        """Unless they are files, includes in <> are a library's own chunks, as in three.js."""
        return re.sub(
            r"#[ \t]*include[ \t]*<([\w./]{1,99})>",
            lambda chunk: chunk[0] if (each.parent / chunk[1]).exists() else "",
            text if each == path else read(each),
        )

    name = shown(path)
    origins = {f"{name}:{index}": f"{name}:{line}" for index, line in enumerate(numbers, start=1)}
    lines = expanded(path, without_chunks, lambda name, by: by.parent / name)
    return [Line(line.text, origins.get(line.origin, line.origin)) for line in lines]


def _refuse_foreign(path: Path, texts: list[str]) -> None:
    language = FOREIGN_SUFFIXES.get(path.suffix.lower())
    for text in texts:
        if re.match(r'\s*/\*\s*\{[^*]*"(?:ISFVSN|INPUTS|PASSES)"', text):
            language = "ISF"
        code = without_comments(text)
        signs = (name for name, sign in FOREIGN.items() if re.search(sign, code))
        language = language or next(signs, None)
    if language:
        raise Error(f"{shown(path)} is in {language}, which verify does not run. {INSTEAD}")
