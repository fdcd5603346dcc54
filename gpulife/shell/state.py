"""The state of a window apart from what it shows, and the actions on that state."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gpulife.shell.actions import Action
from gpulife.shell.chooser import Chooser
from gpulife.shell.clipboard import Clipboard
from gpulife.shell.messages import Messages
from gpulife.shell.recorder import Recorder
from gpulife.shell.settings import Settings


@dataclass
class Question:
    text: str
    yes: str
    then: Callable[[], object]
    no: str = "Cancel"


class Shell:
    def __init__(self, settings: Settings, clipboard: Clipboard, fullscreen: bool = False) -> None:
        self.settings, self.clipboard, self.messages = settings, clipboard, Messages()
        self.recorder = Recorder(settings, self.messages)
        self.fullscreen, self.panel = fullscreen, settings.panel and not fullscreen
        self.help = self.quitting = False
        self.question: Question | None = None
        self.chooser: Chooser | None = None

    @property
    def asking(self) -> bool:
        """Whether a question or a file dialog waits for an answer."""
        return bool(self.question or self.chooser)

    def say(self, text: str, trouble: bool = False) -> None:
        self.messages.say(text, trouble)

    def ask(self, question: Question) -> None:
        self.question = question

    def choose(self, chooser: Chooser) -> None:
        self.chooser = chooser

    def agree(self) -> None:
        """Say yes to the question or the dialog that is open."""
        if question := self.question:
            self.question = None
            question.then()
        elif chooser := self.chooser:
            chooser.accept()
            self.chooser = None if chooser.done else chooser

    def dismiss(self) -> bool:
        """Close the dialogs. False if none was open."""
        was_open = self.asking or self.help
        self.question, self.chooser, self.help = None, None, False
        return was_open

    def set_fullscreen(self, wanted: bool) -> None:
        if wanted != self.fullscreen:
            self.fullscreen, self.panel = wanted, self.settings.panel and not wanted

    def toggle_panel(self) -> None:
        self.panel = not self.panel

    def show_panel(self) -> None:
        self.panel = True

    def toggle_help(self) -> None:
        self.help = not self.help

    def quit(self) -> None:
        self.quitting = True


def window_actions(
    shell: Shell, cancel: Callable[[], object], leave: Callable[[], object]
) -> list[Action]:
    def toggle_fullscreen() -> None:
        shell.set_fullscreen(not shell.fullscreen)

    return [
        Action("panel", "tab", "Show or hide the panel", shell.toggle_panel),
        Action("fullscreen", "f11", "Fullscreen", toggle_fullscreen),
        Action("help", "h ?", "Help", shell.toggle_help),
        Action("cancel", "escape", "Cancel, or leave fullscreen", cancel),
        Action("quit", "ctrl+q", "Quit", leave),
    ]


def recorder_actions(recorder: Recorder) -> list[Action]:
    return [
        Action("screenshot", "p f12", "Screenshot", recorder.screenshot),
        Action(
            "record",
            "shift+p f9",
            "Start or stop recording",
            recorder.toggle_recording,
            lit=lambda: recorder.recording,
        ),
    ]


def shell_setters(shell: Shell) -> dict[str, Callable[..., object]]:
    def on_chooser(do: Callable[[Chooser, Any], None]) -> Callable[[object], None]:
        return lambda value: do(shell.chooser, value) if shell.chooser else None

    return {
        "agree": shell.agree,
        "set-theme": shell.settings.set_theme,
        "set-flash-safe": shell.settings.set_flash_safe,
        "choose-folder": on_chooser(Chooser.enter),
        "choose-name": on_chooser(Chooser.set_name),
        "choose-suffix": on_chooser(Chooser.set_suffix),
    }
