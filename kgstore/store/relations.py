"""The edges between a corpus's documents: versions, and the authors' links."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from kgstore.store.corpus import Corpus
from kgstore.store.database import Database, Row, Transaction
from kgstore.values.fields import field_of


class Described(NamedTuple):
    key: str
    edition: str
    path: str
    source: str
    uploaded: bool
    title: str
    date: str | None
    date_from: str | None
    version: str | None
    version_from: str | None
    fields: dict[str, str]
    supersedes: dict[str, float]
    """The scores, by the older documents' keys."""
    sketch: list[int]
    targets: list[str]
    """Of its links."""
    anchors: list[str]
    outlined: bool
    linked: str | None
    """A hash of all that its links were made from."""


def descriptions(database: Database | Transaction, corpus: Corpus) -> list[Described]:
    def described(fields: list[Any], supersedes: list[Any], **rest: Any) -> Described:
        own = {field_of(name): value for name, value in fields}
        return Described(fields=own, supersedes=dict(supersedes), **rest)

    return [described(**row) for row in database.read("corpus/descriptions", corpus=corpus.key)]


def dates_and_versions(
    database: Database, passages: Sequence[str]
) -> dict[str, tuple[str | None, str | None]]:
    rows = database.read("read/dates_and_versions", keys=list(passages))
    return {row["key"]: (row["date"], row["version"]) for row in rows}


def write_versions(
    transaction: Transaction, corpus: Corpus, older: dict[str, dict[str, float]]
) -> None:
    """By a document's key, all that it supersedes."""
    rows = [(key, list(scores.items())) for key, scores in older.items()]
    transaction.run("corpus/supersede", corpus=corpus.key, rows=rows)


def outlines(transaction: Transaction, keys: Collection[str]) -> dict[str, Row]:
    """By document: its `sections`, and those of its `passages` that have links or anchors."""
    return {row["key"]: row for row in transaction.run("corpus/outlines", keys=list(keys))}


def write_links(
    transaction: Transaction, linked: dict[str, str], links: Sequence[tuple[str, str]]
) -> None:
    """Replace the links of these documents. Each link has the keys of its passage and target."""
    transaction.run("corpus/unlink_documents", rows=list(linked.items()))
    transaction.run("corpus/link_documents", rows=links)
