"""Fit the weights of ranking, of quotes and of readings, and cross-validate them by collection.

python experiments/fit_asking.py CORPUS=questions.jsonl[:COUNT] ...

It asks each file's first questions, and prints weights for kgstore/values/{walk,asking}.py. They
are drawn towards the present ones, which so settle what the questions don't. Other ranking weights
change what is read, so after taking those, run it again.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from math import log
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from kgstore import BuildOptions, Hit, KGStore, OpenQuestionFile, Parts, Reasoning
from kgstore.asking import builder, solver
from kgstore.evaluation.open_questions import f1, figures
from kgstore.evaluation.usefulness import can_judge, is_found, is_useful
from kgstore.store import replies
from kgstore.values.asking import NO, VERDICT, YES, QuoteWeights, ReadingWeights
from kgstore.values.walk import MARGINAL, OWN, RankWeights

RANKING = {**RankWeights().own, **RankWeights().graph}
QUOTES = dict(QuoteWeights().quote)
WAYS = {(way, name): w for way, own in ReadingWeights().ways.items() for name, w in own.items()}
READINGS = {**WAYS, **ReadingWeights().weights}
# Few questions show these faults, and none of them may be given as sure.
CEILINGS = {"stranger": -0.5, "foreign": -3.0, "partial": -1.5, "uncompared": -6.0}
CEILINGS |= {"stale": -4.0, (VERDICT, "stranger"): -6.0, "silent": -2.0}
FLOORS = {"cell": 3.0}  # few ask for a cell that is no figure
# Few yes or no questions lack an answer, so a free fit would trust any sentence on the topic.
CEILINGS |= {"central": 4.6, "denies": -1.0, (VERDICT, "bias"): -0.3}
FLOORS |= {(VERDICT, "margin"): 0.26, (VERDICT, "share"): 0.1}
SHOWN = ("useful", "answered", "wrong", "not_found", "first", "top5", "refused", "f1")


class Asked(NamedTuple):
    question: object
    graph: object
    reply: object
    candidates: list
    """Each one's scores, and its passage."""


def collect(store, questions):
    find, build, last = builder.find, solver.build, {}

    def finding(query, library, *rest):
        walk = find(query, library, *rest)
        excerpts = library.excerpts(candidate.key for candidate in walk.candidates)
        last["found"] = [
            (c.scores, e.passage) for c, e in zip(walk.candidates, excerpts, strict=True)
        ]
        return walk

    def building(*arguments):
        last["found"] = []
        return last.setdefault("graph", build(*arguments))

    with patch.object(builder, "find", finding), patch.object(solver, "build", building):
        for question in questions:
            reply = store.ask(question)
            yield Asked(question, last.pop("graph"), reply, last["found"])


def quoting(asked, answer, hops):
    """The reply that would give this answer, and cite these sentences."""
    passages = {passage.key: passage for passage, *_ in hops}
    places = [(passage.key, passage.sentences.index(sentence)) for passage, sentence, *_ in hops]
    citations = tuple(replies._citations(passages, places))
    return replace(asked.reply, answer=answer, citations=citations)


def ranking_rows(asked):
    question = asked.question
    for scores, passage in asked.candidates:
        right = (
            is_found(question, [Hit.of(passage, 0)])
            if can_judge(question)
            else passage.record in question.supports
        )
        yield [scores.get(name, 0) for name in RANKING], right


def quote_rows(asked):
    for found in (found for found in asked.graph.retrieved if found.scores[OWN]):
        for sentence in found.passage.sentences if can_judge(asked.question) else ():
            if "overlap" in (own := found.sentences[sentence.key]):
                scores = {**own, "share": log(found.scores[OWN])}
                reply = quoting(asked, None, [(found.passage, sentence)])
                yield [scores[name] for name in QUOTES], is_useful(asked.question, reply)


