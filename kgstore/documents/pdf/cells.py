"""Cutting the lines of a table of figures into cells, and finding the columns that they form."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from kgstore.documents import cleaning
from kgstore.documents.figures import CLOSING, OPENING, is_figure
from kgstore.documents.pdf.lines import CELL_GAP, Line, line_of, same_row
from kgstore.documents.pdf.shapes import Word

Span = tuple[float, float]
_NARROW_GAP = 0.45
_CURRENCIES = OPENING - {"(", "€"}
_DOTS = re.compile(r"\.{3,}$|^\.+$")
_LIKE_FIGURE = re.compile(
    r"\*+ ?%?|\(?N\.?M\.?\)?%?|#"  # for a change too large to state
    r"|(?=.*[%$€£])(?=.*\d)(?:[^A-Za-z]|(?<=\d)[BMK]|to){1,50}"  # a range
)


class Cell(NamedTuple):
    text: str
    left: float
    right: float
    bold: bool
    is_figure: bool

    @property
    def span(self) -> Span:
        return self.left, self.right


class Strip:
    """The lines that stand side by side at one height."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = sorted(lines, key=lambda line: line.left)
        self.y = max((line.y for line in lines), default=0.0)
        self.size = max((line.style.size for line in lines), default=1.0)

    @cached_property
    def cells(self) -> list[Cell]:
        return list(self.cut(CELL_GAP))

    @cached_property
    def has_figures(self) -> bool:
        values = [cell for cell in self.cells if self.is_value(cell)]
        figures = sum(cell.is_figure for cell in values)
        return figures > 0 and (values[-1].is_figure or 2 * figures > len(values))

    def is_value(self, cell: Cell) -> bool:
        """A first cell is a label, unless the row has figures alone."""
        return cell is not self.cells[0] or all(other.is_figure for other in self.cells)

    def extent(self) -> Span:
        """From the label to the last figure, without the page's other columns."""
        figures = [cell for cell in self.cells if cell.is_figure]
        starts = [line.left for line in self.lines if line.left < figures[0].left - 1]
        return starts[-1] if starts else float("-inf"), figures[-1].right

    def within(self, left: float, right: float) -> "Strip":
        kept = [
            line
            for line in self.lines
            if line.right > left and (line.left < right or len(line.text) < 20 or line.pieces[1:])
        ]
        return self if len(kept) == len(self.lines) else Strip(kept)

    def cut(self, widest: float) -> Iterator[Cell]:
        """At gaps of over so many font sizes, and between figures. Signs stay with their number."""
        words = [w for line in self.lines if not line.style.mono for w in line.words]
        held: list[Word] = []
        for word, following in pairwise([*sorted(words, key=lambda word: word.left), None]):
            assert word
            if dots := _DOTS.search(word.text):
                if not dots.start():
                    continue
                width = min(word.right - word.left, 0.5 * self.size * dots.start())
                word = word._replace(text=word.text[: dots.start()], right=word.left + width)
            # A currency's sign may stand nearer to the cell before than to its own number.
            sets_off = following and following.left - word.right > _NARROW_GAP * self.size
            if held and (
                (sets_off and word.text in _CURRENCIES and held[-1].text != "(")
                or _parts(held, word, widest, self.size)
            ):
                yield from _cell(held)
                held = []
            held.append(word)
        yield from _cell(held)


def strips_of(lines: Sequence[Line]) -> list[Strip]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if rows and same_row(rows[-1][0], line):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [Strip(row) for row in rows]


def _parts(held: list[Word], word: Word, widest: float, size: float) -> bool:
    last = held[-1]
    gap = (word.left - last.right) / size
    if last.text in OPENING and len(held) < 3 and held[0].text in OPENING:
        return (
            not (is_figure(word.text) or word.text.isdigit() or word.text == "(") and gap > widest
        )
    if gap < 2 and is_figure(last.text) and (word.text in CLOSING or word.text == "*"):
        return word.text == "*" and gap > widest
    if word.style.size < 0.85 * last.style.size and word.y < last.y - 1 and gap < 2:
        return False  # a footnote's mark
    if gap > widest:
        return True
    if word.text in OPENING and word.text != "(":  # which is often set hard against the last cell
        return gap > _NARROW_GAP or all(is_figure(w.text) or not w.text[1:] for w in held)
    return gap > _NARROW_GAP and is_figure(word.text) and (is_figure(last.text) or last.text == "%")


def _cell(words: list[Word]) -> Iterator[Cell]:
    left = words[0].left if words else 0
    if any(
        before.right - 2 > after.left and before.y != after.y for before, after in pairwise(words)
    ):
        words = sorted(words, key=lambda word: round(word.y))  # two lines of small type
    if words and (line := line_of(words)).text:
        plain = cleaning.clean(line.text)[0]
        if figure := is_figure(plain) or bool(_LIKE_FIGURE.fullmatch(plain)):
            line = line._replace(text=re.sub(r"(?<=[$€£¥(]) | (?=[%)])", "", line.text))
        yield Cell(line.text, left, line.right, line.style.bold, figure)


def overlap(first: Span, second: Span) -> float:
    """Negative for a gap."""
    return min(first[1], second[1]) - max(first[0], second[0])


def nearest(span: Span, columns: Sequence[Span]) -> int:
    return max(range(len(columns)), key=lambda column: overlap(span, columns[column]))


def columns_of(rows: Sequence[Sequence[Cell]]) -> list[Span]:
    """Where cells overlap. The fullest rows go first, so that a wide cell joins no columns."""
    columns: list[Span] = []
    for cells in sorted(rows, key=len, reverse=True):
        for cell in cells:
            hit = [n for n, column in enumerate(columns) if overlap(cell.span, column) > 0]
            if not hit:
                columns.append(cell.span)
            elif not hit[1:]:
                left, right = columns[hit[0]]
                columns[hit[0]] = min(left, cell.left), max(right, cell.right)
    columns.sort()
    users: list[set[int]] = [set() for _ in columns]
    for index, cells in enumerate(rows):
        for cell in cells:
            users[nearest(cell.span, columns)].add(index)
    # A dash is often centred where figures are set right.
    dashes = {nearest(c.span, columns) for cells in rows for c in cells}
    dashes -= {nearest(c.span, columns) for cells in rows for c in cells if c.text.strip("-–—*")}
    merged: list[Span] = []
    for n, (left, right) in enumerate(columns):
        reach = 25 if n - 1 in dashes else 10
        if merged and left - merged[-1][1] < reach and users[n].isdisjoint(users[n - 1]):
            left = merged.pop()[0]
            users[n] |= users[n - 1]
        merged.append((left, right))
    return merged
