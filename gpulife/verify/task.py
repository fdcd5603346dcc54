"""What someone's own Life is meant to compute, and on which boards."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from gpulife.base.arrays import Cells
from gpulife.base.checks import check_int
from gpulife.base.errors import Error
from gpulife.cells.grid import Grid
from gpulife.model.camera import Size
from gpulife.model.reference import with_rim
from gpulife.rules import LifeRule, life_rule
from gpulife.rules.life import neighbourhoods
from gpulife.rules.with_grid import parse_rule_and_grid

Run = Callable[[Cells], Generator[Cells, None, None]]
"""Gives the generations that follow a board, for ever."""

SHORTEST_SIDE, LONGEST_SIDE = 3, 4096


@dataclass(frozen=True)
class ShaderTask:
    rule: LifeRule
    grid: Grid
    """For its edges alone."""
    sizes: tuple[Size, ...] = ()
    """The only ones that it takes, the smallest first. With none, it takes any."""
    square: bool = False
    workgroup: Size = (1, 1)
    """The cells that one group of invocations covers."""
    linear_group: int = 1
    """The cells that one covers, if groups are laid over the board row by row."""
    whole_groups: bool = False
    """It knows the board's size only from the number of groups."""
    fewest_cells: int = 0
    most_cells: int = LONGEST_SIDE**2

    @staticmethod
    def of(rule: str, edges: str | None, sizes: Sequence[Size] = ()) -> "ShaderTask":
        named, grid = parse_rule_and_grid(rule)
        parsed = life_rule(named, "checking a shader of your own")
        if grid and not sizes:
            sizes = [(grid.width, grid.height)]
        if grid is None or edges not in (None, grid.edges):
            grid = Grid(1, 1, "torus" if edges is None else edges)
        if grid.edges == "unbounded" or not grid.bounded:
            raise Error("a board has edges: use torus, dead, klein, cross or sphere")
        for size in sizes:
            if np.shape(size) != (2,):
                raise Error("each size is a width and a height, as in [(64, 32)]")
            for side in size:
                check_int(side, "a board's side", SHORTEST_SIDE, LONGEST_SIDE)
            replace(grid, width=size[0], height=size[1])  # Refuses a sphere that is not square.
        ordered = sorted(((width, height) for width, height in sizes), key=lambda s: s[0] * s[1])
        return ShaderTask(parsed, grid, tuple(ordered), grid.edges == "sphere")

    def __str__(self) -> str:
        edges = {"torus": "a torus", "dead": "dead edges"}.get(self.grid.edges)
        return f"{self.rule} with {edges or self.grid.edges + ' edges'}".replace("with a", "on a")

    @property
    def table(self) -> Cells:
        """The rule as it is written. Under B0, gpulife's own worlds hold other cells."""
        return np.frombuffer(self.rule.table, np.uint8)

    @property
    def oriented(self) -> bool:
        """Whether it matters which way y runs."""
        return not self.rule.isotropic or self.grid.edges == "sphere"

    def fitting(self, size: Size, awkward: bool = False) -> Size:
        """The size to use in place of one that is wanted. Unless `awkward`, groups fill it."""
        if self.sizes:
            large = (each for each in self.sizes if each[0] >= size[0] and each[1] >= size[1])
            return next(large, self.sizes[-1])
        across, down = (1, 1) if awkward and not self.whole_groups else self.workgroup
        if self.square:
            size, across, down = (min(size), min(size)), *[math.lcm(across, down)] * 2
        return size[0] + -size[0] % across, size[1] + -size[1] % down

    def padded(self, cells: Cells) -> Cells:
        return with_rim(cells, replace(self.grid, width=cells.shape[1], height=cells.shape[0]))

    def expected(self, cells: Cells) -> Cells:
        return self.table.take(neighbourhoods(self.padded(cells)))


def step(run: Run, cells: Cells, count: int = 1) -> Cells:
    with closing(run(cells)) as generations:
        return next(islice(generations, count - 1, None))


def soup(size: Size, seed: int = 0) -> Cells:
    density = (0.4, 0.3, 0.55)[seed % 3]
    return (np.random.default_rng(seed).random(size[::-1]) < density).astype(np.uint8)
