"""What the window opens with, decided before there is a window."""

from dataclasses import dataclass, replace
from functools import partial

from gpulife.app.editor import Editor
from gpulife.app.files import opening_camera
from gpulife.app.navigator import EMPTY_ZOOM
from gpulife.app.setup import fresh_seed
from gpulife.core.camera import Camera, Point, Size, frame
from gpulife.core.document import Document
from gpulife.core.engine import NoRoom
from gpulife.core.errors import notify
from gpulife.core.jobs import Job, aside
from gpulife.core.options import Options
from gpulife.core.start import resolve
from gpulife.engines.choice import making_engine
from gpulife.gl.device import Device
from gpulife.shell.clipboard import Clipboard
from gpulife.shell.settings import Settings
from gpulife.shell.state import Shell

SOFTWARE_SIZE, GPU_SIZE = (2048, 1152), (8192, 4608)
"""Of the soup that opens by default: a screen's shape, and small enough to run smoothly."""
SOUP_ZOOM = 3


def new_shell(settings: Settings, clipboard: Clipboard, fullscreen: bool, tour: bool) -> Shell:
    shell = Shell(settings, clipboard, fullscreen)
    if tour and shell.panel:
        shell.toggle_panel()
    return shell


@dataclass
class Launch:
    """Making one checks it, so that a mistake is refused before a window flashes up."""

    settings: Settings
    document: Document | None
    options: Options
    engine: str = "auto"
    name: str = ""
    generations: int = 0
    center: Point | None = None
    zoom: float | None = None
    running: bool | None = None
    """By default only a soup runs."""
    fullscreen: bool = False
    tour: bool = False
    edited: bool = False
    autosaving: bool = True

    def __post_init__(self) -> None:
        options, settings, document = self.options, self.settings, self.document
        self._soup_asked = options.soup is not None
        if document is None:
            soup = settings.density if options.soup is None else options.soup
            rule = settings.rule if options.rule is None else options.rule
            options = replace(options, soup=soup, rule=rule)
        if options.seed is None and not (
            document and (document.info.seed or document.info.mutation)
        ):
            options = replace(options, seed=fresh_seed())
        self.options = options
        self._start = resolve(
            document, options, settings.size or SOFTWARE_SIZE, plane=not self.tour
        )
        frame(self._start.grid.box, None, self.center, self.zoom)
        settings.density = self._start.soup or settings.density
        if self.tour:
            settings.history_mb = 0

    def shell(self, clipboard: Clipboard) -> Shell:
        return new_shell(self.settings, clipboard, self.fullscreen, self.tour)

    def opening(self, device: Device, shell: Shell, picture: Size, scale: float) -> Job[Editor]:
        start, options = self._start, self.options
        unsized = not (self.document or options.size or self.settings.size)
        unsized = unsized and ":" not in (options.rule or "")
        if unsized and not device.software and self.engine != "numpy":
            start = resolve(None, options, GPU_SIZE)
        make = partial(making_engine, name=self.engine, device=device)
        try:
            engine = yield from make(start)
        except NoRoom:
            grid = start.grid
            if self._soup_asked or start.mutation or not (grid.bounded and grid.can_be_sparse):
                raise
            start = replace(start, soup_size=SOFTWARE_SIZE)
            engine = yield from make(start)
            notify("a soup of that size would not fit in memory, so only the middle has one")
        if start.document:
            yield from aside(engine.count())
        editor = Editor(engine, start, make, shell, picture, self.autosaving and not self.tour)
        editor.tools.set_scale(scale)
        editor.navigator.set_scale(scale)
        editor.label.set_file(self.name)
        camera = opening_camera(start, engine, editor.navigator)
        zoom = (SOUP_ZOOM if start.soup else EMPTY_ZOOM) * scale if unsized else camera.zoom
        editor.navigator.jump(Camera(*self.center or (camera.x, camera.y), self.zoom or zoom))
        if self.tour:
            editor.start_tour()
        if self.edited:
            editor.autosave.keep_as_edited()
        if self.generations:
            editor.playback.step(self.generations)
        if bool(start.soup) if self.running is None else self.running:
            editor.playback.play()
        return editor
