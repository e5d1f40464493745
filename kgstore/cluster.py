"""Building on a Ray cluster: each worker is a pipeline of its own, and all write to one Neo4j."""

import logging
import os
import socket
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from operator import length_hint
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from kgstore.errors import InputError, KgstoreError, SetupError, brief
from kgstore.options import BuildOptions
from kgstore.pipeline import CHUNK, Pipeline
from kgstore.progress import bar, log
from kgstore.questions.question import Question
from kgstore.questions.reader import OnError
from kgstore.results import BuildReport
from kgstore.store.database import Database, Login
from kgstore.streams import batched

LOCAL = "local"
_WORKER_BYTES = 3e9
_WORKER_CPUS = 4
_ATTEMPTS = 3
_PATIENCE_SECONDS = 300


class _Job(NamedTuple):
    """What a worker needs to know."""

    login: Login
    options: BuildOptions
    environment: dict[str, str]
    folder: Path


class _Batch(NamedTuple):
    questions: list[Question]
    settings: str
    attempts: int = 0


class Worker:
    def start(self, job: _Job) -> None:
        os.environ.update(job.environment)
        with suppress(OSError):  # on this machine, relative paths of models then hold
            os.chdir(job.folder)
        self._pipeline = Pipeline(Database(job.login), job.options)

    def build(self, batch: _Batch) -> list[InputError]:
        """Store what is missing of a batch. Returns why questions were refused."""
        solver = self._pipeline.solver(self._pipeline.kind_of(batch.questions[0]))
        if solver.settings.key != batch.settings:
            raise SetupError(
                "A Ray worker has another version of kgstore or of a model than this machine. "
                "Install the same on every machine."
            )
        faults: list[InputError] = []
        self._pipeline.store(batch.questions, faults.append)
        return faults


class _Pool:
    """Gives each worker one batch at a time, and a dead worker's batch to another."""

    def __init__(self, ray: Any, job: _Job, workers: int | None) -> None:
        self._ray, self._job = ray, job
        self._size, each = _plan(ray, workers)
        self._kind = ray.remote(Worker).options(scheduling_strategy="SPREAD", **each)
        self._calls: dict[Any, tuple[Any, _Batch | None]] = {}
        self._idle: list[Any] = []
        self._failed_starts = 0

    def run(self, batches: Iterator[_Batch]) -> Iterator[tuple[_Batch, list[InputError]]]:
        waiting: deque[_Batch] = deque()
        last_busy = time.monotonic()
        while True:
            if not waiting and (batch := next(batches, None)):
                waiting.append(batch)
            busy = sum(batch is not None for _, batch in self._calls.values())
            if not waiting and not busy:
                return
            if waiting and self._idle:
                worker, batch = self._idle.pop(), waiting.popleft()
                self._calls[worker.build.remote(batch)] = worker, batch
                continue
            if waiting and len(self._calls) < self._size:
                worker = self._kind.remote()
                self._calls[worker.start.remote(self._job)] = worker, None
                continue
            if not busy and time.monotonic() - last_busy > _PATIENCE_SECONDS:
                raise SetupError("Ray has no room for a worker. See `ray status`.")
            for call in self._ray.wait(list(self._calls), timeout=1)[0]:
                yield from self._finish(call, waiting)
            last_busy = time.monotonic() if busy else last_busy

    def _finish(
        self, call: Any, waiting: deque[_Batch]
    ) -> Iterator[tuple[_Batch, list[InputError]]]:
        worker, batch = self._calls.pop(call)
        try:
            faults = self._ray.get(call)
        except self._ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, KgstoreError):
                raise error.cause from None
            raise
        except self._ray.exceptions.RayError as error:
            self._failed_starts += batch is None
            if (batch.attempts + 1 if batch else self._failed_starts / self._size) >= _ATTEMPTS:
                raise SetupError(
                    f"Ray workers keep dying: {brief(error)}\nCheck that each machine has kgstore "
                    "and 3 GB for each worker, or use fewer --workers. What was stored is kept."
                ) from error
            log.warning("A Ray worker died. Another takes over its questions.")
            self._ray.kill(worker)
            if batch:
                waiting.append(batch._replace(attempts=batch.attempts + 1))
            return
        self._idle.append(worker)
        if batch:
            yield batch, faults

    def close(self) -> None:
        for worker in (*self._idle, *(worker for worker, _ in self._calls.values())):
            self._ray.kill(worker)


