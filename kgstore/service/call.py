"""One request's use of the store, and the notes that its caller should get."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from kgstore import KGStore
from kgstore.core.errors import MissingError
from kgstore.core.progress import collecting
from kgstore.runtime.uploads import EXTRACTING, QUEUED
from kgstore.service.address import NOTES_HEADER
from kgstore.service.model_queue import Batch, BusyError
from kgstore.service.service import Service

T = TypeVar("T")
_PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.1
_NOTES, _NOTE_CHARACTERS = 5, 300


class NotYetError(Exception):
    """The corpus's first upload is still being read."""


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


class Call:
    def __init__(self, request: Request, corpus: str | None = None, kind: str | None = None):
        self.service = service_of(request)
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
        """With `prepare`, the item shares a batch with those of like requests."""
        batch = None
        if prepare:
            key = prepare, self.options
            batch = Batch(key, lambda items: self._run(lambda store: prepare(store, items)))
        outcome = self.service.queue.submit(lambda: self._run(work), batch, item)
        result: T = await asyncio.wrap_future(outcome)
        return result

    async def await_text(self) -> None:
        """Give the uploads that were acknowledged before this call a while to be read."""
        if not await self._await_uploads(QUEUED, lambda: True):
            self._notes.append("Uploads are still being read, and do not count yet.")

    async def await_graph(self) -> None:
        """The same, until they are extracted; but extraction gives way to a busy queue. What the
        command added is extracted in full, as by `ask`, but outside the queue."""
        queue = self.service.queue
        if len(queue) >= queue.size:
            raise BusyError
        await self._await_uploads(EXTRACTING, lambda: not len(queue) or bool(self.service.cold))
        if not await run_in_threadpool(self._tickets, QUEUED, EXTRACTING):
            async with self.service.extracting.setdefault(self.options.corpus, asyncio.Lock()):
                await self.read(self._extract)

    def reply(self, value: Any, status: int = 200) -> Response:
        """Written as `--json` writes it."""
        text = json.dumps(value, default=asdict)
        notes = [note[:_NOTE_CHARACTERS] for note in self._notes[:_NOTES]]
        headers = {NOTES_HEADER: json.dumps(notes)} if notes else None
        return Response(text, status, headers, "application/json")

    def _extract(self, store: KGStore) -> None:
        store.extract_corpus(on_progress=self.service.indexer.let_questions_by)

    async def _await_uploads(self, state: str, worthwhile: Callable[[], bool]) -> bool:
        waiting = await run_in_threadpool(self._tickets, state)
        while waiting and worthwhile() and time.monotonic() < self._patient_until:
            if self.service.indexer.stalled:
                break
            await asyncio.sleep(_POLL_SECONDS)
            waiting &= await run_in_threadpool(self._tickets, state)
        self._early |= bool(waiting)
        return not waiting

    def _tickets(self, *states: str) -> set[str]:
        waiting = self.service.uploads.waiting()
        return {u.ticket for u in waiting if u.corpus == self.options.corpus and u.state in states}

    def _run(self, work: Callable[[KGStore], T]) -> T:
        try:
            with collecting(self._notes):
                return self.service.stores.run(self.options, work)
        except MissingError as error:
            if self._early:
                raise NotYetError from error
            raise
