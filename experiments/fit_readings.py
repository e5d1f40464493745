"""Fit the weights of readings on the scores that their query returns.

python experiments/fit_readings.py 120 CORPUS=questions.jsonl [CORPUS=questions.jsonl:500 ...]

It asks the first 120 questions of each file, or the number after its colon, and prints weights
for kgstore/values/asking.py. They are drawn towards the present ones, which so settle what the
questions don't.
"""

import sys
from itertools import islice
from math import log

import torch

from kgstore import BuildOptions, KGStore, OpenQuestionFile
from kgstore.evaluation.open_questions import f1
from kgstore.store.readings import NOT_FOUND
from kgstore.values.asking import ReadingWeights

NOW = ReadingWeights()
NAMES = [(way, name) for way, own in NOW.ways.items() for name in own] + list(NOW.weights)


def readings(corpus, file, count):
    """For each question, each reading's way, scores, and its answer's F1."""
    with KGStore(BuildOptions(corpus=corpus)) as store:
        for question in islice(OpenQuestionFile(file), count):
            store.ask(question)
            explanation = store.explain(question.id)
            yield [
                (path["way"], path["scores"], f1(row["text"], question.answers))
                for row in store.query(explanation.query, explanation.parameters)
                if row["label"] != NOT_FOUND
                for level in row["levels"]
                for path in level["paths"]
            ]


def features(way, scores):
    logged = scores | {"bias": 1, "share": log(scores["share"] + 0.001)}
    own = {(way, name): logged.get(name) for name in NOW.ways[way]}
    return [float((own | scores).get(name) or 0) for name in NAMES]


def fit(sets, pull=0.002):
    """The likelihood of the right answers; or of "none", where no reading is half right."""
    questions = [found for some in sets for found in some]
    rows = [(n, *reading) for n, found in enumerate(questions) for reading in found]
    owner = torch.tensor([n for n, *_ in rows])
    scores = torch.tensor([features(way, scores) for _, way, scores, _ in rows])
    credit = torch.tensor([earned * (earned >= 0.5) for *_, earned in rows])
    none = torch.zeros(len(questions)).index_add(0, owner, credit) == 0
    present = [weight for own in (*NOW.ways.values(), NOW.weights) for weight in own.values()]
    start = torch.tensor(present)
    weights = start.clone().requires_grad_()
    optimizer = torch.optim.Adam([weights], 0.01)
    for _ in range(1500):
        paths = (scores @ weights).exp()
        right = none.float().index_add(0, owner, paths * credit)
        every = torch.ones(len(questions)).index_add(0, owner, paths)
        loss = (every / right).log().mean() + pull * (weights - start).square().sum()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    fitted = {name: round(weight, 2) for name, weight in zip(NAMES, weights.tolist(), strict=True)}
    ways = {way: {name: fitted[way, name] for name in own} for way, own in NOW.ways.items()}
    return NOW._replace(ways=ways, weights={name: fitted[name] for name in NOW.weights})


if __name__ == "__main__":
    given = [pair.replace("=", ":", 1).split(":") + sys.argv[1:2] for pair in sys.argv[2:]]
    print(fit([list(readings(corpus, file, int(count))) for corpus, file, count, *_ in given]))
