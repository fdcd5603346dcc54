"""Connected components, in whole-array operations."""

import numpy as np
from numpy.typing import NDArray

from gpulife.core.arrays import Ints
from gpulife.core.jobs import Job

Mask = NDArray[np.bool_]


def joined(roots: Ints, a: Ints, b: Ints) -> Ints:
    """Union-find. `roots` maps each node to the lowest of its set; each a[i] now joins b[i]."""
    while True:
        a, b = roots[a], roots[b]
        apart = a != b
        if not apart.any():
            return roots
        a, b, roots = a[apart], b[apart], roots.copy()
        np.minimum.at(roots, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher


def lowest(labels: Ints, values: Ints) -> Ints:
    """For each entry, the lowest value among the entries with its label."""
    least = np.full(int(labels.max(initial=0)) + 1, np.iinfo(np.int64).max)
    np.minimum.at(least, labels, values)
    return least[labels]


def components(mask: Mask, x: Ints, y: Ints) -> Job[tuple[Ints, Ints]]:
    """The 8-connected component at each of these points, or -1, and the area of each component.

    The nodes are horizontal runs, of which both sparse ash and solid chaos have few.
    """
    stride = mask.shape[1] + 2
    flat = np.pad(mask, ((0, 0), (1, 1))).ravel()
    ends = np.flatnonzero(flat[1:] != flat[:-1]) + 1
    starts, stops = ends[::2].copy(), ends[1::2].copy()
    yield None
    first = np.searchsorted(stops, starts + stride)
    counts = np.searchsorted(starts, stops + stride, side="right") - first
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.arange(len(upper)) + (first - np.cumsum(counts) + counts)[upper]
    yield None
    roots = joined(np.arange(len(starts)), upper, lower)
    yield None
    # Odd stretches between the ends are runs, and even ones are gaps.
    stretches = np.full(len(ends) + 1, -1, np.int32)
    stretches[1::2] = roots
    image = np.repeat(stretches, np.diff(ends, prepend=0, append=len(flat)))
    areas = np.bincount(roots, stops - starts).astype(np.int64)
    yield None
    return image[y * stride + x + 1].astype(np.int64), areas


def grown(mask: Mask, margin: int) -> Job[Mask]:
    """Every cell within `margin` of the mask."""
    mask, done = mask.copy(), 0
    while done < margin:
        reach = min(done + 1, margin - done)
        for view in (mask, mask.T):
            view[reach:] |= view[:-reach]
            view[:-reach] |= view[reach:]
        done += reach
        yield None
    return mask
