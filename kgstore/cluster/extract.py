"""Spreading a corpus's passages over a cluster. Workers only read: this process writes."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from kgstore.cluster.pool import check_cluster, pool_at, require_same
from kgstore.corpus.extracting import (
    BatchResult,
    PassageBatch,
    Reader,
    extraction_versions,
    read_batch,
)
from kgstore.store.extracted import ExtractionVersions
from kgstore.values.options import BuildOptions


def _reader(
    options: BuildOptions, versions: ExtractionVersions
) -> Callable[[PassageBatch], BatchResult]:
    require_same(extraction_versions(options), versions)
    return partial(read_batch, options)


@contextmanager
def reader_at(address: str, workers: int | None, options: BuildOptions) -> Iterator[Reader]:
    """It joins the cluster only if there is something to read."""
    check_cluster(options, workers)
    options = replace(options, parts=None)  # they may not pickle, and extraction uses none
    job = partial(_reader, options, extraction_versions(options))
    with ExitStack() as stack:
        yield lambda batches: stack.enter_context(pool_at(address, workers, job)).run(batches)
