"""Routes that read what is stored."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response

from kgstore import Explanation
from kgstore.core.limits import ID_CHARACTERS
from kgstore.service import limits, queries, shapes
from kgstore.service.call import Call
from kgstore.store.catalog import Entry

router = APIRouter(tags=["Graphs"])
Id = Annotated[
    str, Path(max_length=ID_CHARACTERS, description="A question's id, or a graph's key.")
]
Limit = Annotated[int, Query(ge=1, le=limits.ROWS)]
Rows = list[dict[str, Any]]


@router.get("/questions", response_model=list[Entry])
async def questions(request: Request, limit: Limit = 100) -> Response:
    """List the stored graphs with their questions, newest first."""
    call = Call(request)
    return call.reply(await call.read(lambda store: store.graphs()[:limit]))


@router.get("/questions/{id:path}/explanation", response_model=Explanation)
async def explanation(request: Request, id: Id, corpus: shapes.Name | None = None) -> Response:
    """Say why a stored question got its answer. If its text was removed, it is answered anew."""
    call = Call(request, corpus)
    entries = await call.read(lambda store: store.graphs([id]))
    run = call.queue if any(entry.withdrawn for entry in entries) else call.read
    return call.reply(await run(lambda store: store.explain(id)))


@router.get("/questions/{id:path}/graph", response_model=shapes.Graph)
async def graph(request: Request, id: Id, corpus: shapes.Name | None = None) -> Response:
    """Give a stored question's nodes and edges."""
    call = Call(request, corpus)
    return call.reply(await call.read(lambda store: store.graph(id)))


@router.get("/entities", response_model=Rows)
async def entities(
    request: Request,
    name: shapes.Asked | None = None,
    corpus: shapes.Name | None = None,
    limit: Limit = 50,
) -> Response:
    """Give the rows of the query `entity`; with no name, those of `main-entities`."""
    call = Call(request, corpus)
    corpus = call.options.corpus
    return call.reply(await call.read(lambda store: queries.entities(store, corpus, name, limit)))


@router.get("/passages", response_model=Rows)
async def passages(
    request: Request,
    source: shapes.Asked,
    line: Annotated[int, Query(ge=0, lt=2**31)],
    corpus: shapes.Name | None = None,
) -> Response:
    """Give the passages around a citation: the rows of the query `passage`."""
    call = Call(request, corpus)
    given = {"source": source, "line": line, "corpus": call.options.corpus}
    return call.reply(await call.read(lambda store: queries.rows(store, "passage", given)))


@router.post("/query", response_model=Rows)
async def query(request: Request, body: shapes.Query) -> Response:
    """Run a read-only query. On a Neo4j that kgstore does not run, it needs `--allow-query`."""
    call, reasoning = Call(request), body.reasoning()
    if not call.service.cypher:
        raise HTTPException(403, queries.OFF)
    given = body.query, body.parameters, reasoning, body.timeout
    return call.reply(await call.read(lambda store: queries.rows(store, *given)))
