"""A world's count maps, from which its picture is shaded at any zoom.

Fine levels cover a window round what is in sight, so their memory follows the screen. From level 5
up they cover the world, in 1/25 of its memory.
"""

import math
import time

from gpulife.core.box import Box
from gpulife.core.camera import Camera, Size
from gpulife.drawing.count_map import CountMap
from gpulife.drawing.countable import Countable
from gpulife.gl.device import Device

WHOLE_FROM = 5
WHOLE = (2**30, 2**30)
LONGEST_WAIT = 8.0
"""Seconds after which a draft is shown even though the world keeps outrunning it."""
MARGIN = 384
"""Texels that a window has to spare, so that panning seldom moves it."""


class Counts:
    """Each viewer has its own window, and all share the coarse levels."""

    def __init__(self, world: Countable, device: Device) -> None:
        self._world, self._device = world, device
        self._coarse: dict[int, CountMap] = {}
        self._draft: CountMap | None = None
        self._published, self._published_at = 0, -math.inf
        self._fresh = WHOLE_FROM
        """The coarsest level that was made from the draft as last published."""
        self._windows: dict[str, tuple[Size, CountMap]] = {}

    def for_viewer(
        self, viewer: str, camera: Camera, size: Size, activity: bool, deadline: float
    ) -> tuple[CountMap, Box, bool]:
        """The map for a viewer, the texels of it in sight, and whether those are up to date."""
        if camera.level < WHOLE_FROM:
            counts = self._window(viewer, camera.level, size)
            area = counts.frame(camera.visible(size))
            return counts, area, counts.refresh(area, activity, deadline)
        current = self._recount(activity, deadline)
        counts = self._whole(camera.level)
        return counts, counts.frame(camera.visible(size)), current

    def release(self) -> None:
        windows = (counts for _, counts in self._windows.values())
        for counts in (*self._coarse.values(), *windows, *filter(None, [self._draft])):
            counts.target.release()
        self._coarse, self._windows, self._draft = {}, {}, None

    def _recount(self, activity: bool, deadline: float) -> bool:
        """Counting a giant world takes many frames, so it is done in a draft, and shown whole."""
        draft = self._draft = self._draft or CountMap(self._world, self._device, WHOLE_FROM, WHOLE)
        current = draft.refresh(Box(0, 0, *draft.size), activity, deadline)
        if current or time.perf_counter() > self._published_at + LONGEST_WAIT:
            self._published_at = time.perf_counter()
            if self._published != draft.version:
                self._published, self._fresh = draft.version, WHOLE_FROM
                self._whole(WHOLE_FROM).copy(draft)
        return current

    def _whole(self, level: int) -> CountMap:
        if level not in self._coarse:
            self._coarse[level] = CountMap(self._world, self._device, level, WHOLE)
        if level > self._fresh:
            self._coarse[level].coarsen(self._whole(level - 1))
            self._fresh = level
        return self._coarse[level]

    def _window(self, viewer: str, level: int, size: Size) -> CountMap:
        grid, most = self._world.grid, self._device.max_texture
        room = min(size[0] + MARGIN, most), min(size[1] + MARGIN, most)
        old_room, counts = self._windows.get(viewer, (None, None))
        if counts and old_room == room and counts.level == level:
            return counts
        if counts and old_room != room:
            counts.target.release()
            del self._windows[viewer]
            counts = None
        needed = min(room[0], -(-grid.width // 2)), min(room[1], -(-grid.height // 2))
        target = counts.target if counts else self._device.target(needed)
        counts = CountMap(self._world, self._device, level, room, target)
        self._windows[viewer] = room, counts
        return counts
