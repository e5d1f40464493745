"""Storing science graphs and tuples, and reading them back for KG²."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kgstore.core.errors import ChangedError
from kgstore.core.keys import content_key
from kgstore.store import replies
from kgstore.store.corpus import Corpus, current_editions
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.deletion import delete_graphs, prune
from kgstore.store.passages import hold_sentences
from kgstore.store.questions import write_questions
from kgstore.store.reasoning import choice_rows
from kgstore.store.settings import Settings
from kgstore.store.tuples import Extractions, add_predicates, add_sentences
from kgstore.values.asking import AnswerPath
from kgstore.values.documents import Sentence
from kgstore.values.options import OPEN, Reasoning
from kgstore.values.question import Question
from kgstore.values.results import SCORE_DIGITS
from kgstore.values.science import (
    Evidence,
    Hypothesis,
    ScienceGraph,
    StoredGraph,
    StoredHypothesis,
    StoredPredicate,
    StoredSupport,
)
from kgstore.values.weights import SCORERS


class Searched(NamedTuple):
    corpus: Corpus
    version: str
    """The corpus's, or empty if that changed during the search."""
    walked: bool = False
    """Whether its graph was walked and read too."""

    @property
    def properties(self) -> Row:
        return {
            "corpus_version": self.version,
            "corpus_revision": self.corpus.revision,
            "walked": self.walked or None,
        }


def write_graphs(
    database: Database,
    settings: Settings,
    searched: Searched,
    built: Sequence[tuple[Question, ScienceGraph]],
    extractions: Extractions,
    precision: str | None = None,
) -> None:
    """One transaction for them all. None takes the place of a graph from a later corpus.
    A ChangedError if text that they cite has left the corpus, since it must not come back."""
    corpus, extractor = searched.corpus, str(settings.options["extractor"])
    by_key = {settings.graph_key(question.key): (question, graph) for question, graph in built}

    def is_replaced(graph: Row) -> bool:
        is_poorer = searched.walked and not graph.get("walked") and is_current(graph, corpus)
        return is_poorer or is_outdated(graph, corpus)

    def sort_stored(reader: Database | Transaction) -> tuple[list[str], set[str]]:
        rows = reader.read("read/graphs", keys=list(by_key))
        outdated = [row["key"] for row in rows if is_replaced(row["graph"])]
        return outdated, {row["key"] for row in rows} - set(outdated)

    def retire(transaction: Transaction) -> None:
        outdated, _ = sort_stored(transaction)
        transaction.run("write/graph_properties", keys=outdated, properties={"embedded_by": None})

    def write(transaction: Transaction) -> None:
        outdated, current = sort_stored(transaction)
        new = {key: pair for key, pair in by_key.items() if key not in current}
        hypotheses = {
            _hypothesis_key(key, corpus, position): hypothesis
            for key, (_, graph) in new.items()
            for position, hypothesis in enumerate(graph.hypotheses)
        }
        cited = [support.sentence for h in hypotheses.values() for support in h.supports]
        _require_held(transaction, corpus, cited)
        released = delete_graphs(transaction, outdated)
        write_questions(transaction, [question for question, _ in new.values()])
        add_sentences(transaction, corpus, extractor, cited, extractions)
        rows = [_row(settings, searched, *pair, extractions, precision) for pair in new.values()]
        transaction.run("write/science", graphs=rows)
        add_predicates(transaction, extractor, {k: h.extractions for k, h in hypotheses.items()})
        prune(transaction, *released)

    if sort_stored(database)[0]:
        database.transact(retire)  # first, so that a reader can tell that it was overtaken
    database.transact(write)


def _require_held(transaction: Transaction, corpus: Corpus, cited: Sequence[Sentence]) -> None:
    """Neo4j has an Elasticsearch corpus's sentences only once they are cited or extracted."""
    editions = current_editions(transaction, {sentence.edition for sentence in cited})
    doubtful = list({sentence.key for sentence in cited if sentence.edition not in editions})
    if len(transaction.run("read/held_sentences", keys=doubtful)) < len(doubtful):
        raise ChangedError(f"The corpus {corpus.name!r} keeps changing. Ask again.")


def is_current(graph: Row, corpus: Corpus | None) -> bool:
    """Whether it may be answered from. With no corpus, only an imported one may."""
    if graph.get("withdrawn") or corpus is None:
        return bool(graph.get("imported") and not graph.get("withdrawn"))
    return graph["corpus_version"] == corpus.version and not graph.get("provisional")


def is_outdated(graph: Row, corpus: Corpus) -> bool:
    """Whether one that was built from this version of the corpus should take its place."""
    is_later = graph.get("corpus_revision", 0) > corpus.revision and not graph.get("withdrawn")
    return not is_current(graph, corpus) and not is_later


