"""Running a world until it first repeats.

The world is hashed now and then, which is cheap, until `CycleWatch` has proved a period. By then
it has been repeating for a while. So it is turned back, and the generation at which the cycle
began is found by bisection between saved copies.
"""

from gpulife.analysis.cycles import CycleWatch
from gpulife.core.copying import copy_world
from gpulife.core.engine import Engine
from gpulife.core.jobs import Job, finish
from gpulife.core.start import Start

LEAP = 60
"""Generations between hashes: a multiple of the commonest periods."""
MAX_BLOCKS = 1 << 16
"""A world with more live blocks than this is not copied, and stops where its period was proved."""
MAX_COPIES = 6


class Settler:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._first = engine, engine.generation
        self._watch = CycleWatch(len(engine.rule.phases))
        self._watch.see(engine.generation, engine.digest())
        self._copies: list[Start] = []
        self._keep_copy()

    @property
    def period(self) -> int | None:
        return self._watch.period

    @property
    def leap(self) -> int:
        """The most to step before the next `look`."""
        generation, stop = self._engine.generation, self._watch.next_stop
        if generation - self._first < LEAP and not stop:
            return 1
        return stop - generation if stop else LEAP - (generation - self._first) % LEAP

    def look(self, last: bool) -> Job[None]:
        """Once `period` is set, the world stands at the first generation that repeats another.

        The `last` look, at the end of a run, also checks for a short period that began just now.
        """
        engine = self._engine
        self._watch.see(engine.generation, engine.digest())
        if last and not self.period and (here := self._copy()):
            yield from self._glance_ahead(here)
        elif self.period and self._copies:
            yield from self._turn_back(self.period, engine.generation)
        elif self._copies and engine.generation >= self._copies[-1].generation + 20 * LEAP:
            self._keep_copy()

    def _glance_ahead(self, here: Start) -> Job[None]:
        engine, watch = self._engine, CycleWatch(len(self._engine.rule.phases))
        while not watch.period and engine.generation <= here.generation + 2 * LEAP:
            watch.see(engine.generation, engine.digest())
            yield from engine.advance(1)
        if watch.period and self._copies:
            yield from self._turn_back(watch.period, engine.generation)
        if watch.period and engine.generation <= here.generation:
            self._watch = watch
        else:
            yield from here.apply(engine)

    def _turn_back(self, period: int, repeating: int) -> Job[None]:
        engine = self._engine

        def repeats(start: Start, generation: int) -> Job[Start | None]:
            """None if the state at this generation comes again; otherwise a copy to go on from."""
            yield from start.apply(engine)
            yield from engine.advance(generation - start.generation)
            copy, before = self._copy() or start, engine.digest()
            yield from engine.advance(period)
            return None if engine.digest() == before else copy

        for early in reversed(self._copies):
            if (yield from repeats(early, early.generation)):
                break
            repeating = early.generation
        low = early.generation
        while repeating - low > 1:
            middle = (low + repeating) // 2
            if copy := (yield from repeats(early, middle)):
                early, low = copy, middle
            else:
                repeating = middle
        yield from early.apply(engine)
        yield from engine.advance(repeating + period - early.generation)

    def _keep_copy(self) -> None:
        if copy := self._copy():
            self._copies.append(copy)
            del self._copies[1:-MAX_COPIES]

    def _copy(self) -> Start | None:
        if len(self._engine.survey().blocks) > MAX_BLOCKS:
            return None
        return finish(copy_world(self._engine))
