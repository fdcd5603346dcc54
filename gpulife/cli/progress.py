"""Long work on the command line: a bar once it has taken a second, and Ctrl+C between slices."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from gpulife.core.engine import Engine
from gpulife.core.jobs import Job, Running

Result = TypeVar("Result")

QUIET_SECONDS = 1.0
LINE_SECONDS = 10.0
"""Between lines of progress, when standard error is no terminal."""


class Progress:
    def __init__(self, label: str, total: float | None, stack: ExitStack) -> None:
        self._label, self._total, self._stack = label, total, stack
        self._next = time.perf_counter() + QUIET_SECONDS
        self._bar: Any = None
        self.interrupted = False

    def show(self, done: float) -> None:
        if (now := time.perf_counter()) < self._next:
            return
        if not sys.stderr.isatty():
            share = f"{done / self._total:.0%}" if self._total else f"{done:,}"
            print(f"{self._label}: {share}", file=sys.stderr)
            self._next = now + LINE_SECONDS
            return
        if self._bar is None:
            from rich import progress
            from rich.console import Console

            columns = progress.Progress.get_default_columns()
            self._bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
            self._stack.enter_context(self._bar).add_task(self._label, total=self._total)
        self._bar.update(self._bar.task_ids[0], completed=done)
        self._next = now + 0.1

    def step(self, engine: Engine, generations: int, origin: int) -> float:
        """Advance until done or interrupted, counting from `origin`. Returns the seconds taken."""
        started = time.perf_counter()
        for _ in engine.advance(generations):
            self.show(engine.generation - origin)
            if self.interrupted:
                break
        return time.perf_counter() - started

    def check(self) -> None:
        if self.interrupted:
            raise KeyboardInterrupt


@contextmanager
def working(label: str, total: float | None) -> Iterator[Progress]:
    """The first Ctrl+C only sets `interrupted`; a second one stops at once."""
    with ExitStack() as stack:
        progress = Progress(label, total, stack)

        def interrupt(*_: object) -> None:
            progress.check()
            progress.interrupted = True

        stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        yield progress


def complete(label: str, job: Job[Result]) -> Result:
    """Do a job, showing its progress."""
    running = Running(job)
    with working(label, 1) as progress:
        while running.proceed():
            progress.show(running.progress or 0)
            progress.check()
    return running.result
