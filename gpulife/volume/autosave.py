"""Keeps a snapshot of the window's volume on disk, for `gpulife --resume`."""

import math
import os
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path

from gpulife.core.errors import Error, notify, printable
from gpulife.core.jobs import Job, finish
from gpulife.shell.autosaves import autosave_folder, clear_out, make_newest, new_stem
from gpulife.shell.background import awaiting, begin
from gpulife.shell.failures import describe_error
from gpulife.volume import files
from gpulife.volume.start import Content
from gpulife.volume.timeline import Timeline

EDIT_SECONDS, RETRY_SECONDS = 1.0, 5.0


class Autosave:
    """An edited volume is saved soon after each edit, and any volume on quitting."""

    def __init__(self, timeline: Timeline, enabled: bool) -> None:
        self._timeline, self.enabled = timeline, enabled
        self.failure = ""
        self._writing: Future[None] | None = None
        self._due = 0.0
        self.start_new_file()

    @property
    def edited(self) -> bool:
        return self.enabled and self._timeline.edits > self._first_edit

    def start_new_file(self) -> None:
        """For another volume. The last one's file is left alone."""
        self._stem, self._first_edit = new_stem(), self._timeline.edits
        self._saved_edits = self._first_edit
        self._saved: object = None

    def wait(self) -> float:
        """Seconds until a save is due."""
        if not self.edited or self._saved_edits == self._timeline.edits:
            return math.inf
        return max(self._due - time.perf_counter(), 0)

    def saving(self) -> Job[bool]:
        """False if edits would be lost. The volume may move on once it has yielded."""
        if self._writing:
            yield from awaiting(self._writing)
        engine, edits = self._timeline.engine, self._timeline.edits
        path = autosave_folder() / f"{self._stem}-{'edited' if self.edited else 'viewed'}.gpulife3"
        state = engine, engine.version, path
        if self.enabled and not (self._saved == state and os.path.exists(path)):
            self._due = time.perf_counter() + EDIT_SECONDS
            try:
                content = files.content_of(engine)
            except (Error, MemoryError) as error:
                self._fail(describe_error(error))
            else:
                self._writing = begin(partial(self._write, path, content, state, edits))
                yield from awaiting(self._writing)
        return not (self.failure and self.edited)

    def close(self) -> bool:
        """True if there is an edited volume, and `--resume` will open it."""
        if not finish(self.saving()):
            notify(f"quitting without an autosave of the latest changes: {self.failure}")
        with suppress(OSError):
            for path in autosave_folder().glob(f"{self._stem}-*"):
                make_newest(path)
        return self.edited and not self.failure

    def _write(self, path: Path, content: Content, state: object, edits: int) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            files.write(path, content)
        except OSError as error:
            self._fail(
                f"cannot use the folder {printable(str(path.parent), 200)}: {error.strerror}"
            )
        except (Error, MemoryError) as error:
            self._fail(describe_error(error))
        else:
            self._saved, self._saved_edits, self.failure = state, edits, ""
            clear_out(path)

    def _fail(self, reason: str) -> None:
        known, self.failure, self._due = self.failure, reason, time.perf_counter() + RETRY_SECONDS
        if not known:
            notify(f"autosave is not working, so save your work yourself: {reason}")
