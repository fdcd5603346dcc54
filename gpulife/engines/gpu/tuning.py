"""Finds the fastest kernel for a device by a brief race, and remembers it."""

import json
import time
import zlib
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

import numpy as np
import platformdirs

from gpulife.core.atomic import replacing
from gpulife.core.errors import Error, notify
from gpulife.core.grid import BLOCK, Grid
from gpulife.core.jobs import Job, portion
from gpulife.core.noise import Noise
from gpulife.core.rules import LIFE
from gpulife.core.shapes import Shape
from gpulife.engines.gpu.kernels import Kernel, StepShader, StepShaders
from gpulife.engines.gpu.layout import Layout
from gpulife.engines.gpu.store import Store
from gpulife.engines.gpu.warming import warming
from gpulife.gl.device import Device
from gpulife.gl.errors import ShaderFault

CANDIDATES = (
    Kernel("fragment", 6),
    Kernel("fragment", 8),
    Kernel("compute", 6, 2),
    Kernel("compute", 8, 2),
    Kernel("compute", 6, 3),
    Kernel("compute", 8, 3),
)
SLOW_COMPILE_SECONDS = 4.0
"""A driver that takes this long over one kernel would take longer over the wider ones after it."""


def cache_path() -> Path:
    return platformdirs.user_cache_path("gpulife") / "kernels.json"


class Ranking:
    """The kernels that work on a device, the fastest first. Empty until they have been raced."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.kernels = _remembered(device)

    def race(self) -> Job[None]:
        """Run it on the device. A slice compiles one kernel, or times one."""
        self.kernels = yield from _race(self._device)
        _remember(self._device, self.kernels)


def possible_kernels(device: Device) -> list[Kernel]:
    return [k for k in CANDIDATES if k.name == "fragment" or device.has_compute]


def _race(device: Device) -> Job[list[Kernel]]:
    warmed = warming(device, possible_kernels(device), LIFE, False, SLOW_COMPILE_SECONDS)
    kernels = yield from portion(warmed, 0, 0.7)
    shaders = yield from portion(_compile(device, kernels), 0.7, 0.9)
    side = 4096 if "llvmpipe" in device.name else 256 if device.software else 16384
    grid = Grid(side, side)
    store, best = Store(device, grid), dict.fromkeys(shaders, float("inf"))
    store.fill(np.arange(Layout(grid).count), Shape.rectangle(grid.box), Noise.soup(0.5))
    # Taking turns, and keeping each kernel's best, evens out whatever else the machine does.
    spent = 0.0
    for lap in range(20):
        for kernel, shader in shaders.items():
            device.gl.finish()
            start = time.perf_counter()
            for _ in range(2 if device.software else 4):
                shader.run_rows(store, 0, side // BLOCK)
                store.swap()
            device.gl.finish()
            seconds = time.perf_counter() - start
            best[kernel], spent = min(best[kernel], seconds / kernel.stride), spent + seconds
            yield None
        if lap > 1 and spent > 0.7:
            break
    store.close()
    return sorted(shaders, key=best.__getitem__)


def _compile(device: Device, kernels: list[Kernel]) -> Job[dict[Kernel, StepShader]]:
    shaders, faults = dict[Kernel, StepShader](), []
    for index, kernel in enumerate(kernels):
        yield index / len(kernels)
        started = time.perf_counter()
        try:
            shaders[kernel] = device.shared(StepShaders).get(kernel, LIFE, 0, False, True)
        except ShaderFault as fault:
            faults.append(fault)
        if kernel.name == "compute" and time.perf_counter() - started > SLOW_COMPILE_SECONDS:
            break
    if not shaders:
        raise faults[0]
    if faults:
        notify(f"{faults[0]}. That kernel will not be used")
    return shaders


def _key(device: Device) -> str:
    shaders = b"".join(path.read_bytes() for path in sorted(device.shaders.rglob("step.*")))
    return f"{device.name} | {device.driver} | {zlib.crc32(shaders):08x}"


def _load() -> dict[str, object]:
    with suppress(OSError, ValueError, RecursionError), cache_path().open("rb") as file:
        known = json.loads(file.read(1 << 20))
        if isinstance(known, dict):
            return known
    return {}


def _remembered(device: Device) -> list[Kernel]:
    entry = _load().get(_key(device))
    if not isinstance(entry, list):
        return []
    return [k for item in entry for k in possible_kernels(device) if item == list(astuple(k))]


def _remember(device: Device, ranked: list[Kernel]) -> None:
    known = _load() | {_key(device): [astuple(kernel) for kernel in ranked]}
    with suppress(OSError, Error):
        cache_path().parent.mkdir(parents=True, exist_ok=True)
        with replacing(cache_path()) as file:
            file.write(json.dumps(known).encode())
