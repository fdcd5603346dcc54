"""What a shader's uniforms and inputs may stand for, going by their names and types."""

import re
from collections.abc import Callable, Sequence

from gpulife.base.errors import Error, printable
from gpulife.verify.languages.shader import Numbers, Uniform
from gpulife.verify.languages.syntax import words_of

Meaning = str | Numbers
"""A word of one of the tables here, or the value itself."""

SIZES: dict[str, Callable[[int, int], Numbers]] = {
    "size": lambda w, h: (w, h, 1 / w, 1 / h),
    "texel": lambda w, h: (1 / w, 1 / h, w, h),
    "width": lambda w, _: (w,),
    "height": lambda _, h: (h,),
    "1/width": lambda w, _: (1 / w,),
    "1/height": lambda _, h: (1 / h,),
    "dx": lambda w, _: (1 / w, 0, 0, 0),
    "dy": lambda _, h: (0, 1 / h, 0, 0),
    "viewport": lambda w, h: (0, 0, w, h),
    "area": lambda w, h: (w * h,),
}
CLOCKS: dict[str, Callable[[int], Numbers]] = {
    "frame": lambda frame: (frame,),
    "time": lambda frame: (frame / 60,),
    "parity": lambda frame: (frame % 2,),
}
COORDINATES: dict[str, Callable[[int, int], tuple[Numbers, Numbers]]] = {
    "uv": lambda *_: ((1, 1, 0, 0), (0, 0, 0, 1)),
    "pixels": lambda w, h: ((w, h, 0, 0), (0, 0, 0, 1)),
    "clip": lambda *_: ((2, 2, 0, 0), (-1, -1, 0, 1)),
    "flipped": lambda *_: ((1, -1, 0, 0), (0, 1, 0, 1)),
    "white": lambda *_: ((0, 0, 0, 0), (1, 1, 1, 1)),
}
"""The scale and the offset that make each from a position that runs from 0 to 1."""
STARTS = {"next": "swaps them", "cleared": "clears the target", "copy": "copies the cells over"}
"""What the host does before a step, by the word for the target."""
COLOURS, STORES = ("alive", "dead"), ("state", *STARTS, "empty")
PHRASES = {
    "size": "the size in cells",
    "texel": "1 / the size",
    "width": "the width in cells",
    "height": "the height in cells",
    "dx": "a step of one cell along x",
    "dy": "a step of one cell along y",
    "frame": "the frame's number, which rises by 1 in each generation",
    "time": "the time, which rises by 1/60 in each generation",
    "parity": "0 and 1 in turn",
    "viewport": "0, 0 and the size in cells",
    "area": "the number of cells",
    "next": "the next generation",
    "cleared": "the next generation, and is cleared before each step",
    "copy": "the next generation, and is a copy of the cells before each step",
    "uv": "the position, from 0 to 1",
    "pixels": "the position in cells",
    "clip": "the position, from -1 to 1",
    "flipped": "the position, from 0 to 1 and with y down",
    "alive": "a live cell's colour",
    "dead": "a dead cell's colour",
    "state": "the cells",
}

