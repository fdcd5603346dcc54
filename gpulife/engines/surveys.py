"""Surveys and digests for engines that keep one number for every block, as [row, column]."""

import numpy as np
from numpy.typing import NDArray

from gpulife.core.blocks import Blocks, block_span
from gpulife.core.box import Box
from gpulife.core.engine import Survey
from gpulife.core.noise import mix64


def survey_of(cells: NDArray[np.uint16], within: Box | None) -> Survey:
    span = Box(0, 0, cells.shape[1], cells.shape[0])
    if within is not None:
        span = span.overlap(block_span(within))
    part = cells[span.y : span.bottom, span.x : span.right].ravel()
    found = np.flatnonzero(part > 0)
    rows, columns = np.divmod(found, max(span.width, 1))
    return Survey(Blocks(columns + span.x, rows + span.y), part[found])


def digest_of(live: NDArray[np.uint16], checksums: NDArray[np.uint32]) -> int:
    blocks = np.flatnonzero(live > 0)
    place = (blocks << 13 | live.ravel()[blocks]).astype(np.uint64)
    return int(mix64(mix64(place) ^ checksums.ravel()[blocks]).sum(dtype=np.uint64))
