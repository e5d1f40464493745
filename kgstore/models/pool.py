"""The one owner of loaded models. Nothing else keeps a model between calls."""

import ctypes
import gc
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

from kgstore.core.errors import InputError

_DEFAULT_MEGABYTES = 3000
Model = TypeVar("Model")


class Loadable(NamedTuple, Generic[Model]):
    key: Hashable
    """Equal keys share one copy."""
    load: Callable[[], Model]
    size: Callable[[], int]
    """The bytes that it will take."""
    close: Callable[[Model], None] | None = None
    """For one that holds a process."""


class _Loaded(NamedTuple):
    model: Any
    size: int
    close: Callable[[Any], None] | None


class ModelPool:
    """Keeps the models used last, as far as the budget allows, and lends them to one thread at a
    time: a model takes all the cores anyway, and holds caches that are not safe to share."""

    def __init__(self) -> None:
        self._turn = threading.RLock()
        self._loaded: dict[Hashable, _Loaded] = {}  # the least recently used first
        self._lent: Counter[Hashable] = Counter()

    @contextmanager
    def using(self, wanted: Loadable[Model]) -> Iterator[Model]:
        """Never yield from a generator inside it: other threads would wait for its consumer."""
        with self._turn:
            loaded = self._loaded.pop(wanted.key, None) or self._load(wanted)
            self._loaded[wanted.key] = loaded
            self._lent[wanted.key] += 1
            try:
                yield loaded.model
            finally:
                self._lent[wanted.key] -= 1

    def close_processes(self) -> None:
        """Stop the models that run as programs of their own. They start again when needed."""
        if any(loaded.close for loaded in list(self._loaded.values())):
            with self._turn:
                for key in [key for key, loaded in self._loaded.items() if loaded.close]:
                    self._unload(key)

    def _load(self, wanted: Loadable[Any]) -> _Loaded:
        size = wanted.size()
        room = _budget() - size
        for key in [key for key in self._loaded if not self._lent[key]]:
            if sum(loaded.size for loaded in self._loaded.values()) > room:
                self._unload(key)
                _give_back_memory()
        loaded = _Loaded(wanted.load(), size, wanted.close)
        if "transformers" in sys.modules:  # or nothing was converted, and a collection is slow
            _give_back_memory()
        return loaded

    def _unload(self, key: Hashable) -> None:
        model, _, close = self._loaded.pop(key)
        if close:
            close(model)


def _budget() -> int:
    setting = os.environ.get("KGSTORE_MODEL_MEMORY") or str(_DEFAULT_MEGABYTES)
    if not setting.isdecimal():
        raise InputError(f"KGSTORE_MODEL_MEMORY is {setting!r}. Give a number of megabytes.")
    return int(setting) * 10**6


def _give_back_memory() -> None:
    """glibc keeps what converting a model's weights has freed, which is more than the model."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


POOL = ModelPool()
