"""The stepping of `gpulife run`, which stops on the way to log the population and seek repeats."""

import time
from contextlib import closing

from gpulife.analysis.settle import Settler
from gpulife.cli.population_log import PopulationLog
from gpulife.core.engine import Engine
from gpulife.core.jobs import Job, aside
from gpulife.core.wrapping import EdgeWatch

ENDLESS = 2**62


class Stepping:
    def __init__(
        self,
        world: Engine,
        watch: EdgeWatch,
        generations: int,
        settler: Settler | None,
        log: PopulationLog | None,
    ) -> None:
        self.seconds = 0.0
        """Spent on stepping alone."""
        self._world, self._watch, self._settler, self._log = world, watch, settler, log
        self._first, self._generations = world.generation, generations
        self._rows: list[tuple[int, int]] = []
        """Not yet logged: the newest, or all of them if a settler may turn back."""

    def advance(self) -> Job[None]:
        """To the last generation, or until the world has been seen to repeat."""
        world, settler, log = self._world, self._settler, self._log
        while True:
            if log and self._done % log.every == 0:
                yield from aside(world.count())
                if not settler:
                    self._log_earlier_rows(log)
                self._rows.append((world.generation, world.population))
            if settler:
                yield from aside(settler.look())
            if self._done == self._generations or (settler and settler.repeating):
                return
            yield from self._step(self._to_next_stop())

    def end_log(self) -> bool:
        """At whichever generation the world has been left. False if the log could not be saved."""
        if not self._log:
            return True
        self._log_earlier_rows(self._log)
        self._log.add(self._world.generation, self._world.population)
        return self._log.commit()

    @property
    def _done(self) -> int:
        return self._world.generation - self._first

    def _to_next_stop(self) -> int:
        distances = [self._generations - self._done]
        if self._log:
            distances.append(self._log.every - self._done % self._log.every)
        if self._settler:
            distances.append(self._settler.next_stop - self._world.generation)
        return min(distances)

    def _step(self, generations: int) -> Job[None]:
        started = time.perf_counter()
        try:
            with closing(self._watch.advance(self._world, generations)) as job:
                for _ in job:
                    yield self._share()
        finally:
            self.seconds += time.perf_counter() - started
        yield self._share()

    def _share(self) -> float | None:
        return None if self._generations == ENDLESS else self._done / self._generations

    def _log_earlier_rows(self, log: PopulationLog) -> None:
        for generation, population in self._rows:
            if generation < self._world.generation:
                log.add(generation, population)
        self._rows.clear()
