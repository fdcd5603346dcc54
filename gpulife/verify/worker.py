"""Runs checks in a process of their own, which can be stopped if a shader never ends."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Protocol

from gpulife.base.errors import Error, printable
from gpulife.base.jobs import Job
from gpulife.verify.report import Report

START_SECONDS = 120.0
"""For Python and the driver, which are no part of any check."""
POLL_SECONDS = 0.03

News = tuple[float | None, Report, bool]
"""The progress, the report so far, and whether that is the last."""


class Check(Protocol):
    def checking(self, report: Report) -> Job[None]:
        """It yields at the start of each check. Raises Error."""


def checked(request: Check, time_limit: float | None) -> Job[Report]:
    """The limit, in seconds, is for each check, or for each part of one that tells its progress."""
    started, report, heard = time.perf_counter(), Report(str(request)), queue.Queue[News | None]()
    with (
        tempfile.TemporaryFile() as log,
        # Python imports from its current folder, so that must be ours and not the user's.
        subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as process,
    ):
        assert process.stdin and process.stdout
        listener = threading.Thread(target=_listen, args=(process.stdout, heard), daemon=True)
        try:
            listener.start()
            with suppress(OSError), process.stdin:  # If it has died, its log will say why.
                pickle.dump((os.getcwd(), request), process.stdin)
            deadline, done = time.monotonic() + START_SECONDS, False
            while not done:
                try:
                    news = heard.get(timeout=POLL_SECONDS)
                except queue.Empty:
                    if done := time.monotonic() > deadline:
                        report.error = _too_slow(report, time_limit or report.time_limit)
                    yield None
                    continue
                if news is None:
                    log.seek(0)
                    report.error = _crashed(process.wait(), log.read().decode(errors="replace"))
                    break
                progress, latest, done = news
                if progress is not None or len(latest.checks) > len(report.checks):
                    deadline = time.monotonic() + (time_limit or latest.time_limit)
                report = latest
                if heard.empty():
                    yield progress
        finally:
            process.kill()
            listener.join()
    report.seconds = time.perf_counter() - started
    return report


def _too_slow(report: Report, time_limit: float) -> str:
    if not report.checks:
        return f"the driver did not start within {START_SECONDS:g} s: try `gpulife doctor`"
    return (
        f"stopped by the time limit of {time_limit:g} s, in the check '{report.checks[-1].name}'. "
        "Look for a loop that never ends, or give a longer --timeout"
    )


def _crashed(status: int, log: str) -> str:
    last = printable((log.strip().splitlines() or ["it said nothing"])[-1], 300)
    return f"the process that ran the shader ended with status {status}: {last}"


def _listen(stream: IO[bytes], heard: "queue.Queue[News | None]") -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            heard.put(pickle.load(stream))
    heard.put(None)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets it too, and ends this.
    with open(os.dup(1), "wb") as parent:
        os.dup2(2, 1)  # Drivers print.
        folder, request = pickle.load(sys.stdin.buffer)
        os.chdir(folder)
        report = Report(str(request))

        def tell(progress: float | None, done: bool) -> None:
            pickle.dump((progress, report, done), parent)
            parent.flush()

        try:
            for progress in request.checking(report):
                tell(progress, False)
        except Error as error:
            report.error = str(error)
        except MemoryError:
            report.error = "out of memory: give a smaller size"
        tell(1, True)


if __name__ == "__main__":
    _serve()
