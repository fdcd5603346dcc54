"""Three dimensions: stepping beside the numpy reference, and the window's frame rates."""

import time
from collections.abc import Iterator
from contextlib import closing
from statistics import median

import numpy as np

from gpulife.bench.figures import SEED, Figure, Scale
from gpulife.bench.interaction import probe
from gpulife.core.jobs import finish
from gpulife.volume.engine import VolumeEngine, voxels_of
from gpulife.volume.start import resolve

LAPS, STEPS = 5, 4


def volume(scale: Scale) -> Iterator[Figure]:
    side = scale.soup // 16
    start = resolve(None, (side, side, side), "4555", seed=SEED)
    with closing(finish(start.making("fragment"))) as engine:
        reference = finish(start.making("numpy"))
        laps = [(_timed(engine), _timed(reference)) for _ in range(LAPS + 1)]
        same = np.array_equal(voxels_of(engine).packed, voxels_of(reference).packed)
    seconds, peer = (median(each[1:]) for each in zip(*laps, strict=True))
    note = f"{peer / seconds:.1f} times plain numpy"
    yield Figure("volume", f"{side}^3 soup under 4555", STEPS / seconds, "gen/s", note, same)
    yield from probe("volume", scale)


def _timed(engine: VolumeEngine) -> float:
    started = time.perf_counter()
    finish(engine.advance(STEPS))
    return time.perf_counter() - started
