"""What the window shows while its real workspace is being made."""

from typing import Generic, TypeVar

from gpulife.core.camera import Size
from gpulife.core.jobs import Job
from gpulife.gl.device import Device
from gpulife.shell.actions import Actions
from gpulife.shell.scheduler import Scheduler
from gpulife.shell.state import Shell, window_actions
from gpulife.ui.widgets import Widgets

Result = TypeVar("Result")
BUDGET = 0.1
"""Seconds of work between frames, which show only progress."""


class Opening(Generic[Result]):
    """A `Workspace`. If the job fails, so does the window's loop."""

    pointer = None

    def __init__(self, label: str, job: Job[Result], shell: Shell, device: Device) -> None:
        self._shell, self._device = shell, device
        self.result: Result | None = None
        self.gestures: dict[str, str] = {}
        self._drawn = False
        listed = window_actions(shell, self._cancel)
        names = [action.name for action in listed]
        keys = {name: keys for name, keys in shell.settings.keys.items() if name in names}
        self.actions = Actions({"Window": listed}, {}, keys)
        self.widgets, self.scheduler = Widgets(shell, self.actions), Scheduler(_fail)
        self.scheduler.submit(label, self._opening(job))

    def title(self) -> str:
        return "gpulife"

    def hint(self) -> str:
        return ""

    def resize(self, size: Size, scale: float, keep_corner: bool) -> None:
        pass

    def tick(self, seconds: float, budget: float) -> None:
        if self._drawn:
            self.scheduler.run(BUDGET, lambda: None)

    def wait(self) -> float:
        return 0

    def covers(self, x: float, y: float) -> bool:
        return False

    def draw_picture(self, seconds: float) -> None:
        self._device.gl.screen.clear(*self.widgets.theme.background, 1)
        self._drawn = True

    def draw_widgets(self, right: float) -> None:
        pass

    def _cancel(self) -> None:
        if not self._shell.dismiss():
            self._shell.quit()

    def _opening(self, job: Job[Result]) -> Job[None]:
        yield None  # Not before the first frame.
        self.result = yield from job


def _fail(error: Exception) -> None:
    raise error
