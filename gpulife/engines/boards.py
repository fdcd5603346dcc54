"""The two ways in which the numpy engine holds cells: all of them, or the occupied blocks."""

import math

import numpy as np

from gpulife.core.arrays import Bits
from gpulife.core.blocks import Blocks
from gpulife.core.box import Box
from gpulife.core.engine import NoRoom
from gpulife.core.grid import BLOCK, Grid
from gpulife.core.reference import next_generation, next_tiles
from gpulife.core.rules import Rule
from gpulife.core.tiles import Tiles, pack, unpack
from gpulife.engines.limits import left_the_plane, outgrown

MAX_CELLS = 1 << 28
MAX_BLOCKS = 1 << 18
"""Of a dense board, and of a sparse one."""


class DenseBoard:
    """One byte a cell, padded to whole blocks."""

    room = None

    def __init__(self, grid: Grid) -> None:
        if math.prod(grid.block_shape) * BLOCK**2 > MAX_CELLS:
            raise NoRoom(
                f"a {grid.width}x{grid.height} world is too big for the numpy engine, which holds "
                "as many cells as 16384x16384: use a smaller size, or a GL engine"
            )
        self.grid, (down, across) = grid, grid.block_shape
        self._padded = np.zeros((down * BLOCK, across * BLOCK), np.uint8)
        self.blocks = self._padded.reshape(down, BLOCK, across, BLOCK).swapaxes(1, 2)
        self._cells = self._padded[: grid.height, : grid.width]
        self._rows = slice(0, 0)  # No cell outside these is alive.

    @property
    def empty(self) -> bool:
        return self._rows.start == self._rows.stop

    def copy(self) -> "DenseBoard":
        other = DenseBoard(self.grid)
        other._cells[self._rows], other._rows = self._cells[self._rows], self._rows
        return other

    def tiles(self) -> Tiles:
        blocks = Blocks.covering(
            Box(0, self._rows.start, self.grid.width, len(self._cells[self._rows]))
        )
        return Tiles.from_blocks(blocks, self.read(blocks))

    def read(self, blocks: Blocks) -> Bits:
        return pack(self.blocks[blocks.rows, blocks.columns])[:, :, 0]

    def write(self, blocks: Blocks, bits: Bits) -> None:
        self.blocks[blocks.rows, blocks.columns] = unpack(bits[:, :, None])
        self._rows = slice(0, self.grid.height)
        self._padded[self.grid.height :] = 0
        self._padded[:, self.grid.width :] = 0

    def step(self, rule: Rule, generation: int) -> None:
        """While the live cells are clear of the edges, only their surroundings need stepping."""
        rows = np.flatnonzero(self._cells[self._rows].any(axis=1)) + self._rows.start
        if not len(rows):
            self._rows = slice(0, 0)
            return
        columns = np.flatnonzero(self._cells[rows[0] : rows[-1] + 1].any(axis=0))
        box = Box(columns[0], rows[0], int(np.ptp(columns)) + 1, int(np.ptp(rows)) + 1).grown(1)
        grid = Grid(box.width, box.height, "dead")
        if not self.grid.box.holds(box):
            box, grid = self.grid.box, self.grid
        self._rows = slice(box.y, box.bottom)
        part = self._cells[self._rows, box.x : box.right]
        part[:] = next_generation(part, rule, grid, generation)


class SparseBoard:
    room = MAX_BLOCKS

    def __init__(self, grid: Grid) -> None:
        self.grid, self._tiles = grid, Tiles.empty()

    @property
    def empty(self) -> bool:
        return not len(self._tiles)

    def copy(self) -> "SparseBoard":
        other = SparseBoard(self.grid)
        other._tiles = self._tiles
        return other

    def tiles(self) -> Tiles:
        return self._tiles

    def read(self, blocks: Blocks) -> Bits:
        return self._tiles.over(blocks)

    def write(self, blocks: Blocks, bits: Bits) -> None:
        old = self._tiles
        self._hold(
            old[blocks.find(old.columns, old.rows) < 0] | Tiles.from_blocks(blocks, bits.copy())
        )

    def step(self, rule: Rule, generation: int) -> None:
        self._hold(next_tiles(self._tiles, rule, self.grid, generation))

    def _hold(self, tiles: Tiles) -> None:
        if len(tiles) > self.room:
            raise outgrown("the numpy engine", self.room)
        if not self.grid.box.holds(tiles.blocks.box):
            raise left_the_plane()
        self._tiles = tiles


Board = DenseBoard | SparseBoard
