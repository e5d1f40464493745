"""Routes for corpora and their documents."""

import json
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import PurePath
from typing import Annotated, Any, Literal

import anyio
from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from kgstore import Document, InputError, KGStore, Page, StoreError
from kgstore.core.errors import MissingError, NameTakenError
from kgstore.core.files import text_codec
from kgstore.core.limits import CONTEXT_CHARACTERS
from kgstore.corpus.describing import checked
from kgstore.corpus.uploading import checked_name, name_taken, other_names
from kgstore.documents.reading import SUFFIXES
from kgstore.runtime import disk
from kgstore.runtime.uploads import EXTRACTING, INDEXED, QUEUED, Upload
from kgstore.service import shapes
from kgstore.service.call import TOTAL_HEADER, Call
from kgstore.service.indexer import Stage
from kgstore.service.rules import CHANGE, READ
from kgstore.store.contents import STATES
from kgstore.values.fields import parse_pairs

router = APIRouter(tags=["Documents"])
Name = Annotated[str, Path(max_length=CONTEXT_CHARACTERS, examples=["pumps.md"])]
BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


@router.get("/corpora", response_model=list[shapes.Corpus], dependencies=[READ])
async def corpora(request: Request) -> Response:
    """List the token's corpora. One begins with its first document, and ends with its last."""
    call = Call(request)
    return call.reply(await call.read(lambda store: store.corpora()))


@router.get("/documents", response_model=list[shapes.Document], dependencies=[READ])
async def documents(
    request: Request,
    corpus: shapes.Name | None = None,
    search: shapes.Words = "",
    state: Literal["queued", "extracting", "indexed", "failed"] | None = None,
    failed_first: bool = False,
    offset: shapes.Offset = 0,
    limit: shapes.Limit | None = None,
) -> Response:
    """List a corpus's documents by name, and how far each is indexed. `Kgstore-Total` counts them,
    and `Kgstore-Counts` has, as JSON, how many of those searched for are in each state."""
    call = Call(request, corpus)
    chosen = {"state": state, "failed_first": failed_first, "offset": offset, "limit": limit}
    page = await call.read(lambda store: _listed(store, search=search, **chosen))
    counts = {TOTAL_HEADER: str(page.total), "Kgstore-Counts": json.dumps(page.counts)}
    return call.reply([_with_progress(call, found) for found in page.items], headers=counts)


@router.get("/documents/{name:path}", response_model=shapes.Document, dependencies=[READ])
async def document(request: Request, name: Name, corpus: shapes.Name | None = None) -> Response:
    """Say how far a document is indexed."""
    call = Call(request, corpus)
    for found in (await call.read(lambda store: _listed(store, name=name))).items:
        return call.reply(_with_progress(call, found))
    raise MissingError(f"The corpus {call.options.corpus!r} has no document called {name!r}.")


@router.put(
    "/documents/{name:path}",
    status_code=202,
    response_model=shapes.Document,
    responses={415: {"model": shapes.Problem, "description": "The name has an unknown suffix."}},
    openapi_extra={"requestBody": {"required": True, "content": BYTES}},
    dependencies=[CHANGE],
)
async def upload(
    request: Request,
    name: Name,
    corpus: shapes.Name | None = None,
    encoding: shapes.Name = "utf-8",
    meta: Annotated[list[str] | None, Query(description="FIELD=VALUE. May be repeated.")] = None,
    if_exists: Literal["replace", "refuse", "rename"] = "replace",
) -> Response:
    """Add a document. The body is the file itself. It is safely on disk by the time of the reply,
    and is indexed afterwards. If its name is taken, it replaces that upload, is refused with a 409,
    or gets a name such as `a (2).pdf`, which the reply has."""
    call, name = Call(request, corpus), checked_name(name)
    if PurePath(name).suffix.lower() not in SUFFIXES:
        raise HTTPException(415, f"{name} is of an unknown type. Give one of {' '.join(SUFFIXES)}.")
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the file itself as the body, as `curl -T` does, not a form.")
    text_codec(encoding)
    fields = checked(parse_pairs(meta or ()))
    if if_exists != "rename" and await _is_the_commands(call, name):
        raise name_taken(name)
    service = call.service
    file = service.uploads.new_file()
    try:
        async with await anyio.open_file(file, "wb") as out:
            async for chunk in request.stream():
                await out.write(chunk)
        if not file.stat().st_size:
            raise InputError(f"{name} is empty. Send its bytes as the body.")
        await run_in_threadpool(disk.require_room, service.home)
    except BaseException:
        file.unlink(missing_ok=True)
        raise
    accept = partial(service.uploads.accept, fields=fields, replace=if_exists == "replace")
    try:
        for free in chain([name], other_names(name)):
            if if_exists == "rename" and await _is_the_commands(call, free):
                continue
            try:
                await run_in_threadpool(
                    accept, Upload(call.options.corpus, free, file.name, encoding)
                )
                break
            except NameTakenError:
                if if_exists != "rename":
                    raise
    except InputError:
        file.unlink(missing_ok=True)
        raise
    service.indexer.wake()
    return call.reply(_with_progress(call, Document(name=free, state=QUEUED)), 202)


@router.delete("/documents/{name:path}/failure", status_code=204, dependencies=[CHANGE])
async def dismiss_failure(request: Request, name: Name, corpus: shapes.Name | None = None) -> None:
    """Forget an upload that failed. Any earlier version stays."""
    call = Call(request, corpus)
    await call.read(lambda store: store.dismiss_failure(name))
    call.service.indexer.wake()


@router.delete("/documents/{name:path}", status_code=204, dependencies=[CHANGE])
async def delete(
    request: Request, name: Name, corpus: shapes.Name | None = None, erase: bool = False
) -> None:
    """Take a document out of its corpus. With `erase`, also delete the questions that quoted it."""
    await Call(request, corpus).read(lambda store: store.remove_document(name, erase=erase))


def _listed(store: KGStore, **chosen: Any) -> Page[Document]:
    try:
        return store.documents(**chosen)
    except MissingError:
        return Page((), 0, dict.fromkeys(STATES, 0))


async def _is_the_commands(call: Call, name: str) -> bool:
    """An upload is taken while Neo4j is away, and checked when it is read."""
    with suppress(StoreError):
        page = await call.read(lambda store: _listed(store, name=name))
        return not all(found.uploaded for found in page.items)
    return False


def _with_progress(call: Call, found: Document) -> dict[str, Any]:
    indexer, corpus = call.service.indexer, call.options.corpus
    shares = {EXTRACTING: indexer.progress.get(corpus, 0.0), INDEXED: 1.0}
    obstacle = indexer.obstacles.get(Stage(corpus, found.state))
    notes = [*found.notes, *filter(None, [obstacle])]
    return asdict(found) | {"progress": shares.get(found.state, 0.0), "notes": notes}
