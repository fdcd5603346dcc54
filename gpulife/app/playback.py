"""Moves the world through time: running, stepping, undo and rewind."""

import time
from collections.abc import Callable

from gpulife.app.checkpoints import CHECKPOINT_SECONDS
from gpulife.app.history import Moment
from gpulife.app.timeline import Timeline
from gpulife.core.errors import Error
from gpulife.core.jobs import Job, aside
from gpulife.shell.pace import Pace
from gpulife.shell.scheduler import Kind, Scheduler

AT_THE_START = "this is as far back as the world goes"
NOTHING_TO_UNDO, NOTHING_TO_REDO = "there is nothing to undo", "there is nothing to redo"


class Playback:
    def __init__(self, timeline: Timeline, scheduler: Scheduler, pace: Pace) -> None:
        self._timeline, self._scheduler, self._pace = timeline, scheduler, pace
        self._batch_under_way = False

    def play(self, speed: float | None = None) -> None:
        if speed:
            self._pace.set_speed(speed)
        if not self._pace.running:
            self._timeline.mark()
            self._pace.start()

    def stop(self) -> None:
        self._pace.stop()
        if self._batch_under_way:
            self._scheduler.drop_chore()

    def running(self, generations: int, until: float) -> Job[None]:
        """One batch of a run. If it fails, the run stops."""
        timeline, before = self._timeline, self._timeline.time
        self._batch_under_way = True
        try:
            yield from timeline.run(generations, until)
        except (Error, MemoryError):
            self._pace.stop()
            raise
        finally:
            self._batch_under_way = False
        self._pace.paid(timeline.time - before, time.perf_counter(), timeline.time)

    def step(self, generations: int = 1, new_entry: bool = True) -> None:
        self.stop()
        self._scheduler.submit("Stepping", self._stepping(generations, new_entry), Kind.EDITABLE)

    def step_back(self) -> None:
        self._travel(self._timeline.step_back_target, AT_THE_START)

    def undo(self) -> None:
        def target() -> Moment | None:
            self._timeline.mark()  # So that redo comes back to here.
            return self._timeline.undo_target()

        self._travel(target, NOTHING_TO_UNDO)

    def redo(self) -> None:
        self._travel(self._timeline.redo_target, NOTHING_TO_REDO)

    def rewind(self, to_time: int) -> None:
        """Go to a time, overtaking any replay that is on its way to another."""
        self.stop()
        self._scheduler.replace("Replaying", self._travelling(lambda: self._timeline.at(to_time)))

    def _stepping(self, generations: int, new_entry: bool) -> Job[None]:
        timeline = self._timeline
        yield from aside(timeline.preparing())
        if new_entry:
            timeline.mark()
        yield from aside(timeline.engine.prepare(generations))
        goal = timeline.time + generations
        while (left := goal - timeline.time) > 0:
            for _ in timeline.run(left, time.perf_counter() + CHECKPOINT_SECONDS):
                yield 1 - (goal - timeline.time) / generations
            yield from aside(timeline.checkpoint())
            if timeline.time < goal:
                yield 1 - (goal - timeline.time) / generations

    def _travel(self, find: Callable[[], Moment | None], otherwise: str) -> None:
        self.stop()
        self._scheduler.submit("Replaying", self._travelling(find, otherwise), Kind.REPLACEABLE)

    def _travelling(self, find: Callable[[], Moment | None], otherwise: str = "") -> Job[None]:
        """The moment is chosen when its turn comes, since tasks ahead of it may add others."""

        def target() -> Moment:
            if (found := find()) is None:
                raise Error(otherwise)
            return found

        return self._timeline.travel(target)
