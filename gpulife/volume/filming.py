"""Pictures of a volume with no window, and films that circle it."""

from dataclasses import dataclass, replace

import numpy as np

from gpulife.core.atomic import Path, check_room
from gpulife.core.camera import MAX_ZOOM, Point, Size
from gpulife.core.checks import MAX_RESOLUTION, real, whole
from gpulife.core.errors import Error
from gpulife.core.jobs import Job, aside
from gpulife.core.picture import Pixels
from gpulife.core.theme import DEFAULT_THEME, theme_named
from gpulife.formats import lettering, video
from gpulife.gl.context import headless_device
from gpulife.gl.device import Device
from gpulife.gl.errors import NoGL
from gpulife.volume import rays
from gpulife.volume.engine import VolumeEngine, read_box
from gpulife.volume.marcher import Marcher
from gpulife.volume.orbit import FOCAL, STEEPEST, USUAL_ANGLE, Cut, Orbit
from gpulife.volume.scene import SAMPLES, Scene, film_colours, view_for
from gpulife.volume.start import VolumeStart

RESOLUTION, FRAMES, TURN = (960, 720), 100, 360


@dataclass(frozen=True)
class Look:
    """What the user asked of the camera."""

    resolution: Size | None = None
    angle: Point | None = None
    zoom: float | None = None
    """Pixels a cell, in the middle. By default the volume fits."""
    cut: str | None = None
    view: str | None = None
    theme: str | None = None

    def scene(self, volume: VolumeEngine | VolumeStart) -> Scene:
        """Raises Error if any of it is wrong."""
        size, angle = volume.space.size, _pair(self.angle or USUAL_ANGLE, "the angle")
        width, height = (
            whole(side, "a side of the picture", 1, MAX_RESOLUTION)
            for side in _pair(self.resolution or RESOLUTION, "the resolution")
        )
        pitch = min(max(real(angle[1], "the pitch", -90, 90), -STEEPEST), STEEPEST)
        orbit = Orbit.fitting((0, 0, 0), size, (real(angle[0], "the yaw", -1e6, 1e6), pitch))
        if self.zoom is not None:
            zoom = real(self.zoom, "the zoom", 0.01, MAX_ZOOM)
            orbit = replace(orbit, distance=FOCAL * min(width, height) / zoom)
        theme = theme_named(self.theme or DEFAULT_THEME)
        view = view_for(self.view, volume.rule.states)
        cut = None if self.cut is None else Cut.parse(self.cut, size)
        return Scene(orbit, (width, height), theme, view, cut)


def _pair(given: object, name: str) -> tuple[object, object]:
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise Error(f"{name} is two numbers")
    return given[0], given[1]


@dataclass(frozen=True)
class Film:
    path: Path
    generations: int
    frames: int | None = None
    fps: float = 25
    orbit: float | None = None
    """The degrees through which the camera goes round."""
    caption: str | None = None

    def check(self) -> None:
        """Before the long part. It may also be a still picture."""
        is_still = video.suffix_of(self.path) not in video.FILMS
        if is_still and (self.frames is not None or self.orbit is not None):
            raise Error("frames and an orbit make a film: write a .gif or an .mp4")
        check_room(self.path)
        whole(self.generations, "the number of generations", 0)
        whole(FRAMES if self.frames is None else self.frames, "the number of frames", 1, 1_000_000)
        real(self.fps, "the frames a second", 0.1, 240)
        real(self.orbit or 0, "the orbit", -1e6, 1e6)
        lettering.check_caption(self.caption, "the caption")


class Studio:
    """Without GL it casts its rays in numpy, one to a pixel."""

    def __init__(self, engine: VolumeEngine, device: Device | None = None) -> None:
        self._engine = engine
        self._marcher: Marcher | None = None
        try:
            self._device = device or headless_device()
        except NoGL:
            return
        with self._device:
            self._marcher = Marcher(engine, self._device)

    def take(self, scene: Scene, samples: int = len(SAMPLES)) -> Pixels:
        engine = self._engine
        if not self._marcher:
            colours = rays.draw(
                read_box(engine, (0, 0, 0), engine.space.size), engine.rule.states, scene
            )
            return np.asarray(colours * 255 + 0.5, np.uint8)
        try:
            with self._device:
                for sample in range(samples):
                    self._marcher.expose(scene, sample)
                return self._marcher.pixels()
        except MemoryError:
            raise Error(
                f"{self._device.name} has no room for a {scene.size[0]}x{scene.size[1]} picture of "
                "this volume: use a lower resolution, or a smaller size"
            ) from None

    def shooting(self, scene: Scene, film: Film) -> Job[None]:
        """Step, and write the film, or a picture of how it ends."""
        engine, first, frames = self._engine, self._engine.generation, film.frames or FRAMES
        if video.suffix_of(film.path) not in video.FILMS:
            yield from engine.advance(film.generations)
            video.write_still(film.path, self._captioned(scene, film))
            return
        colours = film_colours(scene.theme, scene.view, engine.rule.states)
        with video.film(film.path, colours.tobytes()) as add:
            for index in range(frames):
                share = index / (frames - 1) if frames > 1 else 1
                later = first + round(film.generations * share)
                yield from aside(engine.advance(later - engine.generation))
                # It stops a frame short of its angle, so that a whole turn loops smoothly.
                turn = (TURN if film.orbit is None else film.orbit) * index / frames
                turned = replace(scene, orbit=scene.orbit.turned(turn))
                add(self._captioned(turned, film), 1 / film.fps)
                yield (index + 1) / frames

    def close(self) -> None:
        if self._marcher:
            with self._device:
                self._marcher.release()

    def _captioned(self, scene: Scene, film: Film) -> Pixels:
        return lettering.captioned(
            self.take(scene), film.caption, self._engine.generation, scene.theme
        )
