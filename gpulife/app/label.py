"""What the world is called, and what its file said of it."""

from dataclasses import replace

from gpulife.app.timeline import Timeline
from gpulife.core.camera import Camera
from gpulife.core.copying import describe
from gpulife.core.document import Info


class Label:
    """It goes with a world's beginning, so undo brings back an earlier world's."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline

    @property
    def file(self) -> str:
        """The file or pattern that the world came from, or was saved as."""
        return self._timeline.home.origin.file

    def set_file(self, name: str) -> None:
        self._timeline.home.origin.file = name

    @property
    def name(self) -> str:
        return self._timeline.home.origin.name

    @property
    def comments(self) -> tuple[str, ...]:
        return self._timeline.home.origin.comments

    def info(self, camera: Camera) -> Info:
        """All that a save holds but the cells."""
        described = describe(self._timeline.engine)
        return replace(described, name=self.name, comments=self.comments, camera=camera)
