"""Cuts work on the device into slices of a few milliseconds, by timing them."""

import time

from gpulife.core.jobs import Job
from gpulife.gl.device import Device

SLICE_SECONDS = 0.008
PLAN_SECONDS = 60e-6
"""Roughly what it costs the host, for each pass, to keep part of a world asleep."""
LEAST_CHEAP = 96


class Slicer:
    """Work is counted in blocks, weighted by the cost of their shader."""

    def __init__(self, device: Device, fixed_size: int | None) -> None:
        self._device, self._fixed = device, fixed_size is not None
        self.size = fixed_size or 4096
        self.cheap = LEAST_CHEAP
        """How many blocks the device has been seen to compute in PLAN_SECONDS."""
        self._work, self._started = 0.0, 0.0

    def begin(self) -> None:
        self._work, self._started = 0.0, time.perf_counter()

    def add(self, blocks: float) -> None:
        self._work += blocks

    def full(self, coming: float) -> bool:
        """Whether the slice has no room for so many more blocks."""
        return self._work + coming > self.size

    def room(self, until: float) -> float:
        """The blocks that are left of this slice, or of the time, whichever is less."""
        seconds = min(until - time.perf_counter(), SLICE_SECONDS)
        return self.size * seconds / SLICE_SECONDS - self._work

    def pause(self, progress: float | None = None) -> Job[None]:
        """End the slice, and size the next by how long it took."""
        self._device.gl.finish()
        rate = self._work / max(time.perf_counter() - self._started, 1e-5)
        if not self._fixed:
            self.size = int(min(max(rate * SLICE_SECONDS, self.size / 2, 256), 2 * self.size))
            self.cheap = max(int(self.size * PLAN_SECONDS / SLICE_SECONDS), LEAST_CHEAP)
        yield progress
        self.begin()
