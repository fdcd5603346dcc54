"""Running a world until it first repeats.

The world is hashed now and then, which is cheap, until `RepeatFinder` has proved a period. By then
it has been repeating for a while. So it is turned back, and the generation at which the cycle
began is found by bisection between saved copies.

On the plane, a world has also settled once all but its escaping ships repeats: see lifespan.py.
"""

import math
from contextlib import suppress

from gpulife.analysis.lifespan import STEADY, Lifespan
from gpulife.analysis.repeats import LEAP, RepeatFinder
from gpulife.core import regions
from gpulife.core.copying import copy_world
from gpulife.core.engine import Engine
from gpulife.core.jobs import Job
from gpulife.core.rules import LifeRule
from gpulife.core.start import Start

MAX_BLOCKS = 1 << 16
"""A world with more live blocks than this is not copied, and stops where its period was proved."""
MAX_COPIES = 6
COPY_EVERY = 20 * LEAP


class Settler:
    """Step to each `next_stop` and `look`, until `repeating` or the limit. Then `conclude`."""

    def __init__(self, engine: Engine, limit: int | None) -> None:
        self.period: int | None = None
        """Set by `conclude`, if the world repeats at or before the generation `limit`."""
        self.escaping = 0
        """The ships that `conclude` found to be leaving for good."""
        self._engine, self._limit = engine, math.inf if limit is None else limit
        self._lifespan = None
        if isinstance(engine.rule, LifeRule) and not engine.grid.bounded:
            self._lifespan = Lifespan(engine, engine.rule)
        self._finder = RepeatFinder(engine.generation, engine.rule.cycle)
        self._copies: list[Start] = []
        self._next_copy = engine.generation
        self._swept_before_limit = False
        self._home: Start | None = None
        """Where `conclude` found the world, for as long as it has the world elsewhere."""

    @property
    def next_stop(self) -> int:
        return self._finder.next_stop

    @property
    def repeating(self) -> bool:
        """Ships alone never settle, so they run on to the limit if there is one."""
        escape = self._lifespan and self._lifespan.escape
        escaped = escape and (escape.ash.area or self._limit == math.inf)
        return bool(escaped or self._finder.period)

    def look(self) -> Job[None]:
        """Does nothing between stops."""
        engine, finder = self._engine, self._finder
        if engine.generation != finder.next_stop:
            return
        yield from engine.count()
        near_limit = self._limit - engine.generation < finder.sweep_length + LEAP
        if near_limit and not self._swept_before_limit and not self._can_copy():
            # It could not be brought back from a sweep past the limit.
            self._swept_before_limit = True
            finder.begin_sweep(engine.generation)
        finder.see(engine.generation, engine.digest())
        if self._lifespan:
            yield from self._lifespan.look()
        if engine.generation >= self._next_copy:
            self._next_copy = engine.generation + COPY_EVERY
            self._copies += yield from self._copy()
            del self._copies[1:-MAX_COPIES]

    def conclude(self) -> Job[None]:
        """Leave the world at the first generation that repeats another, or else where it is.

        If this job is cancelled, the world is whole again only after `restore`.
        """
        finder = self._finder
        here = yield from self._copy()
        if not here:
            self.period = finder.period
            return
        self._copies += here
        self._home = here[0]
        if self._lifespan and not finder.period:
            yield from self._conclude_lifespan(self._lifespan)
        if not (finder.period or self.escaping):
            yield from self._sweep_ahead()
        if period := finder.period:
            first_repeat = (yield from self._cycle_start(period)) + period
            if first_repeat <= self._limit:
                yield from self._go_to(max(first_repeat, self._copies[0].generation), self._copies)
                self.period, self._home = period, None
        yield from self.restore()

    def restore(self) -> Job[None]:
        """Undo a `conclude` that was cancelled."""
        if self._home:
            yield from self._home.apply(self._engine)
            self._home = None

    def _conclude_lifespan(self, lifespan: Lifespan) -> Job[None]:
        engine, here = self._engine, self._engine.generation
        # Ships that were made before the limit may take as long again to get clear.
        last = 2 * here - self._copies[0].generation + COPY_EVERY
        while not lifespan.escape and engine.generation < last:
            if engine.generation > here + STEADY and not lifespan.looks_settled:
                break
            yield from engine.advance(lifespan.next_stop - engine.generation)
            yield from lifespan.look()
            yield None
        if lifespan.escape and not lifespan.escape.ash.area:
            self.escaping = lifespan.escape.ships
        elif lifespan.escape:
            period, settled = yield from lifespan.measure(lambda to: self._go_to(to, self._copies))
            if settled <= self._limit:
                yield from self._go_to(settled, self._copies)
                self.period, self.escaping, self._home = period, lifespan.escape.ships, None
                return
        yield from self._go_to(here, self._copies)

    def _sweep_ahead(self) -> Job[None]:
        engine, finder = self._engine, self._finder
        finder.begin_sweep(engine.generation)
        while finder.sweeping:
            yield from engine.advance(finder.next_stop - engine.generation)
            yield from engine.count()
            finder.see(engine.generation, engine.digest())
            yield None

    def _cycle_start(self, period: int) -> Job[int]:
        """The first generation whose state comes again, as far back as the copies reach."""
        cycling, nearer = self._finder.cycling, list[Start]()

        def comes_again(generation: int) -> Job[bool]:
            digests, copies = set[int](), list[Start]()
            for stop in (generation, generation + period):
                yield from self._go_to(stop, self._copies + nearer)
                copies += yield from self._copy()
                digests.add(self._engine.digest())
            if len(digests) == 1:
                return True
            # All later trials lie further on, and these spare them stepping a whole period.
            nearer[:] = copies
            return False

        for before in reversed([c.generation for c in self._copies if c.generation < cycling]):
            if not (yield from comes_again(before)):
                break
            cycling = before
        else:
            return cycling
        while cycling - before > 1:
            middle = (before + cycling) // 2
            if (yield from comes_again(middle)):
                cycling = middle
            else:
                before = middle
        return cycling

    def _go_to(self, generation: int, copies: list[Start]) -> Job[None]:
        engine = self._engine
        earlier = (copy for copy in copies if copy.generation <= generation)
        nearest = max(earlier, key=lambda copy: copy.generation)
        if not nearest.generation <= engine.generation <= generation:
            yield from nearest.apply(engine)
        yield from engine.advance(generation - engine.generation)
        yield None

    def _can_copy(self) -> bool:
        return not regions.has_more_blocks(self._engine, MAX_BLOCKS)

    def _copy(self) -> Job[list[Start]]:
        """One copy of the world, or none if it is too large or memory is short."""
        yield from self._engine.count()
        if self._can_copy():
            with suppress(MemoryError):
                return [(yield from copy_world(self._engine))]
        return []
