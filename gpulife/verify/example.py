"""A board that came out wrong, as text and as a picture."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpulife.base.arrays import Cells
from gpulife.base.atomic import Path, replacing
from gpulife.formats.lettering import ink

TITLES = ("before", "expected", "got", "difference")
MARKS = ".#+-~"
LEGEND = "# alive, . dead, + wrongly alive, - wrongly dead, ~ cells left out"
COLOURS = ((24, 28, 44), (235, 240, 250), (255, 140, 40), (60, 150, 255), (90, 90, 90))
"""For the same five. Orange and blue are distinct in all common colour blindness."""
PANEL, MARGIN = 256, 16
"""In pixels."""


@dataclass(frozen=True)
class Example:
    before: Cells | None
    expected: Cells
    got: Cells

    def facts(self) -> dict[str, Any]:
        """For a report's JSON."""
        wrong = int(np.count_nonzero(self.expected != self.got))
        first = self.first_wrong if wrong else None
        return {"wrong_cells": wrong, "first_wrong_cell": first, "picture": self.text()}

    @property
    def first_wrong(self) -> tuple[int, int]:
        y, x = divmod(int(np.argmax(self.expected != self.got)), self.expected.shape[1])
        return x, y

    def text(self) -> list[str]:
        panels = self._panels(margin=1, most=14)
        columns = [
            [title, *("".join(MARKS[code] for code in row) for row in codes)]
            for title, codes in panels.items()
        ]
        width = max(len(each) for column in columns for each in column) + 3
        return [
            "".join(each.ljust(width) for each in row).rstrip()
            for row in zip(*columns, strict=True)
        ]

    def save(self, path: Path) -> None:
        """As a PNG."""
        from PIL import Image

        panels = self._panels(margin=4, most=64)
        rows, columns = panels["got"].shape
        side = PANEL // max(rows, columns)
        size = len(panels) * (PANEL + MARGIN) + MARGIN, rows * side + 5 * MARGIN
        sheet = Image.new("RGB", size, "black")
        for index, (title, codes) in enumerate(panels.items()):
            cells = np.array(COLOURS, np.uint8)[codes].repeat(side, 0).repeat(side, 1)
            cells[::side] = cells[:, ::side] = 0
            left = MARGIN + index * (PANEL + MARGIN)
            sheet.paste(ink(title, 18, 0), (left, MARGIN // 2))
            sheet.paste(Image.fromarray(cells), (left, 2 * MARGIN))
        key = "orange is wrongly alive, blue is wrongly dead, and grey lines are cells left out"
        sheet.paste(ink(key, 15, 0), (MARGIN, size[1] - 2 * MARGIN))
        with replacing(path) as file:
            sheet.save(file, "PNG")

    def _panels(self, margin: int, most: int) -> dict[str, NDArray[np.int64]]:
        """Indices into MARKS, for the rows and columns that matter."""
        difference = np.array([0, 2, 3, 1])[2 * self.expected + self.got]
        boards = zip(TITLES, (self.before, self.expected, self.got, difference), strict=True)
        panels = {title: cells.astype(np.int64) for title, cells in boards if cells is not None}
        busy = np.stack(list(panels.values())).max(axis=0)
        x, y = self.first_wrong
        rows = _kept(busy.max(axis=1), y, margin, most)
        columns = _kept(busy.max(axis=0), x, margin, most)
        left_out = (rows[:, None] < 0) | (columns < 0)
        return {
            title: np.where(left_out, MARKS.index("~"), cells[rows[:, None], columns])
            for title, cells in panels.items()
        }


def _kept(busy: NDArray[np.int64], centre: int, margin: int, most: int) -> NDArray[np.int64]:
    """The lines near busy ones, as far as they are near the centre, with -1 for each gap."""
    near = np.convolve(busy, np.ones(2 * margin + 1))[margin:-margin] > 0
    near[centre] = True
    lines = np.flatnonzero(near)
    apart = np.minimum((lines - centre) % len(busy), (centre - lines) % len(busy))
    lines = np.sort(lines[np.argsort(apart, kind="stable")[:most]])
    return np.insert(lines, np.flatnonzero(np.diff(lines) > 1) + 1, -1)
