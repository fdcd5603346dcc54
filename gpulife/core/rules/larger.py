"""Larger than Life and HROT: births and survivals by a count over a wide neighbourhood."""

import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpulife.core.arrays import Cells, Ints
from gpulife.core.rules.base import LONGEST_REACH, MOST_STATES, Dice, Rule, inner
from gpulife.core.rules.generations import decay_names, decayed
from gpulife.core.rules.refusal import refusal

Mask = NDArray[np.bool_]
SHAPES: dict[str, Callable[[Ints, Ints, int], Mask]] = {
    "M": lambda x, y, r: abs(x) <= r,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: x**2 + y**2 <= r**2 + r,
    "2": lambda x, y, r: x**2 + y**2 <= r**2,
    "+": lambda x, y, r: x * y == 0,
    "X": lambda x, y, r: abs(x) == abs(y),
    "*": lambda x, y, r: (x * y == 0) | (abs(x) == abs(y)),
    "#": lambda x, y, r: (abs(x) == 1) | (abs(y) == 1),
    "B": lambda x, y, r: (x + y) % 2 == 1,
    "D": lambda x, y, r: (x + y) % 2 == 0,
    "H": lambda x, y, r: abs(x - y) <= r,
    "A": lambda x, y, r: (x * y == 0) | (x == y),
    "3": lambda x, y, r: ((x * y == 0) & (x + y < 0)) | ((x == y) & (x > 0)),
}
"""Which cells of the square round (0, 0) are neighbours, by the letter after N."""
_NOT_RUN = {"W": "weighted", "@": "custom", "G": "Gaussian", "L": "triangular"}

_NUMBER = r"\d{1,9}"
_LIST = rf"(?:{_NUMBER}(?:(?:-|\.\.){_NUMBER})?,?)*"
_NOTATION = re.compile(
    rf"R({_NUMBER}),(?:C({_NUMBER}),)?(?:M([01]),)?S({_LIST}),?B({_LIST})(?:,?N(.+))?"
)


@dataclass(frozen=True)
class LargerRule(Rule):
    radius: int
    count: int
    shape: str
    born: frozenset[int]
    kept: frozenset[int]
    """Both count the live cells under `mask`, the cell itself among them."""

    def step(self, padded: Cells, generation: int, dice: Dice) -> Cells:
        cells, total = inner(padded, self.radius), self._counts(padded == 1)
        born, kept = (np.isin(np.arange(self.mask.size + 1), [*n]) for n in (self.born, self.kept))
        return decayed(cells, np.where(cells == 1, kept[total], born[total]), self.count)

    @cached_property
    def mask(self) -> Mask:
        return _mask(self.shape, self.radius)

    def _counts(self, alive: Mask) -> NDArray[np.int16]:
        """Each run of the mask's rows is the difference of two running sums."""
        height, width = (side - 2 * self.radius for side in alive.shape[-2:])
        sums = np.zeros((*alive.shape[:-1], alive.shape[-1] + 1), np.uint8)
        np.cumsum(alive, axis=-1, dtype=np.uint8, out=sums[..., 1:])  # Overflows cancel out.
        total = np.zeros((*alive.shape[:-2], height, width), np.int16)
        for y, row in enumerate(self.mask):
            rows = sums[..., y : y + height, :]
            for start, stop in runs(row):
                total += rows[..., stop : stop + width] - rows[..., start : start + width]
        return total

    @property
    def identity(self) -> Hashable:
        return self.radius, self.count, self.shape, self.born, self.kept

    @property
    def states(self) -> int:
        return self.count

    @property
    def state_names(self) -> Mapping[int, str]:
        return decay_names(self.count)

    @property
    def reach(self) -> int:
        return self.radius

    @property
    def hexagonal(self) -> bool:
        return self.shape in "HA3"

    @property
    def fills_space(self) -> bool:
        return 0 in self.born


def runs(flags: Mask) -> list[list[int]]:
    """The start and the stop of each."""
    edges: list[list[int]] = (
        np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
    )
    return edges


def _mask(shape: str, radius: int) -> Mask:
    y, x = np.indices((2 * radius + 1,) * 2) - radius
    return np.asarray(SHAPES[shape](x, y, radius) | ((x == 0) & (y == 0)))


def parse(text: str) -> Rule | None:
    """R5,C0,M1,S34..58,B34..45,NM is Evans's 5,34,45,34,58, and HROT's R5,C2,S33-57,B34-45."""
    spelling = "".join(text.split()).upper()
    if evans := re.fullmatch(",".join([f"({_NUMBER})"] * 5), spelling):
        spelling = "R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*evans.groups())
    if not re.match(r"R\d+,", spelling):
        return None
    if not (match := _NOTATION.fullmatch(spelling)):
        raise refusal(text, "write it as R5,C0,M1,S34..58,B34..45,NM or R5,C2,S33-57,B34-45")
    radius, count, shape = int(match[1]), max(int(match[2] or 0), 2), match[6] or "M"
    if not 1 <= radius <= LONGEST_REACH:
        raise refusal(text, f"the radius is from 1 to {LONGEST_REACH}")
    if count > MOST_STATES:
        raise refusal(text, f"a rule has at most {MOST_STATES} states")
    if shape not in SHAPES:
        kind = _NOT_RUN.get(shape[0], "such")
        raise refusal(text, f"{kind} neighbourhoods are not run; after N, use {' '.join(SHAPES)}")
    size, counts_itself = int(_mask(shape, radius).sum()), match[3] == "1"
    kept, born = (_counts(part, size - (not counts_itself), text) for part in (match[4], match[5]))
    if (
        match[3]
        and ".." in match[4]
        and ".." in match[5]
        and "," not in match[4][:-1] + match[5][:-1]
    ):
        lists = ",".join(f"{letter}{min(n)}..{max(n)}" for letter, n in (("S", kept), ("B", born)))
        name = f"R{radius},C{count if count > 2 else 0},M{match[3]},{lists},N{shape}"
    else:
        others = {n - counts_itself for n in kept} - {-1}
        name = f"R{radius},C{count},S{_spelled(others)},B{_spelled(born - {size})}"
        name += "" if shape == "M" else f",N{shape}"
    kept = {n + (not counts_itself) for n in kept} - {0}
    return LargerRule(name, radius, count, shape, frozenset(born - {size}), frozenset(kept))


def _counts(part: str, most: int, text: str) -> set[int]:
    chosen: set[int] = set()
    for first, last in re.findall(r"(\d+)(?:(?:-|\.\.)(\d+))?", part):
        if not int(first) <= int(last or first) <= most:
            raise refusal(text, f"counts rise from 0 to at most {most:,} in this neighbourhood")
        chosen.update(range(int(first), int(last or first) + 1))
    return chosen


def _spelled(counts: set[int]) -> str:
    flags = np.isin(np.arange(max(counts, default=0) + 1), [*counts])
    return ",".join(f"{a}-{b - 1}" if b - a > 1 else str(a) for a, b in runs(flags))
