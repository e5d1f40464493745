"""A character's emotions, from the stored graph."""

from dataclasses import dataclass

from kgstore.commonsense import thresholds
from kgstore.commonsense.stories import EmotionQuestion
from kgstore.pipeline.pipeline import Pipeline
from kgstore.store.reasoning import strongest_paths
from kgstore.values.options import PAPER, Reasoning, check_choice
from kgstore.values.results import Path


@dataclass(frozen=True)
class Emotion:
    name: str
    score: float
    threshold: float
    felt: bool
    paths: tuple[Path, ...]


@dataclass(frozen=True)
class Emotions:
    id: str
    """Of the stored question, for `explain` and `browse`."""
    emotions: tuple[Emotion, ...]


def emotions_of(
    pipeline: Pipeline, question: EmotionQuestion, reasoning: Reasoning, rule: str
) -> Emotions:
    check_choice("threshold rule", rule, thresholds.RULES)
    (stored,) = pipeline.stored([question], None)
    (rows,) = pipeline.rows(stored, reasoning)
    shipped = thresholds.WHOLE_CONTEXT if pipeline.options.preset == PAPER else thresholds.SHIPPED
    emotions = (
        Emotion(row["label"], row["score"], least, row["score"] >= least, strongest_paths(row))
        for row in rows
        for least in [shipped[rule][row["label"]]]
    )
    return Emotions(question.id, tuple(emotions))
