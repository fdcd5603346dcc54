"""The window's engine, which operations change, and replace whenever the grid changes."""

from collections.abc import Callable

from gpulife.app.operations import (
    Fill,
    Operation,
    Paste,
    Reshape,
    Restart,
    SetMutation,
    SetRule,
    reshaped,
)
from gpulife.core import regions
from gpulife.core.engine import Engine
from gpulife.core.grid import Grid
from gpulife.core.jobs import Job, aside
from gpulife.core.start import Start


class LiveWorld:
    def __init__(
        self,
        engine: Engine,
        make: Callable[[Start], Job[Engine]],
        on_replaced: Callable[[Grid], object],
    ) -> None:
        self.engine, self._make, self._on_replaced = engine, make, on_replaced

    def perform(self, operation: Operation) -> Job[None]:
        engine = self.engine
        match operation:
            case Fill(shape, noise):
                yield from regions.filling(engine, shape, noise)
            case Paste(tiles, x, y):
                for index, band in enumerate(tiles.bands(regions.BAND)):
                    if index:
                        yield None
                    regions.add_tiles(engine, regions.placed(engine.grid, band, x, y))
            case SetRule(rule):
                engine.set_rule(rule)
            case SetMutation(probability):
                engine.mutation = probability
            case Reshape(grid):
                yield from self._replace(reshaped(engine, grid))
            case Restart(start):
                in_place = start.grid == engine.grid and not operation.unread
                yield from start.apply(engine) if in_place else self._replace(start)
                for later in operation.operations():
                    yield from aside(self.perform(later))

    def _replace(self, start: Start) -> Job[None]:
        """The new world is built beside the old one, which is kept until it is whole."""
        old, self.engine = self.engine, (yield from self._make(start))
        old.close()
        self._on_replaced(start.grid)
