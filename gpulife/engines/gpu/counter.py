"""Counts the GPU engine's cells for drawing, with no trip through the host."""

from typing import TYPE_CHECKING

import numpy as np

from gpulife.core.blocks import Blocks
from gpulife.core.box import Box
from gpulife.engines.gpu.changes import Changes
from gpulife.engines.gpu.layout import Layout
from gpulife.engines.gpu.store import Store
from gpulife.engines.gpu.tally import Tally
from gpulife.gl.target import Target

if TYPE_CHECKING:
    from gpulife.engines.gpu.engine import GpuEngine


class GpuCounter:
    """A `drawing.countable.Countable`."""

    def __init__(
        self, engine: "GpuEngine", store: Store, layout: Layout, changes: Changes, tally: Tally
    ) -> None:
        self._engine, self._store, self.grid = engine, store, engine.grid
        self._layout, self._changes, self._tally = layout, changes, tally

    @property
    def generation(self) -> int:
        return self._engine.generation

    @property
    def version(self) -> int:
        return self._changes.version

    @property
    def last_population(self) -> int:
        return self._tally.population

    @property
    def knows_changing(self) -> bool:
        return self._engine.looked_ahead

    def changed_since(self, version: int) -> Blocks | None:
        changed = self._changes.since(version)
        if np.count_nonzero(changed) > max(len(changed) // 8, 4096):
            return None
        return self._layout.blocks(np.flatnonzero(changed))

    def count_into(
        self, target: Target, area: Box, origin: tuple[int, int], level: int, activity: bool
    ) -> None:
        store, side = self._store, 2 << level
        program = store.device.program(
            "cover.vert", "count.frag", LEVEL=level, ACTIVITY=activity, HAS_GAP=store.has_gap
        )
        program.set(front=store.front.texture, back=store.back.texture, **store.sizes)
        period = -(-self.grid.width // side), -(-self.grid.height // side)
        program.set(origin=origin, period=period)
        program.cover(target.framebuffer, area)
