"""The end of a run: what cannot be saved is refused before it, and rescued after it."""

import os
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import platformdirs

from gpulife import formats
from gpulife.cli import streams
from gpulife.core.atomic import check_room
from gpulife.core.copying import describe, document_of
from gpulife.core.engine import Engine
from gpulife.core.errors import Error, notify, printable
from gpulife.progress import reporting, working

STANDARD_OUTPUT = "-"


def check_output(output: str) -> None:
    if output == STANDARD_OUTPUT:
        streams.check_output_is_open()
    else:
        formats.check_destination(output)
        check_room(output)


def save(world: Engine, output: str, stands_in: bool = False) -> bool:
    """False if it failed. A notice has then said why, and where the world was saved instead."""
    try:
        if output == STANDARD_OUTPUT:
            _print(world)
        else:
            _write(world, output, stands_in)
    except Error as error:
        problem = str(error)
    except MemoryError:
        problem = "there is not enough memory to save in that format"
    else:
        return True
    notify(f"{problem}. {_rescue(world, output)}")
    return False


def _print(world: Engine) -> None:
    with working("Saving") as report:
        text = formats.rle_text(reporting(document_of(world), report))
    print(text, end="")
    streams.flush_output()


def _write(world: Engine, path: str | Path, stands_in: bool = False) -> None:
    with working("Saving") as report:
        info = replace(describe(world), stands_in=stands_in)
        formats.write(path, reporting(document_of(world, info), report))


def _rescue(world: Engine, output: str) -> str:
    """Save a snapshot, which holds any world, in the first place that takes it. Says where."""
    name = f"rescued-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}.gpulife"
    for folder in _rescue_folders(output):
        with suppress(Error, MemoryError, OSError):
            path = folder.absolute() / name
            _write(world, path)
            return f"The world was saved as {printable(str(path), 4096)} instead"
    return "No other folder took the world either, so it was not saved"


def _rescue_folders(output: str) -> list[Path]:
    """The nearest first. They may well be on different disks."""
    folders = [] if output == STANDARD_OUTPUT else [Path(output).parent]
    with suppress(OSError):
        folders.append(platformdirs.user_state_path("gpulife", appauthor=False, ensure_exists=True))
    folders.append(Path())
    with suppress(OSError):
        folders.append(Path(tempfile.gettempdir()))
    return folders
