"""Storing the graphs of open questions."""

import json
from collections.abc import Callable

from kgstore.core.errors import ChangedError
from kgstore.store.corpus import Corpus
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.deletion import delete_graphs, prune
from kgstore.store.science import is_outdated
from kgstore.store.settings import Settings
from kgstore.values.asking import USER, AnswerPath, OpenGraph, OpenQuestion, Retrieved, Turn


def stored_question(database: Database, graph: str) -> OpenQuestion:
    (row,) = database.read("read/open_question", graph=graph)
    history = [Turn(USER, text) for text in row.pop("history") or ()]
    filters = json.loads(row.pop("filters") or "{}")
    return OpenQuestion(**row, **filters, history=history)


def graphs_of(database: Database, question: OpenQuestion) -> list[Row]:
    """Newest first."""
    rows = database.read("read/question_graphs", keys=[question.key])
    return list(rows[0]["graphs"]) if rows else []


def writing(
    settings: Settings,
    corpus: Corpus,
    question: OpenQuestion,
    graph: OpenGraph,
    precision: str | None,
) -> Callable[[Transaction], None]:
    """It replaces no graph of a later corpus. A ChangedError if text that it cites is gone."""
    key = settings.graph_key(question.key)
    places = {found.passage.key: f"{key}.p{n}" for n, found in enumerate(graph.retrieved)}
    rows = {
        "question": _question(question),
        "graph": {
            **settings.graph_properties(question.key, precision),
            "corpus": corpus.name,
            "corpus_version": corpus.version,
            "corpus_revision": corpus.revision,
            "extractor": settings.options["extractor"],
            "provisional": graph.provisional or None,
            "remarks": json.dumps(graph.remarks._asdict()) if any(graph.remarks) else None,
        },
        "excerpts": [_excerpt(places[found.passage.key], found) for found in graph.retrieved],
        "readings": [_reading(f"{key}.r{n:02}", r, places) for n, r in enumerate(graph.readings)],
    }

    def write(transaction: Transaction) -> None:
        if len(transaction.run("read/held_passages", keys=list(places))) < len(places):
            raise ChangedError(f"The corpus {corpus.name!r} keeps changing. Ask again.")
        earlier = transaction.run("read/graphs", keys=[key])
        if not all(is_outdated(row["graph"], corpus) for row in earlier):
            return
        released = delete_graphs(transaction, [row["key"] for row in earlier])
        transaction.run("write/open_graph", **rows)
        prune(transaction, *released)

    return write


def _question(question: OpenQuestion) -> Row:
    """Without the assistant's turns, which may hold text that is removed later."""
    filters = {**question.filters._asdict(), "where": dict(question.filters.where)}
    return {
        "kg_key": question.key,
        "id": question.id,
        "text": question.question,
        "history": [text for role, text in question.turns if role == USER] or None,
        "filters": json.dumps(filters) if question.filters else None,
    }


def _excerpt(key: str, found: Retrieved) -> Row:
    passage = found.passage
    properties = {name: getattr(passage, name) for name in ("title", "heading", "page", "record")}
    ranks = {f"rank_{method}": rank for method, rank in found.ranks.items()}
    return {
        "properties": {"kg_key": key, **properties, **found.scores, **ranks},
        "sentences": [(s.key, found.sentences.get(s.key, {})) for s in passage.sentences],
    }


def _reading(key: str, reading: AnswerPath, places: dict[str, str]) -> Row:
    own: Row = {
        "text": reading.answer,
        "form": reading.form,
        "way": reading.way,
        "level": reading.level,
    }
    own |= {"outcome": reading.outcome, "items": reading.items or None}
    own |= {"working": reading.working or None}
    return {
        "properties": {"kg_key": key, **own, **reading.scores, **reading.shares},
        "hops": [
            {
                "sentence": sentence.key,
                "properties": {
                    "rank": rank,
                    "link": link,
                    "heading": passage.heading,
                    "excerpt": places[passage.key],
                },
            }
            for rank, (passage, sentence, link) in enumerate(reading.hops, 1)
        ],
    }
