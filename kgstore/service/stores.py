"""The connection to the store, which outlasts Neo4j's restarts."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from kgstore import BuildOptions, KGStore, StoreError
from kgstore.pipeline.remote import Remote
from kgstore.store.retrying import retrying

T = TypeVar("T")
_VIEWS = 32


class Stores:
    """A KGStore for each corpus and kind that callers name. No other option is theirs to choose."""

    def __init__(self, options: BuildOptions, remote: Remote | None = None) -> None:
        self._defaults = options
        self._store = KGStore(options, remote=remote)
        self._view = lru_cache(_VIEWS)(self._store.with_options)
        # Started now. A Neo4j that a background thread started would keep its low priority.
        self._starter = ThreadPoolExecutor(1, "reconnecting")
        self._starter.submit(lambda: None)

    def options(self, corpus: str | None = None, kind: str | None = None) -> BuildOptions:
        given = self._defaults
        return replace(given, corpus=corpus or given.corpus, kind=kind)

    def run(self, options: BuildOptions, work: Callable[[KGStore], T]) -> T:
        """`work` must be idempotent."""
        return retrying(lambda: work(self._view(options)), self._reconnect)

    def is_up(self) -> bool:
        try:
            return any(list(self._store.query("RETURN 1 AS up")))
        except StoreError:
            return False

    def close(self) -> None:
        self._starter.shutdown()
        self._store.close()

    def _reconnect(self) -> None:
        self._starter.submit(self._store.reconnect).result()
