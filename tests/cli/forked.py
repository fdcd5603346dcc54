"""Processes that start in milliseconds, for tests that need many and may kill them."""

import multiprocessing
import os
import sys
from pathlib import Path
from typing import NamedTuple

from typer.testing import CliRunner

from gpulife.cli.main import _application, main
from tests.command import NO_GL

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["pytest", "av", "PIL.GifImagePlugin", __name__])
# Typer loads much on first use. This has it done once in the server, and not in each process.
for _arguments in ("--help", "run --every 1"):
    CliRunner().invoke(_application(), _arguments)


class Outcome(NamedTuple):
    status: int
    said: str
    """On standard output and standard error."""


def command(line):
    sys.argv = ["gpulife", *line.split()]
    main()


def numpy_command(line):
    """These processes have no GL, which is slow to start, so numpy steps and draws."""
    command(f"{line} --engine numpy")


def forked(home, *steps):
    """Call each step in turn, in a new process that keeps all its files under `home`."""
    reader, writer = _CONTEXT.Pipe(duplex=False)
    process = _CONTEXT.Process(target=_child, args=(home, steps, writer), daemon=True)
    process.start()
    writer.close()
    with reader, open(reader.fileno(), closefd=False) as pipe:
        said = pipe.read()
    process.join()
    assert "Traceback" not in said, said
    return Outcome(process.exitcode, said)


def files(folder):
    return sorted(str(p.relative_to(folder)) for p in Path(folder).rglob("*") if p.is_file())


def redirect(descriptor, source):
    """Send standard output (1) or error (2) elsewhere, as if the process had started so."""
    os.dup2(source, descriptor)
    stream = open(descriptor, "w", buffering=1, encoding="utf-8", closefd=False)  # noqa: SIM115
    setattr(sys, "stdout" if descriptor == 1 else "stderr", stream)


def _child(home, steps, writer):
    for descriptor in (1, 2):
        redirect(descriptor, writer.fileno())
    os.environ.update(NO_GL, XDG_STATE_HOME=str(home / "state"), TMPDIR=str(home))
    os.environ.pop("DISPLAY", None)
    os.chdir(home)
    for step in steps:
        step()
