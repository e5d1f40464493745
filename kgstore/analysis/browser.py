"""Text to paste into Neo4j Browser, and links that open it."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from kgstore.analysis.named_queries import named_queries
from kgstore.runtime.server import USERNAME, Running
from kgstore.store.queries import literal
from kgstore.values.options import Reasoning


def graph_query(graph_key: str) -> str:
    return _filled("question-graph", {"id": graph_key})


def entity_query(corpus: str, backend: str) -> str:
    return _filled("entity-graph", {"corpus": corpus}, backend)


def _filled(name: str, given: Mapping[str, Any], backend: str | None = None) -> str:
    """A named query with no parameter left to set."""
    query = named_queries()[name]
    values = query.parameters(given, Reasoning(), backend=backend)
    body = re.sub(r"^ *//.*\n", "", query.text, flags=re.MULTILINE)
    return re.sub(r"\$(\w+)", lambda match: literal(values[match[1]]), body).strip()


def link(running: Running, query: str | None) -> str:
    fields = {"dbms": running.bolt_url.replace("//", f"//{USERNAME}@")}
    if query:
        fields |= {"cmd": "edit", "arg": query}
    return f"{running.browser_url}?{urlencode(fields, quote_via=quote)}"