FAR, OFF, ON = (-10_000.0, -10_000.0, 0.0, 0.0), (0.0,), (1.0,)
FARTHER = (-20_011.37, -20_023.61, 0.0, 0.0)
"""It gives other cells than FAR only if the shader brings the mouse back onto the board."""
VALUES = OFF, ON, (0.5,), (3.0,)
"""Enough to move a switch, a threshold or a count of neighbours."""
_FRACTIONS = "texel", "1/width", "1/height", "dx", "dy", (0.5,)
_POINTER = r"mouse|cursor|pointer|touch|click|brush|paint|draw(?!ing buffer)|\b(pen|stamp|splat)\b"
_INVERSE = r"texel|\binv|norm|recip|rcp|one ?over|one ?pixel|tex ?offset"
_STEP = r"\b(pixel|px|step|delta|unit|offset|cell|inc|scale)"
_X, _Y = r"(width|\b[wxu]\b|cols|columns|horiz)", r"(height|\b[hyv]\b|rows|vert)"
_BOARD = r"(grid|board|world|tex|texture|screen|canvas|image|buffer|state|sim\w*|window|field) size"
_NO_CLOCK = r"^(?!.*(first|last|init|start|zero|seed|reset|clear|width|height|size|rate|skip))"
_PLAIN_VECTORS: dict[str, Meaning] = {
    r"\b(dead|back|bg|off)\b.*colou?r|colou?r.*\b(dead|off)\b|^dead$|background": "dead",
    r"live\b|\blife colou?r|foreground": "alive",
    r"tint|diffuse": ON,
    r"\bdate\b": (100.0,),
    r"channel time": "time",
    r"^(u )?d ?x$": "dx",
    r"^(u )?d ?y$": "dy",
    _INVERSE: "texel",
    rf"resolution|\bres\b|dimension|\bdims?\b|viewport|extent|{_BOARD}": "size",
}
_PLAIN_SCALARS: dict[str, Meaning] = {
    r"neighbou?r count|num neighbo": (8,),
    r"ping ?pong|parity": "parity",
    r"time delta|delta time|\bdt\b": (1 / 60,),
    rf"{_NO_CLOCK}.*(\btime|second|clock|elapsed)|^(u )?t$": "time",
    rf"{_NO_CLOCK}.*(frame|\b(generation|gen|epoch|iteration|iter|counter|ticks?)\b)": "frame",
    r"\b(reset|clear|pause|stop|debug|fade|decay|trail)": OFF,
    r"\b(run|running|play|playing)$": ON,
    rf"({_INVERSE}).*{_X}|^(u )?d ?[xu]$": "1/width",
    rf"({_INVERSE}).*{_Y}|^(u )?d ?[yv]$": "1/height",
    rf"^(?!.*{_STEP}).*(width|\b(w|cols|columns|nx)\b|(size|res|resolution|dim|grid) x)": "width",
    rf"^(?!.*{_STEP}).*(height|\b(h|rows|ny)\b|(size|res|resolution|dim|grid) y)": "height",
    rf"^(?!.*({_INVERSE})).*(resolution|dimension|{_BOARD})": "size",
}
_PARTS = (
    r"birth|born|bec[ao]me|reproduc|resurrect|reviv|dead neighbo",
    r"surviv|\bstay|(under|over) ?(pop|crowd)|lonel|solitude|live neighbo",
)
_STATES = r"state|prev|last|back|old|cur|cell|life|board|grid|buffer|channel 0|\bin|src|source|read"
_NEXTS = r"next|new|\bout|dst|dest|write|target"


def plain_meaning(uniform: Uniform, code: str, joined: bool) -> Meaning | None:
    """The one meaning of a name that leaves no doubt. `joined` says whether edges wrap."""
    whole, own = words_of(uniform.name), uniform.name.rpartition(".")[2]
    if uniform.dimension > 4 or (uniform.length > 1 and "channel" not in whole):
        return None
    if re.search(_POINTER, whole):
        place = uniform.dimension > 1 or re.search(r"\b([xy]|row|col|index)\b", whole)
        return FAR if place else OFF
    if uniform.dimension == 1 and re.search(r"\b(wrap|torus|toroid|periodic|boundary loop)", whole):
        return ON if joined else OFF
    if uniform.integral and re.search(r"\bstep( count| number| index)?$", whole):
        uses = re.findall(rf"(?<!int )\b{own}\b(?!\s*[:(])(\s*[=!]=\s*\d)?", code)
        return None if all(uses) else "frame"  # One that only picks a case is a switch.
    if uniform.integral and uniform.dimension == 2 and re.fullmatch("(u )?size", words_of(own)):
        return "size"
    if uniform.dimension == 4 and "viewport" in whole:
        return None
    table = _PLAIN_VECTORS if uniform.dimension > 1 else _PLAIN_SCALARS
    found = (
        meaning
        for words in (words_of(own), whole)
        for names, meaning in table.items()
        if re.search(names, words)
    )
    meaning = next(found, None)
    return None if uniform.integral and meaning in _FRACTIONS else meaning


def part_of_rule(uniform: Uniform, code: str, born: set[int], kept: set[int]) -> Numbers | None:
    """The usual value of a table, a mask or a count that is named like a part of the rule."""
    words, own = words_of(uniform.name), uniform.name.rpartition(".")[2]
    if uniform.dimension == 2 and re.search(r"\brules?$", words):
        return tuple(sum(1 << count for count in counts) for counts in (born, kept))
    if re.search(r"rate|prob|chance|colou?r|time|\bage", words) or uniform.dimension > 1:
        return None
    named = (part for it, part in zip(_PARTS, (born, kept), strict=True) if re.search(it, words))
    counts, places = next(named, None), 9
    if counts is None and re.search(r"\b(rules?|table|lut|matrix)\b", words):
        counts, places = born | {9 + each for each in kept}, 18
    if not counts:
        return None
    if uniform.length > 1:
        table = tuple(float(n in counts) for n in range(places))
        return table if uniform.length == places else None
    if bound := re.search(r"\b(?:(min|low|under|lonel|solit)|max|high|upper|over)", words):
        return (min(counts) if bound[1] else max(counts),)
    if "mask" in words or re.search(rf"\b{own}(\[0u?\])?\)?\s*(>>|&(?!&))|\b1u?\s*<<", code):
        return (sum(1 << count for count in counts),)
    return tuple(counts) if len(counts) == 1 else None


