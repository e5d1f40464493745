"""Storing the graphs of open questions, and reading their replies."""

from kgstore.core.errors import InputError
from kgstore.store.corpus import Corpus, last_erase
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.deletion import delete_graphs, prune
from kgstore.store.reasoning import PATHS_SHOWN, choice_rows, level_paths
from kgstore.store.science import is_current
from kgstore.store.settings import Settings
from kgstore.values.asking import AnswerPath, OpenGraph, OpenQuestion, ReadingWeights, Retrieved
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.options import OPEN, Reasoning
from kgstore.values.replies import Citation, Hit, Reply

NOT_FOUND = "none"
"""The label of the row that stands for no answer."""


def query_parameters(reasoning: Reasoning) -> Row:
    if min(beta := list(map(float, reasoning.beta or (1,)))) < 0:
        raise InputError("For open questions, each beta is a weight of 0 or more.")
    return {**ReadingWeights()._asdict(), "method": reasoning.method_for(OPEN), "beta": beta}


def graphs_of(database: Database, question: OpenQuestion) -> list[Row]:
    """Newest first."""
    rows = database.read("read/question_graphs", keys=[question.key])
    return list(rows[0]["graphs"]) if rows else []


def write_graph(
    database: Database,
    settings: Settings,
    corpus: Corpus,
    question: OpenQuestion,
    graph: OpenGraph,
    precision: str | None,
) -> bool:
    """False if text that it cites has left the store. It replaces no graph of a later corpus."""
    key = settings.graph_key(question.key)
    places = {found.passage.key: f"{key}.p{n}" for n, found in enumerate(graph.retrieved)}
    sentences = list({s.key for found in graph.retrieved for s in found.passage.sentences})
    rows = {
        "question": {"kg_key": question.key, "id": question.id, "text": question.question},
        "graph": {
            **settings.graph_properties(question.key, precision),
            "corpus": corpus.name,
            "corpus_version": corpus.version,
            "corpus_revision": corpus.revision,
            "extractor": settings.options["extractor"],
            "provisional": graph.provisional or None,
        },
        "excerpts": [_excerpt(places[found.passage.key], found) for found in graph.retrieved],
        "readings": [_reading(f"{key}.r{n:02}", r, places) for n, r in enumerate(graph.readings)],
    }

    def write(transaction: Transaction) -> bool:
        held = transaction.run("corpus/stored_keys", sentences=sentences, passages=[])
        if len(held) < len(sentences) or last_erase(transaction) > corpus.revision:
            return False
        for row in transaction.run("read/graphs", keys=[key]):
            stored = row["graph"]
            if is_current(stored, corpus) or stored.get("corpus_revision", 0) > corpus.revision:
                return True
        released = delete_graphs(transaction, [key])
        transaction.run("write/open_graph", **rows)
        prune(transaction, *released)
        return True

    return database.transact(write)


def read_reply(
    database: Database, question: OpenQuestion, graph: str, parameters: Row
) -> Reply | None:
    """None if the graph is gone."""
    rows = choice_rows(database, OPEN, [graph], parameters).get(graph)
    if not rows:
        return None
    best = next(row for row in rows if row["best"])
    found = best["label"] != NOT_FOUND
    pairs = [
        pair
        for level in (best["levels"] if found else ())
        for pair in zip(level_paths(best["text"], level), level["paths"], strict=True)
    ]
    pairs.sort(key=lambda pair: -pair[0].share)
    cited = pairs[0][1]["cited"] if pairs else []
    excerpts = database.read("read/open_passages", graph=graph, method=parameters["method"])
    return Reply(
        id=question.id,
        question=question.question,
        passages=tuple(
            _hit(row)
            for row in excerpts
            if row["rank"] or row["key"] in {c["excerpt"] for c in cited}
        ),
        paths=tuple(path for path, _ in pairs[:PATHS_SHOWN]),
        answer=best["text"] if found else None,
        probability=best["probability"],
        citations=tuple(
            Citation(c["quote"], c["source"], c["page"], c["line"], c["heading"]) for c in cited
        ),
    )


def _hit(row: Row) -> Hit:
    sentences = tuple(Sentence(*fields) for fields in row["sentences"])
    place = row["title"], row["heading"], row["page"], row["record"]
    return Hit.of(StoredPassage(row["key"], 0, *place, sentences), row["score"])


def _excerpt(key: str, found: Retrieved) -> Row:
    passage = found.passage
    properties = {name: getattr(passage, name) for name in ("title", "heading", "page", "record")}
    ranks = {f"rank_{method}": rank for method, rank in found.ranks.items()}
    return {
        "properties": {"kg_key": key, **properties, **found.scores, **ranks},
        "sentences": [sentence.key for sentence in passage.sentences],
    }


def _reading(key: str, reading: AnswerPath, places: dict[str, str]) -> Row:
    own = {"text": reading.answer, "form": reading.form, "way": reading.way, "level": reading.level}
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
