"""What the panels of the two editors have in common."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from imgui_bundle import ImVec2, imgui

from gpulife.shell.pace import SPEEDS, Pace, speed_text
from gpulife.ui.look import ICONS, ink
from gpulife.ui.widgets import FIXED, Widgets


@contextmanager
def panel(left: float) -> Iterator[None]:
    display = imgui.get_io().display_size
    imgui.set_next_window_pos(ImVec2(left, 0))
    imgui.set_next_window_size(ImVec2(display.x - left, display.y))
    imgui.push_style_var(imgui.StyleVar_.window_rounding, 0)
    imgui.begin("panel", None, FIXED | imgui.WindowFlags_.no_bring_to_front_on_focus)
    imgui.pop_style_var()
    yield
    imgui.end()


def tabs(
    widgets: Widgets, bar: str, contents: Mapping[str, Callable[[], None]], brought_up: str = ""
) -> None:
    """They leave room for one row below."""
    if not imgui.begin_tab_bar(bar):
        return
    for name, draw in contents.items():
        flags = imgui.TabItemFlags_.set_selected if name == brought_up else 0
        selected = imgui.begin_tab_item(name, None, flags)[0]
        widgets.name("Rule tab" if name == "Rule" else name)
        if selected:
            foot = imgui.get_frame_height_with_spacing()
            height = max(imgui.get_content_region_avail().y - foot, 3 * foot)
            imgui.begin_child(name, ImVec2(0, height), 0, imgui.WindowFlags_.no_nav)
            draw()
            imgui.end_child()
            imgui.end_tab_item()
    imgui.end_tab_bar()


def transport(widgets: Widgets, pace: Pace) -> None:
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


def plot(widgets: Widgets, title: str, rows: Sequence[tuple[int, float]], note: str = "") -> None:
    """Of an amount by generation. The note takes the place of its range."""
    theme, scale = widgets.theme, widgets.scale
    corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    height, canvas = 64 * scale, imgui.get_window_draw_list()
    imgui.dummy(ImVec2(width, height))
    far = ImVec2(corner.x + width, corner.y + height)
    canvas.add_rect_filled(corner, far, ink(theme.background), 5 * scale)
    samples = np.array(rows, float).reshape(-1, 2)
    if len(samples) > 1:
        low, span = samples.min(axis=0), np.maximum(np.ptp(samples, axis=0), 1)
        shares = ((samples - low) / span)[:: -math.ceil(len(samples) / 150)]
        xs = corner.x + 4 * scale + shares[:, 0] * (width - 8 * scale)
        ys = far.y - 5 * scale - shares[:, 1] * (height - 28 * scale)
        points: list[ImVec2 | tuple[float, float] | list[float]] = [
            ImVec2(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
        ]
        canvas.add_polyline(points, ink(theme.accent), thickness=1.5 * scale, flags=0)
        note = note or f"{low[1]:,.0f} to {samples[:, 1].max():,.0f}"
    place = ImVec2(corner.x + 7 * scale, corner.y + 3 * scale)
    canvas.add_text(place, ink(theme.text, 0.6), f"{title}  {note}")


def dimensions(widgets: Widgets, now: int) -> None:
    """A button that goes to the other editor."""
    other = 5 - now
    if widgets.plain_button(f"Go to {other}-D", widgets.share(1), name=f"{other}-D"):
        widgets.request("switch-to", other)
    widgets.tooltip("This world waits here until you come back")


def flash_safety(widgets: Widgets, is_on: bool) -> None:
    if widgets.checkbox("Flash-safe", is_on):
        widgets.request("set-flash-safe", not is_on)
    widgets.tooltip("Cells fade in and out, so that nothing flickers")
