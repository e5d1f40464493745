"""Accuracy, with its interval."""

from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist

from kgstore.results import Result

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Evaluation:
    n: int
    accuracy: float
    """In percent."""
    interval: tuple[float, float]
    """Wilson's 95% interval, in percent."""
    baselines: dict[str, float] = field(default_factory=dict)
    """The accuracy of simpler methods, each on the questions of its kind."""


def credit(result: Result) -> float:
    """A k-way tie that includes the right choice earns 1/k."""
    winners = result.tied or (result.answer,)
    return (result.gold in winners) / len(winners)


def wilson_interval(correct: float, n: int) -> tuple[float, float]:
    centre = (correct + _Z**2 / 2) / (n + _Z**2)
    half = _Z / (n + _Z**2) * sqrt(max(0, correct * (n - correct) / n) + _Z**2 / 4)
    return 100 * max(0, centre - half), 100 * min(1, centre + half)
