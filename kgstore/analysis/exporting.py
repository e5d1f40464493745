"""Writing graphs as JSON Lines, GraphML or CSV."""

import csv
import json
from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

from kgstore.core.keys import content_key
from kgstore.core.progress import tracked
from kgstore.core.safe_text import csv_cell, visible
from kgstore.core.streams import Counted
from kgstore.store.catalog import entries
from kgstore.store.database import Database, Row
from kgstore.store.subgraphs import Subgraph, read_subgraphs
from kgstore.values.options import check_choice

EXPORT_FORMAT = 1  # of JSON Lines records; it does not follow the store's format
_NUMBERS: tuple[str, ...] = ("score", "logp", "prior", "entailment", "plausibility", "tokens")
_NUMBERS += ("rank", "similarity", "evidence", "confidence")


def export(database: Database, out: TextIO, ids: Sequence[str] | None, format: str) -> int:
    check_choice("export format", format, FORMATS)
    keys = sorted(entry.graph for entry in entries(database, ids))
    graphs = Counted(read_subgraphs(database, keys, vectors=format == "jsonl"), like=keys)
    _WRITERS[format](tracked(graphs, "Exporting", "graph"), out)
    return len(keys)


def _json_lines(graphs: Iterable[Subgraph], out: TextIO) -> None:
    for key, nodes, edges in graphs:
        record = {
            "format": EXPORT_FORMAT,
            "graph": key,
            "nodes": [node._asdict() for node in nodes],
            "edges": [edge._asdict() for edge in edges],
        }
        out.write(json.dumps(record, separators=(",", ":")) + "\n")


def _graphml(graphs: Iterable[Subgraph], out: TextIO) -> None:
    import networkx

    def attributes(properties: Row) -> Row:
        # GraphML has no lists, and XML no control characters.
        plain = {k: json.dumps(v) if isinstance(v, list) else v for k, v in properties.items()}
        return {k: visible(v) if isinstance(v, str) else v for k, v in plain.items()}

    whole: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for _, nodes, edges in graphs:
        for key, label, properties in nodes:
            whole.add_node(key, **attributes(properties), labels=f":{label}")
        for edge in edges:
            more = attributes(edge.properties)
            whole.add_edge(edge.start, edge.end, content_key(edge), **more, type=edge.type)
    for line in networkx.generate_graphml(whole):
        out.write(line + "\n")


def _csv(graphs: Iterable[Subgraph], out: TextIO) -> None:
    """A row for each edge, with the text at both of its ends."""
    writer = csv.writer(out, lineterminator="\n")
    ends = [f"{end}_{part}" for end in ("start", "end") for part in ("key", "label", "text")]
    writer.writerow(["question_id", "graph", "type", *ends, *_NUMBERS])
    for key, nodes, edges in graphs:
        cells = {node.key: (node.key, node.label, node.properties.get("text")) for node in nodes}
        question = next((n.properties["id"] for n in nodes if n.label == "Question"), None)
        for edge in edges:
            numbers = map(edge.properties.get, _NUMBERS)
            row = [question, key, edge.type, *cells[edge.start], *cells[edge.end], *numbers]
            writer.writerow(map(csv_cell, row))


_WRITERS: dict[str, Callable[[Iterable[Subgraph], TextIO], None]] = {
    "jsonl": _json_lines,
    "graphml": _graphml,
    "csv": _csv,
}
FORMATS = tuple(_WRITERS)
