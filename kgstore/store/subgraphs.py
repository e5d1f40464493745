"""Whole graphs as nodes and edges: reading them out of a store, and writing them into another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgstore.core.streams import batched
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.migrations.graphs import earlier_weights
from kgstore.values.relations import RELATIONS
from kgstore.values.tuples import ROLES

LABELS = (
    "Question",
    "Answer",
    "Graph",
    "Context",
    "Inference",
    "Hypothesis",
    "Reading",
    "Excerpt",
    "Sentence",
    "Predicate",
    "Term",
)
EDGE_TYPES = frozenset(
    ("HAS_CHOICE", "HAS_GRAPH", "ABOUT", "SCORES", "TESTS", "CLAIMS", "SUPPORTED_BY", "STATES")
).union(
    ("EMBEDS", "READS", "INFERRED_FROM", *ROLES), (relation.edge for relation in RELATIONS.values())
)
_LOCAL = ("corpus_revision", "removed_from", "imported", "quoted_paths", "quoted_sources")
_READ_AT_ONCE = 16


class Node(NamedTuple):
    key: str
    label: str
    properties: Row


class Edge(NamedTuple):
    start: str
    type: str
    end: str
    properties: Row


class Subgraph(NamedTuple):
    """A graph with its question, and its own copy of all that it shares with others."""

    key: str
    nodes: list[Node]
    edges: list[Edge]


def read_subgraphs(database: Database, keys: Sequence[str], *, vectors: bool) -> Iterator[Subgraph]:
    for batch in batched(keys, _READ_AT_ONCE):
        for row in database.read("read/subgraph", keys=batch, vectors=vectors):
            nodes, edges = [], []
            for labels, properties, leaving in row["nodes"]:
                key = properties.pop("kg_key")
                label = next(label for label in LABELS if label in labels)
                nodes.append(Node(key, label, _portable(properties)))
                edges += [Edge(key, kind, end, _portable(more)) for kind, end, more in leaving]
            inside = {node.key for node in nodes}
            edges = [edge for edge in edges if edge.end in inside and edge.type in EDGE_TYPES]
            edges.sort(key=lambda edge: (*edge[:3], repr(edge.properties)))
            yield Subgraph(row["key"], sorted(nodes, key=lambda node: node.key), edges)


def _portable(properties: Row) -> Row:
    """Without what means something only to a corpus of this store."""
    kept = {
        name: value
        for name, value in sorted(properties.items())
        if value is not None and name not in _LOCAL and not name.startswith("search_")
    }
    if "vector" in kept:  # nine digits give back a 32-bit float exactly, in half the space
        kept["vector"] = [float(f"{value:.9g}") for value in kept["vector"]]
    return kept


def write_subgraph(database: Database, subgraph: Subgraph) -> bool:
    """In one transaction. False if the graph was there already; it then stays as it is."""
    graph = next(node.properties for node in subgraph.nodes if node.key == subgraph.key)

    def write(transaction: Transaction) -> bool:
        if transaction.run("read/graphs", keys=[subgraph.key]):
            return False
        stored: dict[str, Row] = {}
        for label in LABELS:
            rows = [
                {**_without_vector(node.properties), "kg_key": node.key}
                for node in subgraph.nodes
                if node.label == label
            ]
            if rows:
                merged = transaction.run("write/import_nodes", {"label": label}, rows=rows)
                stored |= {row["key"]: row for row in merged}
        marks = {**earlier_weights(graph), "imported": "corpus" in graph or None}
        transaction.run("write/graph_properties", keys=[subgraph.key], properties=marks)
        edges = [
            {
                "start": stored[edge.start]["element"],
                "end": stored[edge.end]["element"],
                "type": edge.type,
                "properties": _without_vector(edge.properties),
                "vector": edge.properties.get("vector"),
            }
            for edge in subgraph.edges
            # Between two shared nodes that were both there, so was the edge.
            if stored[edge.start]["created"] or stored[edge.end]["created"]
        ]
        transaction.run("write/import_edges", rows=edges)
        vectors = {
            n.key: n.properties["vector"] for n in subgraph.nodes if "vector" in n.properties
        }
        if vectors:
            lacking = transaction.run("read/unindexed_predicates", keys=list(vectors))
            pairs = [(row["key"], vectors[row["key"]]) for row in lacking]
            transaction.run("write/predicate_vectors", rows=pairs)
        return True

    return database.transact(write)


def _without_vector(properties: Row) -> Row:
    return {name: value for name, value in properties.items() if name != "vector"}
