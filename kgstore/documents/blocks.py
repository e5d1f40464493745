"""What every format is read into, before it is split into sentences and grouped."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kgstore.core.files import TextFile
from kgstore.documents import limits
from kgstore.documents.sentences import BULLETS, Line, tidy
from kgstore.values.documents import ITEM, PROSE, Link, TableRow

TITLE, HEADING, FIELD = "title", "heading", "field"
ASIDE = 100
"""The level of a footnote or a caption, which does not part a list from its lead-in."""
MARKER = re.compile(
    rf"(?:(?P<bullet>[{BULLETS}])|(?P<number>\d{{1,3}}[.)])|(?P<bracketed>\(\d{{1,3}}\))"
    r"|(?P<roman>\(?[ivx]{2,4}[.)])|(?P<letter>\(?[a-z][.)])) (?=\S)"
)
# What programs fill in when the author did not.
_NO_TITLE = re.compile(
    r"^(untitled( document)?|(word )?document ?\d*|powerpoint presentation|slide 1)$"
    r"|^microsoft \w+ - |\.(docx?|pptx?|xlsx?|pdf|dvi|indd|qxd|tex|html?)$",
    re.IGNORECASE,
)


class Source(NamedTuple):
    """A file being read."""

    file: TextFile
    note: Callable[[str], None]
    advance: Callable[[], None]
    """Call after each page, so that a long file is not taken for a hung one."""

    def text(self) -> str:
        return "".join(self.file.lines(limits.MARKUP_BYTES))


class Block(NamedTuple):
    """A title, a heading, a paragraph, a list item, a table's row or a piece of code."""

    kind: str
    """TITLE, HEADING, FIELD or a statement's form. A field is metadata, and not text."""
    lines: Sequence[Line]
    """Each with its line number or, in a format that has pages, its page."""
    level: int = 0
    """A heading's rank, or how many lists the block is in."""
    term: str = ""
    """What it defines, or a field's name."""
    original: str | None = None
    """A row's cells, or a field's origin."""
    marker: str = ""
    """An item's number as shown, such as "3." or "(b)". A heading has its own in its text."""
    row: TableRow | None = None
    links: tuple[Link, ...] = ()
    anchors: tuple[str, ...] = ()
    """The names by which links reach it. A heading is also reached by its words."""

    @property
    def place(self) -> int:
        return self.lines[0][0]

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self.lines)


def titled(blocks: Iterable[Block], title: str = "") -> list[Block]:
    """The blocks after their title: this one, or an opening heading that outranks all others."""
    found = list(blocks)
    headings = [block for block in found if block.kind == HEADING]
    if (title := tidy(title)) and not _NO_TITLE.search(title):
        return [Block(TITLE, [(1, title)]), *found]
    if headings and headings[0] in [block for block in found if block.kind != FIELD][:4]:
        first, *others = headings
        if all(first.level < other.level for other in others):
            return [first._replace(kind=TITLE), *found]
    return found


def with_typed_lists(blocks: Iterable[Block]) -> Iterator[Block]:
    """Paragraphs that start with "•", "1." or "(a)" become items. A new kind of marker nests."""
    kinds: list[str | None] = []
    for block in blocks:
        marker = MARKER.match(block.lines[0][1]) if block.kind == PROSE else None
        if marker and (not block.level or marker[0] == "• "):
            kind = marker.lastgroup
            if marker[0].strip("(). ") == "i" and kinds[-1:] != ["letter"]:
                kind = "roman"
            kinds = [*kinds[: kinds.index(kind)], kind] if kind in kinds else [*kinds, kind]
            first = (block.place, marker.string[marker.end() :])
            number = "" if kind == "bullet" else marker[0].strip()
            lines = [first, *block.lines[1:]]
            block = block._replace(kind=ITEM, lines=lines, level=len(kinds), marker=number)
        elif block.level != ASIDE:
            kinds = []
        yield block


def pages_named(pages: Sequence[int]) -> str:
    """Such as "pages 2-4, 9"."""
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(pages), lambda p: p[1] - p[0])
    ]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {listed}"
