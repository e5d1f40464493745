"""Routes for corpora and their documents."""

from pathlib import PurePath
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, HTTPException, Path, Request, Response
from starlette.concurrency import run_in_threadpool

from kgstore import InputError, KGStore
from kgstore.core.errors import MissingError
from kgstore.core.files import text_codec
from kgstore.core.limits import CONTEXT_CHARACTERS
from kgstore.documents.reading import SUFFIXES
from kgstore.runtime import disk
from kgstore.service import shapes
from kgstore.service.call import Call
from kgstore.service.documents import stored_files
from kgstore.service.uploads import EXTRACTING, FAILED, INDEXED, QUEUED, Upload, checked_name

router = APIRouter(tags=["Documents"])
Name = Annotated[str, Path(max_length=CONTEXT_CHARACTERS, examples=["pumps.md"])]
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


@router.get("/corpora", response_model=list[shapes.Corpus])
async def corpora(request: Request) -> Response:
    """List the corpora. One begins with its first document, and ends with its last."""
    call = Call(request)
    return call.reply(await call.read(lambda store: store.corpora()))


@router.get("/documents", response_model=list[shapes.Document])
async def documents(request: Request, corpus: shapes.Name | None = None) -> Response:
    """List a corpus's documents, and how far each is indexed."""
    call = Call(request, corpus)
    return call.reply(await call.read(lambda store: _listed(call, store)))


@router.get("/documents/{name:path}", response_model=shapes.Document)
async def document(request: Request, name: Name, corpus: shapes.Name | None = None) -> Response:
    """Say how far a document is indexed."""
    call = Call(request, corpus)
    for found in await call.read(lambda store: _listed(call, store)):
        if found["name"] == name:
            return call.reply(found)
    raise MissingError(f"The corpus {call.options.corpus!r} has no document called {name!r}.")


@router.put(
    "/documents/{name:path}",
    status_code=202,
    response_model=shapes.Document,
    responses={415: {"model": shapes.Problem, "description": "The name has an unknown suffix."}},
    openapi_extra={"requestBody": {"required": True, "content": _BYTES}},
)
async def upload(
    request: Request, name: Name, corpus: shapes.Name | None = None, encoding: shapes.Name = "utf-8"
) -> Response:
    """Add a document, or replace the one of this name. The body is the file itself. It is safely
    on disk by the time of the reply, and is indexed afterwards."""
    call, name = Call(request, corpus), checked_name(name)
    if PurePath(name).suffix.lower() not in SUFFIXES:
        raise HTTPException(415, f"{name} is of an unknown type. Give one of {' '.join(SUFFIXES)}.")
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the file itself as the body, as `curl -T` does, not a form.")
    text_codec(encoding)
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
    accepted = Upload(call.options.corpus, name, file.name, encoding)
    await run_in_threadpool(service.uploads.accept, accepted)
    service.indexer.wake()
    return call.reply(_state(call, accepted, 0), 202)


@router.delete("/documents/{name:path}", status_code=204)
async def delete(
    request: Request, name: Name, corpus: shapes.Name | None = None, erase: bool = False
) -> None:
    """Take a document out of its corpus. With `erase`, also delete the graphs that cite it."""
    call = Call(request, corpus)
    indexer = call.service.indexer
    await run_in_threadpool(indexer.delete, call.options.corpus, name, erase=erase)


def _listed(call: Call, store: KGStore) -> list[dict[str, Any]]:
    # The journal first: the store then holds at least what it calls done.
    uploads = {upload.name: upload for upload in call.service.uploads.all(call.options.corpus)}
    stored = {n: sum(f["sentences"] for f in files) for n, files in stored_files(store).items()}
    names = stored.keys() | {name for name, upload in uploads.items() if upload.state != INDEXED}
    return [
        _state(call, uploads.get(name, Upload("", name, "", state=INDEXED)), stored.get(name, 0))
        for name in sorted(names)
    ]


def _state(call: Call, upload: Upload, sentences: int) -> dict[str, Any]:
    indexer = call.service.indexer
    share = indexer.progress.get(upload.corpus, 0.0)
    return {
        "name": upload.name,
        "state": upload.state,
        "progress": {QUEUED: 0.0, EXTRACTING: share, INDEXED: 1.0, FAILED: 0.0}[upload.state],
        "sentences": sentences,
        "notes": [*upload.notes, *filter(None, [indexer.obstacles.get(upload.state)])],
    }
