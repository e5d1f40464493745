"""A corpus's text as plain values."""

from collections.abc import Sequence
from typing import NamedTuple

from kgstore.core.keys import content_key

PROSE, ITEM, ROW, CODE = "prose", "item", "row", "code"


class Statement(NamedTuple):
    """A sentence as a file gives it: of prose, a list item, a table's row or a piece of code."""

    text: str
    """Readable alone: a row names its columns, and an item has its lead-in."""
    line: int
    """Where it starts. In a file that has no lines of text, its place in reading order."""
    page: int | None = None
    original: str | None = None
    """The file's own wording, where `text` differs from it."""
    form: str = PROSE


class Passage(NamedTuple):
    """Neighbouring statements under one heading."""

    statements: tuple[Statement, ...]
    title: str = ""
    heading: str = ""
    """The headings above it, outermost first, joined by " > "."""
    page: int | None = None
    record: str | None = None
    """Its id in a JSON Lines file."""


class Sentence(NamedTuple):
    """A statement as it is stored, and as a search returns it."""

    key: str
    text: str
    source: str
    line: int
    page: int | None = None
    before: str = ""
    """The sentence before it, if a pronoun of this one may refer to that."""
    original: str | None = None
    form: str = PROSE
    edition: str = ""
    """The version of its document that it was read from."""


class StoredPassage(NamedTuple):
    key: str
    position: int
    """In its document, from 0."""
    title: str
    heading: str
    page: int | None
    record: str | None
    sentences: tuple[Sentence, ...]

    @classmethod
    def of(cls, passage: Passage, position: int, sentences: Sequence[Sentence]) -> "StoredPassage":
        _, title, heading, page, record = passage
        key = content_key(title, heading, record, [(s.key, s.form) for s in sentences])
        return cls(key, position, title, heading, page, record, tuple(sentences))

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def edition(self) -> str:
        return self.sentences[0].edition
