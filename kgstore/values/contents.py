"""What a corpus holds, as a reader browses it."""

from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from kgstore.core.errors import InputError
from kgstore.values.documents import Layout, Sentence, StoredPassage
from kgstore.values.layout import quoted

T = TypeVar("T")
_MOST = 2**31


@dataclass(frozen=True)
class Page(Generic[T]):
    """A part of a long list."""

    items: tuple[T, ...]
    total: int
    """Of the whole list."""
    counts: dict[str, int] = field(default_factory=dict)
    """Of documents: how many of those that were searched for are in each state."""


@dataclass(frozen=True, kw_only=True)
class Document:
    name: str
    state: str
    """`indexed`; or, for an upload, `queued`, `extracting` or `failed`."""
    sentences: int = 0
    """Of the version that is stored."""
    notes: tuple[str, ...] = ()
    """What was left out of an upload, or why it failed."""
    date: str | None = None
    version: str | None = None
    supersedes: tuple[str, ...] = ()
    fields: dict[str, str] = field(default_factory=dict)
    title: str | None = None
    size: int | None = None
    stored: bool = False
    """Whether a version of it can be read, whatever became of a later upload."""
    uploaded: bool = True
    """Whether kgstore keeps its file."""


@dataclass(frozen=True)
class Heading:
    position: int
    """In its document's outline, from 0."""
    level: int
    heading: str
    path: str
    """With the headings above it, as a citation has it."""
    date: str | None
    page: int | None
    line: int
    start: int
    """The position of its first passage in the document."""
    passages: int
    """How many it has, with those of the sections inside it."""


@dataclass(frozen=True)
class Passage:
    position: int
    heading: str
    text: str
    """In the file's own words, with items, rows and code on lines of their own."""
    page: int | None
    line: int
    record: str | None
    sentences: tuple[dict[str, Any], ...]
    """Each one's `text`, `line`, `page` and `form`, and its place in a list or a table."""

    @classmethod
    def of(cls, stored: StoredPassage) -> "Passage":
        place = stored.page, stored.sentences[0].line, stored.record
        sentences = tuple(map(_sentence, stored.sentences))
        return cls(stored.position, stored.heading, quoted(stored.sentences), *place, sentences)


@dataclass(frozen=True)
class Section:
    """Some passages of a section, or of a whole document."""

    source: str
    heading: str | None
    """Its path. None for the whole document."""
    passages: tuple[Passage, ...]
    offset: int
    """How many of its passages come before these."""
    total: int


@dataclass(frozen=True)
class Picture:
    """A PDF's page."""

    png: bytes = field(repr=False)
    pages: int
    """How many the file has."""
    marked: tuple[tuple[float, ...], ...]
    """Where the quote is: left, top, right and bottom, from 0 to 1. Empty if it was not found."""

    def _repr_png_(self) -> bytes:
        return self.png


def check_paging(offset: int, limit: int | None) -> int:
    """Returns the offset of the first item after the page."""
    if not 0 <= offset < _MOST or not (limit is None or 0 < limit < _MOST):
        raise InputError("Give an offset of 0 or more, and a limit of 1 or more.")
    return min(offset + (limit or _MOST), _MOST - 1)


def _sentence(sentence: Sentence) -> dict[str, Any]:
    own = {"text": sentence.original or sentence.text, "form": sentence.form}
    place = {"line": sentence.line, "page": sentence.page}
    return own | place | (sentence.layout or Layout("")).properties()
