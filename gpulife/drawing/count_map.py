"""The counts of one level, redone only where they are seen and stale. See counts.glsl."""

import time
from typing import NamedTuple

import numpy as np

from gpulife.core.box import Box
from gpulife.core.camera import Size
from gpulife.core.grid import BLOCK
from gpulife.drawing.countable import Countable
from gpulife.gl.device import Device
from gpulife.gl.target import Target

PAGE = 32
"""Staleness is kept for squares of this many texels."""
DRAW_TEXELS = 1 << 21
"""World texels to read in one draw, between looks at the clock."""


class Axis(NamedTuple):
    """How a count map lies along x or y. All but `cells` are in the map's texels."""

    cells: int
    """The world's length."""
    period: int
    """The world's length, rounded up."""
    origin: int
    length: int

    @property
    def whole(self) -> bool:
        return self.length == self.period


class CountMap:
    def __init__(
        self, world: Countable, device: Device, level: int, room: Size, target: Target | None = None
    ) -> None:
        self._world, self._device, self.level, self.side = world, device, level, 2 << level
        sides = world.grid.width, world.grid.height
        periods = [-(-cells // self.side) for cells in sides]
        self.axes = [Axis(c, p, 0, min(p, r)) for c, p, r in zip(sides, periods, room, strict=True)]
        self.size = self.axes[0].length, self.axes[1].length
        self.target = target or device.target(self.size)
        self.version = 0
        """Rises whenever the texture is drawn into."""
        shape = -(-self.size[1] // PAGE), -(-self.size[0] // PAGE)
        self._blank, self._stale = np.ones(shape, bool), np.ones(shape, bool)
        self._counted_version, self._activity, self._next_row = 0, False, 0

    def position(self, axis: int, cell: float) -> float:
        """Where a point lies, in cells from the map's origin, not counting the seam's padding."""
        along = self.axes[axis]
        offset = cell - along.origin * self.side
        return offset % along.cells if self._world.grid.wraps else offset

    def frame(self, visible: Box) -> Box:
        """Move the window if the view has left it. Returns the texels that the view needs."""
        spans = []
        for index, axis in enumerate(self.axes):
            start, extent = visible[index], visible[2 + index]
            if not self._world.grid.wraps:
                start, stop = (min(max(c, 0), axis.cells - 1) for c in (start, start + extent))
                extent = stop - start
            count = min(extent // self.side + 4, axis.length)
            first = int(self.position(index, start) // self.side)
            if axis.whole:
                if first + count > axis.length and self._world.grid.wraps:
                    first, count = 0, axis.length
            elif first < 0 or first + count > axis.length:
                origin = start % axis.cells // self.side - (axis.length - count) // 2
                origin = origin % axis.period if self._world.grid.wraps else max(origin, 0)
                self.axes[index] = axis._replace(origin=origin)
                self._blank[:] = self._stale[:] = True
                first = int(self.position(index, start) // self.side)
            # In whole pages, so that it stays the same while the view moves a little.
            first, stop = first // PAGE * PAGE, -(-(first + count) // PAGE) * PAGE
            spans.append((first, min(stop, axis.length) - first))
        return Box(spans[0][0], spans[1][0], spans[0][1], spans[1][1])

    def refresh(self, area: Box, activity: bool, deadline: float) -> bool:
        """Count the stale pages of an area; past the deadline, only those never counted.

        Returns whether the area is now up to date.
        """
        if activity and not self._activity:
            self._blank[:] = self._stale[:] = True
        self._activity = activity
        self._note_changes()
        rows = slice(area.y // PAGE, -(-area.bottom // PAGE))
        columns = slice(area.x // PAGE, -(-area.right // PAGE))
        wanted = np.zeros_like(self._stale)
        wanted[rows, columns] = self._stale[rows, columns]
        page_cost = PAGE**2 * max(self.side**2 // 128, 2)
        needy = np.flatnonzero(wanted.any(axis=1))
        # Going on from where the last frame stopped keeps the bottom rows from starving.
        todo = np.roll(needy, -int(np.searchsorted(needy, self._next_row))).tolist()
        while todo:
            top = bottom = todo.pop(0)
            if time.perf_counter() > deadline and not (wanted[top] & self._blank[top]).any():
                continue
            left, right = np.flatnonzero(wanted[top])[[0, -1]].tolist()
            while (
                todo[:1] == [bottom + 1]
                and (bottom + 1 - top) * (right + 1 - left) * page_cost < DRAW_TEXELS
                and np.array_equal(wanted[top], wanted[bottom + 1])
            ):
                bottom = todo.pop(0)
            for run in _runs(wanted[top]):
                self._count(Box(run.start, top, run.stop - run.start, bottom + 1 - top))
                self._blank[top : bottom + 1, run] = self._stale[top : bottom + 1, run] = False
            self._next_row = bottom + 1
            if todo and (bottom + 1 - top) * (right + 1 - left) * page_cost * 8 > DRAW_TEXELS:
                self._device.gl.finish()
        return not self._stale[rows, columns].any()

    def copy(self, other: "CountMap") -> None:
        self._device.gl.copy_framebuffer(self.target.framebuffer, other.target.framebuffer)
        self.version += 1

    def coarsen(self, finer: "CountMap") -> None:
        program = self._device.program("cover.vert", "coarsen.frag")
        program.set(finer=finer.target.texture, size=finer.size, level=self.level)
        program.cover(self.target.framebuffer)
        self.version += 1

    def _note_changes(self) -> None:
        version = self._world.version
        if self._counted_version == version:
            return
        changed, self._counted_version = self._world.changed_since(self._counted_version), version
        if changed is None:
            self._stale[:] = True
            return
        xs, ys = (
            [
                (np.minimum(blocks * BLOCK + end, axis.cells - 1) // self.side - axis.origin)
                % axis.period
                for end in (0, BLOCK - 1)
            ]
            for blocks, axis in zip((changed.columns, changed.rows), self.axes, strict=True)
        )
        for x in xs:
            for y in ys:
                seen = (x < self.size[0]) & (y < self.size[1])
                self._stale[y[seen] // PAGE, x[seen] // PAGE] = True

    def _count(self, pages: Box) -> None:
        area = Box(*(PAGE * number for number in pages)).overlap(Box(0, 0, *self.size))
        origin = self.axes[0].origin, self.axes[1].origin
        self._world.count_into(self.target, area, origin, self.level, self._activity)
        self.version += 1


def _runs(flags: np.ndarray) -> list[slice]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
