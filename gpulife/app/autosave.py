"""Keeps a snapshot of the window's world on disk, for `gpulife --resume`.

Each world in each window has a file of its own, so nothing is ever saved over other work.
"""

import math
import os
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gpulife import formats
from gpulife.app.navigator import Navigator
from gpulife.app.timeline import Timeline
from gpulife.core.camera import Camera
from gpulife.core.copying import copy_world, describe, document_of
from gpulife.core.document import Document
from gpulife.core.errors import Error, notify
from gpulife.core.jobs import Job, aside, finish
from gpulife.shell.autosaves import autosave_folder, autosaves
from gpulife.shell.background import begin, serving

KEPT = {"edited": 20, "viewed": 5}
"""How many files of each kind are left when old ones are cleared out."""
LARGE_FILE = 64 << 20
"""Of unedited worlds larger than this, only the newest is left."""
EDIT_SECONDS, VIEW_SECONDS, RUN_SECONDS = 1.0, 3.0, 15.0
TIME_SHARE = 0.05
SMALL_BLOCKS = 32768
"""A world up to this size is copied at once, and runs on while the copy is written."""


class _State(NamedTuple):
    changes: int
    generation: int
    camera: Camera


class Autosave:
    def __init__(self, timeline: Timeline, navigator: Navigator, enabled: bool) -> None:
        self._timeline, self._navigator, self._enabled = timeline, navigator, enabled
        self.edited = False
        """Whether the present file is for work of the user's own."""
        self._stem = self._new_stem()
        self._saved: _State | None = None
        self._last, self._cost = time.perf_counter(), 0.0
        self._writing: Future[None] | None = None
        self._failed = False

    def note_change(self) -> None:
        if self._timeline.edited:
            self.keep_as_edited()

    def keep_as_edited(self) -> None:
        self.edited = self._enabled

    def start_new_file(self) -> None:
        """The world is being replaced: leave its file alone from now on."""
        if self.edited:
            self._stem, self.edited = self._new_stem(), False

    def wait(self) -> float:
        """Seconds until a save is due."""
        state, saved = self._state(), self._saved
        if state == saved or not self._enabled:
            return math.inf
        if self.edited and (not saved or state.changes != saved.changes):
            seconds = EDIT_SECONDS
        else:
            seconds = RUN_SECONDS if saved and state.camera == saved.camera else VIEW_SECONDS
        seconds = max(seconds, self._cost / TIME_SHARE)
        return max(self._last + seconds - time.perf_counter(), 0)

    def save(self, last: bool = False) -> Job[None]:
        """The world must not step meanwhile. Edits are fine: they bring on the next save."""
        if not self._enabled:
            return
        engine, state, started = self._timeline.engine, self._state(), time.perf_counter()
        self._last = started
        if last:
            self.flush()
        path = autosave_folder() / f"{self._stem}-{'edited' if self.edited else 'viewed'}.gpulife"
        if (self._saved == state and path.exists()) or (self._writing and not self._writing.done()):
            return
        yield from aside(engine.count())
        info = replace(describe(engine), camera=state.camera)
        if len(engine.survey().blocks) <= SMALL_BLOCKS:
            copy = finish(copy_world(engine)).document
            assert copy
            self._writing = begin(partial(self._write, path, replace(copy, info=info)))
        elif self.edited or last:
            whole = replace(document_of(engine, info), box=engine.grid.box)
            yield from serving(whole, partial(self._write, path))
        self._saved, self._last = state, time.perf_counter()
        self._cost = self._last - started

    def flush(self) -> None:
        if self._writing:
            self._writing.result()

    def _state(self) -> _State:
        timeline = self._timeline
        return _State(timeline.changes, timeline.engine.generation, self._navigator.wrapped())

    def _write(self, path: Path, document: Document) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            formats.write(path, document)
        except (OSError, Error) as error:
            if not self._failed:
                notify(f"autosave is not working, so save your work yourself: {error}")
            self._failed = True
            return
        self._failed = False
        with suppress(OSError):
            if "edited" in path.name:
                path.with_name(path.name.replace("edited", "viewed")).unlink(missing_ok=True)
            for kind, kept in KEPT.items():
                for old in autosaves(f"*-{kind}.gpulife")[kept:]:
                    old.unlink()
            for old in autosaves("*-viewed.gpulife")[1:]:
                if old.stat().st_size > LARGE_FILE:
                    old.unlink()
            for draft in autosaves(".*.tmp"):  # Left by a kill in mid-save.
                if draft.stat().st_mtime < time.time() - 3600:
                    draft.unlink()

    @staticmethod
    def _new_stem() -> str:
        return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(3).hex()}"
