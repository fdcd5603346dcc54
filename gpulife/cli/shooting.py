"""The work of `gpulife render`: aiming the camera, and stepping the world in front of it."""

from dataclasses import dataclass

from gpulife.core import regions
from gpulife.core.box import Box
from gpulife.core.camera import Camera, Point, Size, ease, frame
from gpulife.core.engine import Engine
from gpulife.core.jobs import Job, aside, portion
from gpulife.core.picture import Pixels
from gpulife.core.start import Start
from gpulife.core.theme import Theme
from gpulife.core.wrapping import EdgeWatch
from gpulife.drawing.shot import Shot
from gpulife.formats import video
from gpulife.photographer import Photographer

AGEING = 48
"""The age view is drawn at each of this many last generations, to build up ages and trails."""


@dataclass(frozen=True)
class Framing:
    """What the user asked of the camera. What is None is chosen to fit the subject."""

    resolution: Size | None
    center: Point | None
    zoom: float | None
    end_center: Point | None
    end_zoom: float | None
    ends_on_world: bool

    def check(self) -> None:
        """Refuse bad values now, before the long part."""
        world = Box(0, 0, 1, 1)
        frame(world, self.resolution, self.center, self.zoom)
        frame(world, self.resolution, self.end_center, self.end_zoom)

    def first(self, subject: Box, hexagonal: bool) -> tuple[Camera, Size]:
        return frame(subject, self.resolution, self.center, self.zoom, hexagonal=hexagonal)

    def last(self, first: Camera, size: Size, world: Box) -> Camera:
        if self.ends_on_world:
            return frame(world, size, self.end_center)[0]
        x, y = self.end_center or (first.x, first.y)
        return Camera(x, y, self.end_zoom or first.zoom)


class Shooting:
    def __init__(
        self,
        world: Engine,
        watch: EdgeWatch,
        photographer: Photographer,
        framing: Framing,
        theme: Theme,
        view: str,
    ) -> None:
        self._world, self._photographer, self._framing = world, photographer, framing
        self._watch, self._theme, self._view = watch, theme, view
        self._whole = world.grid.box if world.grid.bounded else regions.with_margin(world)
        """The world, or on the plane all that has been aimed at."""
        self._camera, self._size = framing.first(self._whole, world.rule.hexagonal)

    def frame_course(self, start: Start, generations: int) -> Job[None]:
        """Aim at the pattern as it is both now and later, by playing it once and starting again."""
        before = regions.live_box(self._world)
        yield from self._advance(generations)
        self._aim_at(before.joined(regions.live_box(self._world)))
        yield from aside(start.apply(self._world))
        self._watch.edited()

    def lead_in(self, generations: int, frame_pattern: bool) -> Job[None]:
        """Step to the first picture that is kept."""
        ageing = min(AGEING, generations) if self._view == "age" else 0
        unseen = generations - ageing
        yield from portion(self._advance(unseen), 0, unseen / max(generations, 1))
        if frame_pattern:
            self._aim_at(regions.live_box(self._world), growth=ageing)
        for done in range(unseen, generations):
            self._take(self._camera)
            yield from aside(self._advance(1))
            yield (done + 1) / generations

    def still(self, path: str) -> Job[None]:
        pixels = self._take(self._camera)
        yield None
        video.write_still(path, pixels)

    def film(self, path: str, generations: int, frames: int, fps: float) -> Job[None]:
        world, origin = self._world, self._world.generation
        last = self._framing.last(self._camera, self._size, self._whole)
        with video.film(path, self._theme) as add:
            for index in range(frames):
                share = index / (frames - 1) if frames > 1 else 1
                generation = origin + round(generations * share)
                yield from aside(self._advance(generation - world.generation))
                add(self._take(self._camera.towards(last, ease(share))), 1 / fps)
                yield (index + 1) / frames

    def _aim_at(self, live: Box, growth: int = 0) -> None:
        """With some room round it, and more if it has this many generations still to grow."""
        grid, subject = self._world.grid, self._whole
        if live.area:
            margin = max(live.width, live.height) // 16 + 3 + growth // 2
            subject = live.grown(margin).overlap(grid.box)
        self._whole = grid.box if grid.bounded else subject
        self._camera, self._size = self._framing.first(subject, self._world.rule.hexagonal)

    def _advance(self, generations: int) -> Job[None]:
        return self._watch.advance(self._world, generations)

    def _take(self, camera: Camera) -> Pixels:
        return self._photographer.take(Shot(camera, self._size, self._theme, self._view))
