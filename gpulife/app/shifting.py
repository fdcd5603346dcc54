"""Moves the blueprint, or else the selection, by one cell or by one generation."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from gpulife.app.blueprint import Blueprint
from gpulife.app.readings import Stamp
from gpulife.app.timeline import Timeline
from gpulife.app.tools import Tools
from gpulife.core import regions
from gpulife.core.box import Box
from gpulife.core.errors import Error
from gpulife.core.tiles import Tiles
from gpulife.shell.scheduler import Scheduler


class _Floating(NamedTuple):
    """The selection as the last move left it. The next one picks up no cells that it lies over."""

    stamp: Stamp
    box: Box
    cells: Blueprint
    beneath: Tiles


class Shifting:
    def __init__(self, timeline: Timeline, scheduler: Scheduler, tools: Tools) -> None:
        self._timeline, self._scheduler, self._tools = timeline, scheduler, tools
        self._floating: _Floating | None = None

    def nudge(self, dx: int, dy: int) -> None:
        self._change(lambda cells: cells.nudged(dx, dy))

    def advance(self) -> None:
        engine, tight = self._timeline.engine, self._tools.blueprint is not None

        def advanced(cells: Blueprint) -> Blueprint:
            later = cells.advanced(engine.rule, engine.generation, tight)
            if tight and not len(later.tiles):
                raise Error("the blueprint would die out")
            return later

        self._change(advanced)

    def _change(self, change: Callable[[Blueprint], Blueprint]) -> None:
        tools, timeline, last = self._tools, self._timeline, self._floating
        if tools.blueprint:
            tools.hold(change(tools.blueprint))
            return
        if self._scheduler.busy:  # The last move may not have been made yet.
            return
        old = tools.selected()
        if not (last and last.stamp == Stamp.of(timeline) and last.box == old):
            last = _Floating(Stamp.of(timeline), old, tools.lifted(), Tiles.empty())
        cells = change(last.cells)
        box = cells.around((old.x + old.width // 2, old.y + old.height // 2))
        dx, dy = old.x - box.x, old.y - box.y
        others = regions.read_tiles(timeline.engine, box) - last.cells.tiles.moved(dx, dy)
        beneath = (others | last.beneath.moved(dx, dy)).clipped(Box(0, 0, box.width, box.height))
        tools.put(cells, box, instead_of=old, uncovering=last.beneath)
        self._floating = _Floating(Stamp.of(timeline), box, replace(cells, nudge=(0, 0)), beneath)