def renew(database: Database, searched: Searched, supports: Mapping[str, Evidence]) -> set[str]:
    """Of these graphs, mark as current those that cite just these sentences. Returns their keys."""

    def write(transaction: Transaction) -> set[str]:
        same = [
            row
            for row in transaction.run("read/evidence", keys=list(supports))
            if not row["walked"]
            and list(map(set, row["sentences"]))
            == [{support.sentence.key for support in found} for found in supports[row["key"]]]
        ]
        keys = [row["key"] for row in same if (row["revision"] or 0) <= searched.corpus.revision]
        transaction.run("write/graph_properties", keys=keys, properties=searched.properties)
        cited = [support.sentence for key in keys for found in supports[key] for support in found]
        hold_sentences(transaction, searched.corpus, cited)
        return {row["key"] for row in same}

    return database.transact(write) if supports else set()


def unextracted_sentences(
    database: Database, corpus: Corpus, versions: Sequence[str], most: int
) -> int:
    """Exact up to `most`."""
    given: Row = {"corpus": corpus.key, "versions": list(versions), "most": most}
    return int(database.read("read/unextracted_sentences", **given)[0]["sentences"])


def probabilities(database: Database, readings: Sequence[AnswerPath]) -> list[float]:
    """Each one's, by the query that answers open questions. Nothing stays in the store."""
    key, parameters = "trial", replies.query_parameters(Reasoning())
    rows = [
        {**r.scores, **r.shares, "way": r.way, "level": r.level, "outcome": r.outcome}
        | {"kg_key": f"{key}.{n}", "text": str(n), "form": str(n)}
        for n, r in enumerate(readings)
    ]

    def weigh(transaction: Transaction) -> dict[str, float]:
        transaction.run("write/trial_readings", key=key, readings=rows)
        found = choice_rows(transaction, OPEN, [key], parameters)[key]
        delete_graphs(transaction, [key])
        return {row["text"]: row["probability"] for row in found}

    by_place = database.transact(weigh) if rows else {}
    return [by_place.get(str(n), 0.0) for n in range(len(rows))]


def build_times(database: Database, keys: Sequence[str]) -> dict[str, int]:
    return {row["key"]: row["graph"]["built_at"] for row in database.read("read/graphs", keys=keys)}


def read_graphs(database: Database, keys: Sequence[str]) -> list[StoredGraph]:
    return [
        StoredGraph(
            row["key"], row["stem"], row["negated"], [_hypothesis(*h) for h in row["hypotheses"]]
        )
        for row in database.read("read/science", keys=keys)
    ]


def _hypothesis(key: str, choice: str, owners: list[Any]) -> StoredHypothesis:
    own, *supports = (
        # Sorted, since Neo4j promises no order, and sums of floats depend on it.
        StoredSupport(
            text,
            score,
            sorted(StoredPredicate(k, t, sorted(map(tuple, roles))) for k, t, roles in predicates),
        )
        for text, score, predicates in owners
    )
    return StoredHypothesis(key, choice, own.text, own.predicates, supports)


def _hypothesis_key(graph_key: str, corpus: Corpus, position: int) -> str:
    return f"{content_key(graph_key, corpus.version)}.{position}"


def _row(
    settings: Settings,
    searched: Searched,
    question: Question,
    graph: ScienceGraph,
    extractions: Extractions,
    precision: str | None,
) -> Row:
    corpus, key = searched.corpus, settings.graph_key(question.key)
    cited = (support.sentence.key for h in graph.hypotheses for support in h.supports)
    provisional = graph.provisional or any(extractions.get(key, ()) is None for key in cited)
    return {
        "question": question.key,
        "graph": {
            **settings.graph_properties(question.key, precision),
            **searched.properties,
            "corpus": corpus.name,
            "extractor": settings.options["extractor"],
            "negated": graph.negated,
            "missing": list(graph.missing) or None,
            "provisional": provisional or None,
        },
        "hypotheses": [
            {
                "properties": {
                    "kg_key": _hypothesis_key(key, corpus, position),
                    "text": hypothesis.text,
                },
                "scores": _scores(hypothesis),
                "supports": [
                    {
                        **support._asdict(),
                        "sentence": support.sentence.key,
                        "score": round(support.score, SCORE_DIGITS),
                    }
                    for support in hypothesis.supports
                ],
            }
            for position, hypothesis in enumerate(graph.hypotheses)
        ],
    }


def _scores(hypothesis: Hypothesis) -> Row:
    scores: Row = hypothesis.reading._asdict() if hypothesis.reading else {}
    if hypothesis.is_cell:
        scores["cell"] = True
    if hypothesis.backing:
        scores["backing"] = hypothesis.backing
    for scorer in SCORERS:
        names = scorer.identifiers["property"], scorer.identifiers["alone"]
        scores |= zip(names, hypothesis.verdicts.get(scorer.name, ()), strict=False)
    return scores
