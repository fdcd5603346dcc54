"""Gets changes into the timeline: at once if small, and after asking if they cannot be undone."""

from collections.abc import Callable

from gpulife.app.autosave import Autosave
from gpulife.app.operations import Fill, Operation, Restart, SetMutation, SetRule, touched
from gpulife.app.timeline import Timeline
from gpulife.core.jobs import Job, aside
from gpulife.shell.scheduler import Kind, Scheduler
from gpulife.shell.state import Question, Shell

SMALL_EDIT = 16384
"""Blocks. An edit up to this size is made at once."""
SLOW_UNDO_SECONDS = 5.0
"""If undoing an action would take longer than this, the user is asked first."""


class Edits:
    def __init__(
        self, timeline: Timeline, scheduler: Scheduler, autosave: Autosave, shell: Shell
    ) -> None:
        self._timeline, self._scheduler = timeline, scheduler
        self._autosave, self._shell = autosave, shell
        self.stroking = False
        """Whether a stroke of the brush is under way."""

    def make(self, *operations: Operation) -> None:
        """All the operations are one entry of the history."""
        if self._small(operations) or isinstance(operations[0], SetRule | SetMutation):
            self._make_soon(operations, begins=True, ends=not self.stroking)
        else:
            job = self.making(*operations)
            self.confirm(lambda: self._scheduler.submit("Working", job))

    def stroke(self, fill: Fill) -> None:
        """One more piece of a stroke, which is never interrupted by a question."""
        begins, self.stroking = not self.stroking, True
        self._make_soon((fill,), begins, ends=False)

    def end_stroke(self) -> None:
        if self.stroking:
            self.stroking = False
            self._make_soon((), begins=False, ends=True)

    def making(self, *operations: Operation, begins: bool = True, ends: bool = True) -> Job[None]:
        """`begins` and `ends` say whether these begin, and end, an entry of the history."""
        timeline = self._timeline
        if any(isinstance(operation, Restart) for operation in operations):
            yield from aside(self._autosave.leaving())
        if begins:
            timeline.mark()
        for operation in operations:
            yield from timeline.perform(operation)
        if ends:
            timeline.mark()

    def confirm(self, sweeping: Callable[[], object]) -> None:
        """Do something sweeping, but ask first if it could not be undone, or only slowly."""
        timeline = self._timeline
        if not timeline.can_return:
            warning = "The history's budget is too small for this world, so this cannot be undone."
        elif timeline.replay_seconds > SLOW_UNDO_SECONDS and not timeline.fits:
            warning = (
                "This world is too large for the history to keep a copy. Undoing this would mean "
                f"running it again, for about {timeline.replay_seconds:,.0f} seconds."
            )
        else:
            sweeping()
            return
        self._shell.ask(Question(warning, "Go ahead", sweeping))

    def _small(self, operations: tuple[Operation, ...]) -> bool:
        grid = self._timeline.engine.grid
        return all(touched(each, grid, SMALL_EDIT) is not None for each in operations)

    def _make_soon(self, operations: tuple[Operation, ...], begins: bool, ends: bool) -> None:
        job = self.making(*operations, begins=begins, ends=ends)
        if self._scheduler.editable and self._small(operations):
            self._scheduler.do_now(job)
        else:
            self._scheduler.submit("Editing", job, Kind.VITAL)
