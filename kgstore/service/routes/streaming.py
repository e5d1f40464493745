"""A written answer as it comes, as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator
from dataclasses import asdict, replace

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from kgstore import Draft, Reply
from kgstore.service import problems, shapes
from kgstore.service.address import NOTES_HEADER
from kgstore.service.call import Call
from kgstore.service.routes.questions import replied
from kgstore.service.rules import READ

router = APIRouter(tags=["Questions"])
_EVENTS = "text/event-stream"
_QUIET_SECONDS = 15  # proxies close a connection that is silent for long


class _LeftError(Exception):
    """The caller has gone, so the model need not go on."""


class _Drafts:
    """Hands the latest one from the writing thread to the event loop."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.changed = asyncio.Event()
        self.latest: Draft | None = None
        self.wanted = True

    def put(self, draft: Draft) -> None:
        if not self.wanted:
            raise _LeftError
        self.latest = draft
        self._loop.call_soon_threadsafe(self.changed.set)


@router.post(
    "/ask/stream",
    dependencies=[READ],
    response_class=StreamingResponse,
    responses={200: {"content": {_EVENTS: {}}, "description": "Server-sent events."}},
)
async def ask_stream(request: Request, body: shapes.Ask) -> Response:
    """As `/v1/ask`, in events: a `draft` whenever a language model has written more, then any
    `notes`, and last the `reply` or an `error`."""
    call, drafts = Call(request, body.corpus), _Drafts()
    asking = asyncio.create_task(replied(call, replace(body.request(), on_draft=drafts.put)))

    def ended(_: object) -> None:
        if not asking.cancelled():
            asking.exception()  # or asyncio logs it, when the caller has gone
        drafts.changed.set()

    asking.add_done_callback(ended)
    await drafts.changed.wait()
    if not drafts.latest:
        asking.result()  # until something is sent, a failure can have its own status
    events = _events(request, call, asking, drafts)
    return StreamingResponse(events, media_type=_EVENTS, headers={"X-Accel-Buffering": "no"})


async def _events(
    request: Request, call: Call, asking: asyncio.Task[Reply], drafts: _Drafts
) -> AsyncIterator[str]:
    try:
        sent = None
        while not asking.done() or drafts.latest is not sent:
            drafts.changed.clear()
            if drafts.latest and drafts.latest is not sent:
                yield _event("draft", json.dumps(asdict(sent := drafts.latest)))
                continue
            try:
                await asyncio.wait_for(drafts.changed.wait(), _QUIET_SECONDS)
            except TimeoutError:
                yield ":\n\n"
        try:
            name, response = "reply", call.reply(asking.result())
        except problems.HANDLED as error:
            name, response = "error", await problems.handle(request, error)
        if notes := response.headers.get(NOTES_HEADER):
            yield _event("notes", notes)
        yield _event(name, bytes(response.body).decode())
    finally:
        drafts.wanted = False


def _event(name: str, data: str) -> str:
    return f"event: {name}\ndata: {data}\n\n"