def reading_rows(asked):
    question = asked.question
    has_answer = bool(question.gold.get("needs", question.answers))
    has_verdict = "verdict" in question.gold or {YES, NO} & set(question.answers or ())
    for reading in (reading for reading in asked.graph.readings if MARGINAL in reading.shares):
        if reading.way == VERDICT and has_answer and not has_verdict:
            return  # its record cannot say whether yes or no is right
        scores = {**reading.scores, "bias": 1, "share": log(reading.shares[MARGINAL] + 0.001)}
        own = {(reading.way, name): score for name, score in scores.items()}
        if can_judge(question):
            credit = has_answer and is_useful(
                question, quoting(asked, reading.answer, reading.hops)
            )
        else:
            credit = (earned := f1(reading.answer, question.answers)) * (earned >= 0.5)
        yield [(own | scores).get(name, 0) for name in READINGS], credit


def fit(sets, present, *, none=False, pull=0.003, steps=400):
    """The likelihood of the right rows under a softmax; with `none`, of that where no row is right.
    Each set counts alike."""
    groups = [(rows, 1 / len(own)) for own in sets for rows in own if rows]
    groups = [(rows, weight) for rows, weight in groups if none or any(c for _, c in rows)]
    scores = np.array([row for rows, _ in groups for row, _ in rows], float)
    credit = np.array([c for rows, _ in groups for _, c in rows], float)
    owner = np.array([n for n, (rows, _) in enumerate(groups) for _ in rows])
    counts = np.array([weight for _, weight in groups])
    silent = (np.bincount(owner, credit) == 0) * none
    ceilings = [CEILINGS.get(name, CEILINGS.get(name[1], np.inf)) for name in present]
    floors = [FLOORS.get(name, -np.inf) for name in present]
    start, spread = np.array(list(present.values())), scores.std(0) + 0.3
    weights, mean, square = start.copy(), 0, 0
    for step in range(1, steps + 1):  # Adam
        each = np.exp(np.clip(scores @ weights, -60, 60))
        every, right = np.bincount(owner, each) + none, np.bincount(owner, each * credit) + silent
        errors = (each / every[owner] - each * credit / right[owner]) * counts[owner] / counts.sum()
        slope = scores.T @ errors + 2 * pull * (weights - start) * np.minimum(spread, 1) ** 2
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-9)
        weights = (weights - 0.08 * (1.02 - step / steps) * move / spread).clip(floors, ceilings)
    return dict(zip(present, weights.round(2).tolist(), strict=True))


def fitted(rows, without=None):
    quotes, readings = ([own for name, own in rows[k].items() if name != without] for k in (1, 2))
    weights, ways = fit(readings, READINGS, none=True), defaultdict(dict)
    for way, name in WAYS:
        ways[way][name] = weights.pop((way, name))
    return QuoteWeights(quote=fit(quotes, QUOTES)), ReadingWeights(dict(ways), weights)


def report(name, store, asked, quotes, readings):
    """Through the real queries, which run no model."""
    with patch.multiple(replies, QuoteWeights=lambda: quotes, ReadingWeights=lambda: readings):
        for method in (MARGINAL, "direct"):
            pairs = [(a.question, store.ask(a.question, Reasoning(method=method))) for a in asked]
            found = vars(figures(pairs))
            shown = (f"{key} {found[key]:.1f}" for key in SHOWN if found[key] is not None)
            print(name, method, len(pairs), *shown, "excerpts", found["excerpt_characters"])


def main(given):
    parts, asked, stores = Parts(name=f"fitting {np.random.randint(2**30)}"), {}, {}
    with KGStore() as store:
        for corpus, file, *count in (pair.replace("=", ":", 1).split(":") for pair in given):
            stores[corpus] = store.with_options(BuildOptions(corpus=corpus, parts=parts))
            questions = islice(OpenQuestionFile(file), int(count[0]) if count else None)
            asked[corpus] = list(collect(stores[corpus], questions))
        rows = [
            {name: [list(make(each)) for each in own] for name, own in asked.items()}
            for make in (ranking_rows, quote_rows, reading_rows)
        ]
        print(fit(rows[0].values(), RANKING), *fitted(rows), sep="\n")
        for name in asked:
            report(name, stores[name], asked[name], *fitted(rows, without=name))


if __name__ == "__main__":
    main(sys.argv[1:])
