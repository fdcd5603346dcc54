"""Says, in a shader writer's terms, why cells away from the edges come out wrong."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, product

import numpy as np

from gpulife.base.arrays import Cells
from gpulife.rules import parse_rule
from gpulife.rules.life import SQUARES, neighbourhoods
from gpulife.rules.names import LIFE_PRESETS
from gpulife.verify.example import Example
from gpulife.verify.task import Run, ShaderTask, step

COMPASS = (
    *("north-west", "north", "north-east"),
    *("west", "", "east"),
    *("south-west", "south", "south-east"),
)
CELLS = SQUARES.reshape(512, 9)
ALIVE = CELLS[:, 4]
COUNTS = CELLS.sum(axis=1) - ALIVE
MOST_SHOWN = 3
FLIPS: dict[str, Callable[[Cells], Cells]] = {
    "The picture is flipped top to bottom.": np.flipud,
    "The picture is flipped left to right.": np.fliplr,
    "The picture is flipped both ways, which turns it half round.": np.flip,
    "The picture is flipped about its diagonal: x and y are swapped.": np.transpose,
}
LINES: dict[str, tuple[slice | int, ...]] = {
    "left column": np.s_[:, 0],
    "right column": np.s_[:, -1],
    "top row": np.s_[0, :],
    "bottom row": np.s_[-1, :],
}

Mistake = tuple[str, Callable[[Cells, Cells], Cells]]
"""What to say, and what it makes of a board and the right next generation."""


def explain(results: list[Example], run: Run, task: ShaderTask) -> str:
    """The results hold every neighbourhood, and the last is of a soup."""
    last = results[-1]
    assert last.before is not None
    if not np.array_equal(step(run, last.before), last.got):
        return "The same board gives different cells from one try to the next."
    table = table_of(results)
    if cause := displacement(results) or _predicted(results, _mistakes(task, table is None), 1):
        return cause
    if table is None:
        return (
            "Equal neighbourhoods give different results. So a cell depends on its place, or on "
            "other cells than the eight round it."
        )
    wrong = sorted(np.flatnonzero(table != task.table), key=lambda each: CELLS[each].sum())
    verb = "are wrong, such as" if wrong[1:] else "is wrong"
    lines = [_rule_fault(table, task), f"{len(wrong)} of the 512 neighbourhoods {verb}:"]
    for index in wrong[:MOST_SHOWN]:
        rows = [" ".join(".#"[cell] for cell in row) for row in SQUARES[index]]
        rows[1] += f"   {_outcome(int(index), bool(table[index]))}"
        lines += ["", *(f"  {row}" for row in rows)]
    return "\n".join(lines)


def table_of(results: list[Example]) -> Cells | None:
    """What each neighbourhood gave, if that was always the same. One that was not met gives 0."""
    indices = np.concatenate(
        [neighbourhoods(e.before).ravel() for e in results if e.before is not None]
    )
    got = np.concatenate([each.got[1:-1, 1:-1].ravel() for each in results])
    table = np.zeros(512, np.uint8)
    table[indices] = got
    return table if np.array_equal(table[indices], got) else None


def displacement(results: list[Example]) -> str | None:
    """Says how the right cells are flipped or moved, if that is all that is wrong."""
    ways: list[Mistake] = [
        (text, lambda _, right, flip=flip: flip(right))  # type: ignore[misc]
        for text, flip in FLIPS.items()
    ]
    for dx, dy in list(product((0, -1, 1, -2, 2), repeat=2))[1:]:
        parts = (abs(dx), "right" if dx > 0 else "left"), (abs(dy), "down" if dy > 0 else "up")
        way = " and ".join(f"{distance} {word}" for distance, word in parts if distance)
        text = f"The rule is right, but the picture moves {way} each generation."
        ways.append((text, lambda _, right, by=(dy, dx): np.roll(right, by, (0, 1))))  # type: ignore[misc]
    return _predicted(results, ways, 3)


def _predicted(results: list[Example], mistakes: Iterable[Mistake], rim: int) -> str | None:
    """The first that gives just these results, but in a rim, where edges have their own faults."""

    def predicts(change: Callable[[Cells, Cells], Cells], result: Example) -> bool:
        assert result.before is not None
        cells = change(result.before, result.expected)
        return cells.shape == result.got.shape and (cells == result.got)[rim:-rim, rim:-rim].all()

    if min(results[0].got.shape) <= 2 * rim or all(predicts(lambda _, r: r, e) for e in results):
        return None
    found = (text for text, change in mistakes if all(predicts(change, each) for each in results))
    return next(found, None)


def _mistakes(task: ShaderTask, irregular: bool) -> Iterator[Mistake]:
    """Unless the results are `irregular`, each follows from its neighbourhood."""
    yield "Every cell comes out dead.", lambda cells, _: 0 * cells
    yield "Every cell comes out alive.", lambda cells, _: 0 * cells + 1
    yield "Nothing changes: each cell comes out as it went in.", lambda cells, _: cells
    yield "Alive and dead are swapped in the result.", lambda _, right: 1 - right
    if not irregular:
        return
    yield "This is two generations on, not one.", lambda _, right: task.expected(right)
    for count in range(1, 5):
        for lines in combinations(LINES, count):
            text = f"The {' and the '.join(lines)} {'are' if count > 1 else 'is'} never read."
            yield text, partial(_unread, task, lines)
    yield (
        "Cells are updated in place, so later ones see their neighbours' next state. Write into a "
        "second board.",
        lambda cells, right: _in_place(cells, task) if cells.size <= 1 << 16 else right,
    )


def _unread(task: ShaderTask, lines: tuple[str, ...], cells: Cells, _: Cells) -> Cells:
    cells = cells.copy()
    for line in lines:
        cells[LINES[line]] = 0
    return task.expected(cells)


def _in_place(cells: Cells, task: ShaderTask) -> Cells:
    board, near = cells.copy(), np.arange(-1, 2)
    for y, x in np.ndindex(cells.shape):
        square = board.take(y + near, 0, mode="wrap").take(x + near, 1, mode="wrap")
        board[y, x] = task.table[neighbourhoods(square)[0, 0]]
    return board


def _outcome(index: int, lives: bool) -> str:
    count = f"{COUNTS[index]} live neighbour{'s' * int(COUNTS[index] != 1)}"
    if ALIVE[index]:
        return f"a live cell with {count} should {'die, but lives' if lives else 'live, but dies'}"
    fate = "stay dead, but is born" if lives else "be born, but stays dead"
    return f"a dead cell with {count} should {fate}"


def counts_of(table: Cells) -> tuple[set[int], set[int]] | None:
    """The counts for birth and for survival, if nothing else matters."""
    born, kept = (set(COUNTS[(table > 0) & (alive == ALIVE)].tolist()) for alive in (0, 1))
    again = np.where(ALIVE, np.isin(COUNTS, list(kept)), np.isin(COUNTS, list(born)))
    return (born, kept) if np.array_equal(again, table) else None


def _rule_fault(table: Cells, task: ShaderTask) -> str:
    found, wanted = counts_of(table), counts_of(task.table)
    if found:
        return _other_counts(*found, wanted)
    missed = [n for n in range(9) if n != 4 and _ignored(table, n) and not _ignored(task.table, n)]
    for twice in (None, *range(9)) if missed and wanted else ():
        counts = COUNTS - CELLS[:, missed].sum(axis=1) + (0 if twice is None else CELLS[:, twice])
        born, kept = (np.isin(counts, list(each)) for each in wanted or ())
        if twice not in missed and np.array_equal(np.where(ALIVE, kept, born), table):
            text = f"It never reads the {', '.join(COMPASS[n] for n in missed)} neighbour"
            if twice is None:
                return f"{text}{'s' * (len(missed) > 1)}. North is up."
            other = f"the {COMPASS[twice]} one twice" if COMPASS[twice] else "the cell itself"
            return f"{text}, and counts {other}. North is up."
    return "The rule depends on where the neighbours are in another way than it should."


def _ignored(table: Cells, neighbour: int) -> bool:
    return np.array_equal(table, table[np.arange(512) ^ 256 >> neighbour])


def _other_counts(born: set[int], kept: set[int], wanted: tuple[set[int], set[int]] | None) -> str:
    name = "B{}/S{}".format(*("".join(map(str, sorted(each))) for each in (born, kept)))
    if wanted and born == wanted[0]:
        if kept == {count - 1 for count in wanted[1] if count}:
            return f"This is {name}, so the cell may be counting itself as a neighbour."
        if kept == {count + 1 for count in wanted[1]} - {9}:
            return (
                f"This is {name}, so the cell may be counting itself in the rule but not in the "
                "sum: those numbers suit a sum of all nine cells."
            )
        if kept == born:
            return f"This is {name}, so the cell's own state is not read, or is read as dead."
    if wanted == (kept, born):
        return f"This is {name}, so the cases for a live and a dead cell are swapped."
    known = [title for title, rule in LIFE_PRESETS.items() if parse_rule(rule).name == name]
    name += f" ({known[0]})" if known else ""
    return f"This is {name}. If that is meant, give it as the rule."
