"""The panel at the right of the window: time at the top, tabs below, files at the foot."""

from imgui_bundle import imgui

from gpulife.app.editor import Editor
from gpulife.gl.device import Device
from gpulife.ui import panel_parts
from gpulife.ui.editor.browser import Browser
from gpulife.ui.editor.tabs import Tabs
from gpulife.ui.widgets import Widgets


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
        widgets, editor = self._widgets, self._editor
        continuous, readings = editor.engine.rule.continuous, editor.readings
        with panel_parts.panel(left):
            panel_parts.transport(widgets, editor.pace)
            self._timeline()
            note = "counting..." if readings.edited else ""
            panel_parts.plot(widgets, "Mass" if continuous else "Population", readings.plot, note)
            self._tab_bar(continuous)
            widgets.row(
                "open", "save", "about", "screenshot", "record", "fullscreen", "help", "panel"
            )

    def _tab_bar(self, continuous: bool) -> None:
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
        panel_parts.tabs(self._widgets, "continuous" if continuous else "tabs", tabs, brought_up)

    def _timeline(self) -> None:
        timeline, widgets = self._editor.timeline, self._widgets
        first, last = timeline.span
        time = timeline.time if self._scrubbed is None else self._scrubbed
        offset = self._editor.engine.generation - timeline.time
        share = (time - first) / max(last - first, 1)
        text = f"{time + offset:,} of {last + offset:,}"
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
