"""Fits the weights in kgstore/values/weights.py, and cross-validates them.

python experiments/fit_weights.py socialIQa_v1.4_dev.jsonl everyday/*.jsonl
python experiments/fit_weights.py ARC-Challenge-Dev.jsonl ARC-Easy-Dev.jsonl --zero gamma_j

It knows no formula. It runs the reasoning query on the stored graphs with each weight nudged, fits
the slopes that it finds, and repeats from there. The folds share the last round's slopes. Each file
weighs the same.
"""

from collections.abc import Callable
from contextlib import closing
from statistics import fmean

import click
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kgstore import BuildOptions, Question, QuestionFile, Reasoning
from kgstore.core.streams import batched
from kgstore.evaluation.accuracy import calibration_error, paired_interval
from kgstore.pipeline.pipeline import CHUNK, Pipeline
from kgstore.store.database import Database, Login
from kgstore.store.reasoning import choice_rows
from kgstore.values.weights import SCORERS

FOLDS, ROUNDS, NUDGE = 10, 4, 1e-4
# gamma_a is the unit. Left free, the focus grows without bound, and silences all paths but one.
FITTED = {
    "commonsense": ("pmi", "length", "beta_1"),
    "science": ("pmi", "length", "gamma_g", "blank"),
}
Weights = dict[str, float]
Scores = Callable[[Weights], Tensor]


def query_scores(pipeline: Pipeline, questions: list[Question], defaults: dict) -> Scores:
    """From some weights to each question's row of scores, by the query that answers."""
    stored, kind = pipeline.graphs(questions), pipeline.kind_of(questions[0])
    keys = [stored[question.key]["kg_key"] for question in questions]

    def scores(weights: Weights) -> Tensor:
        beta = [defaults["beta"][0], weights.get("beta_1", defaults["beta"][-1])]
        rows = {}
        for some in batched(keys, CHUNK):
            rows |= choice_rows(pipeline.database, kind, some, defaults | weights | {"beta": beta})
        own = [[row["score"] for row in rows[key]] for key in keys]
        return pad_sequence([torch.tensor(row, dtype=torch.float64) for row in own], True)

    return scores


def softmax_regression(features: Tensor, absent: Tensor, gold: Tensor, weight: Tensor) -> Tensor:
    """`features` is (question, choice, feature). A slight penalty holds an idle one at 0."""
    found = torch.zeros(features.shape[2], dtype=features.dtype, requires_grad=True)
    optimizer = torch.optim.LBFGS([found], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        logits = (features @ found).masked_fill(absent, -torch.inf)
        losses = torch.nn.functional.cross_entropy(logits, gold, reduction="none")
        (total := (losses * weight).sum() + 1e-6 * found[1:].square().sum()).backward()
        return total

    optimizer.step(loss)
    return found.detach()


def fit(scores: Scores, start: Weights, fixed: Weights, sets: list[list[Question]]) -> tuple:
    """The fitted weights; and for each question, its cross-validated credit and confidence."""
    questions = [question for questions in sets for question in questions]
    gold = torch.tensor([question.labels.index(question.gold) for question in questions])
    absent = ~pad_sequence([torch.ones(len(q.choices), dtype=torch.bool) for q in questions], True)
    importance = torch.tensor([1 / len(questions) for questions in sets for _ in questions])
    weights = dict(start)
    for _ in range(ROUNDS if start else 1):
        here = scores(weights | fixed)
        slopes = [
            (scores(weights | fixed | {n: w + NUDGE}) - here) / NUDGE for n, w in weights.items()
        ]
        features = torch.stack([here, *slopes], -1)
        sharpness, *steps = softmax_regression(features, absent, gold, importance).tolist()
        weights = {n: w + s / sharpness for (n, w), s in zip(weights.items(), steps, strict=True)}

    fold = torch.randperm(len(gold), generator=torch.Generator().manual_seed(0)) % FOLDS
    held_out = torch.zeros(absent.shape, dtype=torch.float64)
    for out in (fold == n for n in range(FOLDS)):
        found = softmax_regression(features[~out], absent[~out], gold[~out], importance[~out])
        held_out[out] = (features[out] @ found).masked_fill(absent[out], -torch.inf).softmax(-1)
    confidence = held_out.amax(1)
    best = held_out >= confidence[:, None] - 1e-9
    return (
        weights | {"sharpness": sharpness},
        best[range(len(gold)), gold] / best.sum(1),
        confidence,
    )


@click.command()
@click.argument("files", nargs=-1, required=True)
@click.option(
    "--method", "methods", multiple=True, help="Beside direct; the default method if none."
)
@click.option("--zero", multiple=True, help="Hold this weight at 0, to see what its scorer adds.")
def main(files: tuple[str, ...], methods: tuple[str, ...], zero: tuple[str, ...]) -> None:
    sets = [list(QuestionFile(path)) for path in files]
    questions, sizes = [q for questions in sets for q in questions], list(map(len, sets))
    with closing(Database(Login.from_environment())) as database:
        pipeline = Pipeline(database, BuildOptions())
        questions = pipeline.placed(questions)
        pipeline.build(questions, None)
        kind, direct = pipeline.kind_of(questions[0]), None
        free = {*FITTED[kind], *(scorer.identifiers["weight"] for scorer in SCORERS)} - set(zero)
        for method in ("direct", *(methods or [None])):
            defaults = pipeline.solver(kind).parameters(Reasoning(method=method))
            scores = query_scores(pipeline, questions, defaults)
            # In `direct`, `blank` only scales two other weights.
            names = sorted(free - {"blank"} if method == "direct" else free)
            start = {name: defaults.get(name, defaults["beta"][-1]) for name in names}
            weights, credits, confidence = fit(scores, start, dict.fromkeys(zero, 0.0), sets)
            direct = credits if direct is None else direct
            print(defaults["method"], {name: round(w, 3) for name, w in weights.items()})
            for path, earned, base, sure in zip(
                (*files, "pooled"),
                *((*values.split(sizes), values) for values in (credits, direct, confidence)),
                strict=True,
            ):
                gains = (earned - base).tolist()
                print(
                    f"  {path}: {100 * earned.mean():.1f}%, over direct {100 * fmean(gains):+.1f} "
                    "({:+.1f} to {:+.1f}), ".format(*paired_interval(gains))
                    + f"ECE {calibration_error(sure.tolist(), earned.tolist()):.3f}"
                )


if __name__ == "__main__":
    main()
