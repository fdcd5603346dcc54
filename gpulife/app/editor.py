"""The 2-D editor: its parts, each given just those others that it needs."""

from collections.abc import Callable
from contextlib import closing

from gpulife.app.autosave import Autosave
from gpulife.app.chores import Chores
from gpulife.app.clippings import Clippings
from gpulife.app.edits import Edits
from gpulife.app.files import Files
from gpulife.app.follower import Follower
from gpulife.app.label import Label
from gpulife.app.live_world import LiveWorld
from gpulife.app.navigator import Navigator
from gpulife.app.objects import Objects
from gpulife.app.operations import Restart
from gpulife.app.playback import Playback
from gpulife.app.readings import Readings
from gpulife.app.recovery import Recovery
from gpulife.app.setup import Setup
from gpulife.app.steering import Steering
from gpulife.app.terminals import Terminals
from gpulife.app.timeline import Timeline
from gpulife.app.tools import Tools
from gpulife.app.tour.show import Tour
from gpulife.core.camera import Size
from gpulife.core.engine import CellsLost, Engine
from gpulife.core.errors import Error
from gpulife.core.grid import Grid
from gpulife.core.jobs import Job, finish
from gpulife.core.start import Start
from gpulife.shell.pace import Pace
from gpulife.shell.scheduler import Kind, Scheduler
from gpulife.shell.state import Shell
from gpulife.volume.start import VolumeStart


class Editor:
    def __init__(
        self,
        engine: Engine,
        first: Restart,
        make: Callable[[Start], Job[Engine]],
        shell: Shell,
        size: Size,
        autosaving: bool,
    ) -> None:
        """The engine holds the first world. `make` gives another, when the grid changes."""
        self.shell, settings = shell, shell.settings
        world = LiveWorld(engine, make, self._follow_grid)
        self.timeline = timeline = Timeline(world, first, settings.history_mb << 20)
        self.scheduler = scheduler = Scheduler(self._say_error, lambda: timeline.whole)
        self.pace = pace = Pace(settings.speed)
        self.navigator = navigator = Navigator(engine.grid, size)
        navigator.hexagonal = engine.rule.hexagonal
        self.follower = follower = Follower(navigator)
        self.readings = readings = Readings(timeline)
        self.label = label = Label(timeline)
        self.autosave = autosave = Autosave(timeline, navigator, label, autosaving)
        self.playback = playback = Playback(timeline, scheduler, pace)
        self.edits = edits = Edits(timeline, scheduler, autosave, shell)
        self.tools = tools = Tools(timeline, edits, navigator, follower, settings, self.end_tour)
        self.steering = Steering(timeline, scheduler, navigator, follower, tools)
        self.setup = Setup(timeline, scheduler, edits, playback, navigator, tools, shell)
        self.files = Files(timeline, scheduler, edits, playback, navigator, tools, label, shell)
        self.clippings = Clippings(timeline, scheduler, edits, tools, shell)
        self.objects = Objects(timeline, scheduler, tools, shell)
        self.terminals = Terminals(timeline, edits)
        self._chores = Chores(
            timeline, scheduler, playback, pace, readings, autosave, edits, follower, shell
        )
        self._recovery = Recovery(timeline, scheduler, autosave, shell.messages)
        self.tour: Tour | None = None
        self._autosaving = autosaving
        if not timeline.ready:
            scheduler.submit("Opening", timeline.preparing())

    @property
    def engine(self) -> Engine:
        return self.timeline.engine

    def begin_tour(self, tour: Tour) -> None:
        """Its worlds are nobody's work, so they get no history and no autosave."""
        self.tour, self.autosave.enabled = tour, False
        self.timeline.set_budget(0)

    def end_tour(self) -> bool:
        """The user takes over the scene that is showing. False if that is the 3-D editor's."""
        if exhibit := self.tour and self.tour.exhibit:
            self.shell.switch_to(3, "show", VolumeStart.copy_of(exhibit.engine), exhibit.orbit)
        if self._stop_tour():
            self.pace.set_speed(self.shell.settings.speed)
            self.timeline.set_budget(self.shell.settings.history_mb << 20)
            self.autosave.enabled = self._autosaving
        return not exhibit

    def toggle_running(self) -> None:
        if self.pace.running:
            self.playback.stop()
        else:
            self.playback.play()

    def cancel(self) -> None:
        """Back out of the innermost thing there is to back out of."""
        tools = self.tools
        if self.shell.dismiss():
            return
        if tools.dragging:
            tools.end_gesture()
        elif tools.blueprint:
            tools.hold(None)
        elif self.shell.bare:
            self.shell.toggle_bare()
        elif self.tour:
            self.end_tour()
            self.shell.set_fullscreen(False)
        elif self.scheduler.cancel():
            self.timeline.stop_repairing()
            self.shell.say("cancelled")
        elif tools.selection or self.follower.target:
            tools.deselect()
            self.follower.stop()
        else:
            self.shell.set_fullscreen(False)

    def quit(self) -> None:
        """Autosave in plain view, and ask before going if that fails."""
        self._stop_tour()
        self.playback.stop()
        self.scheduler.keep_only_vital()
        self.scheduler.submit("Saving before quitting", self._quitting(), Kind.VITAL)

    def tick(self, seconds: float, budget: float) -> None:
        """`seconds` have passed. Work for about `budget` more."""
        self._recovery.watch()
        if self.tour:
            self.tour.tick(seconds)
        self.navigator.tick(seconds)
        self._chores.quiet = self.tour is not None
        self._chores.run(budget)
        self.tools.follow_history()
        self.navigator.see_world(self.readings.live, self.engine.rule.hexagonal)
        if self.timeline.forgot():
            self.shell.say("the oldest history was dropped, to stay within its budget", True)

    def wait(self) -> float:
        """Seconds until `tick` has anything to do."""
        if self.tour or self.navigator.moving:
            return 0
        return min(self._chores.wait(), self._recovery.wait())

    def set_aside(self) -> None:
        """The window is about to show the other editor."""
        self._stop_tour()
        self.playback.stop()
        self.tools.end_gesture()
        self.scheduler.drop_chore()
        if self.timeline.whole:
            finish(self.autosave.leaving())

    def close(self) -> bool:
        """Finish what must not be lost, and free the world.

        True if the user has edited the world, and it is on the disk for `--resume`.
        """
        try:
            self._stop_tour()
            self.scheduler.close()
            self._recovery.close()
        finally:
            with closing(self.engine):
                resumable = self.autosave.close()
        return resumable

    def _stop_tour(self) -> bool:
        tour, self.tour = self.tour, None
        if tour:
            tour.close()
        return tour is not None

    def _quitting(self) -> Job[None]:
        is_safe = yield from self.autosave.quitting()
        self.shell.quit_unless("" if is_safe else self.autosave.failure or "it was interrupted")

    def _say_error(self, error: Error | MemoryError) -> None:
        if isinstance(error, CellsLost):  # Its own advice is for those who have no history.
            error = Error("that was interrupted: do it again")
        self.shell.messages.say_error(error)

    def _follow_grid(self, grid: Grid) -> None:
        if grid != self.navigator.grid:
            self.follower.stop()
            self.navigator.change_grid(grid)
