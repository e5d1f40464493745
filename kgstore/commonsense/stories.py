"""A story and a character as a question, and StoryCommonsense's file of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kgstore.core.errors import InputError, OnError, report
from kgstore.core.files import TextFile
from kgstore.questions.tables import Table, delimited_table
from kgstore.values.question import Question

ADJECTIVES = {
    "joy": "happy",
    "trust": "trusting",
    "fear": "afraid",
    "surprise": "surprised",
    "sadness": "sad",
    "disgust": "disgusted",
    "anger": "angry",
    "anticipation": "excited",
}
_TEXT = "train_text"


@dataclass(frozen=True, kw_only=True)
class EmotionQuestion(Question):
    """Its choices are the eight emotions, of which any number may hold."""


class Labelled(NamedTuple):
    question: EmotionQuestion
    felt: tuple[bool, ...]


def question_for(story: str, character: str, origin: str = "") -> EmotionQuestion:
    if not story.strip() or not character.strip():
        raise InputError("give a story and a character")
    narrator = character.strip().lower() in ("i", "me", "i (myself)")
    return EmotionQuestion(
        context=story,
        question="How do I feel?" if narrator else f"How does {character} feel?",
        choices=tuple(ADJECTIVES.values()),
        labels=tuple(ADJECTIVES),
        origin=origin,
    )


def story_table(file: TextFile) -> Table | None:
    return delimited_table(file, lambda header: {_TEXT, *ADJECTIVES} <= set(header))


def read_labelled(file: TextFile, on_error: OnError | None) -> Iterator[Labelled]:
    if not (table := story_table(file)):
        raise InputError(f"{file} needs the columns {_TEXT}, {', '.join(ADJECTIVES)}.")
    for line, cells, fault in table.rows:
        origin, row = f"{file}:{line}", dict(zip(table.header, cells, strict=False))
        try:
            parts = row.get(_TEXT, "").split("//")
            marks = [row.get(name, "").strip() for name in ADJECTIVES]
            if fault or len(parts) != 3 or not set(marks) <= {"0", "1"}:
                raise InputError(fault or "give sentence//context//character, and eight 0s or 1s")
            sentence, context, character = parts
            story = sentence if context == "No Context" else f"{context} {sentence}"
            yield Labelled(question_for(story, character, origin), tuple(m == "1" for m in marks))
        except InputError as error:
            report(error, origin, on_error)
