"""Routes for corpora and their documents."""

from contextlib import suppress
from pathlib import PurePath
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from kgstore import InputError, KGStore, StoreError
from kgstore.core.errors import MissingError
from kgstore.core.files import text_codec
from kgstore.core.limits import CONTEXT_CHARACTERS
from kgstore.corpus.describing import checked
from kgstore.corpus.uploading import checked_name, name_taken
from kgstore.documents.reading import SUFFIXES
from kgstore.runtime import disk
from kgstore.runtime.uploads import EXTRACTING, FAILED, INDEXED, QUEUED, Upload
from kgstore.service import shapes
from kgstore.service.call import Call
from kgstore.values.fields import parse_pairs

router = APIRouter(tags=["Documents"])
Name = Annotated[str, Path(max_length=CONTEXT_CHARACTERS, examples=["pumps.md"])]
_ABOUT: dict[str, Any] = {"date": None, "version": None, "supersedes": [], "fields": {}}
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
    request: Request,
    name: Name,
    corpus: shapes.Name | None = None,
    encoding: shapes.Name = "utf-8",
    meta: Annotated[list[str] | None, Query(description="FIELD=VALUE. May be repeated.")] = None,
) -> Response:
    """Add a document, or replace the upload of this name. The body is the file itself. It is safely
    on disk by the time of the reply, and is indexed afterwards."""
    call, name = Call(request, corpus), checked_name(name)
    if PurePath(name).suffix.lower() not in SUFFIXES:
        raise HTTPException(415, f"{name} is of an unknown type. Give one of {' '.join(SUFFIXES)}.")
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the file itself as the body, as `curl -T` does, not a form.")
    text_codec(encoding)
    fields = checked(parse_pairs(meta or ()))
    with suppress(
        StoreError
    ):  # an upload is taken while Neo4j is away, and checked when it is read
        if not (await call.read(_stored)).get(name, {"uploaded": True})["uploaded"]:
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
    accepted = Upload(call.options.corpus, name, file.name, encoding)
    await run_in_threadpool(service.uploads.accept, accepted, fields)
    service.indexer.wake()
    return call.reply(_state(call, accepted, 0), 202)


@router.delete("/documents/{name:path}", status_code=204)
async def delete(
    request: Request, name: Name, corpus: shapes.Name | None = None, erase: bool = False
) -> None:
    """Take a document out of its corpus. With `erase`, also delete the questions that quoted it."""
    await Call(request, corpus).read(lambda store: store.remove_document(name, erase=erase))


def _stored(store: KGStore) -> dict[str, dict[str, Any]]:
    try:
        return {file["source"]: file for file in store.corpus_files()}
    except MissingError:
        return {}


def _listed(call: Call, store: KGStore) -> list[dict[str, Any]]:
    # The journal first: the store then holds at least what it calls done.
    uploads = {upload.name: upload for upload in call.service.uploads.all(call.options.corpus)}
    states = []
    for name, file in _stored(store).items():
        upload = uploads.pop(name, None) if file["uploaded"] else None
        state = _state(call, upload or Upload("", name, state=INDEXED), file["sentences"])
        states.append(state | {key: file[key] for key in _ABOUT})
    states += [_state(call, upload, 0) for upload in uploads.values() if upload.state != INDEXED]
    return sorted(states, key=lambda state: state["name"])


def _state(call: Call, upload: Upload, sentences: int) -> dict[str, Any]:
    indexer = call.service.indexer
    share = indexer.progress.get(upload.corpus, 0.0)
    return {
        "name": upload.name,
        "state": upload.state,
        "progress": {QUEUED: 0.0, EXTRACTING: share, INDEXED: 1.0, FAILED: 0.0}[upload.state],
        "sentences": sentences,
        **_ABOUT,
        "notes": [*upload.notes, *filter(None, [indexer.obstacles.get(upload.state)])],
    }
