"""Reads what the window opens with on a thread, so that no file or pipe keeps the window away."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial

from gpulife import formats
from gpulife.app.launch import Launch
from gpulife.core.document import Document
from gpulife.core.errors import Error, IsVolume, notify
from gpulife.core.jobs import Job, Result
from gpulife.core.tiles import Tiles
from gpulife.shell.autosaves import autosave_folder, autosaves
from gpulife.shell.background import awaiting, begin
from gpulife.volume import files as volume_files

QUICK_SECONDS = 0.3
"""The window waits this long for the file, so that most mistakes are refused before it appears."""
HUGE_FILE = 32 << 20
"""Reading a larger one holds Python's lock for long spells, so it waits for the first frames."""


class _DamagedAutosave(Error):
    pass


class Loading:
    def __init__(self, read: Callable[[], Launch], name: str, path: str | None = None) -> None:
        """`read` may be slow. It is called again if it gave an autosave that proves damaged."""
        self._read, self._name = read, name
        self._launch = None if path and _is_huge(path) else self._begin()
        if self._launch and wait([self._launch], QUICK_SECONDS).done:
            self._launch.result()

    def caption(self) -> str:
        """What the user is waiting for."""
        read = self._launch and self._launch.done()
        return "Building the world" if read else f"Reading {self._name}"

    def opening(self, open_launch: Callable[[Launch], Job[Result]]) -> Job[Result]:
        while True:
            self._launch = self._launch or self._begin()
            launch = yield from awaiting(self._launch)
            try:
                return (yield from open_launch(launch))
            except _DamagedAutosave as error:
                _pass_over(error)
                self._launch = None
                yield 0

    def _begin(self) -> "Future[Launch]":
        # Python aborts if it closes stdin at exit in mid-read, so the thread holds on to stdin.
        return begin(partial(lambda _stdin: self._read(), sys.stdin))


class Resuming:
    """The autosaves that can be read, from the newest back."""

    def __init__(self, make: Callable[..., Launch], ignore_rule: bool) -> None:
        """`make` takes a document, and `edited`."""
        self._make, self._ignore_rule = make, ignore_rule
        paths = autosaves()
        self._paths, self._any = iter(paths), bool(paths)

    def next_launch(self) -> Launch:
        """Only the header is checked, since the cells are checked as the world is built."""
        for path in self._paths:
            try:
                document = formats.read(path, ignore_rule=self._ignore_rule)
            except IsVolume as found:
                if _is_whole(found):
                    raise
            except Error as error:
                _pass_over(error)
            else:
                document = replace(document, bands=partial(_autosaved_bands, document))
                return self._make(document, edited=path.name.endswith("-edited.gpulife"))
        which = "that can be read" if self._any else "yet"
        raise Error(f"there is nothing to resume: {autosave_folder()} holds no autosave {which}")


def _is_whole(found: IsVolume) -> bool:
    try:
        volume_files.parse(found.data or b"", found.name)
    except Error as error:
        _pass_over(error)
        return False
    return True


def _is_huge(path: str) -> bool:
    with suppress(OSError, ValueError):  # It may be a bundled name, or a mistake for the reader.
        return os.path.getsize(path) > HUGE_FILE
    return False


def _autosaved_bands(document: Document) -> Iterator[Tiles]:
    """Tells a fault of the file from one that any other autosave would meet too."""
    try:
        yield from document.bands()
    except Error as error:
        raise _DamagedAutosave(str(error)) from None


def _pass_over(error: Error) -> None:
    notify(f"{error}. Trying the autosave before it")
