"""`run --checkpoint-every`: saving as it goes."""

import math
import time
import warnings
from collections.abc import Callable
from pathlib import Path

from gpulife.cli import saving
from gpulife.core.atomic import is_stream
from gpulife.core.checks import real
from gpulife.core.errors import Error, Notice, notify


class NotSaved(Exception):
    """A notice has said why, and where the world was saved instead."""


def check(seconds: float | None, output: str | None) -> None:
    if seconds is not None:
        real(seconds, "--checkpoint-every", 0, 1e9)
        if output in (None, saving.STANDARD_OUTPUT) or is_stream(output or ""):
            raise Error("--checkpoint-every saves to a file: give one, such as -o world.gpulife")


class Checkpoints:
    def __init__(
        self,
        seconds: float | None,
        write: Callable[[str | Path], None],
        output: str | None,
        snapshot: str = ".gpulife",
    ) -> None:
        """The seconds count from the end of each save, so that a slow disk cannot stop the run."""
        self._seconds = math.inf if seconds is None else seconds
        self._write, self._output, self._snapshot = write, output, snapshot
        self._due = time.perf_counter() + self._seconds
        self._failed = False
        is_snapshot = (output or "").lower().removesuffix(".gz").endswith(snapshot)
        if seconds is not None and not is_snapshot:
            notify(
                "a run that goes on from a checkpoint in this format may lack its generation, "
                f"grid, rule or seed. Save as {snapshot} to keep them all"
            )

    def keep_up(self) -> None:
        """Call whenever the world is whole. Raises NotSaved."""
        if time.perf_counter() >= self._due:
            if not self._save(self._write_quietly):
                raise NotSaved
            self._due = time.perf_counter() + self._seconds

    def finish(self) -> bool:
        """The last save. False if that or an earlier one failed."""
        return not self._failed and self._save(self._write)

    def _save(self, write: Callable[[str | Path], None]) -> bool:
        self._failed = bool(self._output) and not saving.save(
            write, self._output or "", self._snapshot
        )
        return not self._failed

    def _write_quietly(self, path: str | Path) -> None:
        """What the format loses is said once, at the end."""
        with warnings.catch_warnings(action="ignore", category=Notice):
            self._write(path)
