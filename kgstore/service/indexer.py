"""Taking uploads into their corpora, in the background.

A corpus has one thread that reads files and stores their text, and another that extracts. So a
file's text never waits for a model, and no corpus waits for another's long file.
"""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from kgstore import InputError, KGStore, KgstoreError, SetupError, StoreError
from kgstore.core.background import give_way
from kgstore.core.errors import DiskError, MissingError, StalledError, brief
from kgstore.core.progress import log
from kgstore.corpus.extracting import OnProgress
from kgstore.corpus.uploading import AT_ONCE
from kgstore.runtime.uploads import EXTRACTING, FAILED, INDEXED, QUEUED, Upload, Uploads
from kgstore.service import limits
from kgstore.service.model_queue import ModelQueue
from kgstore.service.stores import Stores

_YIELD_SECONDS = 10
_YIELD_SHARE = 2
_ATTEMPTS = 5
_CORPORA_AT_ONCE = 4


class Stage(NamedTuple):
    corpus: str
    state: str


_TIDYING = Stage("", "")


class Indexer:
    def __init__(self, stores: Stores, uploads: Uploads, queue: ModelQueue) -> None:
        self.progress: dict[str, float] = {}
        """By corpus, the share of the waiting sentences that is extracted."""
        self.obstacles: dict[Stage, str] = {}
        """What keeps a corpus's uploads in a state, such as a full disk."""
        self.stalled = False
        """Whether Neo4j is frozen, so that nobody need wait for an upload."""
        self._stores, self._uploads, self._queue = stores, uploads, queue
        self._setbacks = Counter[str]()
        self._alone: set[str] = set()
        """The tickets of a batch that failed, which are then read one by one."""
        self._busy: set[Stage] = set()
        self._due: dict[Stage, float] = {}
        self._closing = False
        self._woken = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="indexer", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        for stage in list(self.obstacles):
            self._due[stage] = 0
        self._woken.set()

    def giving_way(self) -> OnProgress:
        """For one extraction. A question borrows models many times, and would wait for a batch of
        passages at each. So while questions wait, extraction takes only a third of the time."""
        resumed = time.monotonic()

        def between_batches(done: int, total: int) -> None:
            nonlocal resumed
            if done < total:
                taken = time.monotonic() - resumed
                self._queue.await_idle(min(_YIELD_SECONDS, _YIELD_SHARE * taken))
            resumed = time.monotonic()

        return between_batches

    def close(self) -> None:
        """Once all that waits is indexed."""
        self._closing = True
        self.wake()
        self._thread.join()

    def _serve(self) -> None:
        while True:
            self._woken.clear()
            was_idle, started = not self._busy, False
            for stage in self._ready():
                if sum(other.state == stage.state for other in set(self._busy)) < _CORPORA_AT_ONCE:
                    self._busy.add(stage)
                    threading.Thread(target=self._take_turn, args=[stage], daemon=True).start()
                    started = True
            if self._closing and was_idle and not started:
                return
            self._woken.wait(limits.RETRY_SECONDS)

    def _ready(self) -> list[Stage]:
        """Those that have waited longest for a turn come first."""
        stages, busy = [] if self._closing else [_TIDYING], set(self._busy)
        with self._noting(Stage("", "journal")):
            stages += map(Stage._make, self._uploads.stages())
        due = {stage: self._due.get(stage, 0) for stage in stages if stage not in busy}
        return sorted((s for s in due if due[s] <= time.monotonic()), key=due.__getitem__)

    def _take_turn(self, stage: Stage) -> None:
        pause = limits.RETRY_SECONDS
        try:
            with self._noting(stage):
                if stage == _TIDYING:  # a command or an earlier service may have been killed
                    self._stores.run(self._stores.options(), _tidy)
                else:
                    (self._add if stage.state == QUEUED else self._extract)(stage.corpus)
                    pause = 0
                self.stalled &= stage.state == EXTRACTING
        finally:
            self._due[stage] = time.monotonic() + pause
            self._busy.remove(stage)
            self._woken.set()

    @contextmanager
    def _noting(self, stage: Stage) -> Iterator[None]:
        try:
            yield
        except (KgstoreError, OSError) as error:
            if str(error) not in list(self.obstacles.values()):
                log.warning("Indexing waits: %s", error)
            self.obstacles[stage], self.stalled = str(error), isinstance(error, StalledError)
        else:
            self.obstacles.pop(stage, None)

    def _add(self, corpus: str) -> None:
        waiting = self._uploads.waiting(corpus, QUEUED, AT_ONCE)
        options = self._stores.options(corpus)
        if len(waiting) > 1 and waiting[0].ticket not in self._alone:
            try:
                self._stores.run(options, KGStore.index_upload)
            except StalledError:
                raise
            except Exception:  # it comes up again, for just the file at fault
                self._alone.update(upload.ticket for upload in waiting)
        elif waiting:
            with self._failing(waiting[:1]):
                self._stores.run(options, lambda store: store.index_upload(waiting[0].name))
            self._alone.discard(waiting[0].ticket)

    def _extract(self, corpus: str) -> None:
        give_way()
        added, pause = self._uploads.waiting(corpus, EXTRACTING), self.giving_way()
        if not added:
            return

        def between_batches(done: int, total: int) -> None:
            self.progress[corpus] = min(1.0, done / max(1, total))
            pause(done, total)

        self.progress[corpus] = 0.0
        with self._failing(added):
            with suppress(MissingError):  # its corpus was removed
                self._stores.run(
                    self._stores.options(corpus),
                    lambda store: store.extract_corpus(on_progress=between_batches),
                )
            self._uploads.mark_all(added, INDEXED)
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


def _tidy(store: KGStore) -> None:
    store.finish_changes()
    store.history().tidy()
