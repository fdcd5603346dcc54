"""Counts any engine's cells for drawing, on the host, through the engine protocol alone."""

import numpy as np
from numpy.typing import NDArray

from gpulife.core.blocks import Blocks
from gpulife.core.box import Box
from gpulife.core.engine import Engine
from gpulife.core.grid import Grid
from gpulife.core.rules import Rule
from gpulife.gl.target import Target

STRIP_CELLS = 1 << 22


class HostCounter:
    """A `drawing.countable.Countable`, for engines whose cells are not on the device."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self.grid = engine, engine.grid

    @property
    def rule(self) -> Rule:
        return self._engine.rule

    @property
    def sparse_blocks(self) -> int | None:
        return None

    @property
    def extent(self) -> Box:
        return self.grid.box

    @property
    def generation(self) -> int:
        return self._engine.generation

    @property
    def version(self) -> int:
        return self._engine.version

    @property
    def last_population(self) -> int:
        return self._engine.population

    @property
    def knows_changing(self) -> bool:
        return True

    def changed_since(self, version: int) -> Blocks | None:
        return Blocks.union([]) if version == self.version else None

    def count_into(
        self, target: Target, area: Box, origin: tuple[int, int], level: int, activity: bool
    ) -> None:
        side = 2 << level
        period = Grid(-(-self.grid.width // side), -(-self.grid.height // side))
        for piece, dx, dy in period.pieces(area.moved(*origin)):
            rows = max(STRIP_CELLS // (piece.width * side**2), 1)
            for top in range(piece.y, piece.bottom, rows):
                strip = Box(piece.x, top, piece.width, rows).overlap(piece)
                cells = Box(*(side * number for number in strip.moved(dx, dy)))
                counts = self._texels(cells, level, changing=False)
                if activity:
                    counts |= self._texels(cells, level, changing=True) << 20
                target.texture.write(counts, strip.moved(-origin[0], -origin[1]))

    def _texels(self, box: Box, level: int, changing: bool) -> NDArray[np.uint32]:
        blocks = Blocks.covering(box.overlap(self.grid.box))
        bins = self._engine.read(blocks, changing).to_array(box).astype(np.uint16)
        for _ in range(level):
            pairs = bins[::2] + bins[1::2]
            bins = pairs[:, ::2] + pairs[:, 1::2]
        corners = [bins[y::2, x::2] for y in (0, 1) for x in (0, 1)]
        return np.stack(corners, axis=-1).astype(np.uint32)
