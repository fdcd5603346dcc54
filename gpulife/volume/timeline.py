"""The window's volume. Every change goes through here, so that every change can be undone.

Anything but stepping and painting builds a new engine beside the old one, so a change that fails or
is cancelled leaves the volume as it was.
"""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack

from gpulife.core.arrays import Cells
from gpulife.core.jobs import Job, aside, clocked
from gpulife.volume.engine import VolumeEngine, write_box
from gpulife.volume.history import History, Moment
from gpulife.volume.start import VolumeStart
from gpulife.volume.voxels import Triple, packed_shape

Make = Callable[[VolumeStart], Job[VolumeEngine]]
CHECKPOINT_SECONDS = 0.3
"""Of stepping, and so about the most that one step back replays."""


class Timeline:
    def __init__(self, engine: VolumeEngine, start: VolumeStart, make: Make, budget: int) -> None:
        """The engine holds the start."""
        self.engine, self.home, self.history, self._make = engine, start, History(budget), make
        self.edits = 0
        """Rises with each change that is the user's own work."""
        self._known: tuple[VolumeStart, VolumeEngine, int] = start, engine, engine.version
        """A start that makes the volume, for as long as that engine has that version."""
        self._stepping = 0.0

    @property
    def has_run(self) -> bool:
        return self.engine.generation != self.home.generation

    @property
    def can_step_back(self) -> bool:
        return self.history.checkpoint_for(self.engine.generation - 1) is not None

    @property
    def can_return(self) -> bool:
        """Whether the history has room for a copy."""
        engine = self.engine
        return self.history.fits(4 * math.prod(packed_shape(engine.space.size, engine.rule.states)))

    def copy(self) -> VolumeStart:
        engine = self.engine
        if self._known[1:] != (engine, engine.version):
            self._known = VolumeStart.copy_of(engine, self.home.seed), engine, engine.version
        return self._known[0]

    def mark(self) -> None:
        """Make now a place where undo stops."""
        self.history.keep(self._moment())

    def paint(self, corner: Triple, cells: Cells) -> None:
        write_box(self.engine, corner, cells)
        self.history.checkpoints, self.edits = [], self.edits + 1

    def run(self, generations: int, until: float = math.inf) -> Job[None]:
        history = self.history
        if self.can_return and (not history.checkpoints or self._stepping > CHECKPOINT_SECONDS):
            self._stepping = 0
            history.keep_checkpoint(self.copy())
        if not self.has_run:  # What was painted before it first ran belongs to its start.
            self.home = self.copy()
        self._stepping += yield from clocked(self.engine.advance(generations, until))

    def replace(self, start: VolumeStart, is_edit: bool = False) -> Job[None]:
        """By a new beginning. An edit, such as another rule or size, keeps the old home."""
        before = self._moment()
        yield from self._become(start)
        self.history.keep(before)
        self.history.checkpoints, self.edits = [], self.edits + is_edit
        self.home = self.home if is_edit and self.has_run else start

    def travel(self, source: list[Moment], sink: list[Moment]) -> Job[None]:
        """Undo or redo: to the last moment of one list, with the present put on the other."""
        if source and (present := self._moment()):
            yield from self._become(source[-1].copy)
            self.home, self.history.checkpoints = source.pop().home, []
            sink.append(present)

    def step_back(self, generations: int) -> Job[None]:
        if not self.history.checkpoints:
            return
        first = self.history.checkpoints[0].generation
        goal = max(self.engine.generation - generations, first)
        start = self.history.checkpoint_for(goal)
        assert start
        with ExitStack() as stack:
            engine = yield from aside(self._make(start))
            stack.callback(engine.close)
            # A checkpoint a little before it makes the next steps back quick.
            started = time.perf_counter()
            yield from engine.advance(max(goal - start.generation - 16, 0))
            if time.perf_counter() - started > CHECKPOINT_SECONDS / 4:
                self.history.keep_checkpoint(VolumeStart.copy_of(engine, start.seed))
            yield from aside(engine.advance(goal - engine.generation))
            stack.pop_all()
        self._take(engine)

    def restore(self) -> Job[None]:
        """After the device has erased the volume: back to the latest copy."""
        yield from self._become(self._known[0])
        self.history.checkpoints = []

    def _moment(self) -> Moment | None:
        return Moment(self.copy(), self.home) if self.can_return else None

    def _become(self, start: VolumeStart) -> Job[None]:
        self._take((yield from self._make(start)))
        self._known = start, self.engine, self.engine.version

    def _take(self, engine: VolumeEngine) -> None:
        old, self.engine = self.engine, engine
        old.close()
