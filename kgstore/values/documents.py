"""A corpus's text as plain values."""

from collections.abc import Sequence
from typing import NamedTuple

from kgstore.core.keys import content_key

PROSE, ITEM, ROW, CODE = "prose", "item", "row", "code"


class TableRow(NamedTuple):
    """A table's row as data."""

    columns: tuple[str, ...]
    """Each column's stacked headers, outermost first, joined by " > ". Empty where it has none."""
    cells: tuple[str, ...]
    """One for each column, with its sign."""
    section: str = ""
    """The rows above it that name its part of the table, joined by " > "."""
    caption: str = ""
    unit: str = ""
    """The table's scale, such as "in thousands"."""
    first: bool = False
    """Whether it opens its table."""


class Link(NamedTuple):
    """An author's link or reference."""

    text: str
    target: str
    """A URL relative to the file, such as "../care.md#draining", or "#draining" for an anchor."""


class Field(NamedTuple):
    """What a file states about itself."""

    name: str
    value: str
    origin: str
    """Where: "front matter", "properties", "header" or "record"."""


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
    marker: str = ""
    """An item's number as shown, such as "3." or "(b)", on its first statement."""
    row: TableRow | None = None
    links: tuple[Link, ...] = ()


class Passage(NamedTuple):
    """Neighbouring statements under one heading."""

    statements: tuple[Statement, ...]
    title: str = ""
    heading: str = ""
    """The headings above it, outermost first, joined by " > "."""
    page: int | None = None
    record: str | None = None
    """Its id in a JSON Lines file."""
    fields: tuple[Field, ...] = ()
    """The file's, on its first passage; or its record's."""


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
        title, heading, page, record = passage[1:5]
        key = content_key(title, heading, record, [(s.key, s.form) for s in sentences])
        return cls(key, position, title, heading, page, record, tuple(sentences))

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def edition(self) -> str:
        return self.sentences[0].edition
