"""What the status line and the plot know: population over time, and whether it has settled."""

import time
from collections import deque

from gpulife.analysis.cycles import CycleWatch
from gpulife.app.timeline import Timeline
from gpulife.core.jobs import Job, clocked
from gpulife.shell.pace import FLAT_OUT

GIANT = 1 << 28
TIME_SHARE = 0.2
"""While running, counting takes at most this share of the time."""


class Readings:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.population = 0
        self.plot: deque[tuple[int, int]] = deque(maxlen=600)
        """Generation and population."""
        self._watch = CycleWatch()
        self._taken = (-1, -1)
        self._next = 0.0

    @property
    def period(self) -> int | None:
        return self._watch.period if self._timeline.changes == self._taken[0] else None

    def wanted(self, running: bool) -> bool:
        generation = self._timeline.engine.generation
        if self._taken == (self._timeline.changes, generation):
            return False
        return (
            not running or time.perf_counter() >= self._next or self._watch.next_stop == generation
        )

    def most_generations(self) -> int:
        """How far the world may step before it must be seen again."""
        stop, generation = self._watch.next_stop, self._timeline.engine.generation
        return stop - generation if stop and stop > generation else FLAT_OUT

    def take(self) -> Job[None]:
        seconds = yield from clocked(self._take())
        self._next = time.perf_counter() + seconds * (1 / TIME_SHARE - 1)

    def _take(self) -> Job[None]:
        engine = self._timeline.engine
        yield from engine.count()
        self.population, generation = engine.population, engine.generation
        while self.plot and self.plot[-1][0] >= generation:
            self.plot.pop()
        self.plot.append((generation, self.population))
        edited = self._timeline.changes != self._taken[0]
        if edited:
            self._watch = CycleWatch(len(engine.rule.phases))
        # Hashing a giant world after every dab of the brush would be wasted.
        if not engine.mutation and not (edited and engine.grid.box.area > GIANT):
            self._watch.see(generation, engine.digest())
        self._taken = (self._timeline.changes, generation)
