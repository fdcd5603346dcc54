"""The processes of an MPI job. Nothing else imports MPI.

Rank 0 runs the command, and the others only do what it asks. So they cannot disagree on what comes
next, and each failure comes back to it as a reply.
"""

import atexit
import signal
import time
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from gpulife.core.errors import Error, Notice, notify, printable
from gpulife.core.interrupts import deferring_signals

Result = TypeVar("Result")
REQUEST, REPLY, UP, DOWN = range(4)
LONGEST_NAP = 0.002


class Reply(NamedTuple):
    result: Any = None
    failure: str = ""
    notices: tuple[str, ...] = ()
    signal: int | None = None


class Ranks:
    def __init__(self) -> None:
        try:
            from mpi4py import MPI
        except ModuleNotFoundError:
            raise Error('--distributed needs the extra "mpi": pip install ".[mpi]"') from None
        except (ImportError, RuntimeError):
            raise Error(
                "--distributed needs an MPI, and mpi4py finds none that it can load: load your "
                "cluster's, or pip install mpich"
            ) from None
        self._job = MPI.COMM_WORLD
        self.rank, self.count, self._host = self._job.rank, self._job.size, MPI.Get_processor_name()
        node = self._job.Split_type(MPI.COMM_TYPE_SHARED)
        self.on_node = node.rank, node.size
        """Its number among the ranks of its machine, and how many those are."""
        self.held: Any = None
        """What the requests work on."""
        self._failure, self._is_midway = "", False
        atexit.register(self._leave)  # By then any error has been printed.

    def ask(self, requests: Mapping[int, Callable[["Ranks"], Result]]) -> list[Result]:
        """Have these ranks each do its request, all at once. After a failure, every call fails."""
        if self._failure:
            raise Error(self._failure)
        with deferring_signals():
            self._is_midway = True
            self._send(*((requests[rank], rank, REQUEST) for rank in requests if rank))
            replies = [
                self._receive(rank, REPLY) if rank else self._answer(requests[0])
                for rank in sorted(requests)
            ]
            self._is_midway = False
        for notice in dict.fromkeys(text for reply in replies for text in reply.notices):
            notify(notice)
        if failure := next((reply.failure for reply in replies if reply.failure), ""):
            self._failure = failure
            raise Error(failure)
        if number := next((reply.signal for reply in replies if reply.signal), None):
            signal.raise_signal(number)
        return [reply.result for reply in replies]

    def serve(self, signalled: Callable[[], int | None]) -> None:
        """On every rank but 0, until that one leaves. Signals are passed on to it."""
        self._is_midway = True
        while request := self._receive(0, REQUEST):
            self._send((self._answer(request)._replace(signal=signalled()), 0, REPLY))
        self._is_midway = False

    def swap(self, above: int | None, below: int | None, up: object, down: object) -> list[Any]:
        """What the ranks above and below send in return, or None where there is no rank."""
        letters = [(up, above, UP), (down, below, DOWN)]
        sent = [self._job.isend(data, rank, tag) for data, rank, tag in letters if rank is not None]
        sources = (above, DOWN), (below, UP)
        received = [None if rank is None else self._receive(rank, tag) for rank, tag in sources]
        _wait(lambda: all(each.Test() for each in sent))
        return received

    def _leave(self) -> None:
        """If others may be waiting for a message of this one's, the whole job is ended."""
        if self._is_midway:
            self._job.Abort(2)
        if self.rank == 0:
            self._send(*((None, rank, REQUEST) for rank in range(1, self.count)))

    def _answer(self, request: Callable[["Ranks"], object]) -> Reply:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", Notice)
            try:
                return Reply(request(self), notices=tuple(str(each.message) for each in caught))
            except Error as error:
                cause = str(error)
            except MemoryError:
                cause = "out of memory: use more ranks, or a smaller world"
        return Reply(failure=f"rank {self.rank}, on {printable(self._host)}: {cause}")

    def _send(self, *letters: tuple[object, int, int]) -> None:
        sent = [self._job.isend(*letter) for letter in letters]
        _wait(lambda: all(each.Test() for each in sent))

    def _receive(self, rank: int, tag: int) -> Any:
        _wait(lambda: self._job.iprobe(rank, tag))
        return self._job.recv(None, rank, tag)


def _wait(is_done: Callable[[], bool]) -> None:
    """MPI's own waiting would keep a core busy, which the driver or another rank may need."""
    started = time.perf_counter()
    while not is_done():
        time.sleep(min((time.perf_counter() - started) / 16, LONGEST_NAP))
