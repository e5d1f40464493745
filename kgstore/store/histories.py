"""Who asked which question.

People who ask the same share its graph, so each has an `Asking` of their own. It is written before
the graph, which therefore is never nobody's, and it holds keys and no text.
"""

import json
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from kgstore.core.streams import batched
from kgstore.store import catalog
from kgstore.store.corpus import backend, corpus_key
from kgstore.store.database import Database, Row, Transaction
from kgstore.values.asking import USER
from kgstore.values.contents import Page
from kgstore.values.history import Asked

OWNER = ""
PASSING = "~"
"""Begins the made-up name of whoever asks what is not to be stored."""
_AT_ONCE = 25


class Scope(NamedTuple):
    """Which askings are meant."""

    person: str
    corpora: Sequence[str] | None
    id: str | None = None
    """A question's id or key, or a graph's key."""


def record(database: Database, person: str, corpus: str, subjects: Sequence[str]) -> None:
    """Each subject is the key of a question, or of a graph that has none. Asking again writes
    nothing while the corpus stays the same, so a stored answer waits for no writer."""
    place = {"person": person, "corpus": corpus, "corpus_key": corpus_key(database, corpus)}
    rows = database.read("history/unrecorded", subjects=list(dict.fromkeys(subjects)), **place)
    if rows:
        database.write("history/record", subjects=[row["subject"] for row in rows], **place)


def graphs(database: Database, scope: Scope, start: int, end: int) -> Page[catalog.Entry]:
    (found,) = database.read("history/graphs", **scope._asdict(), start=start, end=end)
    return Page(tuple(catalog.entries_of(database, found["keys"])), found["total"])


def questions(
    database: Database, scope: Scope, words: Sequence[str], start: int, end: int
) -> Page[Asked]:
    chosen = {"words": words, "start": start, "end": end, "backend": backend(database)}
    (found,) = database.read("history/questions", **scope._asdict(), **chosen)
    return Page(tuple(map(_asked, found["page"])), found["total"])


def forget(database: Database, scope: Scope) -> int:
    """A graph goes with its last asking. Returns how many questions the person had of these."""
    rows = database.read("history/askings", **scope._asdict())
    _forget(database, rows)
    return sum(row["answered"] for row in rows)


def forget_passing(database: Database, prefix: str, seconds: int) -> None:
    """Of the names that begin so, the askings that are at least this old."""
    age = seconds * 1000 or -(2**62)  # a clock may be set back
    _forget(database, database.read("history/passing", prefix=prefix, age=age))


def _forget(database: Database, rows: Sequence[Row]) -> None:
    def forget_some(some: list[Row], transaction: Transaction) -> None:
        left = transaction.run("history/forget", rows=some)
        catalog.delete_some([row["key"] for row in left], transaction)

    for some in batched(rows, _AT_ONCE):
        database.transact(partial(forget_some, some))


def _asked(row: Row) -> Asked:
    row["history"] = tuple({"role": USER, "text": text} for text in row["history"] or ())
    row["filters"] = {k: v for k, v in json.loads(row["filters"] or "{}").items() if v}
    row["labels"] = tuple(label for label, _ in row["choices"])
    row["choices"] = tuple(text for _, text in row["choices"])
    return Asked(**row)
