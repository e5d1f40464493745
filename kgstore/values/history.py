"""What a person has asked, and what they made of the answers."""

import re
from dataclasses import dataclass
from typing import Any

from kgstore.core import limits
from kgstore.core.errors import InputError
from kgstore.values.asking import NO, YES, OpenQuestion

_NAME = re.compile(r"\w[\w.@+ -]{0,63}(?<! )")


def checked_person(name: str) -> str:
    if not _NAME.fullmatch(name) or name.casefold() == "owner":
        raise InputError(
            f"{name[:80]!r} cannot be a token's name. Give up to 64 letters, digits, spaces and "
            "any of . @ + - _, starting with a letter or a digit; and not 'owner'."
        )
    return name


@dataclass(frozen=True, kw_only=True)
class Asked:
    """A question in a person's history."""

    key: str
    """Of its newest graph."""
    question_key: str
    id: str
    kind: str
    corpus: str | None
    """None for one that needed no corpus, and did not come through the service."""
    question: str
    context: str
    choices: tuple[str, ...]
    labels: tuple[str, ...]
    history: tuple[dict[str, str], ...]
    """The user's earlier turns. The assistant's are not kept."""
    filters: dict[str, Any]
    asked_at: int
    """When this person first asked it, in milliseconds since 1970."""
    changed: bool
    """Whether the documents have changed since this person got its answer."""
    right: bool | None = None
    """Their mark, if they gave one."""

    def open_question(self) -> OpenQuestion:
        return OpenQuestion(
            question=self.question, id=self.id, history=self.history, **self.filters
        )


@dataclass(frozen=True)
class Quote:
    source: str
    quote: str

    def __post_init__(self) -> None:
        limits.check_text("source", self.source, limits.CONTEXT_CHARACTERS)
        limits.check_text("quote", self.quote, limits.TURN_CHARACTERS)
        if not self.source or not self.quote.strip():
            raise InputError("Give each passage with its `source` and its `quote`.")


@dataclass(frozen=True, kw_only=True)
class Mark:
    """A person's verdict on a reply."""

    key: str
    person: str | None
    corpus: str
    id: str
    question: str
    history: tuple[dict[str, str], ...]
    filters: dict[str, Any]
    right: bool
    given: str | None
    """The answer that was marked."""
    answer: str | None
    """The right one, if it is known."""
    passages: tuple[Quote, ...]
    """Those that a right reply quotes."""
    unanswerable: bool
    """Whether the right reply is that the documents do not say."""
    marked_at: int

    def record(self) -> dict[str, Any] | None:
        """As `kgstore eval` reads it. None if it does not say what would be right."""
        asked = {"id": self.id, "question": self.question, "history": self.history, **self.filters}
        record = {name: value for name, value in asked.items() if value}
        if self.unanswerable:
            return record | {"answers": [], "needs": []}
        quotes = [passage.quote for passage in self.passages]
        if not self.answer and not quotes:
            return None
        # With no answer typed, a claim is right if the passage has its words.
        record |= {"answers": [self.answer] if self.answer else quotes}
        if quotes:
            sources = sorted({passage.source for passage in self.passages})
            record |= {"sources": sources, "evidence": quotes}
        else:
            record |= {"needs": [[self.answer]]}
        if self.right or not self.given:
            return record
        if self.given in (YES, NO):
            return record | {"verdict": NO if self.given == YES else YES}
        is_part = self.given.casefold() in (self.answer or "").casefold()
        return record if is_part else record | {"must_not": [self.given]}
