"""Accuracy, with its interval."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, stdev

from kgstore.values.results import Result

_Z = NormalDist().inv_cdf(0.975)
_BINS = 10


@dataclass(frozen=True)
class Evaluation:
    n: int
    accuracy: float
    """In percent."""
    interval: tuple[float, float]
    """Wilson's 95% interval, in percent."""
    direct_accuracy: float
    """Of the same models, from the question's own text alone."""
    gain: float
    """`accuracy` minus `direct_accuracy`."""
    gain_interval: tuple[float, float]
    """Its 95% interval, paired by question."""
    calibration_error: float
    """The expected calibration error of the answer's probability, from 0 to 1."""
    baselines: dict[str, float]
    """The accuracy of simpler methods, each on the questions of its kind."""


def credit(result: Result) -> float:
    """A k-way tie that includes the right choice earns 1/k."""
    winners = result.tied or (result.answer,)
    return (result.gold in winners) / len(winners)


def wilson_interval(correct: float, n: int) -> tuple[float, float]:
    centre = (correct + _Z**2 / 2) / (n + _Z**2)
    half = _Z / (n + _Z**2) * sqrt(max(0, correct * (n - correct) / n) + _Z**2 / 4)
    return 100 * max(0, centre - half), 100 * min(1, centre + half)


def paired_interval(differences: Sequence[float]) -> tuple[float, float]:
    """Of the mean difference in credit, in points."""
    if len(differences) < 2:
        return -100.0, 100.0
    mean, half = fmean(differences), _Z * stdev(differences) / sqrt(len(differences))
    return 100 * max(-1, mean - half), 100 * min(1, mean + half)


def calibration_error(probabilities: Sequence[float], credits: Sequence[float]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    gaps: dict[int, float] = defaultdict(float)
    for probability, earned in zip(probabilities, credits, strict=True):
        gaps[min(int(probability * _BINS), _BINS - 1)] += probability - earned
    return sum(map(abs, gaps.values())) / len(credits)
