"""The parts of `ask` and `search` that a caller can replace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    """An answer that a reader has marked in a text."""

    start: int
    end: int
    strength: float
    """Its start and end logits together."""
    margin: float
    """How far that is above those of "no answer"."""


@dataclass(frozen=True, kw_only=True)
class Parts:
    """One that is left out is kgstore's own. A passage is known by its `kg_key`."""

    name: str
    """Stored answers are kept apart by it. Change it when a part changes."""
    find: Callable[[str], Sequence[str]] | None = None
    """From a question to the passages that compete."""
    walk: Callable[[str], Sequence[str]] | None = None
    """From one of the best passages to others that it leads to."""
    rerank: Callable[[str, Sequence[str]], Sequence[float]] | None = None
    """From a question and texts to each text's log-odds of answering it."""
    read: Callable[[str, str], Sequence[Span]] | None = None
    """From a question and a text to its likeliest answers, the best first."""
