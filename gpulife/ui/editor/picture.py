"""The world as the editor's camera sees it."""

from functools import partial

from gpulife.app.editor import Editor
from gpulife.core.theme import Theme
from gpulife.drawing.renderer import Renderer, Shot
from gpulife.drawing.screen import Screen
from gpulife.engines.choice import counter_for
from gpulife.gl.device import Device


class Picture:
    def __init__(self, editor: Editor, device: Device) -> None:
        self._editor, self._device = editor, device
        self._shell, self._settings = editor.shell, editor.shell.settings
        self._screen = Screen(device, device.gl.screen)
        self._engine = editor.engine
        self._renderer = Renderer(counter_for(self._engine, device), device)
        self.unfinished = False
        """Whether drawing again would show more."""

    @property
    def renderer(self) -> Renderer:
        """For the editor's present engine."""
        if self._engine is not self._editor.engine:
            self._renderer.close()
            self._engine = self._editor.engine
            self._renderer = Renderer(counter_for(self._engine, self._device), self._device)
        return self._renderer

    def draw(self, theme: Theme, seconds: float) -> None:
        navigator, settings, screen = self._editor.navigator, self._settings, self._screen
        shot = Shot(navigator.camera, navigator.size, theme, settings.view)
        self.unfinished = not screen.draw(self.renderer, shot, seconds, settings.flash_safe)
        self._shell.recorder.see_frame(partial(screen.pixels, shot.size))
        if ghost := self._editor.tools.ghost():
            screen.draw_ghost(shot, ghost[0].tiles, ghost[1].x, ghost[1].y)
