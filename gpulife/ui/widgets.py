"""The pieces that the panel and the dialogs are made of."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from imgui_bundle import ImVec2, ImVec4, imgui

from gpulife.core.errors import Error
from gpulife.core.theme import Theme
from gpulife.shell.actions import Actions
from gpulife.shell.state import Shell
from gpulife.ui.look import ICONS, shade

LABEL_WIDTH = 68
_FLAGS = imgui.WindowFlags_
FIXED = _FLAGS.no_title_bar | _FLAGS.no_move | _FLAGS.no_resize | _FLAGS.no_nav
FIXED |= _FLAGS.no_saved_settings


class Widgets:
    """Whatever a widget asks for is done after the frame, so that a frame shows one state."""

    def __init__(self, shell: Shell, actions: Actions) -> None:
        self._shell, self._actions = shell, actions
        self.scale = 1.0
        self.theme: Theme = shell.settings.coloured()
        self._requests: list[Callable[[], object]] = []
        self._drafts: dict[str, str] = {}
        self._problems: dict[str, tuple[str, str]] = {}

    def request(self, action: str, *values: object) -> None:
        self._requests.append(partial(self._actions.perform, action, *values))

    def perform_requests(self) -> bool:
        """False if there were none."""
        requests, self._requests = self._requests, []
        for request in requests:
            with self._shell.messages.showing_errors():
                request()
        return bool(requests)

    def keys_of(self, action: str) -> str:
        return self._actions.keys_of(action)

    @property
    def warning(self) -> ImVec4:
        return shade(self.theme, self.theme.spark if self.theme.light else self.theme.flame, 1)

    def tooltip(self, text: str, *actions: str) -> None:
        flags = int(imgui.HoveredFlags_.delay_short)
        if not self._shell.asking:
            flags |= imgui.HoveredFlags_.allow_when_disabled
        if imgui.is_item_hovered(flags) and not imgui.is_item_active() and imgui.begin_tooltip():
            imgui.push_text_wrap_pos(320 * self.scale)
            imgui.text_unformatted(text)
            imgui.pop_text_wrap_pos()
            if keys := "  ".join(filter(None, map(self.keys_of, actions))):
                imgui.same_line(spacing=14 * self.scale)
                imgui.text_colored(shade(self.theme, self.theme.accent, 1), keys)
            imgui.end_tooltip()

    def share(self, parts: int) -> float:
        """The width of one of this many equal widgets that fill the rest of the line."""
        spacing = imgui.get_style().item_spacing.x
        return (imgui.get_content_region_avail().x - spacing * (parts - 1)) / parts

    def plain_button(self, text: str, width: float = 0, lit: bool = False) -> bool:
        if lit:
            imgui.push_style_color(imgui.Col_.button, shade(self.theme, self.theme.accent, 0.45))
        pressed = imgui.button(text, ImVec2(width, 0))
        if lit:
            imgui.pop_style_color()
        return pressed

    def button(self, name: str, text: str = "", width: float = 0, lit: bool = False) -> None:
        """For an action. Its text may start with an icon of its own."""
        action, icon = (
            self._actions[name],
            "" if text[:1] in ICONS.values() else ICONS.get(name, ""),
        )
        lit = lit or bool(action.lit and action.lit())
        imgui.begin_disabled(not action.enabled)
        if self.plain_button(f"{icon}  {text}".strip() + f"###{name}", width, lit):
            self.request(name)
        imgui.end_disabled()
        self.tooltip(action.label, name)

    def row(self, *buttons: str) -> None:
        """Equally wide buttons, each given as "action" or "action:Text"."""
        width = self.share(len(buttons))
        for index, button in enumerate(buttons):
            name, _, text = button.partition(":")
            if index:
                imgui.same_line()
            self.button(name, text, width)

    def label(self, text: str, room: float = 0) -> str:
        """Names the next widget, which fills the line but for some room. Returns an id for it."""
        imgui.align_text_to_frame_padding()
        imgui.text_disabled(text)
        imgui.same_line(imgui.get_cursor_start_pos().x + LABEL_WIDTH * self.scale)
        imgui.set_next_item_width(imgui.get_content_region_avail().x - room)
        return "##" + text

    def note(self, text: str, colour: ImVec4 | None = None) -> None:
        dim = imgui.get_style_color_vec4(imgui.Col_.text_disabled)
        imgui.push_style_color(imgui.Col_.text, colour or dim)
        imgui.text_wrapped(text)
        imgui.pop_style_color()

    def choice(self, label: str, current: str, action: str, choices: Mapping[str, object]) -> None:
        """The action gets the value of the name that is chosen."""
        if imgui.begin_combo(self.label(label), current):
            for name, value in choices.items():
                if imgui.selectable(name, name == current)[0]:
                    self.request(action, value)
            imgui.end_combo()

    def field(
        self,
        label: str,
        value: str,
        action: str,
        tip: str,
        presets: dict[str, str] | None = None,
    ) -> None:
        """Text that goes to the action on Enter or on leaving it. A refusal shows beneath it."""
        if self._problems.get(label, ("", value))[1] != value:
            del self._problems[label]
        if label not in self._problems and not imgui.get_io().want_text_input:
            self._drafts.pop(label, None)
        room = imgui.get_frame_height() + 2 * self.scale if presets else 0
        flags = imgui.InputTextFlags_.auto_select_all
        changed, text = imgui.input_text(
            self.label(label, room), self._drafts.get(label, value), flags
        )
        if changed:
            self._drafts[label] = text
        if imgui.is_item_deactivated_after_edit():
            self._commit(label, value, action, text)
        self.tooltip(tip)
        if presets:
            imgui.same_line(spacing=2 * self.scale)
            shape = imgui.ComboFlags_.no_preview | imgui.ComboFlags_.popup_align_left
            if imgui.begin_combo(f"##{label} presets", "", shape | imgui.ComboFlags_.height_large):
                for name, preset in presets.items():
                    if imgui.selectable(name, preset == value)[0]:
                        self._commit(label, value, action, preset)
                    if name != preset:
                        imgui.same_line(150 * self.scale)
                        imgui.text_disabled(preset)
                imgui.end_combo()
        if label in self._problems:
            self.note(self._problems[label][0], self.warning)

    def _commit(self, label: str, value: str, action: str, text: str) -> None:
        def commit() -> None:
            self._problems.pop(label, None)
            try:
                self._actions.perform(action, text)
                self._drafts.pop(label, None)
            except Error as error:
                self._drafts[label] = text
                self._problems[label] = (str(error)[:1].upper() + str(error)[1:], value)

        self._requests.append(commit)

    @contextmanager
    def floating(
        self, name: str, centre: tuple[float, float], width: float, pivot_y: float = 0.5
    ) -> Iterator[None]:
        """A box of this width (0 to fit), as tall as its contents."""
        display = imgui.get_io().display_size
        width = min(width * self.scale, display.x - 16)
        imgui.set_next_window_pos(ImVec2(*centre), imgui.Cond_.always, ImVec2(0.5, pivot_y))
        imgui.set_next_window_size_constraints(
            ImVec2(width, 0), ImVec2(width or display.x - 16, display.y - 16)
        )
        imgui.begin(name, None, FIXED | _FLAGS.always_auto_resize)
        try:
            yield
        finally:
            imgui.end()
