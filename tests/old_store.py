"""The stores of released formats, in fixtures/store-N."""

import gzip
import json
from pathlib import Path

import pytest

from conftest import raw, wipe


def folder(format):
    return Path(__file__).parent / f"fixtures/store-{format}"


def recorded(name, format):
    lines = (folder(format) / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def graph(format):
    """Its nodes, its edges, and the properties of its Store node."""
    lines = gzip.decompress((folder(format) / "graph.jsonl.gz").read_bytes()).splitlines()
    rows = list(map(json.loads, lines))
    nodes = {row["key"]: row for row in rows if "key" in row}
    store = nodes.pop("kgstore", {"properties": {"kg_key": "kgstore", "format": format}})
    return list(nodes.values()), [row for row in rows if "type" in row], store["properties"]


def upgrade(database):
    """With no copy first, which would restart the shared server."""
    from kgstore.store.migrations.upgrade import run_pending_steps

    run_pending_steps(database, backed_up=True)


def covers(new, old):
    """Whether `new` says all that `old` does. It may have more fields."""
    if isinstance(old, dict):
        return all(name in new and covers(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(covers, new, old))
    return new == (pytest.approx(old, abs=1e-9) if isinstance(old, float) else old)


def load(database, format):
    """Puts it in place of the shared store, faster than a restore."""
    wipe(database)
    nodes, edges, store = graph(format)
    for node in nodes:
        if node["labels"] == ["Corpus"]:
            index = node["properties"]["index"]
            raw(
                database,
                f"CREATE FULLTEXT INDEX kgstore_search_{index} FOR (n:Sentence) ON EACH "
                f"[n.search_{index}] OPTIONS {{indexConfig: {{`fulltext.analyzer`: 'english'}}}}",
            )
    made = raw(
        database,
        "UNWIND $nodes AS row CREATE (n:$(row.labels)) SET n = row.properties "
        "RETURN row.key AS key, elementId(n) AS element",
        nodes=nodes,
    )
    raw(
        database,
        "CYPHER replan=force "
        "UNWIND $edges AS row MATCH (a) WHERE elementId(a) = $elements[row.start] "
        "MATCH (b) WHERE elementId(b) = $elements[row.end] "
        "CREATE (a)-[r:$(row.type)]->(b) SET r = row.properties",
        edges=edges,
        elements={row["key"]: row["element"] for row in made},
    )
    raw(database, "MATCH (s:Store) SET s = $store", store=store)


def lost(database, format):
    """Its nodes and edges that the store no longer has with all their labels and properties."""
    nodes, edges, _ = graph(format)
    now = {
        row["key"]: row
        for row in raw(
            database,
            "MATCH (n) RETURN n.kg_key AS key, labels(n) AS labels, properties(n) AS properties, "
            "[(n)-[r]->(m) | {type: type(r), end: m.kg_key, properties: properties(r)}] AS edges",
        )
    }

    def keeps(new, old):
        return all(
            new["properties"].get(name) == value for name, value in old["properties"].items()
        )

    return [
        node
        for node in nodes
        if not (new := now.get(node["key"]))
        or not (keeps(new, node) and set(node["labels"]) <= set(new["labels"]))
    ] + [
        edge
        for edge in edges
        if not any(
            (new["type"], new["end"]) == (edge["type"], edge["end"]) and keeps(new, edge)
            for new in now.get(edge["start"], {"edges": []})["edges"]
        )
    ]
