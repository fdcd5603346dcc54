"""The 3-D editor, with no window and no picture."""

import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from gpulife.core.camera import Size
from gpulife.core.checks import parse_seed
from gpulife.core.engine import CellsLost
from gpulife.core.errors import Error, printable
from gpulife.core.jobs import Job, aside, finish
from gpulife.core.noise import fresh_seed
from gpulife.shell.background import on_thread
from gpulife.shell.chooser import Chooser, FileKinds, refuse_pipe
from gpulife.shell.pace import Pace
from gpulife.shell.scheduler import Kind, Scheduler
from gpulife.shell.state import Question, Shell
from gpulife.volume import files
from gpulife.volume.autosave import Autosave
from gpulife.volume.engine import VolumeEngine
from gpulife.volume.orbit import Orbit
from gpulife.volume.presets import parse_rule, preset_of
from gpulife.volume.rle3 import NotVolume
from gpulife.volume.scene import VIEWS, Scene, view_for
from gpulife.volume.start import Content, VolumeStart, centred, parse_size, resolve
from gpulife.volume.timeline import Make, Timeline
from gpulife.volume.tools import Steering, Tools
from gpulife.volume.voxels import Space, check_size

USUAL_SPEED = 10


class VolumeEditor:
    def __init__(
        self, engine: VolumeEngine, start: VolumeStart, make: Make, shell: Shell, size: Size
    ) -> None:
        """The engine holds the start."""
        self.shell, settings = shell, shell.settings
        self.timeline = timeline = Timeline(engine, start, make, settings.history_mb << 20)
        self.scheduler = Scheduler(self._say_error)
        self.pace = Pace(settings.speed if "speed" in settings.chosen else USUAL_SPEED)
        self.steering = Steering(timeline, size)
        self.tools = Tools(timeline, self.steering, lambda: not self.scheduler.busy)
        self.autosave = Autosave(timeline, enabled=True)
        self.density = start.soup or preset_of(start.rule).density
        self.file = ""
        self.population = engine.population
        self.plot: deque[tuple[int, float]] = deque(maxlen=600)
        self._view: str | None = None
        self._folder, self._stepped = Path(os.curdir), 0

    @property
    def engine(self) -> VolumeEngine:
        return self.timeline.engine

    @property
    def view(self) -> str:
        return view_for(self._view, self.engine.rule.states)

    @property
    def scene(self) -> Scene:
        steering, theme = self.steering, self.shell.settings.coloured()
        return Scene(steering.orbit, steering.size, theme, self.view, self.tools.cut)

    def set_view(self, view: str | None) -> None:
        self._view = view

    def next_view(self) -> None:
        self._view = VIEWS[1 - VIEWS.index(self.view)]
        self.shell.say(f"colours by {self.view}")

    def play(self) -> None:
        if not self.pace.running:
            self.timeline.mark()
            self.pace.start()

    def stop(self) -> None:
        self.pace.stop()

    def toggle_running(self) -> None:
        (self.stop if self.pace.running else self.play)()

    def step(self, generations: int | None = None, new_entry: bool = True) -> None:
        self._submit("Stepping", self._stepping(generations or self.pace.step, new_entry))

    def step_back(self) -> None:
        self._submit("Going back", self.timeline.step_back(self.pace.step))

    def undo(self) -> None:
        self._submit("Undoing", self._travelling(back=True))

    def redo(self) -> None:
        self._submit("Redoing", self._travelling(back=False))

    def reset(self) -> None:
        self.stop()
        self._begin(self.timeline.home, file=self.file)

    def new_soup(self, seed: int | None = None) -> None:
        engine, seed = self.engine, fresh_seed() if seed is None else seed
        self._begin(
            VolumeStart(engine.space, engine.rule, self.density, seed), f"new soup, seed {seed}"
        )

    def clear(self) -> None:
        self.stop()
        self._begin(VolumeStart(self.engine.space, self.engine.rule))

    def set_density(self, density: float) -> None:
        self.density = density

    def set_seed(self, text: str) -> None:
        self.new_soup(parse_seed(text))

    def set_preset(self, rule: str) -> None:
        """A new volume, of the size and with the soup that suit the rule."""
        self.show(resolve(None, rule=rule, seed=fresh_seed()))

    def show(self, start: VolumeStart, orbit: Orbit | None = None) -> None:
        """A new volume, running."""
        self.density = start.soup or preset_of(start.rule).density

        def showing() -> Job[None]:
            yield from self._beginning(start)
            self.steering.jump(orbit or self.steering.orbit)
            self.play()

        self._confirmed(lambda: self.scheduler.submit("Working", showing()))

    def set_rule(self, text: str) -> None:
        if (rule := parse_rule(text)) != self.engine.rule:
            self.density = preset_of(rule).density
            self._change(lambda copy: replace(copy, rule=rule))

    def set_size(self, text: str) -> None:
        check_size(size := parse_size(text))
        self._reshape(self.engine.space._replace(size=size))

    def set_edges(self, edges: str) -> None:
        self._reshape(self.engine.space._replace(edges=edges))

    def choose_file(self) -> None:
        self.shell.choose(Chooser("Open", self._folder, "", self.open))

    def choose_destination(self) -> None:
        suffix = ".rle3" if self.population < 2**22 else ".gpulife3"
        name = (self.file.split(".")[0] or "volume") + suffix
        kinds = FileKinds(files.SUFFIXES, files.check_destination)
        self.shell.choose(Chooser("Save", self._folder, name, self.save, kinds))

    def open(self, source: Path | str) -> None:
        """A file or a bundled name. A pattern in two dimensions goes to the other editor."""

        def opening() -> Job[None]:
            try:
                yield from self._opening(partial(files.read, source), os.path.basename(source))
            except NotVolume:
                self.shell.switch_to(2, "open-file", Path(source))

        self._folder = source.parent if isinstance(source, Path) else self._folder
        self._confirmed(lambda: self.scheduler.submit("Opening", opening()))

    def open_data(self, data: bytes, name: str) -> None:
        job = self._opening(partial(files.parse, data, name), os.path.basename(name))
        self._confirmed(lambda: self.scheduler.submit("Opening", job))

    def save(self, path: Path) -> None:
        refuse_pipe(path)

        def saving() -> Job[None]:
            yield from on_thread(partial(files.write, path, files.content_of(self.engine)))
            self.file, self._folder = printable(path.name), path.parent
            self.shell.say(f"saved {printable(str(path), 160)}")

        self.scheduler.submit("Saving", saving(), Kind.VITAL)

    def cancel(self) -> None:
        """Back out of the innermost thing there is to back out of."""
        if self.shell.dismiss():
            return
        if self.shell.bare:
            self.shell.toggle_bare()
        elif self.scheduler.cancel():
            self.shell.say("cancelled")
        elif self.tools.cut:
            self.tools.cut_across(None)
        else:
            self.shell.set_fullscreen(False)

    def quit(self) -> None:
        """Autosave in plain view, and ask before going if that fails."""

        def quitting() -> Job[None]:
            is_safe = yield from self.autosave.saving()
            self.shell.quit_unless("" if is_safe else self.autosave.failure)

        self.stop()
        self.scheduler.keep_only_vital()
        self.scheduler.submit("Saving before quitting", quitting(), Kind.VITAL)

    def tick(self, seconds: float, budget: float) -> None:
        """`seconds` have passed. Work for about `budget` more."""
        self.steering.tick(seconds)
        until = time.perf_counter() + budget
        chores = iter([self._chore(until)])
        self.scheduler.run(budget, lambda: next(chores, None))
        self.scheduler.do_now(self._counting())

    def wait(self) -> float:
        """Seconds until `tick` has anything to do."""
        if self.steering.moving or not self.scheduler.idle:
            return 0
        return min(self.pace.wait(time.perf_counter()), self.autosave.wait())

    def set_aside(self) -> None:
        """The window is about to show the other editor."""
        self.stop()
        self.tools.end_gesture()
        if self.autosave.edited:
            finish(self.autosave.saving())

    def close(self) -> bool:
        """True if the user has edited the volume, and it is on the disk for `--resume`."""
        self.scheduler.close()
        with closing(self.engine):
            return self.autosave.close()

    def _chore(self, until: float) -> Job[None]:
        if self.autosave.wait() == 0 and not self.tools.dragging:
            self.scheduler.submit_beside("", self.autosave.saving())
        if self.pace.running and (due := self.pace.due(time.perf_counter())):
            before = self.engine.generation
            yield from self.timeline.run(due, until)
            self._stepped += (done := self.engine.generation - before)
            self.pace.paid(done, time.perf_counter(), self._stepped)

    def _counting(self) -> Job[None]:
        generation, self.population = self.engine.generation, self.engine.population
        while self.plot and self.plot[-1][0] >= generation:
            self.plot.pop()
        self.plot.append((generation, self.population))
        yield from ()

    def _submit(self, label: str, job: Job[None]) -> None:
        self.stop()
        self.scheduler.submit(label, job)

    def _stepping(self, generations: int, new_entry: bool) -> Job[None]:
        if new_entry:
            self.timeline.mark()
        yield from self.timeline.run(generations)

    def _travelling(self, back: bool) -> Job[None]:
        history, space = self.timeline.history, self.engine.space
        lists = (history.past, history.future) if back else (history.future, history.past)
        yield from self.timeline.travel(*lists)
        if self.timeline.edits:  # It may have come back to them.
            self.timeline.edits += 1
        self._follow(space)

    def _begin(self, start: VolumeStart, report: str = "", file: str = "") -> None:
        job = self._beginning(start, report, file)
        self._confirmed(lambda: self.scheduler.submit("Working", job))

    def _beginning(self, start: VolumeStart, report: str = "", file: str = "") -> Job[None]:
        space = self.engine.space
        if self.autosave.edited:
            yield from aside(self.autosave.saving())
        yield from self.timeline.replace(start)
        self.autosave.start_new_file()
        self.file = file
        self.plot.clear()
        self._follow(space)
        if report:
            self.shell.say(report)

    def _opening(self, read: Callable[[], Content], name: str) -> Job[None]:
        content = yield from on_thread(read)
        start = resolve(content, rule=None if content.rule else self.engine.rule.name)
        self.stop()
        yield from self._beginning(start, f"opened {printable(name)}", printable(name))

    def _reshape(self, space: Space) -> None:
        """The cells keep their place relative to the middle."""
        old = self.engine.space
        corner = centred(old.size, space.size)
        if space != old:
            self._change(lambda copy: replace(copy, space=space, corner=corner))

    def _change(self, changed: Callable[[VolumeStart], VolumeStart]) -> None:
        def changing() -> Job[None]:
            space, before = self.engine.space, self.engine.population
            copy = VolumeStart.copy_of(self.engine, self.timeline.home.seed)
            yield from self.timeline.replace(changed(copy), is_edit=True)
            self._follow(space)
            if lost := before - self.engine.population:
                self.shell.say(f"{lost:,} cells did not fit, and are gone until you undo", True)

        self._confirmed(lambda: self.scheduler.submit("Working", changing()))

    def _confirmed(self, sweeping: Callable[[], object]) -> None:
        if self.timeline.can_return:
            sweeping()
        else:
            text = "The history's budget is too small for this volume, so this cannot be undone."
            self.shell.ask(Question(text, "Go ahead", sweeping))

    def _follow(self, old: Space) -> None:
        if old.size != self.engine.space.size:
            self.steering.show_all()
            self.steering.jump(self.steering.goal)

    def _say_error(self, error: Error | MemoryError) -> None:
        self.stop()
        if not isinstance(error, CellsLost):
            self.shell.messages.say_error(error)
        elif not self.scheduler.busy:
            self.shell.say(
                "the graphics device erased the volume, so it is as it last was copied", True
            )
            self.scheduler.submit("Restoring", self.timeline.restore(), Kind.VITAL)
