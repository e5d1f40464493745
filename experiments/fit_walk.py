"""Fit the walk's weights on the scores that its query returns.

python experiments/fit_walk.py 300 CORPUS=train.jsonl [CORPUS=train.jsonl ...]

It takes the first 300 questions of each file, and prints weights for kgstore/values/walk.py. The
paths are those that the present weights keep, so run it again if the weights move far.
"""

import json
import sys
from itertools import islice
from pathlib import Path

import torch

from kgstore import BuildOptions, KGStore
from kgstore.corpus.walking import Walker
from kgstore.store.walk import run_walk
from kgstore.values.walk import DIRECT, MARGINAL, WalkWeights

NOW = WalkWeights()
STEP = [name for name in NOW.step if name != "stop"]


def walks(corpus, file, count):
    """For each question: its routes by both methods, and the keys of its supports."""
    with KGStore(BuildOptions(corpus=corpus)) as store, Path(file).open(encoding="utf-8") as lines:
        store.extract_corpus()
        walker = Walker(store._database, store._options)
        rows = store.query(
            "MATCH (p:Passage {corpus: $c}) RETURN p.record, p.kg_key", {"c": corpus}
        )
        keys = dict(row.values() for row in rows)
        for question in map(json.loads, islice(lines, count)):
            parameters = walker.parameters(question["question"], NOW, 10)
            routes = {
                method: run_walk(store._database, method, parameters | {"paths": 1000}).routes
                for method in (DIRECT, MARGINAL)
            }
            yield routes, {keys[record] for record in question["supports"]}


class Tree:
    """All questions' paths, each with the scores of its last step and the place of its parent."""

    def __init__(self, questions, method, start):
        paths = {
            (n, *(stride.passage for stride in route.strides)): route.strides[-1].scores
            for n, (routes, _, _) in enumerate(questions)
            for route in routes[method]
        }
        self.levels, passages, earlier = [], {}, {(n,): n for n in range(len(questions))}
        while level := [path for path in paths if path[:-1] in earlier]:
            names = STEP if self.levels else start
            through = [
                [passages.setdefault((p[0], k), len(passages)) for k in p[1:]] for p in level
            ]
            scores = [[paths[path][name] for name in names] for path in level]
            parents = [earlier[path[:-1]] for path in level]
            self.levels.append((*map(torch.tensor, (scores, parents, through)), len(earlier)))
            earlier = {path: place for place, path in enumerate(level)}
        self.owner = torch.tensor([n for n, _ in passages])
        self.needed = torch.tensor([key in questions[n][1] for n, key in passages])
        self.weight = torch.tensor([weight for *_, weight in questions])[self.owner[self.needed]]
        rivals = (self.owner[self.needed, None] == self.owner) & ~self.needed
        self.support, self.rival = rivals.nonzero().T

    def loss(self, start, step, stop, beta):
        """Of a smoothed rank of each support, and a little of its log-probability."""
        marginals, before = torch.zeros(len(self.owner)), None
        for level, (scores, parents, through, count) in enumerate(self.levels):
            weights = (scores @ (step if level else start)).exp()
            totals = torch.zeros(count).index_add(0, parents, weights)[parents]
            before = (
                before[parents] * weights / (totals + stop.exp()) if level else weights / totals
            )
            for passages in through.T:
                marginals = marginals.index_add(0, passages, before * beta[level].exp())
        shares = (
            marginals / torch.zeros(len(marginals)).index_add(0, self.owner, marginals)[self.owner]
        )
        logs = (shares + 1e-9).log()
        above = torch.sigmoid(2 * (logs[self.rival] - logs[self.needed][self.support]))
        ranks = torch.zeros(len(self.weight)).index_add(0, self.support, above)
        losses = 3 * (ranks + 2).log() - 0.3 * (shares[self.needed] + 2e-3).log()
        return losses @ self.weight + 2e-4 * (start @ start + step @ step)


def fit(questions, method, start):
    tree = Tree(questions, method, list(start))
    given = list(start.values()), [NOW.step[name] for name in STEP], NOW.step["stop"]
    weights = [*map(torch.tensor, given), torch.tensor(NOW.beta).log()]
    optimizer = torch.optim.Adam([weight.requires_grad_() for weight in weights], 0.1)
    for _ in range(200):
        optimizer.zero_grad()
        tree.loss(*weights).backward()
        optimizer.step()
    first, step, stop, beta = (weight.detach().double().round(decimals=1) for weight in weights)
    print(method, dict(zip(start, first.tolist(), strict=True)))
    if method != DIRECT:
        print("step", dict(zip(STEP, step.tolist(), strict=True)) | {"stop": stop.item()})
        print("beta", (beta - beta[0]).exp().round(decimals=1).tolist())


if __name__ == "__main__":
    sets = [list(walks(*pair.split("=", 1), int(sys.argv[1]))) for pair in sys.argv[2:]]
    # Each set counts the same, and so does each of its questions.
    weighed = [(r, s, 1 / (len(sets) * len(some) * len(s))) for some in sets for r, s in some]
    fit(weighed, DIRECT, NOW.direct)
    fit(weighed, MARGINAL, NOW.start)
