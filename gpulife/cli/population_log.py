"""The file of `run --log`."""

from contextlib import ExitStack
from typing import Any, Self

from gpulife.core.atomic import replacing
from gpulife.core.errors import Error, notify


class PopulationLog:
    """A write that fails gives up the log, with a notice, and lets the run go on."""

    def __init__(self, path: str, every: int, with_mass: bool) -> None:
        self.every = every
        self._failed = False
        self._draft = ExitStack()
        self._file = self._draft.enter_context(replacing(path))
        self._write("generation,population,mass\n" if with_mass else "generation,population\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._draft.__exit__(*error)

    def add(self, generation: int, *amounts: float) -> None:
        self._write(",".join(map(str, (generation, *amounts))) + "\n")

    def commit(self) -> bool:
        """Put the file in its place. False if it could not be written."""
        try:
            self._draft.close()
        except Error as error:
            self._give_up(error)
        return not self._failed

    def _write(self, line: str) -> None:
        if self._failed:
            return
        try:
            # An exception removes the draft on its way out, which frees its room for the world.
            with self._draft:
                self._file.write(line.encode())
                self._draft = self._draft.pop_all()
        except Error as error:
            self._give_up(error)

    def _give_up(self, error: Error) -> None:
        self._failed = True
        notify(f"{error}. Going on without the log")
