"""Where the picture looks. Python's floats place a pixel exactly enough in any world on a GPU."""

import math
from dataclasses import dataclass, replace

from gpulife.core.box import Box
from gpulife.core.checks import MAX_RESOLUTION, real, whole
from gpulife.core.errors import Error

Size = tuple[int, int]
Point = tuple[float, float]

MAX_ZOOM = 256.0


@dataclass(frozen=True)
class Camera:
    x: float
    y: float
    """The point in the middle of the picture. Cell (0, 0) spans 0 to 1 on both axes."""
    zoom: float
    """Pixels a cell."""

    @staticmethod
    def fitting(box: Box, size: Size, share: float = 1.0, closest: float = math.inf) -> "Camera":
        """Centred on a box, which fills this share of the picture."""
        zoom = share * min(size[0] / max(box.width, 1), size[1] / max(box.height, 1))
        return Camera(box.x + box.width / 2, box.y + box.height / 2, min(zoom, closest))

    @property
    def level(self) -> int:
        """Cells are counted in squares of 2**level a side: the largest that fit in a pixel."""
        return max(0, math.floor(1e-9 - math.log2(self.zoom)))

    def to_world(self, pixel: Point, size: Size) -> Point:
        return (
            self.x + (pixel[0] - size[0] / 2) / self.zoom,
            self.y + (pixel[1] - size[1] / 2) / self.zoom,
        )

    def to_screen(self, point: Point, size: Size) -> Point:
        return (
            (point[0] - self.x) * self.zoom + size[0] / 2,
            (point[1] - self.y) * self.zoom + size[1] / 2,
        )

    def visible(self, size: Size) -> Box:
        (left, top), (right, bottom) = self.to_world((0, 0), size), self.to_world(size, size)
        x, y = math.floor(left), math.floor(top)
        return Box(x, y, math.ceil(right) - x, math.ceil(bottom) - y)

    def moved(self, dx: float, dy: float) -> "Camera":
        return Camera(self.x + dx, self.y + dy, self.zoom)

    def zoomed(self, zoom: float, pixel: Point, size: Size) -> "Camera":
        """At another zoom, with the same point under this pixel."""
        before, after = self.to_world(pixel, size), replace(self, zoom=zoom).to_world(pixel, size)
        return Camera(self.x + before[0] - after[0], self.y + before[1] - after[1], zoom)

    def towards(self, end: "Camera", progress: float) -> "Camera":
        """Part of the way, zooming at a steady rate about the one point that both views share."""
        zoom = self.zoom * (end.zoom / self.zoom) ** progress
        if abs(math.log(end.zoom / self.zoom)) > 1e-6:
            progress = (1 / zoom - 1 / self.zoom) / (1 / end.zoom - 1 / self.zoom)
        x, y = self.x + (end.x - self.x) * progress, self.y + (end.y - self.y) * progress
        return Camera(x, y, zoom)


def ease(progress: float) -> float:
    """From 0 to 1, starting and ending at rest."""
    progress = min(max(progress, 0.0), 1.0)
    return progress * progress * (3 - 2 * progress)


def frame(
    subject: Box,
    resolution: Size | None = None,
    center: Point | None = None,
    zoom: float | None = None,
    longest: int = 1024,
) -> tuple[Camera, Size]:
    """The camera and size of a picture. What the caller leaves out is chosen to fit the subject."""
    if resolution is None:
        # A whole number of pixels a cell, or of cells a pixel, gives the crispest picture.
        side = max(subject.width, subject.height)
        scale = min(longest // side, 32) or 1 / -(-side // longest)
        width, height = (max(round(cells * scale), 1) for cells in subject[2:])
        resolution = (width, height) if zoom is None else (longest, longest * 9 // 16)
    width, height = (whole(n, "the resolution", 1, MAX_RESOLUTION) for n in _pair(resolution))
    camera = Camera.fitting(subject, (width, height))
    if center is not None:
        x, y = (real(n, "the centre", -1e12, 1e12) for n in _pair(center))
        camera = replace(camera, x=x, y=y)
    if zoom is not None:
        camera = replace(camera, zoom=real(zoom, "the zoom", 1e-6, 8192))
    return camera, (width, height)


def _pair(value: object) -> tuple[object, object]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise Error("a resolution or a centre is a pair of numbers, such as (640, 480)")
    return value[0], value[1]
