"""Read-only queries for callers that are not at this machine's keyboard."""

import json
from collections.abc import Mapping
from typing import Any, Unpack

from kgstore import Connections, InputError, KGStore, Reasoning
from kgstore.api import QUERY_SECONDS
from kgstore.service import limits
from kgstore.values.filters import Narrowing

OFF = (
    "Queries are off, since Cypher on another Neo4j can read that server's files and call URLs. "
    "Start kgstore with --allow-query to turn them on."
)
CONFINED = (
    "block",
    "changes",
    "corpus-inferences",
    "entity",
    "entity-chains",
    "main-entities",
    "outline",
    "passage",
    "shared-entities",
    "term-facts",
)
"""The named queries that read their `corpus` alone, and nobody's questions."""
NOT_THIS_TOKEN = (
    "This token may not run Cypher, which reads every corpus and everyone's questions. "
    f"It has these named queries: {', '.join(CONFINED)}."
)


def is_safe() -> bool:
    """kgstore's own Neo4j is set up to read neither files nor URLs, and has no plug-ins."""
    return not Connections().completed().neo4j_uri


def rows(
    store: KGStore,
    query: str,
    parameters: Mapping[str, Any],
    reasoning: Reasoning | None = None,
    timeout: float = QUERY_SECONDS,
    **filters: Unpack[Narrowing],
) -> list[dict[str, Any]]:
    found, size = [], 0
    for row in store.query(query, parameters, reasoning=reasoning, timeout=timeout, **filters):
        found.append(row)
        size += len(json.dumps(row))
        if len(found) > limits.ROWS or size > limits.ROWS_BYTES:
            raise InputError(
                f"The result is past the limit of {limits.ROWS:,} rows or "
                f"{limits.ROWS_BYTES // 10**6} MB. Add a LIMIT, or use `kgstore query`."
            )
    return found


def entities(
    store: KGStore,
    corpus: str,
    name: str | None,
    limit: int,
    type: str = "*",
    search: str = "*",
    **filters: Unpack[Narrowing],
) -> list[dict[str, Any]]:
    given = {"corpus": corpus, "limit": limit}
    if name:
        return rows(store, "entity", {**given, "name": name}, **filters)
    return rows(store, "main-entities", {**given, "type": type, "search": search}, **filters)
