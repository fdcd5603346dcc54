"""Ctrl+C, held back until the world is whole."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def holding_interrupts() -> Iterator[Callable[[], bool]]:
    """Ctrl+C takes effect when the block ends. Yields a function that says whether one is held.

    Python handles signals on the main thread alone, so other threads need no protection.
    """
    held: list[bool] = []
    usual = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield lambda: False
        return
    signal.signal(signal.SIGINT, lambda *_: held.append(True))
    try:
        yield lambda: bool(held)
    finally:
        signal.signal(signal.SIGINT, usual)
        if held:
            usual(signal.SIGINT, None)
