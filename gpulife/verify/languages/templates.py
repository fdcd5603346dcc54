"""What a host writes into a shader's text: a header, macros, constants and the board's size."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from gpulife.gl.sources import without_comments
from gpulife.verify.languages.hosts import HOLE, Piece, String, as_written, filled, hole_name
from gpulife.verify.languages.shader import Pass, Shader, Texels, Uniform
from gpulife.verify.languages.syntax import definitions, number, words_of

USUAL_WORKGROUP = 8
FIRST = {"size": 64, "width": 64, "height": 64, "area": 64 * 64}
"""The values for reading its declarations, by what they mean."""
_BOARD = r"(grid|board|world|tex|texture|field|sim\w*|state|game|life|map|canvas|screen|image) ?"
_MEANINGS = {
    r"group|\b(wg|local|block|tile|threads?)\b": "workgroup",
    r"(cell|pixel|texel|brush|line|border) ?(size|width|height)|half|inv": None,
    r"width|\b(w|cols|columns|nx)$|(size|res|resolution|dim|grid|cells|count) x$": "width",
    r"height|\b(h|rows|ny)$|(size|res|resolution|dim|grid|cells|count) y$": "height",
    r"cells? count|(num|total|n) cells|\barea$": "area",
    rf"^({_BOARD})?(size|side|dim|dimension|res|resolution)$|^(n|grid)$": "size",
}
_NAME = re.compile(r"(?<![\w.])[A-Za-z_][\w.]*+(?!\()")
_RESOURCE = r"(?:\buniform\s[\w \t]{0,99}|@binding[^;:]{0,99})\b(\w+)\s*[;:]"
_WORKGROUP = r"@workgroup_size\s*\([^()]*\)|\blocal_size_[xy]\s*=[^,()]*"
_BEVY_INPUT = r"struct \1 { @builtin(position) position: vec4f, @location(0) uv: vec2f }"
_AS_TEXT = r"(?i)\.toString\(\)|(?<![\w.])[\w.]*(?:str|string|number|float|int)(?=\()"
_DECLARED = (
    r"#[ \t]*(?:if|el).*|#[ \t]*define[ \t]+\w+\([^()]*|\][ \t]*\w+|\b\w++\s*(?::|=(?!=))"
    r"|\b(?!return\b|case\b)\w++(?:\s++\w++)++(?:\s*,\s*\w++)*+"
)
_OTHER_HOLES = r"\{\{ *([A-Za-z_]\w*) *\}\}|#\{(\w+)\}|\$([A-Za-z_]\w*)|%([A-Z_]+)%(?![ \w(]*[\w(])"


def meanings_in(text: str) -> dict[str, str | None]:
    """Of each name in a hole."""
    in_groups = " ".join(re.findall(_WORKGROUP, text))
    return {
        name: _meaning(name, in_groups)
        for hole in HOLE.findall(text)
        for name in _NAME.findall(re.sub(_AS_TEXT, "", hole_name(hole)))
    }


def _meaning(name: str, in_groups: str) -> str | None:
    if name in _NAME.findall(in_groups):
        return "workgroup"
    words = words_of(name.rpartition(".")[2])
    return next((each for names, each in _MEANINGS.items() if re.search(names, words)), None)


def _unknown(code: str) -> set[str]:
    declared = re.findall(r"\w+", " ".join(re.findall(_DECLARED, code)))
    return set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", HOLE.sub("0", code))) - set(declared)


def completed(
    shaders: list[String], strings: list[String], host: str, given: Mapping[str, object]
) -> Iterator[tuple[String, frozenset[str]]]:
    """Each with what the host and the user add to it, and the names of those values."""
    constants = definitions(host)
    given = {name: f"${{{name}}}" if str(it) in FIRST else it for name, it in given.items()}
    headers = [s for s in strings if re.search(_RESOURCE, s.text) and s not in shaders][:9]
    for string in shaders:
        code = without_comments(filled(string, strings, constants, given).text)
        unknown = _unknown(code)
        needed = [s for s in headers if unknown & set(re.findall(_RESOURCE, s.text))]
        header, line = needed[0] if len(needed) == 1 else String(), string.pieces[0].line
        code, pieces = without_comments(header.text) + code, list(header.pieces)
        for name in (switches := _switches(code)):
            set_by_host = bool(re.search(rf"define\s+{name}\b|\b{name}\W?:", host))
            if str(given.get(name, set_by_host)).lower() not in ("0", "false"):
                pieces.append(Piece(f"\n#define {name} ${{{name}}}", line))
        pieces += [Piece("\n", line)] * bool(pieces) + string.pieces
        missing = _left_to_host(code, {*given, *constants})
        holed = String(pieces=[Piece(_with_holes(text, *missing), at) for text, at in pieces])
        holes = frozenset([*switches, *map(hole_name, HOLE.findall(holed.text))])
        yield filled(holed, strings, constants, given), holes


def _switches(code: str) -> list[str]:
    """The macros that it tests and does not define."""
    tested = re.findall(r"\b(?!GL_)[A-Z]\w+", " ".join(re.findall(r"#[ \t]*(?:el)?if.*", code)))
    return sorted(set(tested) - set(re.findall(r"#[ \t]*define[ \t]+(\w+)", code)))[:20]


def _left_to_host(code: str, known: set[str]) -> tuple[list[str], list[str]]:
    """Undeclared constants that are known or sizes, and overrides that are unset or sizes."""
    names = () if "#include" in code else filter(str.isupper, _unknown(code))
    in_groups = " ".join(re.findall(_WORKGROUP, code))
    found = re.findall(r"\boverride\s+(\w+)[\w\s:]*(=?)", code)
    overrides = [n for n, default in found if not default or _meaning(n, in_groups) in FIRST]
    return [name for name in names if name in known or _meaning(name, in_groups)], overrides


def _with_holes(text: str, missing: list[str], overrides: list[str]) -> str:
    """Brings each way of leaving a value to the host to one form."""
    text = re.sub(r"#import\b.*::(\w*VertexOutput);?$", _BEVY_INPUT, text)
    text = re.sub(r"#[ \t]*(?:pragma|import)\b.*", "", text)
    text = re.sub(_OTHER_HOLES, lambda hole: f"${{{hole[hole.lastindex or 0]}}}", text)
    words = rf"{HOLE.pattern}|(?<![\w.])\w+"
    text = re.sub(words, lambda word: f"${{{word[0]}}}" if word[0] in missing else word[0], text)
    declared = rf"\b(override\s+({'|'.join(overrides)})\b(?:\s*:\s*\w+)?)\s*(?:=\s*\d+(u?)\s*)?;"
    return re.sub(declared, r"\1 = ${\2}\3;", text)


def with_values(text: str, values: Mapping[str, float]) -> str:
    """Each hole that is plain arithmetic on these names is filled."""

    def value(hole: re.Match[str]) -> str:
        inside = re.sub(_AS_TEXT, "", hole_name(hole[1]))
        found = number(_NAME.sub(lambda name: str(values.get(name[0], "?")), inside), {})
        return hole[0] if found is None else as_written(found, hole[1])

    return HOLE.sub(value, text)


class Template(Shader):
    """It is compiled for each size. To its user, each of the names is one more uniform."""

    def __init__(
        self, meanings: Mapping[str, str], compiled: Callable[[Mapping[str, float]], Shader]
    ) -> None:
        self._names = list(meanings)
        self._compiled = lru_cache(4)(
            lambda *values: compiled(dict(zip(meanings, values, strict=True)))
        )
        first = self._compiled(*(FIRST[each] for each in meanings.values()))
        self.device_name = first.device_name
        uniforms = [*first.declared.uniforms, *(Uniform(name, 1, 1, True) for name in meanings)]
        self.declared = replace(first.declared, uniforms=uniforms)

    def run(self, job: Pass) -> Texels:
        return self._compiled(*(job.values[name][0] for name in self._names)).run(job)
