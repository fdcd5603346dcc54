"""Checks of your own Life, for your own tests. docs/shaders.md has more."""

import os
import re
from collections.abc import Callable, Generator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from gpulife.base.arrays import Cells
from gpulife.base.checks import real
from gpulife.base.errors import Error, printable
from gpulife.base.jobs import clocked, finish
from gpulife.verify import worker
from gpulife.verify.plain import PlainRequest
from gpulife.verify.report import Report
from gpulife.verify.task import ShaderTask
from gpulife.verify.trials import trials

__all__ = ["check_shader", "check_stepper"]

Stepper = Callable[[Cells], ArrayLike]
FilePath = str | os.PathLike[str]


def check_shader(
    path: FilePath,
    rule: str = "B3/S23",
    edges: str | None = None,
    *,
    uniforms: Mapping[str, object] | None = None,
    wrap: str | None = None,
    sizes: Sequence[tuple[int, int]] = (),
    quick: bool = False,
    picture: FilePath | None = None,
    timeout: float | None = None,
) -> None:
    """Raise AssertionError unless this shader computes the rule, as `gpulife verify` does.

    It runs in another process. A file that cannot be used raises gpulife.Error.
    """
    __tracebackhide__ = True
    if not isinstance(path, str | os.PathLike) or re.search(r"[\n\0]", os.fspath(path)):
        raise Error("give the path of a shader's file, and not its text")
    values = {str(name): _as_text(value) for name, value in (uniforms or {}).items()}
    request = PlainRequest(Path(path), ShaderTask.of(rule, edges, sizes), values, quick, wrap=wrap)
    time_limit = None if timeout is None else real(timeout, "timeout", 0.1, 1e6)
    _conclude(finish(worker.checked(request, time_limit)), picture)


def check_stepper(
    step: Stepper,
    rule: str = "B3/S23",
    edges: str | None = None,
    *,
    sizes: Sequence[tuple[int, int]] = (),
    quick: bool = False,
    picture: FilePath | None = None,
) -> None:
    """Raise AssertionError unless `step(cells)` returns the next generation.

    It is given a new uint8 array [y, x] of 0s and 1s each time. No OpenGL is used.
    """
    __tracebackhide__ = True
    if not callable(step):
        raise Error(f"give a function from cells to cells, not {type(step).__name__}")
    task = ShaderTask.of(rule, edges, sizes)
    report = Report(f"{printable(getattr(step, '__name__', type(step).__name__))}, as {task}")
    report.seconds = finish(clocked(trials(partial(_generations, step), task, report, quick)))
    _conclude(report, picture)


def _as_text(value: object) -> str:
    return ",".join(map(str, np.ravel(np.asarray(value, object))))


def _generations(step: Stepper, cells: Cells) -> Generator[Cells, None, None]:
    board = f"a board of {cells.shape[1]}x{cells.shape[0]}, with the shape {cells.shape}"
    while True:
        try:
            returned = step(cells.copy())
        except Exception as error:
            error.add_note(f"It was given {board}. If it takes only some sizes, pass `sizes`.")
            raise
        if returned is None:
            raise AssertionError("the stepper returned None: it must return the next cells")
        if (result := np.asarray(returned)).shape != cells.shape:
            raise AssertionError(f"given {board}, the stepper returned the shape {result.shape}")
        if (others := result[(result != 0) & (result != 1)]).size:
            raise AssertionError(f"the stepper returned {others[0]}: cells must be 0 or 1")
        cells = result.astype(np.uint8, order="C")
        yield cells


def _conclude(report: Report, picture: FilePath | None) -> None:
    __tracebackhide__ = True
    if report.error:
        raise Error(report.error)
    if picture is not None and report.example:
        report.example.save(picture)
    if report.failed:
        raise AssertionError(report.text())
