"""The 3-D editor as the window's workspace."""

import math
import time

import numpy as np
from imgui_bundle import ImVec2, imgui

from gpulife.core.camera import Size
from gpulife.core.errors import printable
from gpulife.gl.device import Device
from gpulife.ui.look import ICONS, ink
from gpulife.ui.status import Field, draw_panel_handle, draw_status, rate_field
from gpulife.ui.volume.panel import VolumePanel
from gpulife.ui.volume.picture import VolumePicture
from gpulife.ui.widgets import Widgets
from gpulife.volume.actions import GESTURES, volume_actions
from gpulife.volume.editor import VolumeEditor

HINT_SECONDS = 12


class VolumeWorkspace:
    """A `Workspace`."""

    gestures = GESTURES

    def __init__(self, editor: VolumeEditor, device: Device) -> None:
        self._editor, self._shell, self._device = editor, editor.shell, device
        self._resets = device.resets()
        self.scheduler, self.pointer = editor.scheduler, editor.tools
        self.actions = volume_actions(editor)
        self.widgets = Widgets(editor.shell, self.actions)
        self.picture = VolumePicture(editor.shell, device)
        self._panel = VolumePanel(self.widgets, editor)
        self._hint_until = time.perf_counter() + HINT_SECONDS

    def title(self) -> str:
        editor = self._editor
        counts = f"gen {editor.engine.generation:,}", f"pop {editor.population:,}"
        return " - ".join(filter(None, ("gpulife 3-D", editor.file, *counts)))

    def hint(self) -> str:
        if time.perf_counter() > self._hint_until:
            return ""
        keys, run = self.actions.keys_of, "stops" if self._editor.pace.running else "runs"
        return (
            f"Drag orbits      Wheel zooms      {keys('slice')} cuts it open      "
            f"{keys('play')} {run}      {keys('help', 1)} for help"
        )

    def resize(self, size: Size, scale: float, keep_corner: bool) -> None:
        self._editor.steering.resize(size)

    def tick(self, seconds: float, budget: float) -> None:
        self._editor.tick(seconds, budget)

    def wait(self) -> float:
        hint = self._hint_until - time.perf_counter()
        return min(self._editor.wait(), self.picture.wait(), hint if hint > 0 else math.inf)

    def covers(self, x: float, y: float) -> bool:
        return False

    def draw_picture(self, seconds: float) -> None:
        if self._resets != (resets := self._device.resets()):
            self._resets = resets
            self.release()
        engine, scene = self._editor.engine, self._editor.scene
        self.picture.draw(engine, scene, seconds)
        self.picture.record(engine, scene)

    def release(self) -> None:
        self.picture.release()

    def draw_widgets(self, right: float) -> None:
        shell = self._shell
        resting = shell.bare or (shell.rests_in == 0 and not self.pointer.dragging)
        if not resting:
            self._draw_brush()
            draw_status(self.widgets, self._readout(), right, faint=False)
        if shell.panel:
            self._panel.draw(right)
        elif not resting:
            draw_panel_handle(self.widgets, right)

    def _draw_brush(self) -> None:
        """Its outline on the cutting plane."""
        tools, scene = self._editor.tools, self._editor.scene
        if not (scene.cut and (cell := tools.cell)):
            return
        corners = 4 if tools.brush <= 3 else 32
        radius = tools.brush / 2 / math.cos(math.pi / corners)
        angles = (np.arange(corners) + 0.5) * 2 * math.pi / corners
        points = np.insert(
            radius * np.column_stack([np.cos(angles), np.sin(angles)]), scene.cut.axis, 0, 1
        )
        points += np.add(cell, 0.5)
        points[:, scene.cut.axis] = scene.cut.face(scene.orbit)
        places = (
            scene.orbit.to_screen(points, scene.size) / imgui.get_io().display_framebuffer_scale.x
        )
        imgui.get_background_draw_list().add_polyline(
            [ImVec2(x, y) for x, y in places.tolist()],
            ink(scene.theme.text, 0.9),
            thickness=1.5 * self.widgets.scale,
            flags=imgui.ImDrawFlags_.closed,
        )

    def _readout(self) -> list[Field]:
        editor, engine = self._editor, self._editor.engine
        fields = [
            Field("gen", f"{engine.generation:,}", 80),
            Field("pop", f"{editor.population:,}", 110),
            rate_field(editor.pace, editor.scheduler.busy),
        ]
        if editor.autosave.failure and editor.autosave.edited:
            fields.append(Field("", "not autosaved"))
        if self._shell.recorder.recording:
            fields.append(Field(ICONS["record"], "recording"))
        if cell := editor.tools.cell:
            fields.append(Field("cell", ", ".join(map(str, cell)), 130))
        elif cut := editor.tools.cut:
            fields.append(Field("cut", str(cut), 130))
        return [*fields, Field("", printable(engine.rule.name, 30)), Field("", str(engine.space))]
