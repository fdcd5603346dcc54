"""The window's engine, which operations change, and replace for another grid or kind of cell."""

import time
from collections.abc import Callable, Iterable

from gpulife.app.history import Patch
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
from gpulife.app.soft_brush import Dab
from gpulife.core import regions
from gpulife.core.blocks import Blocks
from gpulife.core.copying import under_rule
from gpulife.core.engine import CellsLost, Engine
from gpulife.core.grid import Grid
from gpulife.core.jobs import Job, Running, aside, clocked, finish
from gpulife.core.start import Start


class LiveWorld:
    def __init__(
        self,
        engine: Engine,
        make: Callable[[Start], Job[Engine]],
        on_replaced: Callable[[Grid], object],
    ) -> None:
        self.engine, self._make, self._on_replaced = engine, make, on_replaced
        self.whole = True
        """False while it is half changed. It stays so if the change fails."""
        self.changes = 0
        """Rises with everything but plain stepping."""
        self.replay_seconds = 0.0
        """About how long rebuilding the present state would take."""

    @property
    def stamp(self) -> tuple[Engine, int, Start]:
        """It stays equal for as long as the world is untouched."""
        return self.engine, self.engine.version, Start.like(self.engine)

    def perform(self, operation: Operation) -> Job[None]:
        self.whole = False
        try:
            self.replay_seconds += yield from clocked(self._apply(operation))
        finally:
            self.changes += 1
        self.whole = True
        if isinstance(operation, Restart):
            self.replay_seconds = 0.0

    def writing_back(self, patches: Iterable[Patch]) -> Job[None]:
        self.changes += 1
        for patch in patches:
            self.engine.write(patch.blocks, patch.tiles)
        yield from ()

    def advance(self, generations: int, until: float, stepped: Callable[[int], None]) -> Job[None]:
        """After each slice, `stepped` is told the generations that it completed."""
        engine = self.engine
        advancing = Running(engine.advance(generations, until))
        while True:
            before, started = engine.generation, time.perf_counter()
            try:
                if not advancing.proceed():
                    return
            finally:
                self.replay_seconds += time.perf_counter() - started
                stepped(engine.generation - before)
            yield advancing.progress

    def erased(self) -> bool:
        """Whether the device has lost the cells. Any read finds that out, even of no blocks."""
        try:
            self.engine.read(Blocks.union([]))
        except CellsLost:
            return True
        return False

    def renew(self) -> None:
        """Swap in an empty engine, which unlike an erased one can be read and drawn."""
        finish(self._replace(Start.like(self.engine)))
        self.whole, self.changes = False, self.changes + 1

    def _apply(self, operation: Operation) -> Job[None]:
        engine = self.engine
        match operation:
            case Fill(shape, noise):
                yield from regions.filling(engine, shape, noise)
            case Dab():
                yield from operation.painting(engine)
            case Paste(tiles, x, y):
                for index, band in enumerate(tiles.bands(regions.band_size(engine))):
                    if index:
                        yield None
                    regions.add_tiles(engine, regions.placed(engine.grid, band, x, y))
            case SetRule(rule) if engine.can_run(rule):
                engine.set_rule(rule)
            case SetRule(rule):
                yield from self._replace(under_rule(engine, rule))
            case SetMutation(probability):
                engine.mutation = probability
            case Reshape(grid, rule):
                yield from self._replace(reshaped(engine, grid, rule))
            case Restart(start):
                # A file may yet turn out to be damaged.
                in_place = (
                    start.grid == engine.grid
                    and engine.can_run(start.rule)
                    and not operation.borrowed
                )
                yield from start.apply(engine) if in_place else self._replace(start)
                for later in operation.operations():
                    yield from aside(self._apply(later))

    def _replace(self, start: Start) -> Job[None]:
        """The new world is built beside the old one, which is kept until it is whole."""
        old, self.engine = self.engine, (yield from self._make(start))
        self._on_replaced(start.grid)
        old.close()
