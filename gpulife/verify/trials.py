"""The checks of a plain Life, from neighbourhoods to long runs. The first to fail ends them."""

from collections.abc import Callable
from contextlib import closing
from itertools import islice
from math import prod
from typing import Any, NamedTuple

import numpy as np

from gpulife.base.arrays import Cells
from gpulife.base.jobs import Job
from gpulife.model.camera import Size
from gpulife.rules.life import SQUARES
from gpulife.verify import edge_faults, rule_faults
from gpulife.verify.evidence import INSIDE, SIDE
from gpulife.verify.example import LEGEND, Example
from gpulife.verify.report import LATER, Report
from gpulife.verify.size_faults import explain_sizes
from gpulife.verify.task import Run, ShaderTask, soup, step

SIZES = (
    *((3, 3), (4, 4), (5, 7), (8, 8), (16, 4), (4, 16), (12, 12), (16, 16), (17, 17), (24, 40)),
    *((31, 33), (48, 48), (64, 32), (32, 128), (96, 96), (100, 100), (127, 129), (255, 3)),
    *((3, 255), (256, 256), (640, 360), (4095, 5), (5, 4095)),
)
LARGE_SIZES = ((1024, 1024), (1920, 1080))
GENERATIONS, QUICK_GENERATIONS, SHORT_RUN = 2000, 200, 6
WORK = 30_000_000
"""The most cell updates for one check, or for shrinking a failure."""
CORNERS = np.ix_((0, -1), (0, -1))


class Fault(NamedTuple):
    explanation: str
    example: Example
    generation: int = 1
    hint: str = ""


class Hints(NamedTuple):
    """What is known of a shader, to add to a fault of each kind."""

    inside: str = ""
    edges: str = ""
    run: str = ""


NO_HINTS = Hints()


