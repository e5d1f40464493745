"""Precision, recall and F1 on StoryCommonsense, beside guessing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from kgstore.commonsense import thresholds
from kgstore.commonsense.stories import ADJECTIVES, Labelled
from kgstore.core.errors import InputError, OnError
from kgstore.pipeline.pipeline import Pipeline
from kgstore.values.options import Reasoning

_TUNING_PARTS = 5


class Counts(NamedTuple):
    """For one emotion. A guesser's are expectations."""

    hits: float
    predicted: float
    felt: float


@dataclass(frozen=True)
class Figures:
    """In percent. The first three pool all decisions, as the paper does."""

    precision: float
    recall: float
    f1: float
    macro_f1: float
    chance_macro_f1: float
    """Of guessing each emotion at random, as often as it was predicted."""


@dataclass(frozen=True)
class EmotionEvaluation:
    n: int
    figures: dict[str, Figures]
    """Those with tuned thresholds leave out the first fifth of the rows, which tuned them."""
    thresholds: dict[str, dict[str, float]]
    """For the graph's scores, by rule and emotion."""


def evaluate_emotions(
    pipeline: Pipeline, rows: Sequence[Labelled], reasoning: Reasoning, on_error: OnError | None
) -> EmotionEvaluation:
    methods = {"graph": reasoning, "direct": replace(reasoning, method="direct")}
    scores: dict[str, dict[str, list[float]]] = {name: {} for name in methods}
    for chunk in pipeline.stored([row.question for row in rows], on_error):
        for name, how in methods.items():
            for question, result in zip(chunk, pipeline.reason(chunk, how), strict=True):
                scores[name][question.key] = [choice.score for choice in result.choices]
    rows = [row for row in rows if row.question.key in scores["graph"]]
    if (n := len(rows)) < _TUNING_PARTS:
        raise InputError(f"Give at least {_TUNING_PARTS} rows: a fifth of them tunes thresholds.")

    felt, fifth = list(zip(*(row.felt for row in rows), strict=True)), n // _TUNING_PARTS
    rules = {
        "percentile": (thresholds.percentile, slice(None), slice(None)),
        "tuned": (thresholds.tuned, slice(fifth), slice(fifth, None)),
    }
    found, chosen = {}, {}
    for name in methods:
        by_emotion = zip(*(scores[name][row.question.key] for row in rows), strict=True)
        columns = list(zip(by_emotion, felt, strict=True))
        for rule, (choose, fitted, measured) in rules.items():
            least = [choose(s[fitted], f[fitted]) for s, f in columns]
            counts = [
                _counts([score >= threshold for score in s[measured]], f[measured])
                for (s, f), threshold in zip(columns, least, strict=True)
            ]
            found[f"{name}_{rule}"] = figures(counts, len(rows[measured]))
            if name == "graph":
                chosen[rule] = dict(zip(ADJECTIVES, least, strict=True))
    return EmotionEvaluation(n, found | guessers([sum(column) for column in felt], n), chosen)


def guessers(occurrences: Sequence[int], n: int) -> dict[str, Figures]:
    """Tossing a coin; and always predicting the commonest emotions, as many as is best."""
    ranked = sorted(occurrences, reverse=True)
    constants = (
        figures([Counts(c * (i < top), n * (i < top), c) for i, c in enumerate(ranked)], n)
        for top in range(1, len(ranked) + 1)
    )
    return {
        "random": figures([Counts(count / 2, n / 2, count) for count in ranked], n),
        "best_constant": max(constants, key=lambda constant: constant.f1),
    }


def figures(counts: Sequence[Counts], n: int) -> Figures:
    pooled = Counts(*map(sum, zip(*counts, strict=True)))
    return Figures(
        precision=100 * pooled.hits / (pooled.predicted or 1),
        recall=100 * pooled.hits / (pooled.felt or 1),
        f1=_f1(pooled),
        macro_f1=fmean(map(_f1, counts)),
        chance_macro_f1=fmean(_f1(c._replace(hits=c.predicted * c.felt / n)) for c in counts),
    )


def _counts(predicted: Sequence[bool], felt: Sequence[bool]) -> Counts:
    return Counts(sum(map(all, zip(predicted, felt, strict=True))), sum(predicted), sum(felt))


def _f1(counts: Counts) -> float:
    return 200 * counts.hits / (counts.predicted + counts.felt or 1)
