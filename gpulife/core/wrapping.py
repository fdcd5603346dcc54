"""Tells when a pattern reaches the edge of a torus that stands in for the plane."""

from contextlib import closing

from gpulife.core import regions
from gpulife.core.engine import Engine
from gpulife.core.errors import notify
from gpulife.core.jobs import Job, aside
from gpulife.core.start import Start

ROUND = 6
"""Engines step fastest in multiples of this, and what is not changing repeats within as many."""
NEVER = 2**63


class EdgeWatch:
    """Nothing moves faster than its rule reaches, so a look at the cells holds for a while."""

    def __init__(self, watching: bool) -> None:
        self.wrapped = False
        self._watching = watching
        self._clear_for = 0
        """The generations that can pass before a cell could be on the edge."""

    @staticmethod
    def of(start: Start, engine: Engine) -> "EdgeWatch":
        """For an engine that was made from the start."""
        return EdgeWatch(start.unasked and engine.grid.bounded)

    def edited(self) -> None:
        self._clear_for = 0

    def stop(self) -> None:
        self._watching = False

    @property
    def stands_in(self) -> bool:
        """Whether the world is a torus that nobody asked for."""
        return self._watching or self.wrapped

    def advance(
        self, engine: Engine, generations: int, populations: list[int] | None = None
    ) -> Job[None]:
        """As the engine's own, or with `populations` as its `record`."""
        goal = engine.generation + generations
        while True:
            if self._watching and self._clear_for <= 0:
                yield from aside(self._look(engine))
            if (left := goal - engine.generation) <= 0:
                return
            before = engine.generation
            span = min(left, self._clear_for) if self._watching else left
            job = engine.advance(span) if populations is None else engine.record(span, populations)
            try:
                with closing(job):
                    for _ in job:
                        yield 1 - (goal - engine.generation) / generations
            finally:
                self._clear_for -= engine.generation - before
            if engine.generation < goal:
                yield None

    def _look(self, engine: Engine) -> Job[None]:
        yield from engine.count()
        box, grid = regions.live_box(engine), engine.grid
        gap = min(box.x, box.y, grid.width - box.right, grid.height - box.bottom)
        if not box.area:
            self._clear_for = NEVER
        elif gap < engine.rule.reach:
            self.wrapped, self._watching = True, False
            notify(
                f"at generation {engine.generation:,} the pattern reached the edge of its "
                f"{grid}, and wraps round from there. For the infinite plane use "
                '--edges unbounded, or in Python edges="unbounded"'
            )
        elif (gap := gap // engine.rule.reach) < ROUND or engine.rule.is_random:
            self._clear_for = gap
        else:
            yield from engine.look_ahead()
            settled = not len(engine.survey(changing=True).blocks)
            self._clear_for = NEVER if settled else gap - gap % ROUND
