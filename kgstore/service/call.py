"""One request's use of the store: what its caller may see, and the notes that they should get."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager
from dataclasses import asdict, replace
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

import kgstore
from kgstore import History, KGStore, Page, Question
from kgstore.analysis.history import Subject
from kgstore.core.errors import DiskError, MissingError
from kgstore.core.progress import collecting
from kgstore.runtime.uploads import EXTRACTING, QUEUED
from kgstore.service import limits
from kgstore.service.address import NOTES_HEADER
from kgstore.service.model_queue import Batch, BusyError
from kgstore.service.rules import caller_of
from kgstore.service.service import Service
from kgstore.store.corpus import seeing_only

T = TypeVar("T")
TOTAL_HEADER = "Kgstore-Total"
_PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.1
_NOTES, _NOTE_CHARACTERS = 5, 300


class NotYetError(Exception):
    """The corpus's first upload is still being read."""


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def usual_corpus(request: Request, caller: kgstore.Token) -> str:
    """That of this caller's requests that name none."""
    usual = service_of(request).stores.options().corpus
    return usual if not caller.corpora or usual in caller.corpora else caller.corpora[0]


class Call:
    def __init__(self, request: Request, corpus: str | None = None, kind: str | None = None):
        self.service, self.caller = service_of(request), caller_of(request)
        self._named = bool(corpus)
        corpus = corpus or usual_corpus(request, self.caller)
        if self.caller.corpora and corpus not in self.caller.corpora:  # whether it exists or not
            raise HTTPException(403, f"This token is only for: {', '.join(self.caller.corpora)}.")
        self.options = self.service.stores.options(corpus, kind)
        self._notes: list[str] = []
        self._early = False
        self._patient_until = time.monotonic() + _PATIENCE_SECONDS

    async def read(self, work: Callable[[KGStore], T]) -> T:
        """For work that need not wait for the queue."""
        return await run_in_threadpool(self._run, work)

    async def queue(
        self,
        work: Callable[[KGStore], T],
        prepare: Callable[[KGStore, Sequence[Any]], object] | None = None,
        item: Any = None,
    ) -> T:
        """With `prepare`, the item shares a batch with those of this caller's like requests."""
        batch = None
        if prepare:
            key = prepare, self.options, self.caller  # since one of them gets the batch's notes
            batch = Batch(key, lambda items: self._run(lambda store: prepare(store, items)))
        outcome = self.service.queue.submit(lambda: self._run(work), batch, item)
        result: T = await asyncio.wrap_future(outcome)
        return result

    async def write(self, work: Callable[[KGStore], T]) -> T:
        """For work that waits for a language model's server, and so must not hold the queue."""
        with self._waiting():
            return await asyncio.wrap_future(self.service.writers.submit(self._run, work))

    def history(self, store: KGStore, *, narrow: bool = False) -> History:
        """The caller's; if `narrow`, only of the corpus that the request names, if it names one."""
        corpora = [self.options.corpus] if narrow and self._named else self.caller.corpora
        return store.history(self.caller.name, corpora)

    def follow(self, corpus: str | None) -> None:
        """Go on in the corpus of a question from the caller's history."""
        self.options = replace(self.options, corpus=corpus or self.options.corpus)

    def recalled(self, store: KGStore, found: T | None, asked: Subject, keep: bool) -> T | None:
        """A stored answer enters the caller's history too; but a full disk does not withhold it."""
        if found and keep:
            try:
                self.history(store).add(asked)
            except DiskError:
                self._notes.append("The disk is full, so the question is not in your history.")
        return found

    @asynccontextmanager
    async def asking(self, *asked: Subject, keep: bool) -> AsyncIterator[None]:
        """What this block stores for these questions is the caller's, or is deleted at its end."""
        if keep:
            await self.read(lambda store: self.history(store).add(*asked))
            yield
            return

        def begin(store: KGStore) -> AbstractContextManager[None]:
            (passing := self.history(store).passing(*asked)).__enter__()
            return passing

        passing = await self.read(begin)
        try:
            yield
        finally:
            await run_in_threadpool(passing.__exit__, None, None, None)

    async def await_text(self) -> None:
        """Give the uploads that were acknowledged before this call a while to be read."""
        if not await self._await_uploads(QUEUED, lambda: True):
            self._notes.append("Uploads are still being read, and do not count yet.")

    async def await_graph(self, asked: kgstore.Request) -> None:
        """The same, until they are extracted; but extraction gives way to a busy queue. What the
        command added is extracted in full, as by `ask`."""
        queue = self.service.queue
        if len(queue) >= queue.size:
            raise BusyError
        await self._await_uploads(EXTRACTING, lambda: not len(queue) or bool(self.service.cold))
        uploading = bool(await self._tickets())
        if uploading and self._extracting().locked():
            self._notes.append("Some documents are not indexed in full yet. Ask again later.")
        else:
            await self.extract_for(replace(asked, wait=not uploading))

    async def await_entities(self) -> None:
        """They come with the extraction that any question would begin with."""
        await self.await_text()
        await self.await_graph(kgstore.Request(kgstore.OpenQuestion(question="entities")))

    async def extract_for(self, asked: kgstore.Request | Question) -> None:
        """Outside the queue, so that only the questions on this corpus wait for it."""

        def extract(store: KGStore) -> None:
            store.extract_for(asked, self.service.indexer.giving_way())

        with self._waiting():
            async with self._extracting():
                await asyncio.wrap_future(self.service.extractors.submit(self._run, extract))

    def reply(
        self, value: Any, status: int = 200, headers: Mapping[str, str] | None = None
    ) -> Response:
        """Written as `--json` writes it."""
        text = json.dumps(value, default=asdict)
        return Response(text, status, self.headers() | dict(headers or {}), "application/json")

    def reply_page(self, page: Page[Any]) -> Response:
        return self.reply(page.items, headers={TOTAL_HEADER: str(page.total)})

    def headers(self) -> dict[str, str]:
        notes = [note[:_NOTE_CHARACTERS] for note in self._notes[:_NOTES]]
        return {NOTES_HEADER: json.dumps(notes)} if notes else {}

    def _extracting(self) -> asyncio.Lock:
        return self.service.extracting.setdefault(self.options.corpus, asyncio.Lock())

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        """Those who wait for one corpus must leave room for the others."""
        waiters, corpus = self.service.waiters, self.options.corpus
        if waiters[corpus] >= self.service.queue.size + limits.READERS // 2:
            raise BusyError
        waiters[corpus] += 1
        try:
            yield
        finally:
            waiters -= Counter([corpus])  # which drops a count of 0

    async def _await_uploads(self, state: str, worthwhile: Callable[[], bool]) -> bool:
        waiting = await self._tickets(state)
        while waiting and worthwhile() and time.monotonic() < self._patient_until:
            if self.service.indexer.stalled:
                break
            with self._waiting():
                await asyncio.sleep(_POLL_SECONDS)
                waiting &= await self._tickets(state)
        self._early |= bool(waiting)
        return not waiting

    async def _tickets(self, state: str | None = None) -> set[str]:
        return await run_in_threadpool(self.service.uploads.tickets, self.options.corpus, state)

    def _run(self, work: Callable[[KGStore], T]) -> T:
        try:
            with collecting(self._notes), seeing_only(self.caller.corpora):
                return self.service.stores.run(self.options, work)
        except MissingError as error:
            if self._early:
                raise NotYetError from error
            raise
