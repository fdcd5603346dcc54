"""The panel at the right of the window: time at the top, tabs below, files at the foot."""

import math

import numpy as np
from imgui_bundle import ImVec2, imgui

from gpulife.app.editor import Editor
from gpulife.gl.device import Device
from gpulife.shell.pace import SPEEDS, speed_text
from gpulife.ui.editor.browser import Browser
from gpulife.ui.editor.tabs import Tabs
from gpulife.ui.look import ICONS, ink
from gpulife.ui.widgets import FIXED, Widgets


class Panel:
    def __init__(self, widgets: Widgets, editor: Editor, device: Device) -> None:
        self._widgets, self._editor = widgets, editor
        self._tabs = Tabs(widgets, editor)
        self._browser = Browser(widgets, device, editor.shell.messages)
        self._scrubbed: int | None = None
        self._census_shown: object = None
        self._was_continuous = False

    def wait(self) -> float:
        """Seconds until it wants drawing again."""
        return self._browser.wait()

    def release(self) -> None:
        self._browser.release()

    def draw(self, left: float) -> None:
        widgets, display = self._widgets, imgui.get_io().display_size
        imgui.set_next_window_pos(ImVec2(left, 0))
        imgui.set_next_window_size(ImVec2(display.x - left, display.y))
        imgui.push_style_var(imgui.StyleVar_.window_rounding, 0)
        imgui.begin("panel", None, FIXED | imgui.WindowFlags_.no_bring_to_front_on_focus)
        imgui.pop_style_var()
        self._transport()
        self._timeline()
        self._plot()
        self._tab_bar()
        widgets.row("open", "save", "about", "screenshot", "record", "fullscreen", "help", "panel")
        imgui.end()

    def _tab_bar(self) -> None:
        continuous = self._editor.engine.rule.continuous
        tabs = {
            **({"Rule": self._tabs.parameters} if continuous else {}),
            "World": self._tabs.world,
            "Edit": self._tabs.edit,
            "Patterns": lambda: self._browser.draw(continuous),
            "View": self._tabs.view,
            **({} if continuous else {"Objects": self._tabs.objects}),
        }
        census = self._editor.objects.census
        brought_up = "Objects" if census is not self._census_shown else ""
        brought_up = "Rule" if continuous and not self._was_continuous else brought_up
        self._census_shown, self._was_continuous = census, continuous
        if not imgui.begin_tab_bar("continuous tabs" if continuous else "tabs"):
            return
        for name, contents in tabs.items():
            flags = imgui.TabItemFlags_.set_selected if name == brought_up else 0
            selected = imgui.begin_tab_item(name, None, flags)[0]
            self._widgets.name("Rule tab" if name == "Rule" else name)
            if selected:
                foot = imgui.get_frame_height_with_spacing()
                height = max(imgui.get_content_region_avail().y - foot, 3 * foot)
                imgui.begin_child(name, ImVec2(0, height), 0, imgui.WindowFlags_.no_nav)
                contents()
                imgui.end_child()
                imgui.end_tab_item()
        imgui.end_tab_bar()

    def _transport(self) -> None:
        widgets, pace = self._widgets, self._editor.pace
        small, spacing = 36 * widgets.scale, imgui.get_style().item_spacing.x
        wide = imgui.get_content_region_avail().x - 5 * (small + spacing)
        play = f"{ICONS['pause']}  Stop" if pace.running else f"{ICONS['play']}  Run"
        for name in ("reset", "back", "play", "step", "undo", "redo"):
            if name == "play":
                widgets.button(name, play, wide, lit=True)
            else:
                widgets.button(name, width=small)
            imgui.same_line()
        imgui.new_line()
        notch = next(index for index, speed in enumerate(SPEEDS) if speed >= pace.speed)
        last = len(SPEEDS) - 1
        dragged = widgets.slider("Speed", notch / last, speed_text(pace.speed))
        if dragged is not None:
            widgets.request("set-speed", SPEEDS[round(dragged * last)])
        widgets.tooltip("Generations a second", "slower", "faster")

    def _timeline(self) -> None:
        timeline, widgets = self._editor.timeline, self._widgets
        first, last = timeline.span
        time = timeline.time if self._scrubbed is None else self._scrubbed
        offset = self._editor.engine.generation - timeline.time
        share, text = (
            (time - first) / max(last - first, 1),
            f"{time + offset:,} of {last + offset:,}",
        )
        button = 30 * widgets.scale
        imgui.begin_disabled(first == last)
        dragged = widgets.slider("Rewind", share, text, button + imgui.get_style().item_spacing.x)
        imgui.end_disabled()
        wanted = time if dragged is None else first + round(dragged * (last - first))
        if wanted != time or (imgui.is_item_deactivated() and time != timeline.time):
            widgets.request("rewind", wanted)
        self._scrubbed = wanted if imgui.is_item_active() else None
        widgets.tooltip("Drag through the generations so far", "back")
        imgui.same_line()
        widgets.button("go-to", width=button)

    def _plot(self) -> None:
        theme, scale = self._widgets.theme, self._widgets.scale
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        height, canvas = 64 * scale, imgui.get_window_draw_list()
        imgui.dummy(ImVec2(width, height))
        far = ImVec2(corner.x + width, corner.y + height)
        canvas.add_rect_filled(corner, far, ink(theme.background), 5 * scale)
        readings = self._editor.readings
        samples = np.array(readings.plot, float).reshape(-1, 2)
        text = title = "Mass" if self._editor.engine.rule.continuous else "Population"
        if len(samples) > 1:
            low, span = samples.min(axis=0), np.maximum(np.ptp(samples, axis=0), 1)
            shares = ((samples - low) / span)[:: -math.ceil(len(samples) / 150)]
            xs = corner.x + 4 * scale + shares[:, 0] * (width - 8 * scale)
            ys = far.y - 5 * scale - shares[:, 1] * (height - 28 * scale)
            points: list[ImVec2 | tuple[float, float] | list[float]] = [
                ImVec2(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
            ]
            canvas.add_polyline(points, ink(theme.accent), thickness=1.5 * scale, flags=0)
            text += f"  {low[1]:,.0f} to {samples[:, 1].max():,.0f}"
        if readings.edited:
            text = f"{title}  counting..."
        canvas.add_text(
            ImVec2(corner.x + 7 * scale, corner.y + 3 * scale), ink(theme.text, 0.6), text
        )
