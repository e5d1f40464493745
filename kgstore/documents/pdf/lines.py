"""Joining words into lines, and putting those in the order of reading."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kgstore.documents import cleaning
from kgstore.documents.blocks import MARKER
from kgstore.documents.pdf.shapes import Style, Word
from kgstore.documents.sentences import tidy
from kgstore.documents.tables import Row
from kgstore.values.documents import Link

LEADER = re.compile(r" ?(?:\. ?){4,}| \.{2,3}$")
CELL_GAP = 0.9
_MOST_COLUMNS_SORTED = 150
_NOTE_MARK = re.compile(r"\d{1,3}(,\d{1,3})*,?|[*†‡]+")
_BRACKETED_MARK = re.compile(r"(,?\(\w\d?(,\w\d?)*\),?)+")


class Piece(NamedTuple):
    """A stretch of a line between wide gaps, which may be a table's cell."""

    text: str
    left: float
    right: float


@dataclass
class Grid:
    header: list[Row]
    body: list[Row]
    """A row's place counts pages from the table's first."""
    columns: Sequence[tuple[float, float]]
    bottom: float
    guessed: bool = False
    """Whether nothing but its wording makes the first row a header."""
    caption: str = ""
    before: str = ""


class Line(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    style: Style
    """The size of most of it; bold, italic or fixed-width only if all of it is."""
    pieces: Sequence[Piece] = ()
    first_word: float = 0
    """Its width, which tells whether the line above had room for it."""
    typed: str = ""
    """Its text with the spaces that its gaps stand for, if it is in a fixed-width font."""
    table: Grid | None = None
    """A whole table takes the place of one line."""
    words: Sequence[Word] = ()
    alone: bool = False
    """Whether it is a paragraph by itself."""
    links: tuple[Link, ...] = ()
    anchors: tuple[str, ...] = ()


def same_row(first: Word | Line, second: Word | Line) -> bool:
    return abs(first.y - second.y) < 0.55 * max(first.style.size, second.style.size)


def lines_of(words: Iterable[Word]) -> list[Line]:
    rows: list[list[Word]] = []
    for word in words:
        last = rows[-1][-1] if rows else None
        if last and same_row(last, word) and word.left > last.left - last.style.size:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [line for line in map(line_of, rows) if line.text]


def line_of(words: Sequence[Word]) -> Line:
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.style.size] += len(word.text)
    size = sizes.most_common(1)[0][0]
    y = next(word.y for word in words if word.style.size == size)
    lettered = [w.style for w in words if any(map(str.isalnum, w.text))] or [words[0].style]
    style = Style(size, *(all(flags) for flags in list(zip(*lettered, strict=True))[1:]))
    style = style._replace(mono=style.mono and words[0].text != "•")
    pieces = list(_pieces(words, size, y))
    return Line(
        tidy(" ".join(piece.text for piece in pieces)),
        words[0].left,
        max(word.right for word in words),
        y,
        style,
        pieces,
        words[0].right - words[0].left,
        _typed(words) if style.mono else "",
        words=words,
    )


def in_reading_order(lines: Sequence[Line]) -> list[list[Line]]:
    """Runs of lines down a column, as they were drawn, but none before a run that is above it."""
    runs: list[list[Line]] = []
    for line in lines:
        if runs and follows(runs[-1][-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    if len(runs) > _MOST_COLUMNS_SORTED:
        return runs
    spans = [(min(line.left for line in run), max(line.right for line in run)) for run in runs]
    above = {
        n: {
            m
            for m, (left, right) in enumerate(spans)
            if left < spans[n][1] and spans[n][0] < right and runs[m][-1].y < runs[n][0].y - 1
        }
        for n in range(len(runs))
    }
    ordered = []
    while above:
        first = next(n for n, others in above.items() if others.isdisjoint(above))
        ordered.append(runs[first])
        del above[first]
    return ordered


def follows(upper: Line, lower: Line) -> bool:
    size = max(upper.style.size, lower.style.size)
    return (
        not (upper.table or lower.table or upper.alone or lower.alone)
        and 0 < lower.y - upper.y < 3.5 * size
        and lower.left < upper.right + 4 * size
        and upper.left < lower.right + 4 * size
    )


def _pieces(words: Sequence[Word], size: float, y: float) -> Iterator[Piece]:
    text, left, right = "", words[0].left, words[0].left
    for index, word in enumerate(words):
        gap = word.left - right
        if gap > CELL_GAP * size and (" " in text or not MARKER.match(f"{text} x")):
            yield Piece(text, left, right)
            text, left = "", word.left
        shown = word.text
        if word.style.size < 0.85 * size and word.y < y - 0.15 * size:
            following = words[index + 1].text if words[index + 1 :] else ""
            shown = _raised(word.text, text, following)
        elif word.style.mono:
            shown = cleaning.as_code(word.text[:-1]) + word.text[-1]
        spaced = text and word.spaced and abs(gap) > 0.08 * size
        text, right = text + (" " if spaced else "") + shown, word.right
    yield Piece(text, left, right)


def _raised(text: str, before: str, following: str) -> str:
    """Small, raised text is a footnote's mark, a power, or the top of a fraction."""
    if following.startswith(("⁄", "/")):
        return text
    if before and _BRACKETED_MARK.fullmatch(text):
        return cleaning.as_mark(text)
    if not _NOTE_MARK.fullmatch(text):
        return cleaning.raised(text)
    base = before.rpartition(" ")[2]
    is_power = base[-1:].isalnum() and (len(base) < 3 or base[-1].isdigit() or "/" in base)
    return cleaning.raised(text) if is_power else cleaning.as_mark(text)


def _typed(words: Sequence[Word]) -> str:
    width = 0.6 * words[0].style.size
    text, right = "", words[0].left
    for word in words:
        gap = (word.left - right) / width
        text += " " * max(round(gap), gap > 0.3) + word.text
        right = word.right
    return text