def candidates(uniform: Uniform, code: str) -> list[Meaning]:
    """For a name that leaves doubt. The name and the use only put the likeliest first."""
    words, vector = words_of(uniform.name), uniform.dimension > 1
    if uniform.dimension > 4 or uniform.length > 1:
        return []
    sizes: list[Meaning] = ["size", "texel", *["viewport"] * (uniform.dimension == 4)]
    if re.search(_X, words):
        sizes = ["dx", *sizes] if vector else ["width", "1/width"]
    elif re.search(_Y, words):
        sizes = ["dy", *sizes] if vector else ["height", "1/height"]
    if re.search(r"colou?r|\bcol\b", words):
        found: list[Meaning] = [*COLOURS]
    elif re.search(r"(size|scale|grid|dim|side|\bn|bounds|shape|res|port|rect)\b", words):
        found = [*[ON] * bool(not vector and re.search(_STEP, words)), *sizes, *VALUES]
    elif re.search(r"\b(count|total|num|length)\b", words) and not vector:
        found = ["area", *VALUES, *sizes]
    else:
        found = [*VALUES, *sizes]
    value = rf"(?:\w+\s*\(\s*)?{re.escape(uniform.name)}\s*\)?"
    if not vector and re.search(
        rf"(?<![\w.])(?:{value}\s*%\s*\d|mod\s*\(\s*{value}\s*,\s*\d)", code
    ):
        found.insert(0, "frame")  # Its remainder is taken, as a counter's is.
    return [each for each in dict.fromkeys(found) if not (uniform.integral and each in _FRACTIONS)]


def coordinates(name: str, rectangles: bool) -> list[Meaning]:
    words = words_of(name)
    if re.search("colou?r|tint", words):
        return ["white"]
    if rectangles:
        return ["pixels", "uv"]
    return ["uv", "pixels", "clip", "flipped"]


def is_unusual(name: str, meaning: Meaning) -> bool:
    """For an input of this name, if it is not the likeliest."""
    return meaning == "flipped" or bool(re.search(r"uv|tex|\bst\b", words_of(name)))


def without_pictures(targets: list[str]) -> list[str]:
    """Unless all are named like one."""
    picture = r"display|screen|render|colou?r|view|canvas"
    return [name for name in targets if not re.search(picture, words_of(name))] or targets


def likelihood(state: str, target: str) -> tuple[bool, ...]:
    """Sorts the likeliest pair of stores first."""
    read, written = words_of(state), words_of(target)
    return (
        state == target,
        bool(re.search(_NEXTS, read)),
        not re.search(_STATES, read),
        not re.search(_NEXTS, written),
    )


def parse_meaning(name: str, given: object, words: Sequence[str], counts: Sequence[int]) -> Meaning:
    """One of the words, or so many numbers, from text or from Python's own values."""
    if isinstance(given, str) and given.strip().lower() in words:
        return given.strip().lower()
    text = str(given).lower().replace("true", "1").replace("false", "0")
    try:
        parts = re.sub(r"^\s*[a-z]*vec\d|np\.\w+|[()\[\],]", " ", text).split()
        numbers = tuple(map(float, parts))
    except ValueError:
        numbers = ()
    if len(numbers) in counts and all(abs(number) < 2**31 for number in numbers):
        return numbers
    forms = (
        [f"{max(counts)} number{'s, with commas between' * (max(counts) > 1)}"] if counts else []
    )
    raise Error(
        f"the uniform {name} cannot be '{printable(str(given), 40)}': give "
        + ", or ".join([*forms, f"one of the words {', '.join(words)}"])
    )


def phrase(meaning: Meaning) -> str:
    if isinstance(meaning, str):
        return PHRASES.get(meaning, meaning)
    return "far off the board" if meaning == FAR else ",".join(f"{each:g}" for each in meaning)