def trials(
    run: Run, task: ShaderTask, report: Report, quick: bool, hints: Hints = NO_HINTS, way: str = ""
) -> Job[None]:
    """`way` ends the name of each check, for a shader that is run in several ways."""
    checker = _Checker(run, task, report, hints)
    fitted = (task.fitting(each, awkward=True) for each in SIZES + (() if quick else LARGE_SIZES))
    taken = (each for each in fitted if task.fewest_cells <= prod(each) <= task.most_cells)
    sizes = task.sizes or tuple(dict.fromkeys(taken))
    sizes, size = tuple(sorted(sizes, key=prod)), task.fitting((96, 64))
    generations = min(QUICK_GENERATIONS if quick else GENERATIONS, max(WORK // prod(size), 20))
    span = " to ".join(dict.fromkeys(f"{w}x{h}" for w, h in (sizes[0], sizes[-1])))
    checks: dict[str, Callable[[], Fault | None]] = {
        "all 512 neighbourhoods": checker.neighbourhoods,
        "edges": checker.edges,
        "corners": checker.corners,
        f"{len(sizes)} sizes, {span}" if len(sizes) > 1 else f"the size {span}": (
            lambda: checker.sizes(sizes)
        ),
        f"{generations:,} generations of {size[0]}x{size[1]}": (
            lambda: checker.long_run(size, generations)
        ),
    }
    for done, (name, trial) in enumerate(checks.items()):
        if report.failed:
            report.skip(name + way, LATER)
            continue
        with report.checking(name + way) as check:
            yield done / len(checks)
            if fault := trial():
                explanation, example, generation, _ = fault
                check.message, report.example = _described(fault), example
                facts = {"case": name + way, "explanation": explanation, "generation": generation}
                report.mismatches.append(facts | example.facts())


def _described(fault: Fault) -> str:
    example, (height, width) = fault.example, fault.example.got.shape
    title = f"On a {width}x{height} board, at {example.first_wrong} from the top left:"
    lines = [fault.explanation, "", title, "", *example.text(), f"({LEGEND})", "", fault.hint]
    return "\n".join(lines).strip()


def _all_neighbourhoods(size: Size) -> list[Cells]:
    across, down = size[0] // 3, size[1] // 3
    boards = []
    for first in range(0, 512, across * down):
        squares = SQUARES[np.arange(first, first + across * down) % 512].reshape(down, across, 3, 3)
        board = np.zeros(size[::-1], np.uint8)
        board[: 3 * down, : 3 * across] = squares.swapaxes(1, 2).reshape(3 * down, 3 * across)
        boards.append(board)
    return boards


class _Checker:
    def __init__(self, run: Run, task: ShaderTask, report: Report, hints: Hints) -> None:
        self._run, self._task, self._report, self._hints = run, task, report, hints

    def neighbourhoods(self) -> Fault | None:
        size = self._task.fitting(SIDE)
        results = self._results([*_all_neighbourhoods(size), *self._soups(size, 2)])
        if not (wrong := self._wrong(results, INSIDE)):
            return None
        explanation = rule_faults.explain(results, self._run, self._task)
        return Fault(explanation, self._shrunk(wrong[-1], INSIDE), hint=self._hints.inside)

    def edges(self) -> Fault | None:
        size = self._task.fitting(SIDE)
        results, sides = self._results(self._soups(size, 24)), np.ones(size[::-1], bool)
        sides[CORNERS] = False
        if not (wrong := self._wrong(results, sides)):
            return None
        explanation = edge_faults.explain(results, self._task)
        return Fault(explanation, self._shrunk(wrong[0], sides), hint=self._hints.edges)

    def corners(self) -> Fault | None:
        results = self._results(self._soups(self._task.fitting(SIDE), 100))
        if not (wrong := self._wrong(results)):
            return None
        return Fault(edge_faults.explain_corners(wrong), self._shrunk(wrong[0]))

    def sizes(self, sizes: tuple[Size, ...]) -> Fault | None:
        wrong = {}
        for size in sizes:
            boards = self._soups(size, max(min(4000 // sum(size) // 8, 24), 1))
            if found := self._wrong(self._results(boards)):
                wrong[size] = found[0]
        if not wrong:
            return None
        explanation = explain_sizes(list(wrong), list(sizes), self._task)
        return Fault(explanation, self._shrunk(next(iter(wrong.values()))))

    def long_run(self, size: Size, generations: int) -> Fault | None:
        cells, self._report.cases = soup(size), self._report.cases + 1
        with closing(self._run(cells)) as run:
            for generation, got in enumerate(islice(run, generations), start=1):
                expected = self._task.expected(cells)
                if not np.array_equal(got, expected):
                    wrong, when = Example(cells, expected, got), generation
                    break
                cells = expected
            else:
                return None
        if self._wrong(self._results([cells])):
            return Fault(f"Wrong on the board of generation {when - 1}.", self._shrunk(wrong), when)
        explanation = (
            f"Single steps are right, but a run goes wrong at generation {when}. So it does not "
            f"read back what it wrote, keeps something between steps, or depends on the time. "
            + self._hints.run
        )
        if when <= SHORT_RUN:
            wrong = self._shrunk(self._result(soup(size), when), generations=when)
            explanation += f" Below are {when} generations."
        return Fault(explanation.strip(), wrong, when)

    def _soups(self, size: Size, count: int) -> list[Cells]:
        return [soup(size, seed) for seed in range(min(count, max(WORK // prod(size), 1)))]

    def _results(self, boards: list[Cells]) -> list[Example]:
        self._report.cases += len(boards)
        return list(map(self._result, boards))

    def _result(self, cells: Cells, generations: int = 1) -> Example:
        expected = cells
        for _ in range(generations):
            expected = self._task.expected(expected)
        return Example(cells, expected, step(self._run, cells, generations))

    @staticmethod
    def _wrong(results: list[Example], where: Any = np.s_[:]) -> list[Example]:
        return [each for each in results if (each.expected != each.got)[where].any()]

    def _shrunk(self, example: Example, where: Any = np.s_[:], generations: int = 1) -> Example:
        """With as few live cells as still go wrong: it tries without ever smaller runs of them."""
        cells = example.before
        assert cells is not None
        tries, run = min(max(WORK // cells.size, 8), 400), int(cells.sum())
        while run and tries:
            live = np.flatnonzero(cells)
            for first in range(0, len(live), run)[:tries]:
                fewer, tries = cells.copy(), tries - 1
                fewer.flat[live[first : first + run]] = 0
                if found := self._wrong([self._result(fewer, generations)], where):
                    example, cells = found[0], fewer
            run = min(run, int(cells.sum()) + 1) // 2
        return example
