"""Fits the weights of kgstore/asking/figures.py, and measures them on documents left out.

python experiments/figures.py QUESTIONS.jsonl DOCUMENTS SCORE.py [--show]

Each question has its `answers`, its `evidence` and its document's name as `scope`. SCORE.py has
`right_claim(question, answer)`, which judges an answer.
"""

import runpy
import zlib
from functools import cache
from json import loads
from pathlib import Path

import click
import numpy as np

from kgstore.asking.figures import candidates, likeliest
from kgstore.corpus.keys import Keys
from kgstore.documents.reading import read
from kgstore.store.corpus import Document

FOLDS, PENALTY, STEPS = 5, 0.3, 400
MISSED = 4  # One question in so many is also asked without its rows, as when a search misses them.


@cache
def passages(path):
    keys = Keys(Document(path.name, str(path), path.name), path.name, [])
    return [keys.passage(passage) for passage in read(path, "utf-8", print)]


def without_evidence(question, held):
    labels = {row.split("|")[1].strip() for row in question["evidence"] if row.startswith("|")}
    return [
        passage
        for passage in held
        if not any(s.layout and labels.intersection(s.layout.cells[:1]) for s in passage.sentences)
    ]


def fit(cases):
    """The likeliest weights, where each case is one choice among its candidates and "none"."""
    cases = [(found, right) for _, found, right in cases if found]
    names = sorted({name for found, _ in cases for c in found for name in c.features})
    x = np.array([[c.features.get(n, 0) for n in names] for f, _ in cases for c in f], float)
    case = np.repeat(np.arange(len(cases)), [len(found) for found, _ in cases])
    right = np.concatenate([right for _, right in cases])
    weights, speed = np.zeros(len(names)), 0
    for _ in range(STEPS):
        odds = np.exp(x @ weights)
        believed = odds / (1 + np.bincount(case, odds))[case]
        wanted = odds * right / (np.bincount(case, odds * right)[case] + 1e-300)
        speed = 0.95 * speed + (x.T @ (wanted - believed) - PENALTY * weights) / len(cases)
        weights += speed
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


@click.command()
@click.argument("questions", type=Path)
@click.argument("documents", type=Path)
@click.argument("judge")
@click.option("--show", is_flag=True, help="Print the wrong answers.")
def main(questions, documents, judge, show):
    is_right = runpy.run_path(judge)["right_claim"]

    def case(question, held):
        found = candidates(question["question"], held)
        return question, found, [bool(is_right(question, c.reading.answer)) for c in found]

    def fold(question):
        return zlib.crc32(question["scope"].encode()) % FOLDS

    asked = [loads(line) for line in questions.read_text().splitlines()]
    cases = [case(q, passages(documents / q["scope"])) for q in asked]
    missed = [
        case(q, without_evidence(q, passages(documents / q["scope"]))) for q in asked[::MISSED]
    ]
    results = []
    for left_out in range(FOLDS):
        weights = fit([c for c in cases + missed if fold(c[0]) != left_out])
        for question, found, _ in cases:
            if fold(question) == left_out and (best := likeliest(found, weights)):
                right = bool(is_right(question, best.answer))
                results.append((best.scores["margin"], right))
                if show and not right and best.scores["margin"] > 0:
                    print(question["question"], question["answers"][0][:40], sep=" | ", end=" | ")
                    print(question.get("derivation"), best.answer, best.working, sep=" | ")
    print(f"{len(asked)} questions; a candidate is right for {sum(any(c[2]) for c in cases)}")
    print("margin  answered  right of those  expected")
    for least in (-1, 0, 0.5, 1, 1.5, 2, 3):
        margins, right = np.array([result for result in results if result[0] >= least]).T
        shares = len(right) / len(asked), right.mean(), np.mean(1 / (1 + np.exp(-margins)))
        print(f"{least:6}", *(f"{share:10.1%}" for share in shares))
    print(fit(cases + missed))


if __name__ == "__main__":
    main()
