"""A world with a history: every change goes through here, so that every change can be undone."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from gpulife.app.history import History, Moment, Patch
from gpulife.app.live_world import LiveWorld
from gpulife.app.operations import Operation, Restart, touched
from gpulife.core.copying import copy_world
from gpulife.core.engine import Engine
from gpulife.core.errors import Error
from gpulife.core.jobs import Job, Running, aside, clocked
from gpulife.core.start import Start

LARGEST_PATCH = 131072
"""Blocks. An edit up to this size is undone from a copy of what it overwrote, with no replay."""
CHECKPOINT_SECONDS = 0.04
"""The least stepping between checkpoints, and so about the most that one step back replays."""
CHECKPOINT_SHARE = 0.05
"""The most of the running time that checkpoints may take."""


class Timeline:
    def __init__(self, world: LiveWorld, start: Start, budget: int) -> None:
        """The world holds the start. The budget is in bytes."""
        self._world, self._history = world, History(Restart(start), budget)
        self.whole = True
        """False while a job has half changed the world, and must not be dropped."""
        self.changes = 0
        """Rises with everything but plain stepping."""
        self.beginnings = 0
        """Rises whenever the world is replaced by another."""
        self.replay_seconds = 0.0
        """About how long rebuilding the present state would take."""
        self._checkpoint_seconds = 0.002

    @property
    def engine(self) -> Engine:
        return self._world.engine

    @property
    def time(self) -> int:
        """Generations stepped since the window opened. No restart resets it."""
        return self._history.now.time

    @property
    def span(self) -> tuple[int, int]:
        """The first and last times that can be rewound to."""
        first, last = self._history.span()
        return first.time, last.time

    @property
    def home(self) -> Restart:
        """The world as it was when it first ran."""
        return self._history.latest.home

    @property
    def has_run(self) -> bool:
        return self.time > self._history.latest.home_moment.time

    @property
    def from_soup(self) -> bool:
        return self.home.start.soup > 0

    @property
    def edited(self) -> bool:
        """Whether anything but stepping has happened since the world was started."""
        return self._history.latest.operation is not self.home or self.home.before is not None

    @property
    def used(self) -> int:
        """Bytes of the budget."""
        return self._history.used

    @property
    def fits(self) -> bool:
        """Whether checkpoints of the world fit the budget."""
        return 4 * len(self.engine.survey().blocks) * 512 < self._history.budget

    @property
    def can_return(self) -> bool:
        """Whether the present could be rebuilt after a sweeping change."""
        history = self._history
        return history.budget > 0 and history.anchor(history.now) is not None

    def set_budget(self, budget: int) -> None:
        self._history.budget = budget

    def forgot(self) -> bool:
        """Whether the oldest history was dropped since this was last asked."""
        dropped, self._history.dropped = self._history.dropped, False
        return dropped and self._history.budget > 0

    def mark(self) -> None:
        """Make now a place where undo and redo stop."""
        self._history.mark()

    def undo_target(self) -> Moment | None:
        return self._history.undo_target()

    def redo_target(self) -> Moment | None:
        return self._history.redo_target()

    def step_back_target(self) -> Moment | None:
        return self.at(self.time - 1) if self.time > self.span[0] else None

    def at(self, time: int) -> Moment:
        return self._history.at(time)

    def perform(self, operation: Operation) -> Job[None]:
        most = min(LARGEST_PATCH, self._history.budget // 2048)
        blocks, patch = touched(operation, self.engine.grid, most), None
        if blocks is None:
            yield from aside(self.checkpoint(urgent=True))
        else:
            patch = Patch(blocks, self.engine.read(blocks))
        yield from self._perform(operation)
        if isinstance(operation, Restart):
            operation = replace(operation, unread=False)
            self.beginnings += 1
        self._history.record(operation, patch)

    def run(self, generations: int, until: float = math.inf) -> Job[None]:
        return self._advance(generations, until, self._history.stepped)

    def checkpoint(self, urgent: bool = False) -> Job[None]:
        """Copy the world into the history, if enough has happened since the last copy."""
        wait = 0 if urgent else self._checkpoint_seconds / CHECKPOINT_SHARE
        if self.replay_seconds < max(CHECKPOINT_SECONDS, wait) or not self._history.budget:
            return
        # One slow copy must not leave a long gap, so the estimate rises only by degrees.
        seconds = yield from clocked(self._copy())
        self._checkpoint_seconds = min(seconds, 1.25 * self._checkpoint_seconds + 0.001)

    def travel(self, target: Moment) -> Job[None]:
        """Go to any moment of the history. If dropped, it stops at a moment on the way."""
        history = self._history
        self.changes += 1
        if (patches := history.patches(target)) is not None:
            for patch in patches:
                self.engine.write(patch.blocks, patch.tiles)
            history.now = target
            return
        anchor = history.anchor(target)
        if target < history.now or (anchor and anchor[0] > history.now):
            if anchor is None:
                raise Error("that moment did not fit the history's budget. Raise it in the panel")
            yield from aside(self._perform(anchor[1]))
            history.now = anchor[0]
        first = self.time
        for _ in self._replay(target):
            yield (self.time - first) / max(target.time - first, 1)

    def _replay(self, target: Moment) -> Job[None]:
        history = self._history

        def stepped(generations: int) -> None:
            history.now = history.now._replace(time=history.now.time + generations)

        while history.now < target:
            now = history.now
            logged = history.operation(now.done) if now.done < target.done else None
            if logged and logged.time == now.time:
                yield from self._perform(logged.operation)
                history.now = now._replace(done=now.done + 1)
                continue
            left = (logged or target).time - now.time
            yield from self._advance(left, time.perf_counter() + CHECKPOINT_SECONDS, stepped)
            if history.now < target:
                yield None
                yield from self.checkpoint()

    def _copy(self) -> Job[None]:
        yield from self.engine.count()
        if not self.fits:
            return
        changes = self.changes
        copy = yield from copy_world(self.engine)
        if changes == self.changes:  # Else an edit fell between its slices.
            self._history.keep(copy)
            self.replay_seconds = 0.0

    def _advance(self, generations: int, until: float, stepped: Callable[[int], None]) -> Job[None]:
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

    def _perform(self, operation: Operation) -> Job[None]:
        self.whole = False
        try:
            self.replay_seconds += yield from clocked(self._world.perform(operation))
        finally:
            self.whole = True
            self.changes += 1
        if isinstance(operation, Restart):
            self.replay_seconds = 0.0
