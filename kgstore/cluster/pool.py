"""Ray workers, and handing tasks to them."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from kgstore.cluster.connection import connected, nodes
from kgstore.core.errors import InputError, KgstoreError, SetupError, brief
from kgstore.core.progress import log
from kgstore.values.options import BuildOptions

_WORKER_BYTES = 3e9
_WORKER_CPUS = 4
_ATTEMPTS = 3
_PATIENCE_SECONDS = 300
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Job = Callable[[], Callable[[Task], Outcome]]
"""Each worker calls it once, for the function that does a task."""


class _Given(NamedTuple):
    task: Any
    attempts: int = 0


class Worker:
    def start(self, job: Job[Any, Any], folder: Path) -> None:
        with suppress(OSError):  # on this machine, relative paths of models then hold
            os.chdir(folder)
        self._do = job()

    def work(self, task: Any) -> Any:
        return self._do(task)


def require_same(ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SetupError(
            "A Ray worker has another version of kgstore or of a model than this machine. "
            "Install the same on every machine."
        )


def check_cluster(options: BuildOptions, workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise InputError(f"workers is {workers}. Give 1 or more.")
    if options.extractor == "stanford-openie":  # a dead worker would leave its server open
        raise InputError("Ray workers cannot run stanford-openie. Use --extractor stanford.")


@contextmanager
def pool_at(
    address: str, workers: int | None, job: Job[Task, Outcome]
) -> Iterator["Pool[Task, Outcome]"]:
    with redirect_stdout(sys.stderr), connected(address) as ray:  # Ray prints its complaints
        pool = Pool(ray, job, workers)
        try:
            yield pool
        finally:
            pool.close()


class Pool(Generic[Task, Outcome]):
    """Gives each worker one task at a time, and a dead worker's task to another."""

    def __init__(self, ray: Any, job: Job[Task, Outcome], workers: int | None) -> None:
        self._ray, self._job = ray, job
        self._size, each = _plan(ray, workers)
        self._kind = ray.remote(Worker).options(scheduling_strategy="SPREAD", **each)
        self._calls: dict[Any, tuple[Any, _Given | None]] = {}
        self._idle: list[Any] = []
        self._failed_starts = 0
        self.machines = len({node["NodeManagerHostname"] for node in nodes(ray)})

    def run(self, tasks: Iterator[Task]) -> Iterator[tuple[Task, Outcome]]:
        waiting: deque[_Given] = deque()
        last_busy = time.monotonic()
        while True:
            if not waiting and (task := next(tasks, None)) is not None:
                waiting.append(_Given(task))
            busy = sum(given is not None for _, given in self._calls.values())
            if not waiting and not busy:
                return
            if waiting and self._idle:
                worker, given = self._idle.pop(), waiting.popleft()
                self._calls[worker.work.remote(given.task)] = worker, given
                continue
            if waiting and len(self._calls) < self._size:
                worker = self._kind.remote()
                self._calls[worker.start.remote(self._job, Path.cwd())] = worker, None
                continue
            if not busy and time.monotonic() - last_busy > _PATIENCE_SECONDS:
                raise SetupError("Ray has no room for a worker. See `ray status`.")
            for call in self._ray.wait(list(self._calls), timeout=1)[0]:
                yield from self._finish(call, waiting)
            last_busy = time.monotonic() if busy else last_busy

    def _finish(self, call: Any, waiting: deque[_Given]) -> Iterator[tuple[Task, Outcome]]:
        worker, given = self._calls.pop(call)
        try:
            outcome = self._ray.get(call)
        except self._ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, KgstoreError):
                raise error.cause from None
            raise
        except self._ray.exceptions.RayError as error:
            self._failed_starts += given is None
            if (given.attempts + 1 if given else self._failed_starts / self._size) >= _ATTEMPTS:
                raise SetupError(
                    f"Ray workers keep dying: {brief(error)}\nCheck that each machine has kgstore "
                    "and 3 GB for each worker, or use fewer --workers. What was stored is kept."
                ) from error
            log.warning("A Ray worker died. Another takes over its work.")
            self._ray.kill(worker)
            if given:
                waiting.append(given._replace(attempts=given.attempts + 1))
            return
        self._idle.append(worker)
        if given:
            yield given.task, outcome

    def close(self) -> None:
        for worker in (*self._idle, *(worker for worker, _ in self._calls.values())):
            self._ray.kill(worker)


def _plan(ray: Any, workers: int | None) -> tuple[int, dict[str, float]]:
    """How many workers, and what each takes: a GPU if there are any, and a share of the CPUs."""
    total = ray.cluster_resources()
    cpus, gpus = int(total.get("CPU", 0)), int(total.get("GPU", 0))
    affordable = min(cpus, int(total.get("memory", 0) / _WORKER_BYTES))
    size = workers or gpus or max(1, min(affordable, max(2, cpus // _WORKER_CPUS)))
    largest = max(node["Resources"].get("CPU", 0) for node in nodes(ray))
    cpu_share = min(cpus // size, largest) or cpus / size
    return size, {"num_cpus": cpu_share, "num_gpus": min(1, gpus / size)}
