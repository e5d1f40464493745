"""The bounded queue of requests that need a model, and the one thread that serves it."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from kgstore.core.background import give_way
from kgstore.service import limits

_QUIET_SECONDS, _GATHER_SECONDS = 0.06, 0.5


class BusyError(Exception):
    """The queue is full."""


@dataclass(frozen=True)
class Batch:
    key: Hashable
    """Requests with equal keys share one."""
    prepare: Callable[[Sequence[Any]], object]
    """Stores what all their items need. Each request then reads its own answer, or its error."""


@dataclass(eq=False)
class _Job:
    run: Callable[[], Any]
    batch: Batch | None
    item: Any
    outcome: Future[Any] = field(default_factory=Future)


class ModelQueue:
    def __init__(self, size: int, on_batch: Callable[[int], object]) -> None:
        self.size = size
        self._on_batch = on_batch
        self._jobs: list[_Job] = []  # with those under way
        self._changed = threading.Condition()
        self._open = True
        self._thread = threading.Thread(target=self._serve, name="queue", daemon=True)
        self._thread.start()

    def __len__(self) -> int:
        return len(self._jobs)

    def submit(
        self, run: Callable[[], Any], batch: Batch | None = None, item: Any = None
    ) -> Future[Any]:
        with self._changed:
            if len(self._jobs) >= self.size:
                raise BusyError
            self._jobs.append(job := _Job(run, batch, item))
            self._changed.notify_all()
        return job.outcome

    def await_idle(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._jobs, seconds)

    def close(self) -> None:
        """Once all that it has taken is done."""
        with self._changed:
            self._open = False
            self._changed.notify_all()
        self._thread.join()

    def _serve(self) -> None:
        give_way()  # to stored answers
        while jobs := self._next():
            if batch := jobs[0].batch:
                self._on_batch(len(jobs))
                with suppress(Exception):  # it comes up again, for just the request at fault
                    batch.prepare([job.item for job in jobs])
            for job in jobs:
                self._finish(job)

    def _next(self) -> list[_Job]:
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or not self._open)
            if not self._jobs or not (batch := self._jobs[0].batch):
                return self._jobs[:1]
            ends = time.monotonic() + _GATHER_SECONDS
            while time.monotonic() < ends and self._changed.wait(_QUIET_SECONDS):
                pass
            return [j for j in self._jobs if j.batch and j.batch.key == batch.key][: limits.BATCH]

    def _finish(self, job: _Job) -> None:
        wanted, result, error = job.outcome.set_running_or_notify_cancel(), None, None
        try:
            result = job.run() if wanted else None
        except Exception as raised:
            error = raised
        with self._changed:  # first, so that its caller finds the place free
            self._jobs.remove(job)
            self._changed.notify_all()
        if error:
            job.outcome.set_exception(error)
        elif wanted:
            job.outcome.set_result(result)
