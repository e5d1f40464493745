"""What `search` and `ask` give back."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, asdict, dataclass, field
from typing import Any

from kgstore.values.asking import NONE
from kgstore.values.display import html
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.layout import laid_out
from kgstore.values.results import Path, Step
from kgstore.values.surveys import Table

LINK, SENTENCE = "link", "sentence"
"""The relations of a path's steps."""
PROSE = "written"
"""The outcome of an answer that a language model wrote."""


@dataclass(frozen=True)
class Hit:
    """A passage that was found."""

    text: str
    title: str
    heading: str
    source: str
    page: int | None
    line: int
    record: str | None
    score: float

    @property
    def origin(self) -> str:
        return Step(SENTENCE, "", self.source, self.line, self.page).origin

    @classmethod
    def of(cls, passage: StoredPassage, score: float) -> "Hit":
        first = passage.sentences[0]
        place = first.source, passage.page, first.line, passage.record
        return cls(laid_out(passage.sentences), passage.title, passage.heading, *place, score)


@dataclass(frozen=True)
class Citation:
    quote: str
    """In the file's own words."""
    source: str
    page: int | None
    line: int
    heading: str

    @property
    def origin(self) -> str:
        return Step(SENTENCE, "", self.source, self.line, self.page).origin


@dataclass(frozen=True)
class Written:
    """A sentence that a language model wrote."""

    text: str
    supported: bool
    """Whether the judge found that its citations bear it out."""
    citations: tuple[Citation, ...]
    """None unless it is supported."""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Written":
        cited = tuple(Citation(**each) for each in stored["citations"])
        return cls(stored["text"], stored["supported"], cited)


@dataclass(frozen=True)
class Draft:
    """All that a language model has written so far. Each replaces the one before."""

    written: tuple[Written, ...]
    pending: str
    """The sentence under way, which is not checked yet."""


@dataclass(frozen=True)
class Search:
    id: str
    question: str
    passages: tuple[Hit, ...]
    """The best first."""
    paths: tuple[Path, ...]
    _: KW_ONLY
    corrected: dict[str, str] = field(default_factory=dict)
    """By the word that was typed, the one that was searched for."""
    note: str | None = None
    """Why nothing was searched: a filter that matches nothing, or another language."""

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)

    def _repr_html_(self) -> str:
        return html("search", self)


@dataclass(frozen=True)
class Reply(Search):
    answer: str | None
    """Only a claim that is sure."""
    probability: float
    """That the answer is right; with no answer, that none of the readings is."""
    citations: tuple[Citation, ...]
    _: KW_ONLY
    outcome: str = NONE
    """`span`, `verdict`, `list`, `steps`, `number` or `written` with an answer; else `excerpt`
    or `none`."""
    best_guess: str | None = None
    """The likeliest claim, however doubtful."""
    items: tuple[str, ...] = ()
    """Of a list or a procedure, or those that were counted."""
    working: str | None = None
    """How a figure was computed."""
    older: tuple[Citation, ...] = ()
    """What a superseded version says instead."""
    missing: tuple[str, ...] = ()
    """The question's key words that the documents never have."""
    table: Table | None = None
    """Of a question over the whole corpus: the rows that were counted, and their query."""
    written: tuple[Written, ...] = ()
    """What a language model wrote. It is the `answer` only if the outcome says so."""

    def _repr_html_(self) -> str:
        return html("reply", self)


def quoting(sentence: Sentence) -> Step:
    quote = sentence.original or sentence.text
    return Step(SENTENCE, quote, sentence.source, sentence.line, sentence.page)
