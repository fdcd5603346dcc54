"""Where autosaves are kept."""

from contextlib import suppress
from pathlib import Path

import platformdirs


def autosave_folder() -> Path:
    return platformdirs.user_state_path("gpulife", appauthor=False) / "autosave"


def autosaves(pattern: str = "*.gpulife") -> list[Path]:
    """The newest first."""
    found = []
    for path in autosave_folder().glob(pattern):
        with suppress(OSError):  # Another window may be clearing out.
            found.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(found, reverse=True)]
