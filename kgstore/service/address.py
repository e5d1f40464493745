"""How a command finds the service of its home, and knows that it would give the same results."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from importlib import metadata
from typing import NamedTuple

import psutil

from kgstore import BuildOptions, Connections, InputError
from kgstore.core.keys import content_key
from kgstore.runtime import folders
from kgstore.runtime.saving import save_text

NOTES_HEADER = "Kgstore-Notes"
_FILE = "service.json"


class Address(NamedTuple):
    host: str
    port: int
    token: str
    """For this run alone."""

    @property
    def url(self) -> str:
        return f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


@contextmanager
def only_service() -> Iterator[None]:
    """Two would index the same uploads."""
    from filelock import FileLock, Timeout

    lock = FileLock(folders.home() / "service.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"A service already runs for {folders.home()}. Stop it, or set another KGSTORE_HOME."
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def published(address: Address, options: BuildOptions) -> Iterator[None]:
    file = folders.home() / _FILE
    record = {"address": address, "process": _process(os.getpid()), "set_up": _set_up(options)}
    save_text(file, json.dumps(record), private=True)
    try:
        yield
    finally:
        file.unlink(missing_ok=True)


def find(options: BuildOptions) -> Address | None:
    """None too if its process is gone: the port may be another program's by now."""
    with suppress(OSError, ValueError, KeyError, psutil.Error):
        record = json.loads((folders.home_name() / _FILE).read_text(encoding="utf-8"))
        alive = record["process"] == _process(record["process"][0])
        if alive and record["set_up"] and record["set_up"] == _set_up(options):
            return Address(*record["address"])
    return None


def _process(pid: int) -> list[float]:
    return [pid, psutil.Process(pid).create_time()]


def _set_up(options: BuildOptions) -> str | None:
    """All that a request cannot choose. None where a name may mean another thing to each process:
    a folder, whose weights may be new, a model of OPENAI_BASE_URL, or a caller's own parts."""
    models = options.model, options.judge, options.reader, options.weights
    names = filter(None, (*models, options.span_reader, options.reranker))
    if options.llm or options.parts or any(map(os.path.exists, names)):
        return None
    given = Connections().completed()
    servers = given.neo4j_uri, given.neo4j_database, given.elasticsearch_url
    chosen = asdict(replace(options, corpus=BuildOptions.corpus, kind=None))
    return content_key(
        metadata.version("kgstore"), servers, chosen, os.getenv("KGSTORE_SPACY_MODEL")
    )
