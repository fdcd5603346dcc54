"""The reference behind the engine protocol: slow, plain and always available."""

import math
import time
import zlib

import numpy as np
from numpy.typing import NDArray

from gpulife.core.arrays import Bits
from gpulife.core.blocks import Blocks
from gpulife.core.box import Box
from gpulife.core.engine import Survey
from gpulife.core.errors import Error
from gpulife.core.grid import BLOCK, Grid
from gpulife.core.jobs import Job, finish
from gpulife.core.noise import Noise, mutations
from gpulife.core.reference import next_generation
from gpulife.core.rules import LIFE, Rule
from gpulife.core.shapes import Shape
from gpulife.core.tiles import Tiles, pack, unpack
from gpulife.engines.lookahead import lookahead
from gpulife.engines.surveys import digest_of, survey_of

MAX_CELLS = 1 << 28


class _Board:
    """One byte a cell, padded to whole blocks."""

    def __init__(self, grid: Grid) -> None:
        self.grid, (down, across) = grid, grid.block_shape
        self._padded = np.zeros((down * BLOCK, across * BLOCK), np.uint8)
        self.blocks = self._padded.reshape(down, BLOCK, across, BLOCK).swapaxes(1, 2)
        self._cells = self._padded[: grid.height, : grid.width]
        self._rows = slice(0, 0)  # No cell outside these is alive.

    @property
    def empty(self) -> bool:
        return self._rows.start == self._rows.stop

    def copy(self) -> "_Board":
        other = _Board(self.grid)
        other._cells[self._rows], other._rows = self._cells[self._rows], self._rows
        return other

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


class NumpyEngine:
    name = "numpy"
    device_name = "CPU"

    def __init__(self, grid: Grid) -> None:
        if math.prod(grid.block_shape) * BLOCK**2 > MAX_CELLS:
            raise Error(
                f"a {grid.width}x{grid.height} world is too big for the numpy engine, which holds "
                "as many cells as 16384x16384: use a smaller size, or a GL engine"
            )
        self.grid, self.rule = grid, LIFE
        self.mutation, self.seed, self.generation, self.version = 0.0, 0, 0, 0
        self._board, self._all = _Board(grid), Blocks.covering(grid.box)
        self._ahead: _Board | None = None
        self._packed: Bits | None = None

    @property
    def population(self) -> int:
        return int(np.bitwise_count(self._bits()).sum(dtype=np.int64))

    def set_rule(self, rule: Rule) -> None:
        self.rule = rule
        self._changed()

    def prepare(self, generations: int) -> Job[None]:
        yield from ()

    def advance(self, generations: int, until: float = math.inf) -> Job[None]:
        for done in range(generations):
            if self._board.empty and not self.mutation:
                self.generation += generations - done
                return
            self._changed()
            if self.mutation:
                self._board, self.generation = self._mutated(), self.generation + 1
            else:
                self._board.step(self.rule, self.generation)
                self.generation += 1
            if time.perf_counter() > until:
                return
            yield (done + 1) / generations

    def look_ahead(self) -> Job[None]:
        while self._ahead is None:
            version, ahead = self.version, self._board.copy()
            for step in range(lookahead(self.rule, self.grid)):
                ahead.step(self.rule, self.generation + step)
                yield None
            if version == self.version:
                self._ahead = ahead

    def count(self) -> Job[None]:
        self._bits()
        yield from ()

    def digest(self) -> int:
        checksums = np.array([zlib.crc32(block.data) for block in self._bits()], np.uint32)
        return digest_of(self._counts(self._bits()), checksums)

    def survey(self, within: Box | None = None, changing: bool = False) -> Survey:
        bits = self._bits() ^ self._future(self._all) if changing else self._bits()
        return survey_of(self._counts(bits), within)

    def read(self, blocks: Blocks, changing: bool = False) -> Tiles:
        bits = self._board.read(blocks)
        return Tiles.from_blocks(blocks, bits & ~self._future(blocks) if changing else bits)

    def write(self, blocks: Blocks, tiles: Tiles) -> None:
        self._changed()
        self._board.write(blocks, tiles.over(blocks))

    def fill(self, shape: Shape, noise: Noise) -> None:
        blocks = shape.blocks()
        mask = shape.bits(blocks)
        self._changed()
        self._board.write(blocks, self._board.read(blocks) & ~mask | noise.bits(blocks) & mask)

    def close(self) -> None:
        pass

    def _changed(self) -> None:
        self.version += 1
        self._ahead = self._packed = None

    def _mutated(self) -> _Board:
        """The next generation, made on a copy so that it is taken whole or not at all."""
        board = self._board.copy()
        board.step(self.rule, self.generation)
        flips = mutations(self.grid, self.mutation, self.seed, self.generation)
        board.write(flips.blocks, board.read(flips.blocks) ^ flips.bits())
        return board

    def _bits(self) -> Bits:
        if self._packed is None:
            self._packed = self._board.read(self._all)
        return self._packed

    def _future(self, blocks: Blocks) -> Bits:
        finish(self.look_ahead())
        assert self._ahead
        return self._ahead.read(blocks)

    def _counts(self, bits: Bits) -> NDArray[np.uint16]:
        counts: NDArray[np.uint16] = np.bitwise_count(bits).sum(axis=1, dtype=np.uint16)
        return counts.reshape(self.grid.block_shape)
