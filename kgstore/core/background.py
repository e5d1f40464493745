"""Work that goes on beside other work."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self, TypeVar

_FILLER_NICENESS = 5
A = TypeVar("A")
B = TypeVar("B")


class Background:
    """Runs one job at a time beside its caller. Leaving the `with` block waits for the last."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._running: Future[object] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._thread:
            self.wait()

    def run(self, job: Callable[[], object]) -> None:
        self.wait()
        self._running = self._thread.submit(job)

    def wait(self) -> None:
        """Until the job is done. Its error is raised here."""
        running, self._running = self._running, None
        if running:
            running.result()


def alongside(serial: Callable[[], A], filler: Callable[[], B]) -> tuple[A, B]:
    """Run both at once. `serial` can use only one core, so it goes first, in this thread.
    `filler` takes what is left, and must borrow no model itself."""
    with ThreadPoolExecutor(1, initializer=give_way, initargs=(_FILLER_NICENESS,)) as thread:
        filled = thread.submit(filler)
        return serial(), filled.result()


def give_way(niceness: int = 10) -> None:
    """Let other threads go before this one, and before those that it starts. Only Linux gives each
    thread a priority of its own."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(niceness)
