"""Shaders whose host writes the board's size into their text, and so compiles them for each."""

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from functools import lru_cache

from gpulife.verify.languages.hosts import HOLE, hole_name
from gpulife.verify.languages.shader import Pass, Shader, Texels, Uniform
from gpulife.verify.languages.syntax import number, words_of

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
_WORKGROUP = r"@workgroup_size\s*\([^()]*\)|\blocal_size_[xy]\s*=[^,()]*"
_AS_TEXT = r"(?i)\.toString\(\)|(?<![\w.])[\w.]*(?:str|string|number|float|int)(?=\()"
_DECLARED = r"\b(?!return\b|case\b)\w++(?:[ \t]++\w++)++(?:\s*,\s*\w++)*+|\b\w++\s*(?::|=(?!=))"
_OTHER_HOLES = r"\{\{ *([A-Za-z_]\w*) *\}\}|#\{(\w+)\}|\$([A-Za-z_]\w*)|%([A-Z_]+)%"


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


def _declared(code: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(re.findall(_DECLARED, code))))


def _unknown(code: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])[A-Za-z_]\w+", HOLE.sub("0", code))) - _declared(code)


def completes(header: str, code: str) -> bool:
    """Whether it declares a uniform or a binding that the code lacks."""
    names = re.findall(r"(?:\buniform\s[\w \t]*|@binding[^;:]{0,99})\b(\w+)\s*[;:]", header)
    return bool(names) and not _unknown(code).isdisjoint(names)


def undeclared(code: str, given: Container[str]) -> list[str]:
    """The constants that the host must define, if they were given or are named like sizes."""
    names = set() if "#include" in code else set(filter(str.isupper, _unknown(code)))
    in_groups = " ".join(re.findall(_WORKGROUP, code))
    return [name for name in names if name in given or _meaning(name, in_groups)]


def with_holes(text: str, missing: list[str]) -> str:
    """Brings each way of leaving a value to the host to one form."""
    text = re.sub(r"#[ \t]*pragma\b.*", "", text)
    text = re.sub(_OTHER_HOLES, lambda hole: f"${{{hole[hole.lastindex or 0]}}}", text)
    words = rf"{HOLE.pattern}|(?<![\w.])\w+"
    text = re.sub(words, lambda word: f"${{{word[0]}}}" if word[0] in missing else word[0], text)
    return re.sub(r"\boverride\s+(\w+)\s*:\s*\w+\s*(?=;)", r"\g<0> = ${\1}", text)


def with_values(text: str, values: Mapping[str, float]) -> str:
    """Each hole that is plain arithmetic on these names is filled."""

    def value(hole: re.Match[str]) -> str:
        inside, fixed, _ = hole[1].partition(".toFixed(")
        inside = re.sub(_AS_TEXT, "", inside)
        found = number(_NAME.sub(lambda name: str(values.get(name[0], "?")), inside), {})
        return hole[0] if found is None else str(float(found) if fixed or found % 1 else int(found))

    return HOLE.sub(value, text)


class Template(Shader):
    """To its user, each of the names is one more uniform."""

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
