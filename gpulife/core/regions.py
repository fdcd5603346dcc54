"""Reading and writing any part of a world, on any engine, touching only the blocks concerned.

Boxes wrap on a torus. On other grids, what lies outside reads as dead and is not written.
"""

from collections.abc import Iterator

import numpy as np

from gpulife.core.arrays import Cells
from gpulife.core.blocks import Blocks, block_span
from gpulife.core.box import Box
from gpulife.core.engine import Engine
from gpulife.core.grid import BLOCK, Grid
from gpulife.core.jobs import Job, finish
from gpulife.core.noise import Noise
from gpulife.core.shapes import Shape
from gpulife.core.tiles import Tiles

BAND = 8192
"""Blocks in one band: 4 MiB."""


def bands(engine: Engine) -> Iterator[Tiles]:
    """All live cells from the top down, in whole rows of blocks."""
    blocks = engine.survey().blocks
    for band in blocks.bands(BAND):
        yield engine.read(blocks[band])


def live_box(engine: Engine) -> Box:
    """The bounding box of the live cells, found from the outermost blocks alone."""
    blocks = engine.survey().blocks
    if not len(blocks):
        return Box(0, 0, 0, 0)
    rows, columns = blocks.rows, blocks.columns
    outer = np.isin(rows, rows[[0, -1]]) | np.isin(columns, (columns.min(), columns.max()))
    return engine.read(blocks[outer]).box


def read_tiles(engine: Engine, box: Box) -> Tiles:
    """The cells of a box, with its top-left corner at (0, 0)."""
    parts = []
    for piece, dx, dy in engine.grid.pieces(box):
        inside = piece.moved(dx, dy)
        # A survey may have to count the whole world first, which only a large read repays.
        large = block_span(inside).area > BAND
        blocks = engine.survey(inside).blocks if large else Blocks.covering(inside)
        parts.append(engine.read(blocks).clipped(inside).moved(-dx - box.x, -dy - box.y))
    return Tiles.union(parts)


def read_array(engine: Engine, box: Box) -> Cells:
    return read_tiles(engine, box).to_array(Box(0, 0, box.width, box.height))


def placed(grid: Grid, tiles: Tiles, x: int, y: int) -> Tiles:
    """Where tiles moved by (x, y) land in a world."""
    return Tiles.union(
        tiles.clipped(piece.moved(-x, -y)).moved(x + dx, y + dy)
        for piece, dx, dy in grid.pieces(tiles.box.moved(x, y))
    )


def add_tiles(engine: Engine, tiles: Tiles) -> None:
    """Bring to life these cells, which are inside the world."""
    for band in tiles.bands(BAND):
        bits = engine.read(band.blocks).over(band.blocks) | band.bits
        engine.write(band.blocks, Tiles(band.columns, band.rows, bits))


def fill(engine: Engine, shape: Shape, noise: Noise) -> None:
    finish(filling(engine, shape, noise))


def filling(engine: Engine, shape: Shape, noise: Noise) -> Job[None]:
    """Fill a large shape a band at a time."""
    for piece in shape.pieces(engine.grid):
        rows = max(BAND * BLOCK // (piece.box.width + BLOCK), 1) * BLOCK
        for first in range(-(piece.top % BLOCK), len(piece.starts), rows):
            if first > 0:
                yield first / len(piece.starts)
            part = slice(max(first, 0), first + rows)
            engine.fill(Shape(piece.top + part.start, piece.starts[part], piece.stops[part]), noise)
