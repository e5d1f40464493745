"""Taking uploads into their corpora, in the background.

One thread reads files and stores their text, and another extracts. So a file's text never waits
for a model, or for a long file's extraction.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kgstore import InputError, KGStore, KgstoreError, SetupError, StoreError
from kgstore.core.background import give_way
from kgstore.core.errors import DiskError, MissingError, brief
from kgstore.core.progress import log
from kgstore.service import documents, limits
from kgstore.service.model_queue import ModelQueue
from kgstore.service.stores import Stores
from kgstore.service.uploads import EXTRACTING, FAILED, INDEXED, QUEUED, Upload, Uploads

_YIELD_SECONDS = 10
_CLOSING_SECONDS = 20
_ATTEMPTS = 5


class _Closing(BaseException):
    """What is left is resumed at the next start."""


class Indexer:
    def __init__(self, stores: Stores, uploads: Uploads, queue: ModelQueue) -> None:
        self.progress: dict[str, float] = {}
        """By corpus, the share of the waiting sentences that is extracted."""
        self.obstacles: dict[str, str] = {}
        """By state, what keeps uploads in it, such as a full disk."""
        self._stores, self._uploads, self._queue = stores, uploads, queue
        self._changing = threading.Lock()
        self._setbacks = Counter[str]()
        self._ends: float | None = None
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

    def delete(self, corpus: str, name: str, *, erase: bool) -> None:
        with self._changing:
            uploaded = self._uploads.all(corpus, name)
            found, own = bool(uploaded), self._uploads.path(Upload(corpus, name, ""))

            def remove(store: KGStore) -> None:
                nonlocal found
                documents.paths_named(store, name, own)
                if paths := [f["path"] for f in documents.stored_files(store).get(name, ())]:
                    found = True
                    store.remove_from_corpus(map(Path, paths), erase=erase)

            self._stores.run(self._stores.options(corpus), remove)
            for upload in uploaded:
                self._uploads.forget(upload)
        if not found:
            raise MissingError(f"The corpus {corpus!r} has no document called {name!r}.")

    def close(self) -> None:
        self._ends = time.monotonic() + _CLOSING_SECONDS
        for thread in self._threads:
            self.wake()
            thread.join()

    def _serve(self, state: str, work: Callable[[list[Upload]], None]) -> None:
        if state == EXTRACTING:
            give_way()
        with suppress(_Closing):
            while True:
                self._woken[state].clear()
                if self._took_turn(state, work):
                    self._check_time()
                elif self._ends and (state == QUEUED or not self._threads[0].is_alive()):
                    return
                else:
                    self._woken[state].wait(limits.RETRY_SECONDS)

    def _took_turn(self, state: str, work: Callable[[list[Upload]], None]) -> bool:
        try:
            if waiting := [upload for upload in self._uploads.waiting() if upload.state == state]:
                work(waiting)
        except (KgstoreError, OSError) as error:
            if str(error) != self.obstacles.get(state):
                log.warning("Indexing waits: %s", error)
            self.obstacles[state] = str(error)
            return False
        self.obstacles.pop(state, None)
        return bool(waiting)

    def _add_first(self, waiting: list[Upload]) -> None:
        upload = waiting[0]
        with self._changing, self._failing([upload]):
            if self._uploads.put_in_place(upload):
                path, options = self._uploads.path(upload), self._stores.options(upload.corpus)
                stored, notes = self._stores.run(
                    options, lambda store: documents.put(store, path, upload.encoding)
                )
                self._uploads.mark(upload, EXTRACTING if stored else FAILED, notes)
        self.wake()

    def _extract(self, waiting: list[Upload]) -> None:
        corpus = waiting[0].corpus
        added = [upload for upload in waiting if upload.corpus == corpus]

        def between_batches(done: int, total: int) -> None:
            self.progress[corpus] = min(1.0, done / max(1, total))
            if done < total:
                self._check_time()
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

    def _check_time(self) -> None:
        if self._ends and time.monotonic() > self._ends:
            raise _Closing
