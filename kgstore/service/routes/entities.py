"""Routes that show a corpus's entities, and correct them."""

import io
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from kgstore import Correction, Entities, KGStore, Table
from kgstore.core import limits as core
from kgstore.service import queries, shapes
from kgstore.service.call import Call
from kgstore.service.rules import CHANGE, READ
from kgstore.values.fields import parse_pairs
from kgstore.values.filters import Narrowing

router = APIRouter(tags=["Entities"])
Rows = list[dict[str, Any]]
Texts = Annotated[list[shapes.Words] | None, Query()]


class Named(shapes.Body):
    name: shapes.Name
    corpus: shapes.Name | None = None


class Merge(Named):
    into: shapes.Name


class Split(Named):
    source: shapes.Words | None = Field(None, description="Only in this document is it another.")
    called: shapes.Name | None = Field(None, description="With `source`, that one's name.")


class Retype(Named):
    type: shapes.Name


class Row(shapes.Body):
    name: shapes.Name
    entity: shapes.Words = ""
    type: shapes.Words = ""
    source: shapes.Words = ""


class Corrections(shapes.Body):
    corrections: list[Row] = Field(max_length=core.CORRECTIONS)
    replace: bool = Field(False, description="Forget all others.")
    corpus: shapes.Name | None = None


@router.get("/entities", response_model=Rows, dependencies=[READ])
async def entities(
    request: Request,
    name: shapes.Asked | None = None,
    corpus: shapes.Name | None = None,
    limit: shapes.Limit = 50,
    type: shapes.Name = "*",
    search: shapes.Name = "*",
    source: Texts = None,
    where: Texts = None,
    since: shapes.Name | None = None,
    until: shapes.Name | None = None,
) -> Response:
    """Give the rows of the query `entity`; with no name, those of `main-entities`."""
    call, filters = Call(request, corpus), _filters(source, where, since, until)
    given = call.options.corpus, name, limit, type, search
    return call.reply(await call.read(lambda store: queries.entities(store, *given, **filters)))


@router.get("/entity", response_model=Rows, dependencies=[READ])
async def entity(
    request: Request, name: shapes.Name, corpus: shapes.Name | None = None
) -> Response:
    """Give each entity that goes by this name, with its type and spellings."""
    call = Call(request, corpus)
    await call.await_entities()
    return call.reply(await call.read(lambda store: store.entities.as_extracted().show(name)))


@router.get("/timeline", response_model=Table, dependencies=[READ])
async def timeline(
    request: Request,
    name: shapes.Name,
    corpus: shapes.Name | None = None,
    offset: shapes.Offset = 0,
    limit: shapes.Limit = 100,
    source: Texts = None,
    where: Texts = None,
    since: shapes.Name | None = None,
    until: shapes.Name | None = None,
) -> Response:
    """Give what the documents say about an entity or a topic, in order of date."""
    call, filters = Call(request, corpus), _filters(source, where, since, until)
    await call.await_entities()
    return call.reply(
        await call.read(
            lambda store: store.timeline(name, offset=offset, limit=limit, extract=False, **filters)
        )
    )


@router.post("/entities/merge", response_model=Rows, dependencies=[CHANGE])
async def merge_entities(request: Request, body: Merge) -> Response:
    """Make one entity of two, and give it."""
    return await _corrected(request, body, body.into, lambda own: own.merge(body.name, body.into))


@router.post("/entities/split", response_model=Rows, dependencies=[CHANGE])
async def split_entity(request: Request, body: Split) -> Response:
    """Make a spelling an entity of its own, or tell two things of one name apart."""
    return await _corrected(
        request,
        body,
        body.name,
        lambda own: own.split(body.name, source=body.source, called=body.called),
    )


@router.post("/entities/retype", response_model=Rows, dependencies=[CHANGE])
async def retype_entity(request: Request, body: Retype) -> Response:
    """Give an entity another type."""
    return await _corrected(request, body, body.name, lambda own: own.retype(body.name, body.type))


@router.get(
    "/corrections",
    response_model=list[Row],
    responses={200: {"content": {"text/csv": {}}}},
    dependencies=[READ],
)
async def corrections(
    request: Request, corpus: shapes.Name | None = None, csv: bool = False
) -> Response:
    """Give the corrections; with `csv`, as the file that `kgstore entities load` reads."""
    call, out = Call(request, corpus), io.StringIO()
    if not csv:
        return call.reply(await call.read(_listed))
    await call.read(lambda store: store.entities.export(out))
    return Response(out.getvalue(), media_type="text/csv")


@router.post("/corrections", response_model=list[Row], dependencies=[CHANGE])
async def add_corrections(request: Request, body: Corrections) -> Response:
    """Add corrections, or a glossary, and give all that there are."""
    call, rows = (
        Call(request, body.corpus),
        [Correction(**r.model_dump()) for r in body.corrections],
    )
    await call.read(lambda store: store.entities.add(rows, replace=body.replace))
    return call.reply(await call.read(_listed))


@router.delete("/corrections", status_code=204, dependencies=[CHANGE])
async def undo_corrections(
    request: Request, name: shapes.Name, corpus: shapes.Name | None = None
) -> Response:
    """Forget the corrections of a name."""
    await Call(request, corpus).read(lambda store: store.entities.undo(name))
    return Response(status_code=204)


async def _corrected(
    request: Request, body: Named, shown: str, correct: Callable[[Entities], object]
) -> Response:
    call = Call(request, body.corpus)
    await call.await_entities()
    await call.read(lambda store: correct(store.entities.as_extracted()))
    return call.reply(await call.read(lambda store: store.entities.as_extracted().show(shown)))


def _listed(store: KGStore) -> Rows:
    return [row._asdict() for row in store.entities.corrections()]


def _filters(
    source: list[str] | None, where: list[str] | None, since: str | None, until: str | None
) -> Narrowing:
    return {
        "source": source or (),
        "where": parse_pairs(where or ()),
        "since": since,
        "until": until,
    }
