"""Routes for marking replies right or wrong."""

from io import StringIO
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from kgstore import KGStore, Mark, Marks
from kgstore.service import shapes
from kgstore.service.call import Call
from kgstore.service.routes.contents import attachment
from kgstore.service.rules import READ

router = APIRouter(tags=["Marks"])
Everyone = Annotated[bool, Query(description="Not just the caller's. It is for the owner.")]
_LINES = "application/x-ndjson"


@router.post("/marks", response_model=Mark, dependencies=[READ])
async def mark(request: Request, body: shapes.Marking) -> Response:
    """Mark a reply, in place of the caller's earlier mark on this question."""
    call, asked = Call(request, body.corpus), body.asked()

    def add(store: KGStore) -> Mark:
        return _marks(call, store, False).add(
            asked,
            body.reply,
            right=body.right,
            answer=body.answer,
            passages=body.passages,
            unanswerable=body.unanswerable,
        )

    return call.reply(await call.read(add))


@router.get("/marks", response_model=list[Mark], dependencies=[READ])
async def marks(
    request: Request,
    corpus: shapes.Name | None = None,
    everyone: Everyone = False,
    limit: shapes.Limit = 100,
    offset: shapes.Offset = 0,
) -> Response:
    """List the caller's marks on a corpus, newest first. `Kgstore-Total` counts them."""
    call = Call(request, corpus)
    return call.reply_page(
        await call.read(lambda s: _marks(call, s, everyone).list(offset=offset, limit=limit))
    )


@router.get(
    "/marks/export",
    response_class=Response,
    responses={200: {"content": {_LINES: {}}}},
    dependencies=[READ],
)
async def export_marks(
    request: Request, corpus: shapes.Name | None = None, everyone: Everyone = False
) -> Response:
    """Give the marks as a file that `kgstore eval` reads."""
    call = Call(request, corpus)

    def exported(store: KGStore) -> str:
        _marks(call, store, everyone).export(out := StringIO())
        return out.getvalue()

    text = await call.read(exported)
    return Response(text, 200, call.headers() | attachment("marks.jsonl"), _LINES)


@router.delete("/marks/{key}", status_code=204, dependencies=[READ])
async def delete_mark(
    request: Request,
    key: shapes.Name,
    corpus: shapes.Name | None = None,
    everyone: Everyone = False,
) -> None:
    """Take a mark back."""
    call = Call(request, corpus)
    await call.read(lambda store: _marks(call, store, everyone).delete(key))


def _marks(call: Call, store: KGStore, everyone: bool) -> Marks:
    if everyone and call.caller.name is not None:
        raise HTTPException(403, "Only the owner's token reaches other people's marks.")
    return store.marks(call.caller.name, everyone=everyone)
