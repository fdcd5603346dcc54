"""A generation of a whole world, by its rule's own plain step. The shaders must agree with it."""

import numpy as np

from gpulife.core.arrays import Cells
from gpulife.core.grid import Grid
from gpulife.core.rules import Rule


def next_generation(cells: Cells, rule: Rule, grid: Grid, generation: int = 0) -> Cells:
    return rule.step(with_rim(cells, grid), generation)


def with_rim(cells: Cells, grid: Grid) -> Cells:
    """The cells inside a ring of whatever lies just beyond the edges."""
    padded = np.zeros((grid.height + 2, grid.width + 2), np.uint8)
    padded[1:-1, 1:-1] = cells
    if grid.edges != "dead":
        columns, rows = np.arange(-1, grid.width + 1), np.arange(-1, grid.height + 1)
        for x, y in ((columns, rows[[0, -1], None]), (columns[[0, -1], None], rows)):
            source_x, source_y = grid.fold(x, y)
            padded[y + 1, x + 1] = cells[source_y, source_x]
    return padded
