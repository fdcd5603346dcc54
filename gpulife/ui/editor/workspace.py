"""The 2-D editor as the window's workspace."""

import math
import time

from imgui_bundle import imgui

from gpulife.app.actions import GESTURES, editor_actions
from gpulife.app.editor import Editor
from gpulife.core.camera import Size
from gpulife.core.errors import printable
from gpulife.gl.device import Device
from gpulife.ui.editor.captions import Captions
from gpulife.ui.editor.marks import Marks
from gpulife.ui.editor.minimap import Minimap
from gpulife.ui.editor.panel import Panel
from gpulife.ui.editor.picture import Picture
from gpulife.ui.editor.readout import readout, title
from gpulife.ui.status import draw_panel_handle, draw_status
from gpulife.ui.widgets import Widgets

HINT_SECONDS, TOUR_HINT_SECONDS = 12, 2.5


class EditorWorkspace:
    """A `Workspace`."""

    gestures = GESTURES

    def __init__(self, editor: Editor, device: Device) -> None:
        self._editor, self._shell, self._device = editor, editor.shell, device
        self._resets = device.resets()
        self.scheduler, self.pointer = editor.scheduler, editor.tools
        self.actions = editor_actions(editor)
        self.widgets = widgets = Widgets(editor.shell, self.actions)
        self._picture = Picture(editor, device)
        self._marks = Marks(widgets, editor)
        self._captions = Captions(widgets, editor)
        self._minimap = Minimap(widgets, editor, self._picture, device)
        self._panel = Panel(widgets, editor, device)
        self._hint_until = time.perf_counter() + (
            TOUR_HINT_SECONDS if editor.tour else HINT_SECONDS
        )

    def title(self) -> str:
        return title(self._editor)

    def hint(self) -> str:
        editor, keys = self._editor, self.actions.keys_of
        if (progress := self._picture.progress) is not None and not editor.tour:
            return f"Counting the cells {progress:.0%}"
        if blueprint := editor.tools.blueprint:
            name = printable(blueprint.name, 40) or f"{blueprint.tiles.population:,} cells"
            age, mode = blueprint.age, editor.tools.paste_mode
            state = (f" +{age}" if age else "") + (f" ({mode})" if mode != "or" else "")
            turns = f"{keys('rotate')} rotates, {keys('flip-x')} and {keys('flip-y')} flip"
            others = f"{keys('advance')} advances, {keys('cancel')} cancels"
            return f"{name}{state}: click to place. {turns}, {others}"
        if time.perf_counter() > self._hint_until:
            return ""
        if editor.tour:
            return f"{keys('cancel')} takes over      {keys('quit')} quits"
        run = "stops" if editor.pace.running else "runs"
        return (
            f"Wheel zooms      Drag paints      Ctrl+drag pans      {keys('play')} {run}      "
            f"{keys('help', 1)} for help"
        )

    def resize(self, size: Size, scale: float, keep_corner: bool) -> None:
        navigator = self._editor.navigator
        navigator.set_scale(scale)
        if size != navigator.size:
            navigator.resize(size, keep_corner)
        self.pointer.set_scale(scale)

    def tick(self, seconds: float, budget: float) -> None:
        self._editor.tick(seconds, budget)

    def wait(self) -> float:
        hint = self._hint_until - time.perf_counter()
        return min(
            self._editor.wait(),
            self._picture.wait(),
            self._minimap.wait(),
            self._panel.wait() if self._shell.panel else math.inf,
            hint if hint > 0 else math.inf,
        )

    def covers(self, x: float, y: float) -> bool:
        return self._minimap.covers(x, y) or self._captions.covers(x, y)

    def draw_picture(self, seconds: float) -> None:
        if self._resets != (resets := self._device.resets()):
            self._resets = resets
            self.release()
        self._picture.draw(self.widgets.theme, seconds)

    def release(self) -> None:
        """Give up all textures. They are made again when they are next needed."""
        for part in (self._picture, self._minimap, self._panel):
            part.release()

    def draw_widgets(self, right: float) -> None:
        shell, touring = self._shell, self._editor.tour is not None
        resting = shell.bare or (shell.rests_in == 0 and not self.pointer.dragging)
        if not (touring or shell.bare):
            self._marks.draw(right, brush=not resting)
        self._captions.draw(right, shown=not shell.bare)
        is_volume = self._editor.tour is not None and self._editor.tour.exhibit is not None
        if not is_volume:
            self._minimap.draw()
        if not (resting or is_volume):
            draw_status(self.widgets, readout(self._editor), right, faint=touring)
        if shell.panel:
            self._panel.draw(right)
        elif not (touring or resting):
            draw_panel_handle(self.widgets, right)
        is_held = self.pointer.dragging or imgui.is_any_item_active()
        if self._editor.edits.stroking and not is_held:  # A slider was let go, or has been hidden.
            self.widgets.request("end-drag")