def build(
    pipeline: Pipeline,
    questions: Iterable[Question],
    address: str,
    workers: int | None,
    on_error: OnError | None,
) -> BuildReport:
    """Batches are those that one process would form, so the graphs are the same too."""
    if workers is not None and workers < 1:
        raise InputError(f"workers is {workers}. Give 1 or more.")
    if pipeline.options.extractor == "stanford-openie":  # a dead worker would leave its server open
        raise InputError("Ray workers cannot run stanford-openie. Use --extractor stanford.")
    login, seen, built, refused = pipeline.database.login, 0, 0, 0
    environment = {k: v for k, v in os.environ.items() if k.startswith("ELASTICSEARCH_")}
    job = _Job(replace(login, server=None), pipeline.options, environment, Path.cwd())

    def batches() -> Iterator[_Batch]:
        nonlocal seen
        for chunk in batched(questions, CHUNK):
            missing = [
                _Batch(batch, solver.settings.key)
                for solver, wanted in pipeline.missing(chunk)
                for batch in batched(wanted, solver.batch_size)
            ]
            seen += len(chunk)
            progress.update(len(chunk) - sum(len(batch.questions) for batch in missing))
            yield from missing

    with (
        redirect_stdout(sys.stderr),  # Ray prints its complaints there
        _connected(address) as ray,
        bar("Building", length_hint(questions) or None, "question") as progress,
    ):
        if login.server and len({node["NodeManagerHostname"] for node in _nodes(ray)}) > 1:
            raise SetupError(
                "Other machines cannot reach kgstore's own Neo4j. Set NEO4J_URI to one they can."
            )
        pool = _Pool(ray, job, workers)
        try:
            for batch, faults in pool.run(batches()):
                for fault in faults:
                    if on_error is None:
                        raise fault
                    on_error(fault)
                refused += len(faults)
                built += len(batch.questions) - len(faults)
                progress.update(len(batch.questions))
        finally:
            pool.close()
    return BuildReport(seen - refused, built)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address == LOCAL:  # or it would listen on the network, where anyone could run code on it
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    try:
        import ray
    except ImportError as error:
        raise SetupError("--ray needs Ray. Run `pip install 'kgstore[ray]'`.") from error
    if ray.is_initialized():  # the calling program's own connection
        yield ray
        return
    small: dict[str, Any] = {"include_dashboard": False, "object_store_memory": 100_000_000}
    options = small if address == LOCAL else {}
    try:
        if ":" in address:  # Ray itself would retry a wrong address for minutes
            place = urlsplit("//" + address.removeprefix("ray://"))
            socket.create_connection((place.hostname, place.port or 0), timeout=10).close()
        elif address not in (LOCAL, "auto"):
            raise ValueError("it has no port")
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except (OSError, ValueError, RuntimeError) as error:
        raise SetupError(
            f"Cannot reach Ray at {address}: {brief(error)}\n"
            "Give --ray the HOST:PORT that `ray start --head` printed, or `local`."
        ) from error
    try:
        yield ray
    finally:
        ray.shutdown()


def _nodes(ray: Any) -> list[dict[str, Any]]:
    return [node for node in ray.nodes() if node["Alive"]]


def _plan(ray: Any, workers: int | None) -> tuple[int, dict[str, float]]:
    """How many workers, and what each takes: a GPU if there are any, and a share of the CPUs."""
    total = ray.cluster_resources()
    cpus, gpus = int(total.get("CPU", 0)), int(total.get("GPU", 0))
    affordable = min(cpus, int(total.get("memory", 0) / _WORKER_BYTES))
    size = workers or gpus or max(1, min(affordable, max(2, cpus // _WORKER_CPUS)))
    largest = max(node["Resources"].get("CPU", 0) for node in _nodes(ray))
    cpu_share = min(cpus // size, largest) or cpus / size
    return size, {"num_cpus": cpu_share, "num_gpus": min(1, gpus / size)}
