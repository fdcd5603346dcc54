"""When a pattern on the plane settles, which it never would by repeating if a ship escapes.

Its lifespan ends at the first generation from which its population repeats.
"""

from collections.abc import Callable

from gpulife.analysis.escapes import Escape, escape
from gpulife.analysis.repeats import LEAP
from gpulife.core import regions
from gpulife.core.engine import Engine
from gpulife.core.jobs import Job
from gpulife.core.rules import LifeRule
from gpulife.core.tiles import Tiles

MAX_BLOCKS = 1 << 16
"""A world with more live blocks than this is not looked at."""
TRIALS = 6
"""Proofs that are tried against one copy, and more for each copy before it."""
STEADY = 4 * LEAP
"""Generations for which the population must keep to its cycle."""


class Lifespan:
    def __init__(self, engine: Engine, rule: LifeRule) -> None:
        self.escape: Escape | None = None
        """Set once it is proved."""
        self._engine, self._rule, self._first = engine, rule, engine.generation
        self._populations: list[int] = []
        """One for every LEAP generations."""
        self._copy, self._copied = Tiles.empty(), engine.generation - 2 * STEADY
        self._gap = self._copies = self._trials = 0

    @property
    def next_stop(self) -> int:
        return self._first + LEAP * len(self._populations)

    @property
    def looks_settled(self) -> bool:
        """Whether the population may be repeating."""
        return self._populations[-1] in self._populations[-4:-1]

    def look(self) -> Job[None]:
        """Does nothing but at `next_stop`."""
        engine = self._engine
        age, gap = engine.generation - self._first, engine.generation - self._copied
        if self.escape or engine.generation != self.next_stop:
            return
        self._populations.append(engine.population)
        if self._trials and engine.population == self._copy.population:
            self._trials, self._gap = self._trials - 1, gap
            self.escape = yield from escape(
                self._copy, self._cells(), self._rule, self._copied, gap
            )
        # The copies grow further apart, so that in the end any period fits between two.
        if gap >= STEADY + age // 4 and len(engine.survey().blocks) <= MAX_BLOCKS:
            self._copy, self._copied = self._cells(), engine.generation
            self._copies += 1
            self._trials = TRIALS + self._copies

    def measure(self, go_to: Callable[[int], Job[None]]) -> Job[tuple[int, int]]:
        """The ash's period, and the generation that ends the lifespan, once `escape` is set.

        It moves the world, and turns it back with `go_to`.
        """
        engine, gap, period = self._engine, self._gap, 0
        assert self.escape
        proved, ash, cycle = engine.generation, regions.read_tiles(engine, self.escape.ash), []
        for done in range(1, gap + 1):
            cycle.append(engine.population)
            yield from engine.advance(1)
            yield None
            if not period and gap % done == 0 and done % engine.rule.cycle == 0:
                period = done if regions.read_tiles(engine, self.escape.ash) == ash else 0

        def keeps_to_cycle(generation: int, population: int) -> bool:
            return population == cycle[(generation - proved) % gap]

        samples = enumerate(self._populations)
        astray = [n for n, count in samples if not keeps_to_cycle(self._first + n * LEAP, count)]
        settled = self._first + max(astray, default=0) * LEAP
        yield from go_to(settled)
        while engine.generation < settled + STEADY:
            if not keeps_to_cycle(engine.generation, engine.population):
                settled = engine.generation + 1
            yield from engine.advance(1)
            yield None
        return period, settled

    def _cells(self) -> Tiles:
        return Tiles.union(regions.bands(self._engine))
