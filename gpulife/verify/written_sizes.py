"""The sizes of board that are written into a shader's source."""

import re
from itertools import permutations

from gpulife.model.camera import Size
from gpulife.verify.languages.syntax import definitions, number, words_of
from gpulife.verify.task import LONGEST_SIDE, SHORTEST_SIDE

_NOT_THE_BOARD = r"\b(cell|group|workgroup|wg|block|tile|local|pixel|brush|chunk|shared|threads?)\b"


def named_size(code: str) -> Size | None:
    """From constants such as WIDTH and HEIGHT, or GRID_SIZE."""
    names = definitions(code)

    def side(pattern: str) -> int | None:
        values = {
            number(name, names)
            for name in names
            if re.search(pattern, words_of(name)) and not re.search(_NOT_THE_BOARD, words_of(name))
        }
        sides = [v for v in values if v and v % 1 == 0 and SHORTEST_SIDE < v <= LONGEST_SIDE]
        return int(sides[0]) if len(sides) == 1 else None

    width = side(r"width|^w$|\b(cols|columns)\b|(size|res|dim) x")
    height = side(r"height|^h$|\brows\b|(size|res|dim) y")
    both = width or height or side(r"\b(size|dim|side|res|resolution)$")
    return (width or both, height or both) if both else None


def without_layouts(code: str) -> str:
    """Their numbers, and the version, say nothing of the board."""
    return re.sub(r"#.*version.*|(?:layout|@\w+)\s*\([^()]*\)", "", code)


def literal_sizes(code: str, square: bool) -> list[Size]:
    """Those that its numbers suggest: 512, its last index 511, or its texel 0.001953125."""
    sides: dict[int, None] = {}
    for last, text in re.findall(r"(> *|<= *|)(?<![\w.])(\d+\.?\d*|\.\d+)", without_layouts(code)):
        value = 1 / float(text) if 0 < float(text) < 0.02 else float(text)
        if 15 <= value <= LONGEST_SIDE and abs(value - round(value)) < 0.01:
            side = round(value)
            is_last = not side & side + 1 or (last and side % 2)
            sides |= dict.fromkeys([side + 1, side] if is_last else [side])
    likely = list(sides)[:4]
    return [(side, side) for side in likely] + ([] if square else list(permutations(likely, 2)))
