"""What the 3-D editor opens with, decided before there is a window."""

from dataclasses import dataclass, field, replace
from functools import partial

from gpulife.core.camera import Size
from gpulife.core.jobs import Job
from gpulife.gl.device import Device
from gpulife.shell.state import Shell
from gpulife.volume.editor import VolumeEditor
from gpulife.volume.filming import Look
from gpulife.volume.start import VolumeStart


@dataclass
class VolumeLaunch:
    """Making one checks it, so that a mistake is refused before a window flashes up."""

    start: VolumeStart
    engine: str = "auto"
    look: Look = field(default_factory=Look)
    name: str = ""
    generations: int = 0
    running: bool | None = None
    """By default only a soup runs."""
    edited: bool = False
    autosaving: bool = True

    def __post_init__(self) -> None:
        self.look.scene(self.start)

    def opening(
        self, device: Device, shell: Shell, picture: Size, scale: float
    ) -> Job[VolumeEditor]:
        make = partial(VolumeStart.making, name=self.engine, device=device)
        editor = VolumeEditor((yield from make(self.start)), self.start, make, shell, picture)
        editor.file, editor.autosave.enabled = self.name, self.autosaving
        editor.timeline.edits += self.edited
        editor.steering.jump(replace(self.look, resolution=picture).scene(self.start).orbit)
        editor.set_view(self.look.view)
        if self.generations:
            editor.step(self.generations)
        if self.start.soup if self.running is None else self.running:
            editor.play()
        return editor
