"""A multiple-choice question."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase

from kgstore.core import limits
from kgstore.core.errors import InputError
from kgstore.core.keys import content_key


@dataclass(frozen=True, kw_only=True)
class Question:
    question: str
    choices: Sequence[str]
    context: str = ""
    """The situation. A question with none is answered from the corpus, if there is one."""
    id: str = ""
    """By default, a short hash of the content."""
    labels: Sequence[str] = ()
    """One for each choice. By default A, B, C and so on."""
    gold: str | None = None
    """The label of the right choice, if it is known."""
    origin: str = field(default="", compare=False, repr=False)
    """The file and line it came from, for messages."""

    def __post_init__(self) -> None:
        if isinstance(self.choices, str) or len(self.choices) < 2:
            raise InputError("a question needs a list of two or more choices")
        if len(self.choices) > limits.CHOICES:
            raise InputError(
                f"there are {len(self.choices)} choices; the limit is {limits.CHOICES}"
            )
        labels = tuple(self.labels or ascii_uppercase[: len(self.choices)])
        if len(labels) != len(self.choices) or len(set(labels)) != len(labels):
            raise InputError("each choice needs a label of its own")
        if self.gold is not None and self.gold not in labels:
            raise InputError(f"the answer {self.gold!r} is not one of {', '.join(labels)}")
        tidied = {
            "labels": tuple(tidy("label", label, limits.ID_CHARACTERS) for label in labels),
            "question": tidy("question", self.question, limits.QUESTION_CHARACTERS),
            "context": tidy("context", self.context, limits.CONTEXT_CHARACTERS, optional=True),
            "choices": tuple(
                tidy(f"choice {label}", choice, limits.CHOICE_CHARACTERS)
                for label, choice in zip(labels, self.choices, strict=True)
            ),
        }
        given_id = tidy("id", self.id, limits.ID_CHARACTERS, optional=True)
        for name, value in {**tidied, "id": given_id or content_key(tidied)[:10]}.items():
            object.__setattr__(self, name, value)

    @cached_property
    def key(self) -> str:
        """Its key in the store. The gold label is left out, and an id alone decides nothing."""
        return content_key(self.id, self.context, self.question, self.labels, self.choices)


def tidy(name: str, text: str, limit: int, *, optional: bool = False) -> str:
    """One spelling for texts that differ in white space or Unicode composition alone."""
    limits.check_text(name, text, limit)
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not text and not optional:
        raise InputError(f"the {name} is empty")
    return text
