"""Listing, counting and deleting stored graphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from kgstore.core.errors import MissingError
from kgstore.core.progress import tracked
from kgstore.core.streams import batched
from kgstore.store.corpus import Corpus, find_corpus
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.deletion import delete_graphs, prune

_DELETED_AT_ONCE = 25


@dataclass(frozen=True)
class Entry:
    """One stored graph."""

    id: str
    """Its question's id; for a situation with no question, its own key."""
    kind: str
    model: str
    settings: str
    graph: str
    """Its key."""
    context: str
    question: str
    gold: str | None
    embedded_by: tuple[str, ...]
    """The KG² weights whose vectors it holds."""
    stale: bool = False
    """Its corpus has changed since its evidence was last looked up."""
    corpus: str | None = None
    withdrawn: bool = False
    """Text that it cited has been removed, so its question must be answered anew."""


def entries(database: Database, ids: Sequence[str] | None = None) -> list[Entry]:
    """Newest first. Each of `ids` is a question's id or a graph's key, and must be stored."""
    ids = [ids] if isinstance(ids, str) else ids
    wanted = [row["key"] for row in database.read("read/graph_keys")] if ids is None else list(ids)
    found = _entries(database, wanted)
    known = {name for entry in found for name in (entry.id, entry.graph)}
    if unknown := [name for name in ids or () if name not in known]:
        raise MissingError(
            f"No question with the id {', '.join(map(repr, unknown[:5]))} is stored. "
            "`kgstore list` shows those that are."
        )
    return found


def entries_between(database: Database, start: int, end: int) -> list[Entry]:
    rows = database.read("read/graph_page", start=start, end=end)
    return entries_of(database, [row["key"] for row in rows])


def entries_of(database: Database, keys: Sequence[str]) -> list[Entry]:
    """Of just these graphs, even if a question has one's key for its id."""
    wanted = set(keys)
    return [entry for entry in _entries(database, keys) if entry.graph in wanted]


def _entries(database: Database, ids: Sequence[str]) -> list[Entry]:
    rows = database.read("read/catalog", ids=ids)
    corpora = {name: find_corpus(database, name) for name in {r["corpus"] for r in rows} if name}
    return [_entry(row, corpora.get(row["corpus"])) for row in rows]


def _entry(row: Row, corpus: Corpus | None) -> Entry:
    version = row.pop("version")
    row["stale"] = row["withdrawn"] or (corpus is not None and corpus.version != version)
    row["embedded_by"] = tuple(row["embedded_by"] or ())
    return Entry(**{**row, "context": row["context"] or "", "question": row["question"] or ""})


def counts(database: Database) -> dict[str, dict[str, int]]:
    rows = sorted(database.read("read/counts"), key=lambda row: row["name"])
    return {
        element + "s": {row["name"]: row["count"] for row in rows if row["element"] == element}
        for element in ("node", "relationship")
    }


def delete(database: Database, graphs: Sequence[str]) -> None:
    """By their keys. A question goes with its last graph."""
    for keys in batched(tracked(graphs, "Deleting", "graph"), _DELETED_AT_ONCE):
        database.transact(partial(delete_some, keys))


def delete_some(keys: list[str], transaction: Transaction) -> None:
    owners = [row["key"] for row in transaction.run("read/owners", keys=keys)]
    transaction.run("history/prune", keys=keys)
    prune(transaction, *delete_graphs(transaction, keys))
    transaction.run("write/prune_questions", keys=owners)
