"""Says what a Life that is right inside does at its edges."""

from collections.abc import Callable

import numpy as np

from gpulife.base.arrays import Cells
from gpulife.rules.life import neighbourhoods
from gpulife.verify.example import Example
from gpulife.verify.task import ShaderTask

View = Callable[[Cells], Cells]

SIDES: dict[str, View] = {
    "left": lambda cells: cells,
    "right": np.flip,
    "top": np.transpose,
    "bottom": lambda cells: np.flip(cells).T,
}
"""Each turns a board so that this side is on the left."""
BEYOND: dict[str, View] = {
    "wrapped": lambda cells: cells[:, -1],
    "dead": lambda cells: 0 * cells[:, 0],
    "clamped": lambda cells: cells[:, 0],
    "mirrored": lambda cells: cells[:, 1],
    "alive": lambda cells: 0 * cells[:, 0] + 1,
    "wrapped one cell short": lambda cells: cells[:, -2],
    "wrapped into the next row": lambda cells: np.roll(cells[:, -1], 1),
}
"""The column that each way of making an edge puts left of a board."""
ROWS, COLUMNS = {"top": 0, "bottom": -1}, {"left": 0, "right": -1}
CORNERS = {f"{row}-{column}": (ROWS[row], COLUMNS[column]) for row in ROWS for column in COLUMNS}
UNKNOWN = "wrong"
HINTS = {
    "clamped": "A cell at the edge sees itself beyond it.",
    "wrapped one cell short": "Wrap by the size, and not by the size less one.",
    "wrapped into the next row": "Wrap x and y each by itself, before making one index of them.",
}


def explain(results: list[Example], task: ShaderTask) -> str:
    ways: dict[str, list[str]] = {}
    for side, turn in SIDES.items():
        if not all(_agree(turn, each.expected, each.got) for each in results):
            ways.setdefault(_way(results, task, turn), []).append(side)
    parts = []
    for way, sides in ways.items():
        named = "the edges" if len(sides) == 4 else f"the {' and '.join(sides)} edge"
        parts.append(f"{named}{'s' * (1 < len(sides) < 4)} {'are' if sides[1:] else 'is'} {way}")
    wanted = {"torus": "wrapped", "dead": "dead"}.get(task.grid.edges, f"a {task.grid.edges}'s")
    sentences = [f"Right inside, but {', and '.join(parts)}, not {wanted}."]
    sentences += [HINTS[way] for way in ways if way in HINTS and UNKNOWN not in ways]
    for way, edges in (("dead", "dead"), ("wrapped", "torus")):
        if len(ways.get(way, ())) == 4:
            sentences.append(f"If that is meant, give {edges} as the edges.")
    return "\n".join(sentences)


def explain_corners(wrong: list[Example]) -> str:
    named = [n for n, at in CORNERS.items() if any(e.expected[at] != e.got[at] for e in wrong)]
    if not named:
        return "It is right on most boards, and wrong on a few."
    where = f"the corner{'s' * (len(named) > 1)}" + f" {', '.join(named)}" * (len(named) < 4)
    beyond = "where a neighbour lies beyond two edges at once"
    return f"Right inside and along the edges, but wrong in {where}, {beyond}."


def _agree(turn: View, first: Cells, second: Cells) -> bool:
    return np.array_equal(turn(first)[1:-1, 0], turn(second)[1:-1, 0])


def _way(results: list[Example], task: ShaderTask, turn: View) -> str:
    boards = [(each.before, each.got) for each in results if each.before is not None]

    def stepped(cells: Cells, beyond: View) -> Cells:
        padded = task.padded(cells)
        turn(padded)[1:-1, 0] = beyond(turn(cells))
        return task.table.take(neighbourhoods(padded))

    for way, beyond in BEYOND.items():
        if all(_agree(turn, stepped(cells, beyond), got) for cells, got in boards):
            return way
    if all(_agree(turn, cells, got) for cells, got in boards):
        return "never updated"
    if all(_agree(turn, 0 * cells, got) for cells, got in boards):
        return "cleared in every generation"
    return UNKNOWN
