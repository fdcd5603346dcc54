"""A generation of a whole world, by its rule's own plain step. The shaders must agree with it."""

import numpy as np
from numpy.typing import NDArray

from gpulife.core.arrays import Bits, Cells
from gpulife.core.blocks import Blocks, inside, stepped
from gpulife.core.grid import BLOCK, Grid
from gpulife.core.rules import Rule
from gpulife.core.tiles import Tiles, pack, unpack

_BATCH = 256
"""Blocks that are stepped together."""


def next_generation(cells: Cells, rule: Rule, grid: Grid, generation: int = 0) -> Cells:
    return rule.step(with_rim(cells, grid), generation)


def with_rim(cells: Cells, grid: Grid) -> Cells:
    """The cells inside a ring of whatever lies just beyond the edges."""
    padded = np.zeros((grid.height + 2, grid.width + 2), np.uint8)
    padded[1:-1, 1:-1] = cells
    if grid.edges != "dead":
        columns, rows = np.arange(-1, grid.width + 1), np.arange(-1, grid.height + 1)
        for x, y in ((columns, rows[[0, -1], None]), (columns[[0, -1], None], rows)):
            source_x, source_y = grid.fold(x, y)
            padded[y + 1, x + 1] = cells[source_y, source_x]
    return padded


def next_tiles(tiles: Tiles, rule: Rule, grid: Grid, generation: int = 0) -> Tiles:
    """The same for a world that is held as its occupied blocks. On the plane it has no limit."""
    columns, rows = stepped(grid, tiles.columns, tiles.rows)
    reached = _touches(tiles.bits)
    if grid.bounded:
        reached &= inside(grid, columns, rows)
    blocks = Blocks.of(columns[reached], rows[reached])
    around = tiles.blocks.find(*stepped(grid, blocks.columns, blocks.rows))
    # The index -1, of a block that has no tile, finds the empty one that is added here.
    source = np.concatenate([tiles.bits, np.zeros((1, BLOCK), np.uint64)])
    bits = np.empty((len(blocks), BLOCK), np.uint64)
    for first in range(0, len(blocks), _BATCH):
        batch = slice(first, first + _BATCH)
        bits[batch] = _step_middles(source[around[batch]], rule, generation)
    return Tiles.from_blocks(blocks, bits)


def _touches(bits: Bits) -> NDArray[np.bool_]:
    """For each tile, the blocks of its 3x3 neighbourhood in which it has or borders on a cell."""
    rows = np.stack([bits[:, 0], np.bitwise_or.reduce(bits, axis=1), bits[:, -1]], axis=1)
    sides = np.array([1, 2**64 - 1, 2**63], np.uint64)
    return np.asarray(rows[:, :, None] & sides > 0).reshape(-1, 9)


def _step_middles(around: Bits, rule: Rule, generation: int) -> Bits:
    """The next generation of the middle of each 3x3 tiles."""
    lines = np.concatenate([around[:, :3, -1:], around[:, 3:6], around[:, 6:, :1]], axis=2)
    west, middle, east = lines[:, 0].ravel() >> 63, lines[:, 1].ravel(), lines[:, 2].ravel() & 1
    # Each tile and its rim are stacked into one tall board, less the lines far from any cell.
    kept = np.flatnonzero(np.convolve(west | middle | east > 0, np.ones(3, bool), "same"))
    padded = np.zeros((len(kept) + 2, BLOCK + 2), np.uint8)
    padded[1:-1, 0], padded[1:-1, -1] = west[kept], east[kept]
    padded[1:-1, 1:-1] = unpack(middle[kept, None])
    result = np.zeros_like(middle)
    result[kept] = pack(rule.step(padded, generation))[:, 0]
    return result.reshape(-1, BLOCK + 2)[:, 1:-1]
