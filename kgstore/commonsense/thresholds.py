"""Eq. 13: an emotion is felt when its score reaches that emotion's threshold."""

from collections.abc import Sequence
from itertools import accumulate

RULES = ("percentile", "tuned")
WHOLE_CONTEXT = {
    "percentile": {
        "joy": 0.89,
        "trust": -0.88,
        "fear": 0.52,
        "surprise": 0.66,
        "sadness": 0.43,
        "disgust": 0.97,
        "anger": 0.32,
        "anticipation": -0.13,
    },
    "tuned": {
        "joy": -0.02,
        "trust": -3.34,
        "fear": -0.78,
        "surprise": -2.92,
        "sadness": 0.55,
        "disgust": 0.5,
        "anger": 1.78,
        "anticipation": -4.14,
    },
}
"""For graphs that were inferred from the whole story, as by the paper's method."""
SHIPPED = {
    "percentile": {
        "joy": -0.09,
        "trust": -1.36,
        "fear": 0.28,
        "surprise": -0.02,
        "sadness": -0.17,
        "disgust": 0.82,
        "anger": 0.49,
        "anticipation": -0.29,
    },
    "tuned": {
        "joy": -1.44,
        "trust": -3.17,
        "fear": -0.58,
        "surprise": -1.68,
        "sadness": -0.18,
        "disgust": -0.06,
        "anger": 0.77,
        "anticipation": -4.47,
    },
}


def percentile(scores: Sequence[float], felt: Sequence[bool]) -> float:
    """Predicts the emotion as often as it occurs. It uses the labels' rate, and not the labels."""
    return sorted(scores, reverse=True)[sum(felt) - 1] if any(felt) else max(scores) + 1


def tuned(scores: Sequence[float], felt: Sequence[bool]) -> float:
    """The threshold with the best F1."""
    ranked, occurrences = sorted(zip(scores, felt, strict=True), reverse=True), sum(felt)
    hits = accumulate(int(is_felt) for _, is_felt in ranked)
    # Of equal scores the last is kept, since a threshold takes them all.
    f1 = {ranked[n][0]: hit / (n + 1 + occurrences) for n, hit in enumerate(hits)}
    return max(f1, key=f1.__getitem__)
