"""Reading the reply to an open question. The queries decide, and their rows only become values."""

import json
from collections.abc import Iterable, Iterator, Mapping

from kgstore.core.errors import ChangedError, InputError
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.reasoning import PATHS_SHOWN, choice_rows, level_paths
from kgstore.values.asking import (
    EXCERPT,
    NO,
    NONE,
    SPAN,
    VERDICT,
    YES,
    OpenQuestion,
    QuoteWeights,
    ReadingWeights,
    Remarks,
)
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.layout import quoted
from kgstore.values.options import OPEN, Reasoning
from kgstore.values.replies import Citation, Hit, Reply, Written
from kgstore.values.results import Path
from kgstore.values.walk import DIRECT

NOT_FOUND = "none"
"""The label of the row that stands for no answer."""
_Places = list[tuple[str, int]]
"""Each an excerpt's key, and a sentence's position in it."""


def query_parameters(reasoning: Reasoning, graph: Row | None = None) -> Row:
    """A `graph` of format 2 brings the weights that it was answered with."""
    if min(beta := list(map(float, reasoning.beta or (1,)))) < 0:
        raise InputError("For open questions, each beta is a weight of 0 or more.")
    weights = ReadingWeights()._asdict() | json.loads((graph or {}).get("weights", "{}"))
    return {**weights, "method": reasoning.method_for(OPEN), "beta": beta}


def read_reply(
    database: Database | Transaction, question: OpenQuestion, graph: Row, reasoning: Reasoning
) -> Reply:
    key, parameters = graph["kg_key"], query_parameters(reasoning, graph)
    rows = choice_rows(database, OPEN, [key], parameters).get(key)
    if not rows:
        raise ChangedError(f"The graph of question {question.id} keeps being deleted. Ask again.")
    best, where = (
        next(row for row in rows if row["best"]),
        {"graph": key, "method": parameters["method"]},
    )
    excerpts = database.read("read/open_passages", **where)
    passages = {row["key"]: _passage(row) for row in excerpts}
    quotes = database.read("reason/quotes", **where, **QuoteWeights()._asdict())
    quotes = [row for row in quotes if row["excerpt"] in passages]
    pairs, claim = _paths(best), {}
    if pairs:
        claim = pairs[0][1]["claim"]
        places = [
            (hop["excerpt"], position)
            for hop in pairs[0][1]["cited"]
            for position, sentence in enumerate(_sentences(passages, hop["excerpt"]))
            if sentence.key == hop["key"]
        ]
        outcome = claim["outcome"] or (VERDICT if best["text"] in (YES, NO) else SPAN)
        # A verdict is the judge's view of one sentence, and the others let the reader check it.
        near = passages.keys() if outcome == VERDICT else dict(places).keys()
        places += [
            (q["excerpt"], q["position"]) for q in quotes if q["notable"] and q["excerpt"] in near
        ]
    else:
        places = [(row["excerpt"], row["position"]) for row in quotes]
        outcome = EXCERPT if places else NONE
    remarks = Remarks(**json.loads(graph.get("remarks", "{}")))
    older = _older(excerpts, places[:1] if outcome == EXCERPT else places)
    return Reply(
        id=question.id,
        question=question.question,
        passages=tuple(
            Hit.of(passages[row["key"]], row["score"])
            for row in excerpts
            if row["rank"] or row["key"] in dict(places)
        ),
        paths=tuple(path for path, _ in pairs[:PATHS_SHOWN]),
        answer=best["text"] if pairs else None,
        probability=best["probability"],
        citations=tuple(_citations(passages, places)),
        outcome=outcome,
        best_guess=next((row["text"] for row in rows if row["label"] == "1"), None),
        items=tuple(claim.get("items") or ()),
        working=claim.get("working"),
        older=() if where["method"] == DIRECT else tuple(_citations(passages, older)),
        corrected=dict(remarks.corrected),
        missing=tuple(remarks.missing),
        note=remarks.note,
        written=tuple(map(Written.of, remarks.written)),
    )


def _paths(best: Row) -> list[tuple[Path, Row]]:
    """Those to the answer, each with its row. The first is the one that is cited."""
    pairs = [
        pair
        for level in (best["levels"] if best["label"] != NOT_FOUND else ())
        for pair in zip(level_paths(best["text"], level), level["paths"], strict=True)
    ]
    return sorted(pairs, key=lambda pair: -pair[0].share)


def _passage(row: Row) -> StoredPassage:
    sentences = tuple(Sentence.of(fields) for fields, _ in row["sentences"])
    place = row["title"], row["heading"], row["page"], row["record"]
    return StoredPassage(row["key"], 0, *place, sentences)


def _sentences(passages: Mapping[str, StoredPassage], key: str) -> tuple[Sentence, ...]:
    """None if the graph is being replaced, which its reader notices afterwards."""
    return passages[key].sentences if key in passages else ()


def _older(excerpts: Iterable[Row], places: _Places) -> _Places:
    rows = {row["key"]: row["sentences"] for row in excerpts}
    where = {
        s[0]: (key, n) for key, sentences in rows.items() for n, (s, _) in enumerate(sentences)
    }
    return [where[older] for key, n in places if (older := rows[key][n][1]) in where]


def _citations(passages: Mapping[str, StoredPassage], places: _Places) -> Iterator[Citation]:
    """One for each run of neighbouring sentences, or of one table's rows."""
    for key in dict(places):
        passage, runs = passages[key], list[list[Sentence]]()
        last = -2
        for position in sorted({n for own, n in places if own == key}):
            sentence = passage.sentences[position]
            if position > last + 1 and not (runs and _in_one_table(runs[-1][-1], sentence)):
                runs.append([])
            runs[-1].append(sentence)
            last = position
        for run in runs:
            yield Citation(quoted(run), run[0].source, run[0].page, run[0].line, passage.heading)


def _in_one_table(first: Sentence, second: Sentence) -> bool:
    a, b = first.layout, second.layout
    return bool(a and b and a.cells and b.cells and a.block == b.block)
