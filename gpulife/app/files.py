"""Opening and saving."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from gpulife import formats
from gpulife.app.blueprint import Blueprint
from gpulife.app.edits import Edits
from gpulife.app.navigator import Navigator
from gpulife.app.operations import Restart
from gpulife.app.playback import Playback
from gpulife.app.timeline import Timeline
from gpulife.app.tools import Tools
from gpulife.core import regions
from gpulife.core.camera import Camera
from gpulife.core.copying import describe, document_of
from gpulife.core.engine import Engine
from gpulife.core.errors import Error, printable
from gpulife.core.jobs import Job, aside
from gpulife.core.options import Options
from gpulife.core.start import Start, resolve
from gpulife.shell.background import on_thread, serving
from gpulife.shell.chooser import Chooser
from gpulife.shell.scheduler import Kind, Scheduler
from gpulife.shell.state import Shell


def opening_camera(start: Start, engine: Engine, navigator: Navigator) -> Camera:
    """The camera that was saved, or else on the pattern, or else on the world."""
    if start.document and (camera := start.document.info.camera):
        return camera.moved(*start.offset)
    if start.soup or not start.document or not (box := regions.live_box(engine)).area:
        return navigator.whole_world()
    return navigator.framing(box, closest=max(12, navigator.whole_world().zoom))


class Files:
    def __init__(
        self,
        timeline: Timeline,
        scheduler: Scheduler,
        edits: Edits,
        playback: Playback,
        navigator: Navigator,
        tools: Tools,
        shell: Shell,
    ) -> None:
        self._timeline, self._scheduler, self._edits = timeline, scheduler, edits
        self._playback, self._navigator = playback, navigator
        self._tools, self._shell = tools, shell
        self._folder = Path(os.curdir)
        self._named: tuple[object, str] | None = None

    @property
    def name(self) -> str:
        """Of the file or pattern that the world came from, or was saved as."""
        named = self._named
        return named[1] if named and named[0] is self._timeline.home.origin else ""

    def name_world(self, name: str) -> None:
        self._named = self._timeline.home.origin, name

    def choose_file(self) -> None:
        self._shell.choose(Chooser("Open", self._folder, "", self.open))

    def choose_destination(self, selection: bool = False) -> None:
        lifted, engine = self._tools.lifted() if selection else None, self._timeline.engine
        # Only a snapshot holds a mutating world, or a giant soup in reasonable room.
        snapshot = not lifted and (engine.mutation or engine.population > 20_000_000)
        stem = "selection" if lifted else self.name.split(".")[0] or "world"
        title, name = (
            "Save the selection" if lifted else "Save",
            stem + (".gpulife" if snapshot else ".rle"),
        )
        self._shell.choose(Chooser(title, self._folder, name, partial(self.save, lifted=lifted)))

    def open(self, path: Path) -> None:
        self._folder = path.parent
        self._edits.confirm(lambda: self._scheduler.submit("Opening", self._opening(path)))

    def save(self, path: Path, lifted: Blueprint | None = None) -> None:
        self._folder = path.parent
        # Quitting waits for a save, and a pipe may never be read.
        if os.path.exists(path) and path.is_fifo():
            raise Error(f"cannot save to {printable(path.name)}: it is a pipe. Choose another name")
        self._scheduler.submit("Saving", self._saving(path, lifted), Kind.VITAL)

    def _opening(self, path: Path) -> Job[None]:
        start = resolve((yield from on_thread(lambda: formats.read(path))), Options())
        yield from self._edits.making(Restart.of(start))
        self._playback.stop()
        self._tools.deselect()
        self.name_world(printable(path.name))
        yield from aside(self._timeline.engine.count())
        self._navigator.jump(opening_camera(start, self._timeline.engine, self._navigator))
        yield from self._timeline.preparing()
        self._shell.say(f"opened {self.name}")

    def _saving(self, path: Path, lifted: Blueprint | None) -> Job[None]:
        yield from aside(self._timeline.repairing())
        engine = self._timeline.engine
        yield from aside(engine.count())
        if lifted:
            document = lifted.document(engine)
        else:
            info = replace(describe(engine), camera=self._navigator.wrapped())
            document = document_of(engine, info)
        yield from serving(document, partial(formats.write, path))
        if not lifted:
            self.name_world(printable(path.name))
        self._shell.say(f"saved {printable(str(path), 160)}")
