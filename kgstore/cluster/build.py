"""Spreading the missing questions over a cluster."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from operator import length_hint
from typing import NamedTuple

from kgstore.cluster.pool import check_cluster, pool_at, require_same
from kgstore.core.errors import InputError, OnError, SetupError
from kgstore.core.progress import bar
from kgstore.core.streams import batched
from kgstore.pipeline.pipeline import CHUNK, Pipeline
from kgstore.runtime import disk
from kgstore.store.database import Database, Login
from kgstore.values.options import BuildOptions
from kgstore.values.question import Question
from kgstore.values.results import BuildReport


class _Batch(NamedTuple):
    questions: list[Question]
    settings: str


def _builder(login: Login, options: BuildOptions) -> Callable[[_Batch], list[InputError]]:
    """Each worker is a pipeline of its own, and all write to one Neo4j."""
    pipeline = Pipeline(Database(login), options)

    def store(batch: _Batch) -> list[InputError]:
        solver = pipeline.solver(pipeline.kind_of(batch.questions[0]))
        require_same(solver.settings.key, batch.settings)
        faults: list[InputError] = []
        pipeline.store(batch.questions, faults.append)
        return faults

    return store


def build(
    pipeline: Pipeline,
    questions: Iterable[Question],
    address: str,
    workers: int | None,
    on_error: OnError | None,
) -> BuildReport:
    """Batches are those that one process would form, so the graphs are the same too."""
    check_cluster(pipeline.options, workers)
    if pipeline.options.parts:  # science questions use them, and they may hold anything
        raise InputError("Ray workers cannot use `parts`. Leave out either those or `ray`.")
    login, seen, built, refused = pipeline.database.login, 0, 0, 0
    job = partial(_builder, replace(login, server=None), pipeline.options)
    under_way: set[str] = set()

    def batches() -> Iterator[_Batch]:
        nonlocal seen
        for chunk in batched(questions, CHUNK):
            missing = [
                _Batch(batch, solver.settings.key)
                for solver, wanted in pipeline.missing(chunk)
                for batch in batched(
                    (q for q in wanted if q.key not in under_way), solver.batch_size
                )
            ]
            under_way.update(q.key for batch in missing for q in batch.questions)
            seen += len(chunk)
            progress.update(len(chunk) - sum(len(batch.questions) for batch in missing))
            for batch in missing:
                if login.server:  # the workers do not know its disk
                    disk.require_room(login.server.home)
                yield batch

    with (
        pool_at(address, workers, job) as pool,
        bar("Building", length_hint(questions) or None, "question") as progress,
    ):
        if login.server and pool.machines > 1:
            raise SetupError(
                "Other machines cannot reach kgstore's own Neo4j. Set NEO4J_URI to one they can."
            )
        for batch, faults in pool.run(batches()):
            for fault in faults:
                if on_error is None:
                    raise fault
                on_error(fault)
            under_way.difference_update(question.key for question in batch.questions)
            refused += len(faults)
            built += len(batch.questions) - len(faults)
            progress.update(len(batch.questions))
    return BuildReport(seen - refused, built)
