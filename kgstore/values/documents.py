"""A corpus's text as plain values."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kgstore.core.keys import content_key

PROSE, ITEM, ROW, CODE = "prose", "item", "row", "code"
BULLET, NESTED = "-", " > "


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
    """On an item's first statement, its number as shown, such as "3." or "(b)"."""
    row: TableRow | None = None
    links: tuple[Link, ...] = ()
    anchors: tuple[str, ...] = ()
    opener: str = ""
    """On an item's first statement, all that the file has before it: a marker, bullet or term."""
    depth: int = 0
    """How many lists it is in."""
    block: int = 0
    """Counts the lists, tables and listings of a file or record, each with its lead-in."""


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
    in_records: bool = False


class Layout(NamedTuple):
    """A sentence's place in a list, a table or a listing."""

    block: str
    """The key of the block's first sentence."""
    marker: str = ""
    """On an item's first sentence: its number, a bullet, or the term that it defines."""
    depth: int = 0
    columns: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    section: str = ""
    caption: str = ""
    unit: str = ""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Layout | None":
        given = {name: stored[name] for name in cls._fields if stored.get(name)}
        lists: dict[str, Any] = {
            name: tuple(given[name]) for name in ("columns", "cells") if name in given
        }
        return cls(**given | lists) if given else None

    def properties(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value}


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
    layout: Layout | None = None

    @classmethod
    def of(cls, stored: Sequence[Any]) -> "Sentence":
        """From its fields in order, with its layout as properties."""
        *fields, layout = stored
        return cls(*fields)._replace(layout=Layout.of(layout))


class StoredPassage(NamedTuple):
    key: str
    position: int
    """In its document, from 0."""
    title: str
    heading: str
    page: int | None
    record: str | None
    sentences: tuple[Sentence, ...]
    extras: Mapping[str, Any] = {}
    """Its `links`, its `anchors` and its record's fields, as properties."""

    @classmethod
    def of(
        cls,
        passage: Passage,
        position: int,
        sentences: Sequence[Sentence],
        extras: Mapping[str, Any] | None = None,
    ) -> "StoredPassage":
        title, heading, page, record = passage[1:5]
        content = title, heading, record, [(s.key, s.form) for s in sentences]
        key = content_key(*content, *filter(None, [extras]))
        return cls(key, position, title, heading, page, record, tuple(sentences), extras or {})

    @property
    def text(self) -> str:
        """For models: each sentence as it stands alone."""
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def wording(self) -> str:
        """Identical passages share it, whatever file they are in."""
        return content_key(self.text)[:16]

    @property
    def edition(self) -> str:
        return self.sentences[0].edition
