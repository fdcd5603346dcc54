"""The part of a world that a sparse pass computes, down to columns of texels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gpulife.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Part:
    blocks: Ints
    """Their numbers, sorted."""
    columns: NDArray[np.uint8] | None = None
    """For each, a bit for each column of texels that must be computed. Others may be."""

    def __getitem__(self, chosen: slice) -> "Part":
        return Part(self.blocks[chosen], None if self.columns is None else self.columns[chosen])


def _within_two() -> NDArray[np.uint8]:
    """For each byte of changing columns, those within two texels, in the 3x3 blocks round it."""
    changing = np.arange(256)
    top, bottom = changing & 15, changing >> 4
    rows = np.stack([top, top | bottom, bottom]) << 4
    widened = rows >> 2 | rows >> 1 | rows | rows << 1 | rows << 2
    return np.asarray(widened[:, None] >> np.array([0, 4, 8])[:, None] & 15, np.uint8).reshape(
        9, 256
    )


_WITHIN_TWO = _within_two()


def near(blocks: Ints, changing: NDArray[np.uint8], across: int) -> Part:
    """All within 32 cells of the changing columns of these blocks, none of which is at an edge."""
    steps = (np.arange(-1, 2)[:, None] * across + np.arange(-1, 2)).reshape(9, 1)
    entries = ((blocks + steps) << 4 | _WITHIN_TWO[:, changing]).ravel()
    entries = np.sort(entries[entries & 15 > 0])
    firsts = np.flatnonzero(np.diff(entries >> 4, prepend=-1))
    columns = np.bitwise_or.reduceat(entries & 15, firsts)
    return Part(entries[firsts] >> 4, columns.astype(np.uint8))


def strips(entries: Ints, columns: NDArray[np.uint8] | None, width: int) -> Ints:
    """From the list's entries for blocks, those for strips, as step.comp reads them."""
    texels = ((entries >> 16 << 16) + (entries & 0xFFFF) * 4)[:, None] + np.arange(4)
    texels = texels.ravel() if columns is None else texels[columns[:, None] >> np.arange(4) & 1 > 0]
    starts = np.flatnonzero(np.diff(texels, prepend=-2) != 1)
    lengths = np.diff(starts, append=len(texels))
    left = np.repeat(starts + lengths, lengths) - np.arange(len(texels))
    first = (np.repeat(lengths, lengths) - left) % width == 0
    return np.asarray(texels[first] | np.minimum(left[first], width) << 30)
