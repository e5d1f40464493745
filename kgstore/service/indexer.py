"""Taking uploads into their corpora, in the background.

One thread reads files and stores their text, and another extracts. So a file's text never waits
for a model, or for a long file's extraction.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from kgstore import InputError, KGStore, KgstoreError, SetupError, StoreError
from kgstore.core.background import give_way
from kgstore.core.errors import DiskError, MissingError, StalledError, brief
from kgstore.core.progress import log
from kgstore.runtime.uploads import EXTRACTING, FAILED, INDEXED, QUEUED, Upload, Uploads
from kgstore.service import limits
from kgstore.service.model_queue import ModelQueue
from kgstore.service.stores import Stores

_YIELD_SECONDS = 10
_ATTEMPTS = 5


class Indexer:
    def __init__(self, stores: Stores, uploads: Uploads, queue: ModelQueue) -> None:
        self.progress: dict[str, float] = {}
        """By corpus, the share of the waiting sentences that is extracted."""
        self.obstacles: dict[str, str] = {}
        """By state, what keeps uploads in it, such as a full disk."""
        self.stalled = False
        """Whether Neo4j is frozen, so that nobody need wait for an upload."""
        self._stores, self._uploads, self._queue = stores, uploads, queue
        self._setbacks = Counter[str]()
        self._closing = False
        self._woken = {QUEUED: threading.Event(), EXTRACTING: threading.Event()}
        self._threads = [
            threading.Thread(target=self._serve, args=stage, daemon=True)
            for stage in ((QUEUED, self._add_first), (EXTRACTING, self._extract))
        ]
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        for event in self._woken.values():
            event.set()

    def let_questions_by(self, done: int, total: int) -> None:
        """A question borrows models many times, and would wait for a batch of passages at each."""
        if done < total:
            self._queue.await_idle(_YIELD_SECONDS)

    def close(self) -> None:
        """Once all that waits is indexed."""
        self._closing = True
        for thread in self._threads:
            self.wake()
            thread.join()

    def _serve(self, state: str, work: Callable[[list[Upload]], None]) -> None:
        if state == EXTRACTING:
            give_way()
        while True:
            self._woken[state].clear()
            if not self._took_turn(state, work):
                if self._closing and (state == QUEUED or not self._threads[0].is_alive()):
                    return
                self._woken[state].wait(limits.RETRY_SECONDS)

    def _took_turn(self, state: str, work: Callable[[list[Upload]], None]) -> bool:
        try:
            if waiting := [upload for upload in self._uploads.waiting() if upload.state == state]:
                work(waiting)
            elif state == QUEUED and not self._closing:  # a command may have been killed
                self._stores.run(self._stores.options(), KGStore.finish_changes)
        except (KgstoreError, OSError) as error:
            if str(error) != self.obstacles.get(state):
                log.warning("Indexing waits: %s", error)
            self.obstacles[state], self.stalled = str(error), isinstance(error, StalledError)
            return False
        self.obstacles.pop(state, None)
        self.stalled &= state != QUEUED
        return bool(waiting)

    def _add_first(self, waiting: list[Upload]) -> None:
        upload = waiting[0]
        with self._failing([upload]):
            options = self._stores.options(upload.corpus)
            self._stores.run(options, lambda store: store.index_upload(upload.name))
        self.wake()

    def _extract(self, waiting: list[Upload]) -> None:
        corpus = waiting[0].corpus
        added = [upload for upload in waiting if upload.corpus == corpus]

        def between_batches(done: int, total: int) -> None:
            self.progress[corpus] = min(1.0, done / max(1, total))
            self.let_questions_by(done, total)

        self.progress[corpus] = 0.0
        with self._failing(added):
            with suppress(MissingError):  # its corpus was removed
                self._stores.run(
                    self._stores.options(corpus),
                    lambda store: store.extract_corpus(on_progress=between_batches),
                )
            for upload in added:
                self._uploads.mark(upload, INDEXED, upload.notes)
        self.progress.pop(corpus)

    @contextmanager
    def _failing(self, uploads: list[Upload]) -> Iterator[None]:
        """A fault that waiting does not mend must not hold up other files."""
        try:
            yield
        except StalledError:
            raise
        except Exception as error:
            if not isinstance(error, InputError):
                # Room, Neo4j or a model's download may come back at any time.
                away = (DiskError, SetupError) if uploads[0].state == EXTRACTING else DiskError
                if not isinstance(error, away) and self._stores.is_up():
                    self._setbacks[uploads[0].ticket] += 1
                if self._setbacks[uploads[0].ticket] < _ATTEMPTS:
                    raise StoreError(str(error)) from error
                log.error("Indexing %s failed.", uploads[0].name, exc_info=error)
            for upload in uploads:
                self._uploads.mark(upload, FAILED, [str(error) or brief(error)])
