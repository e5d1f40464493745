"""Taking removed text out of the graphs that cite it.

Every score of a graph may rest on any sentence that it read, so the whole graph is emptied. Its
`Graph` node stays, marked `withdrawn`, and so does its question. The node remembers which files
the answer quoted, for a later erase.
"""

import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kgstore.core.streams import batched
from kgstore.store import catalog, marks, reasoning, replies
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.deletion import delete_graphs, prune
from kgstore.values.asking import OpenQuestion
from kgstore.values.options import DEFAULT, OPEN, PAPER, SCIENCE, Reasoning

_AT_ONCE = 25
_CONTENT = ("embedded_by", "scoring_only", "imported", "weights", "remarks")


class Remnant(NamedTuple):
    """What graphs have of a file that is not in their corpus."""

    path: str | None
    """None if it is known only from an import, or from format 1."""
    source: str
    graphs: list[Row]
    """The `key` and `built_at` of each."""

    def came_from(self, path: Path) -> bool:
        """Whether the file was at or under this absolute path."""
        if self.path:
            return Path(self.path).is_relative_to(path)
        # All that is known is how the path ended.
        parts = PurePosixPath(self.source).parts
        return any(path.parts[-n:] == parts[:n] for n in range(1, len(parts) + 1))


def remnants(database: Database, corpus: str, *, erase: bool) -> list[Remnant]:
    """The text that format 2 left behind. For an `erase`, also that of imported graphs, and the
    files that withdrawn answers and marks quoted."""
    rows = database.read("corpus/still_cited", name=corpus, imported=erase)
    rows += database.read("corpus/once_quoted", name=corpus) if erase else []
    marked = marks.sources(database, corpus) if erase else []
    return [Remnant(**row) for row in rows] + [Remnant(None, source, []) for source in marked]


def clear(
    database: Database, corpus: str, is_meant: Callable[[Remnant], bool], *, erase: bool
) -> int:
    """Withdraw the graphs that hold these remnants. With `erase`, delete those whose answer quoted
    one, along with their questions. Returns how many were deleted."""

    def graphs(query: str, **more: bool) -> list[Row]:
        found = (Remnant(**row) for row in database.read(query, name=corpus, **more))
        return [graph for remnant in filter(is_meant, found) for graph in remnant.graphs]

    withdraw(database, graphs("corpus/still_cited", imported=erase))
    keys = list({graph["key"] for graph in graphs("corpus/once_quoted")}) if erase else []
    catalog.delete(database, keys)
    if erase:
        marks.erase(database, corpus, lambda source: is_meant(Remnant(None, source, [])))
    return len(keys)


def withdraw(database: Database, graphs: Iterable[Row]) -> None:
    """Each is a `key` and a `built_at`. One that has been built anew since then stays."""
    for some in batched({graph["key"]: graph["built_at"] for graph in graphs}.items(), _AT_ONCE):
        database.transact(partial(_withdraw, dict(some)))


def _withdraw(built: dict[str, int], transaction: Transaction) -> None:
    rows = transaction.run("read/cited_files", keys=list(built))
    rows = [row for row in rows if row["graph"]["built_at"] == built[row["key"]]]
    emptied = [_emptied(transaction, row) for row in rows if row["question"]]
    prune(transaction, *delete_graphs(transaction, [row["key"] for row in rows]))
    transaction.run("write/withdrawn", rows=emptied)


def _emptied(transaction: Transaction, row: Row) -> Row:
    names, graph = _quoted(transaction, row["graph"]), row["graph"]
    files = [(path or "", source) for path, source in row["files"] if source in names]
    properties = {name: value for name, value in graph.items() if name not in _CONTENT} | {
        "withdrawn": True,
        "built_at": graph["built_at"] + 1,  # which tells a reader that it was overtaken
        "quoted_paths": [path for path, _ in files],
        "quoted_sources": [source for _, source in files],
    }
    return {"question": row["question"], "graph": properties}


def _quoted(transaction: Transaction, graph: Row) -> set[str | None]:
    """The names of the files that its answer quotes, by the default method."""
    key = graph["kg_key"]
    if graph["kind"] == OPEN:
        reply = replies.read_reply(transaction, OpenQuestion(question=key), graph, Reasoning())
        written = (cited for sentence in reply.written for cited in sentence.citations)
        return {cited.source for cited in (*reply.citations, *reply.older, *written)}
    if not graph.get("embedded_by"):  # it has not given an answer yet
        return set()
    preset = PAPER if json.loads(graph["options"]).get("filters") else DEFAULT
    parameters = reasoning.query_parameters(Reasoning(preset=preset), SCIENCE, graph)
    parameters["model"] = graph["embedded_by"][-1]
    rows = reasoning.choice_rows(transaction, SCIENCE, [key], parameters)[key]
    return {step.source for path in reasoning.shown_paths(rows) for step in path.steps}
