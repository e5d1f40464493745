"""A running service's parts, and their start and end."""

import asyncio
import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from kgstore import KGStore
from kgstore.core.background import give_way
from kgstore.core.progress import log
from kgstore.runtime.uploads import Uploads
from kgstore.service import limits
from kgstore.service.indexer import Indexer
from kgstore.service.metrics import Metrics
from kgstore.service.model_queue import BusyError, ModelQueue
from kgstore.service.stores import Stores

_WARM_AGAIN_SECONDS = 30


class Service:
    def __init__(
        self, home: Path, stores: Stores, warm: Sequence[str], queue: int, *, cypher: bool
    ) -> None:
        self.home, self.stores, self.cypher = home, stores, cypher
        self.metrics = Metrics()
        self.uploads = Uploads(home)
        self.uploads.remove_unacknowledged()
        self.queue = ModelQueue(queue, self.metrics.batches.observe)
        self.indexer = Indexer(stores, self.uploads, self.queue)
        self.metrics.queued.set_function(lambda: len(self.queue))
        self.metrics.unindexed.set_function(lambda: len(self.uploads.tickets()))
        self.cold = list(warm)
        """The kinds of question whose models are still to be loaded."""
        self.extracting = WeakValueDictionary[str, asyncio.Lock]()
        self.extractors = ThreadPoolExecutor(limits.READERS, "extracting", give_way)
        """For what a question must have extracted first."""
        self.writers = ThreadPoolExecutor(limits.WRITERS, "writing", give_way)
        """For questions that wait for a language model's server."""
        self.waiters = Counter[str]()
        """By corpus, the questions that wait for its indexing or for a language model."""
        self._closed = threading.Event()
        threading.Thread(target=self._warm, name="warming", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.indexer.close()
        self.extractors.shutdown()
        self.writers.shutdown()
        self.queue.close()
        self.stores.close()

    def _warm(self) -> None:
        """A kind at a time, so that requests get their turn in between."""
        while self.cold and not self._closed.is_set():
            try:
                work = partial(self.stores.run, self.stores.options(), self._warm_next)
                self.queue.submit(work).result()
            except BusyError:
                self._closed.wait(1)
            except Exception as error:
                log.warning("The models for %s questions are not ready: %s", self.cold[0], error)
                self._closed.wait(_WARM_AGAIN_SECONDS)
        if not self.cold:
            log.info("Ready.")

    def _warm_next(self, store: KGStore) -> None:
        store.warm(self.cold[0])
        del self.cold[0]
