"""The whole world in a corner, with the view marked on it. A click goes there."""

import math
import time

from imgui_bundle import ImVec2, imgui

from gpulife.app.editor import Editor
from gpulife.core.camera import Camera
from gpulife.drawing.renderer import Shot
from gpulife.gl.device import Device
from gpulife.gl.target import Target
from gpulife.ui.editor.picture import Picture
from gpulife.ui.look import ink
from gpulife.ui.widgets import FIXED, Widgets

SIDE = 150
REFRESH_SECONDS = 0.3


class Minimap:
    def __init__(self, widgets: Widgets, editor: Editor, picture: Picture, device: Device) -> None:
        self._widgets, self._editor, self._picture, self._device = widgets, editor, picture, device
        self._target: Target | None = None
        self._shown: object = None
        self._next = 0.0
        self._stale = False
        self._area = (0.0, 0.0, 0.0, 0.0)
        """Where it is: left, top, right and bottom."""

    def wait(self) -> float:
        """Seconds until it wants drawing again."""
        return REFRESH_SECONDS if self._stale else math.inf

    def covers(self, x: float, y: float) -> bool:
        left, top, right, bottom = self._area
        return left <= x < right and top <= y < bottom

    def draw(self, right: float) -> None:
        widgets, editor, navigator = self._widgets, self._editor, self._editor.navigator
        grid, camera = editor.engine.grid, navigator.wrapped()
        visible = camera.visible(navigator.size)
        all_seen = visible.width >= grid.width and visible.height >= grid.height
        self._area, self._stale = (0, 0, 0, 0), False
        if not editor.steering.minimap or (all_seen if grid.wraps else visible.holds(grid.box)):
            return
        zoom = min(SIDE * widgets.scale, right / 5) / max(grid.width, grid.height)
        width, height = (max(round(side * zoom), 8) for side in (grid.width, grid.height))
        left, top = round(right - width - 12 * widgets.scale), round(12 * widgets.scale)
        self._area = (left, top, left + width, top + height)
        corner, far = ImVec2(left, top), ImVec2(left + width, top + height)
        imgui.set_next_window_pos(corner)
        imgui.set_next_window_size(ImVec2(width, height))
        bare = imgui.WindowFlags_.no_background | imgui.WindowFlags_.no_scrollbar
        imgui.begin("minimap", None, FIXED | bare | imgui.WindowFlags_.no_focus_on_appearing)
        imgui.set_cursor_screen_pos(corner)
        imgui.invisible_button("map", ImVec2(width, height))
        if imgui.is_item_active():
            mouse = imgui.get_mouse_pos()
            x = min(max((mouse.x - left) / width, 0), 1) * grid.width
            y = min(max((mouse.y - top) / height, 0), 1) * grid.height
            widgets.request("look-at", (x, y))
        canvas, theme = imgui.get_window_draw_list(), widgets.theme
        canvas.push_clip_rect(corner, far)
        texture = imgui.ImTextureRef(self._drawn(width, height).texture.glo)
        canvas.add_image(texture, corner, far, ImVec2(0, 1), ImVec2(1, 0))
        half_x, half_y = (max(side * zoom / 2, 2.5 * widgets.scale) for side in visible[2:])
        if grid.wraps:
            half_x, half_y = min(half_x, width / 2), min(half_y, height / 2)
        copies = (-1, 0, 1) if grid.wraps else (0,)
        for x in (left + (camera.x / grid.width + copy) * width for copy in copies):
            for y in (top + (camera.y / grid.height + copy) * height for copy in copies):
                frame = ImVec2(x - half_x, y - half_y), ImVec2(x + half_x, y + half_y)
                canvas.add_rect(*frame, ink(theme.background), thickness=3.5 * widgets.scale)
                canvas.add_rect(*frame, ink(theme.text), thickness=1.5 * widgets.scale)
        canvas.add_rect(corner, far, ink(theme.text, 0.35))
        canvas.pop_clip_rect()
        imgui.end()

    def _drawn(self, width: int, height: int) -> Target:
        renderer, ratio = self._picture.renderer, imgui.get_io().display_framebuffer_scale.x
        size = round(width * ratio), round(height * ratio)
        if self._target is None or self._target.size != size:
            if self._target:
                self._target.release()
            self._target, self._next = self._device.target(size, 4, "f1"), 0
        shot = Shot(Camera.fitting(self._editor.engine.grid.box, size), size, self._widgets.theme)
        state = (shot, renderer, renderer.version)
        if state != self._shown and time.perf_counter() >= self._next:
            current = renderer.draw(self._target.framebuffer, shot, 0.005, inset=True)
            self._shown = state if current else None
            self._next = time.perf_counter() + (REFRESH_SECONDS if current else 0)
        self._stale = state != self._shown
        return self._target
