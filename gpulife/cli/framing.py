"""Where the camera of `gpulife render` looks."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from gpulife.core.box import Box
from gpulife.core.camera import Camera, Point, Size, frame

SMOOTHING = 4
"""A following camera is the mean over this many looks before and after."""
CLOSEST = 40


@dataclass(frozen=True)
class Framing:
    """What the user asked of the camera. What is None is chosen to fit the subject."""

    resolution: Size | None
    center: Point | None
    zoom: float | None
    end_center: Point | None
    end_zoom: float | None
    ends_on_world: bool
    follows: bool

    def check(self) -> None:
        """Refuse bad values now, before the long part."""
        frame(Box(0, 0, 1, 1), self.resolution, self.center, self.zoom)
        frame(Box(0, 0, 1, 1), self.resolution, self.end_center, self.end_zoom)

    def first(self, subject: Box, hexagonal: bool) -> tuple[Camera, Size]:
        resolution = self.resolution or ((1024, 576) if self.follows else None)
        return frame(subject, resolution, self.center, self.zoom, hexagonal=hexagonal)

    def last(self, first: Camera, size: Size, world: Box, hexagonal: bool) -> Camera:
        if self.ends_on_world:
            return frame(world, size, self.end_center, hexagonal=hexagonal)[0]
        x, y = self.end_center or (first.x, first.y)
        return Camera(x, y, self.end_zoom or first.zoom)


def following(boxes: list[Box], size: Size, zoom: float | None, hexagonal: bool) -> list[Camera]:
    """A camera for each box, which holds it, and moves smoothly from one to the next."""

    def near(index: int) -> slice:
        return slice(max(index - SMOOTHING, 0), index + SMOOTHING + 1)

    # Each box lies in all the widened ones near it, and so in their mean too.
    widened = np.array([reduce(Box.joined, boxes[near(i)]) for i in range(len(boxes))], float)
    cameras = []
    for index in range(len(boxes)):
        x, y, width, height = widened[near(index)].mean(axis=0).tolist()
        fitted = frame(Box(0, 0, round(width), round(height)), size, hexagonal=hexagonal)[0]
        cameras.append(Camera(x + width / 2, y + height / 2, zoom or min(fitted.zoom, CLOSEST)))
    return cameras
