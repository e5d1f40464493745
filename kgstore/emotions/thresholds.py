"""Eq. 13: an emotion is felt when its score reaches that emotion's threshold."""

from collections.abc import Sequence
from itertools import accumulate

RULES = ("percentile", "tuned")
SHIPPED = {
    "percentile": {
        "joy": -0.29,
        "trust": -0.91,
        "fear": -0.99,
        "surprise": -0.1,
        "sadness": -1.25,
        "disgust": -0.96,
        "anger": -1.19,
        "anticipation": -1.65,
    },
    "tuned": {
        "joy": -2.27,
        "trust": -3.06,
        "fear": 0.69,
        "surprise": -3.75,
        "sadness": -1.42,
        "disgust": -1.56,
        "anger": 0.81,
        "anticipation": -3.1,
    },
}
"""From `kgstore eval --limit 300 --json` on StoryCommonsense, with default options."""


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
