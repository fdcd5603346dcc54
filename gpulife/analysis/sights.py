"""What in a world is worth pointing a camera at."""

import numpy as np

from gpulife.analysis.escapes import flocks
from gpulife.analysis.identify import repeating
from gpulife.core import regions
from gpulife.core.blocks import ACROSS, DOWN
from gpulife.core.box import Box
from gpulife.core.camera import Point
from gpulife.core.engine import Engine
from gpulife.core.grid import BLOCK, Grid
from gpulife.core.jobs import Job, finish
from gpulife.core.tiles import Tiles

MOST_BLOCKS = 8192
"""A world with more is taken whole."""
SHIP_CELLS, SHIP_PERIOD, SHIP_GAP = 60, 8, 8
"""A stray ship is no larger and no slower than this, with about so many empty cells round it."""
MOST_SHIPS = 400
NEARBY = 40
"""Ships this near the middle have not left yet, so a gun is seen with some of its stream."""


def subject(engine: Engine) -> Box:
    """The live cells, less the spaceships that are flying away from all the others."""
    blocks = engine.survey().blocks
    if not 0 < len(blocks) <= MOST_BLOCKS:
        return regions.live_box(engine)
    tiles = engine.read(blocks)
    if tiles.population > 16 * MOST_BLOCKS:
        return tiles.box
    # Spread out so that a block stands for a few cells, the flocks are those of single objects.
    x, y = tiles.points()
    x, y = x - tiles.box.x, y - tiles.box.y
    x, y = (each // SHIP_GAP * BLOCK + each % SHIP_GAP for each in (x, y))
    found = sorted(flocks(Tiles.from_runs(x, y, np.ones_like(x))), key=lambda f: -f.population)
    kept, ships = Box(0, 0, 0, 0), list[tuple[Box, Point]]()
    headings: dict[bytes, Point | None] = {}
    for flock in found[: 64 * MOST_SHIPS]:
        x, y = (each // BLOCK * SHIP_GAP + each % BLOCK for each in flock.points())
        box = Box(int(x.min()), int(y.min()), int(np.ptp(x)) + 1, int(np.ptp(y)) + 1)
        if kept.holds(box):
            continue
        shape = np.sort((y - box.y) * box.width + x - box.x).tobytes() + bytes([box.width % 256])
        if len(x) <= SHIP_CELLS and shape not in headings and len(headings) < MOST_SHIPS:
            cells = Tiles.from_runs(x, y, np.ones_like(x))
            cycle = finish(repeating(cells, engine.rule, engine.generation, SHIP_PERIOD))
            headings[shape] = (cycle.dx, cycle.dy) if cycle and (cycle.dx or cycle.dy) else None
        if heading := headings.get(shape):
            ships.append((box, heading))
        else:
            kept = kept.joined(box)
    if not kept.area:
        return tiles.box
    middle_x, middle_y = kept.x + kept.width / 2, kept.y + kept.height / 2
    for box, (vx, vy) in ships:
        dx, dy = box.x - middle_x, box.y - middle_y
        if dx * vx + dy * vy <= 0 or max(abs(dx), abs(dy)) < NEARBY:
            kept = kept.joined(box)
    return kept.moved(tiles.box.x, tiles.box.y)


def with_room(box: Box, grid: Grid, more: int = 0) -> Box:
    """For a picture of it. With no box, that is of the world, or of a piece of the plane."""
    if not box.area:
        return grid.box if grid.bounded else grid.middle(BLOCK, BLOCK)
    return box.grown(max(box.width, box.height) // 16 + 3 + more).overlap(grid.box)


def coast(engine: Engine, reach: int) -> Point:
    """A busy place with some open space in sight, for a picture about `reach` cells high."""
    blocks, live = engine.survey()
    if not len(blocks):
        return -engine.grid.origin[0], -engine.grid.origin[1]
    sample = np.arange(0, len(blocks), -(-len(blocks) // 2000))
    step = max(reach // 2 // BLOCK, 1)
    columns = blocks.columns[sample, None] + step * ACROSS
    rows = blocks.rows[sample, None] + step * DOWN
    around, world = blocks.find(columns, rows), engine.grid.box
    cells = np.where(around >= 0, live[around], 0).astype(float)
    sea = cells < 0.1 * live.mean()
    for places, first, end in ((columns, world.x, world.right), (rows, world.y, world.bottom)):
        sea &= (first <= places * BLOCK) & (places * BLOCK < end)
    merit = cells[:, 4] * cells.mean(axis=1) * np.minimum(sea.sum(axis=1) + 0.1, 3)
    best = sample[np.argmax(merit)]
    return (float(blocks.columns[best]) + 0.5) * BLOCK, (float(blocks.rows[best]) + 0.5) * BLOCK


def lone_ship(engine: Engine, generations: int) -> Job[tuple[Point, Point] | None]:
    """The place and velocity of a small ship, with a clear path for so long before and after."""
    blocks, live = engine.survey()
    around = blocks.find(blocks.columns[:, None] + ACROSS, blocks.rows[:, None] + DOWN)
    crowd = np.where(around >= 0, live[around], 0).sum(axis=1)
    middle = engine.grid.middle(0, 0)
    nearness = np.hypot(blocks.columns * BLOCK - middle.x, blocks.rows * BLOCK - middle.y)
    lone = np.flatnonzero((live <= 20) & (crowd == live))
    for index in lone[np.argsort(nearness[lone])][:MOST_SHIPS]:
        cells = engine.read(blocks[index : index + 1])
        cycle = yield from repeating(cells, engine.rule, engine.generation, SHIP_PERIOD)
        if cycle and (cycle.dx or cycle.dy):
            box, vx, vy = cells.box, cycle.dx / cycle.period, cycle.dy / cycle.period
            path = (
                box.moved(round(vx * t), round(vy * t))
                for t in range(-generations, generations, 48)
            )
            if all(set(blocks.within(each.grown(16))) <= {index} for each in path):
                return (box.x + box.width / 2, box.y + box.height / 2), (vx, vy)
        yield None
    return None
