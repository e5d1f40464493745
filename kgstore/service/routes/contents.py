"""Routes that read one document."""

import json
from typing import Annotated
from urllib.parse import quote as escaped

import anyio
from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import FileResponse

from kgstore import Heading, InputError, Section
from kgstore.core.limits import CONTEXT_CHARACTERS, PASSAGES, QUESTION_CHARACTERS
from kgstore.documents.pdf.picture import WIDTHS
from kgstore.service import shapes
from kgstore.service.call import Call
from kgstore.service.routes.documents import BYTES, Name
from kgstore.service.rules import READ

router = APIRouter(tags=["Documents"])
_drawing = anyio.Semaphore(2)  # each is a process
_BOXES = 50


@router.get("/documents/{name:path}/outline", response_model=list[Heading], dependencies=[READ])
async def outline(request: Request, name: Name, corpus: shapes.Name | None = None) -> Response:
    """Give a document's headings, in order."""
    call = Call(request, corpus)
    return call.reply(await call.read(lambda store: store.outline(name)))


@router.get("/documents/{name:path}/section", response_model=Section, dependencies=[READ])
async def section(
    request: Request,
    name: Name,
    corpus: shapes.Name | None = None,
    heading: Annotated[str | None, Query(max_length=CONTEXT_CHARACTERS)] = None,
    position: Annotated[int | None, Query(ge=0, description="In the outline.")] = None,
    line: Annotated[int | None, Query(ge=0, description="As a citation has it.")] = None,
    offset: shapes.Offset | None = None,
    limit: Annotated[int, Query(ge=1, le=PASSAGES)] = 20,
) -> Response:
    """Give some passages of the section of this `heading` or `position`, or else of the whole
    document: those from `offset`, or else those around `line`."""
    call, chosen = Call(request, corpus), heading if position is None else position
    if heading and position is not None:
        raise InputError("Give a heading or a position, and not both.")
    return call.reply(
        await call.read(lambda s: s.section(name, chosen, line=line, offset=offset, limit=limit))
    )


@router.get(
    "/documents/{name:path}/pages/{page}",
    response_class=Response,
    responses={200: {"content": {"image/png": {}}}},
    dependencies=[READ],
)
async def picture(
    request: Request,
    name: Name,
    page: Annotated[int, Path(ge=1, lt=2**31)],
    corpus: shapes.Name | None = None,
    quote: Annotated[str, Query(max_length=QUESTION_CHARACTERS)] = "",
    width: Annotated[int, Query(ge=WIDTHS[0], le=WIDTHS[-1])] = 1200,
) -> Response:
    """Draw a PDF's page, with the quote marked. `Kgstore-Pages` counts the file's pages, and
    `Kgstore-Marked` has the marks' boxes: left, top, right and bottom, from 0 to 1."""
    call = Call(request, corpus)
    async with _drawing:
        found = await call.read(lambda store: store.picture(name, page, quote=quote, width=width))
    said = {"Kgstore-Pages": str(found.pages), "Kgstore-Marked": json.dumps(found.marked[:_BOXES])}
    return Response(found.png, 200, said, "image/png")


@router.get(
    "/documents/{name:path}/original",
    response_class=Response,
    responses={200: {"content": BYTES}},
    dependencies=[READ],
)
async def original(request: Request, name: Name, corpus: shapes.Name | None = None) -> Response:
    """Give an upload's file, for saving."""
    file = await Call(request, corpus).read(lambda store: store.original(name))
    return FileResponse(file, 200, attachment(name), "application/octet-stream")


def attachment(name: str) -> dict[str, str]:
    """A browser saves it; and if it were ever shown, it would have no scripts and no origin."""
    return {
        "Content-Disposition": f"attachment; filename*=UTF-8''{escaped(name, safe='')}",
        "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    }
