"""Storing the graphs of open questions, and reading their replies."""

from kgstore.core.errors import ChangedError, InputError
from kgstore.store.corpus import Corpus
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.deletion import delete_graphs, prune
from kgstore.store.reasoning import PATHS_SHOWN, choice_rows, level_paths
from kgstore.store.science import is_outdated
from kgstore.store.settings import Settings
from kgstore.values.asking import AnswerPath, OpenGraph, OpenQuestion, ReadingWeights, Retrieved
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.options import OPEN, Reasoning
from kgstore.values.replies import Citation, Hit, Reply
from kgstore.values.results import Path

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
) -> None:
    """It replaces no graph of a later corpus. A ChangedError if text that it cites is gone."""
    key = settings.graph_key(question.key)
    places = {found.passage.key: f"{key}.p{n}" for n, found in enumerate(graph.retrieved)}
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

    def write(transaction: Transaction) -> None:
        if len(transaction.run("read/held_passages", keys=list(places))) < len(places):
            raise ChangedError(f"The corpus {corpus.name!r} keeps changing. Ask again.")
        for row in transaction.run("read/graphs", keys=[key]):
            if not is_outdated(row["graph"], corpus):
                return
        released = delete_graphs(transaction, [key])
        transaction.run("write/open_graph", **rows)
        prune(transaction, *released)

    database.transact(write)


def best_paths(rows: list[Row]) -> list[tuple[Path, Row]]:
    """Those to the answer, each with its row. The first is the one that is cited."""
    best = next(row for row in rows if row["best"])
    pairs = [
        pair
        for level in (best["levels"] if best["label"] != NOT_FOUND else ())
        for pair in zip(level_paths(best["text"], level), level["paths"], strict=True)
    ]
    return sorted(pairs, key=lambda pair: -pair[0].share)


def read_reply(database: Database, question: OpenQuestion, graph: str, parameters: Row) -> Reply:
    rows = choice_rows(database, OPEN, [graph], parameters).get(graph)
    if not rows:
        raise ChangedError(f"The graph of question {question.id} keeps being deleted. Ask again.")
    best, pairs = next(row for row in rows if row["best"]), best_paths(rows)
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
        answer=best["text"] if pairs else None,
        probability=best["probability"],
        citations=tuple(
            Citation(c["quote"], c["source"], c["page"], c["line"], c["heading"]) for c in cited
        ),
    )


def _hit(row: Row) -> Hit:
    sentences = tuple(map(Sentence.of, row["sentences"]))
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
