"""Marks. They are their author's, so they outlast the question's graph and the document."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict

from kgstore.core.keys import content_key
from kgstore.store.database import Database, Row
from kgstore.values.asking import USER
from kgstore.values.contents import Page
from kgstore.values.history import Mark, Quote


def mark_key(person: str, corpus: str, id: str, question: str) -> str:
    return content_key("mark", person, corpus, id, question)


def write(database: Database, mark: Mark, cited: Sequence[str]) -> Mark:
    """It replaces the one of its key. `cited` are the files that its `given` answer came from."""
    own = [turn["text"] for turn in mark.history if turn["role"] == USER]
    plain = ("corpus", "id", "question", "right", "given", "answer", "unanswerable")
    properties = {name: getattr(mark, name) for name in plain} | {
        "kg_key": mark.key,
        "person": mark.person or "",
        "history": own,
        "conversation": json.dumps(mark.history) if len(own) < len(mark.history) else None,
        "filters": json.dumps(mark.filters),
        "passages": json.dumps(list(map(asdict, mark.passages))),
        "sources": sorted({*cited, *(passage.source for passage in mark.passages)}),
    }
    return _mark(database.write("marks/write", mark=properties)[0]["mark"])


def page(database: Database, person: str | None, corpus: str, start: int, end: int) -> Page[Mark]:
    """With no person, everyone's."""
    (found,) = database.read("marks/page", person=person, corpus=corpus, start=start, end=end)
    return Page(tuple(map(_mark, found["page"])), found["total"])


def verdicts(database: Database, keys: Sequence[str]) -> dict[str, bool]:
    return {row["key"]: row["right"] for row in database.read("marks/verdicts", keys=keys)}


def delete(database: Database, person: str | None, corpus: str, key: str) -> bool:
    return bool(database.write("marks/delete", person=person, corpus=corpus, key=key)[0]["deleted"])


def sources(database: Database, corpus: str) -> list[str]:
    return [row["source"] for row in database.read("marks/sources", corpus=corpus)]


def erase(database: Database, corpus: str, is_meant: Callable[[str], bool]) -> None:
    """Delete those that quote a file whose name is meant."""
    meant = list(filter(is_meant, sources(database, corpus)))
    database.write("marks/erase", corpus=corpus, sources=meant)


def _mark(row: Row) -> Mark:
    own = [{"role": USER, "text": text} for text in row["history"]]
    return Mark(
        key=row["kg_key"],
        person=row["person"] or None,
        **{name: row[name] for name in ("corpus", "id", "question", "right", "unanswerable")},
        history=tuple(json.loads(row["conversation"]) if "conversation" in row else own),
        filters=json.loads(row["filters"]),
        given=row.get("given"),
        answer=row.get("answer"),
        passages=tuple(Quote(**each) for each in json.loads(row["passages"])),
        marked_at=row["at"],
    )
