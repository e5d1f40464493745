"""Routes that read what is stored."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response

from kgstore.service import queries, shapes
from kgstore.service.call import Call
from kgstore.service.rules import READ

router = APIRouter(tags=["Graphs"])
Rows = list[dict[str, Any]]


@router.get("/passages", response_model=Rows, dependencies=[READ])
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


@router.post("/query", response_model=Rows, dependencies=[READ])
async def query(request: Request, body: shapes.Query) -> Response:
    """Run a read-only query. On a Neo4j that kgstore does not run, it needs `--allow-query`. A
    token that may not run Cypher has only those named queries that read one corpus's documents."""
    call, reasoning, parameters = Call(request), body.reasoning(), body.parameters
    if not call.service.cypher:
        raise HTTPException(403, queries.OFF)
    if not call.caller.allow_query:
        if body.query not in queries.CONFINED:
            raise HTTPException(403, queries.NOT_THIS_TOKEN)
        call = Call(request, str(parameters.get("corpus") or ""))
        parameters = parameters | {"corpus": call.options.corpus}
    given = body.query, parameters, reasoning, body.timeout
    return call.reply(await call.read(lambda store: queries.rows(store, *given)))
