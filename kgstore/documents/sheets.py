"""Finding the tables, and the text around them, among the cells of a sheet or a CSV file."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from kgstore.core.files import TextFile
from kgstore.documents import limits
from kgstore.documents.blocks import HEADING, Block
from kgstore.documents.figures import is_figure, is_unit
from kgstore.documents.passages import label
from kgstore.documents.sentences import ends_sentence
from kgstore.documents.tables import Row, table_blocks
from kgstore.language.english import words
from kgstore.values.documents import PROSE

_NEAR = 20
"""How many rows are enough to judge a table's shape by."""
_NO_VALUE = words("closed free na nan none null pending tba tbc tbd unknown ?")


class Line(NamedTuple):
    """A row that is not empty."""

    place: int
    cells: dict[int, str]
    """The filled ones by column, in order. A merged cell is repeated in all that it covers."""
    after_gap: bool
    bold: frozenset[int] = frozenset()
    spans: bool = False
    """Whether it is one merged cell."""

    @property
    def is_lone(self) -> bool:
        return self.spans or len(self.cells) == 1

    @property
    def is_bold(self) -> bool:
        return self.bold >= self.cells.keys()

    @property
    def texts(self) -> list[str]:
        return list(self.cells.values())[: 1 if self.spans else None]


def sheet_blocks(file: TextFile, lines: list[Line], side_by_side: bool) -> Iterator[Block]:
    areas = list(_areas(lines, side_by_side))
    for area in areas:
        above, table, below = _around_table(area)
        notes = [Block(PROSE, [(line.place, _joined(line.texts))]) for line in above]
        titles = [n.text for n, line in zip(notes, above, strict=True) if _is_title(line)]
        caption = label(", ".join(titles[-2:]))
        opens = titles and titles[0] == notes[0].text and ": " not in titles[0]
        if opens and table and len(areas) == 1:
            notes[0] = notes[0]._replace(kind=HEADING, level=2)
        yield from notes
        # Only among several tables does each row need to say which one it is of.
        before = " ".join(note.text for note in notes)
        for block in _table(file, table, caption if areas[1:] else "", before):
            if block.row and caption and not block.row.caption:
                block = block._replace(row=block.row._replace(caption=caption))
            yield block
        yield from (Block(PROSE, [(line.place, line.texts[0])]) for line in below)


def _joined(texts: list[str]) -> str:
    return ": ".join(text.rstrip(":") for text in texts) if texts[1:] else texts[0]


def _is_title(line: Line) -> bool:
    return line.is_lone and not (ends_sentence(text := line.texts[0]) or is_unit(text))


def _areas(lines: list[Line], side_by_side: bool) -> Iterator[list[Line]]:
    """Each has at most one table."""
    for start, end in pairwise([*_starts(lines), len(lines)]):
        area = lines[start:end]
        if side_by_side and (edges := _edges(area)):
            for side in _sides(area, edges):
                yield from _areas(side, False)
        else:
            yield area


def _sides(area: list[Line], edges: list[int]) -> list[list[Line]]:
    sides: dict[int, list[Line]] = {}
    before: dict[int, dict[int, str]] = {}
    for line in area:
        own: dict[int, dict[int, str]] = {}
        for column, text in line.cells.items():
            side = bisect_right(edges, next(iter(line.cells)) if line.spans else column)
            own.setdefault(side, {})[column] = text
        for side, cells in own.items():
            gap = line.after_gap or side not in before
            sides.setdefault(side, []).append(line._replace(cells=cells, after_gap=gap))
        before = own
    return [sides[side] for side in sorted(sides)]


def _starts(lines: list[Line]) -> Iterator[int]:
    """Where each table starts, with its titles. An empty row alone does not start one."""
    yield 0
    seen: list[Line] = []  # the rows of this table that have several cells
    gap = None
    for index, line in enumerate(lines):
        gap = index if gap is None and line.after_gap else gap
        if not line.is_lone:
            following = lines[index + 1 : index + _NEAR]
            if gap is not None and seen and _is_new_header(line, seen, following, gap < index):
                yield gap
                seen = []
            seen.append(line)
            gap = None


def _is_new_header(line: Line, seen: list[Line], following: list[Line], titled: bool) -> bool:
    rows = list(takewhile(lambda below: not below.after_gap, following))
    if len(seen) < 2 or not following or not _may_be_header(line):
        return False
    if line.cells == seen[0].cells:
        return titled
    if line.is_bold and not seen[-1].is_bold and not following[0].is_bold:
        return True
    if not rows:
        return False
    above, own = seen[1:][-_NEAR:], line.cells.keys()
    columns = {column for row in (seen[0], *above) for column in row.cells}
    shapes = {tuple(row.cells) for row in above}, {tuple(row.cells) for row in (line, *rows)}
    is_narrower = rows[1:] and list(map(len, shapes)) == [1, 1] and own < columns
    if is_narrower or not own <= columns:
        return True
    # A word, where the rows above or below have nothing but numbers.
    return any(
        not (_has_digit(name) or is_figure(name))
        and any(all(_has_digit(row.cells.get(n, "")) for row in near) for near in (above, rows))
        for n, name in line.cells.items()
        if name.lower() not in _NO_VALUE
    )


def _edges(area: list[Line]) -> list[int]:
    """The first columns of tables that stand beside another, past an empty column."""
    rows = [line for line in area if not line.is_lone]
    columns = sorted({column for line in area if not line.spans for column in line.cells})
    filled = set(columns)
    edges = []
    for index, column in enumerate(columns[2:-1], 2):
        if column - 1 not in filled and column + 1 in filled and columns[index - 1] - 1 in filled:
            names = [line.cells[column] for line in rows[:_NEAR] if column in line.cells]
            # Further figures of the same rows have no names of their own.
            if len(names) > 1 and not any(map(is_figure, names[1:])):
                edges.append(column)
    return edges


def _around_table(area: list[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    """What stands above the table, such as a title or "Printed: 3 May"; the table; and notes."""
    if all(line.is_lone for line in area):
        is_column = len({column for line in area for column in line.cells}) == 1
        named = _is_title(area[0]) and area[0].texts[0].count(" ") < min(3, len(area) - 1)
        return ([], area, []) if is_column and named else (area, [], [])
    margin = min(next(iter(line.cells)) for line in area)

    def is_above(index: int) -> bool:
        line = area[index]
        first = next(iter(line.cells))
        if line.is_lone:  # unless it is a name over some of the columns
            return not line.spans or first == margin or area[index + 1].after_gap
        is_pair = list(line.cells) == [first, first + 1] and first == margin and not line.is_bold
        wide = (below for below in area[index : index + _NEAR] if len(below.cells) > 2)
        header = next(wide, None) if is_pair else None
        # Otherwise it is a header of two names, above a row that has a cell too many.
        fits = header and sum(len(below.cells) > 2 for below in area[-_NEAR:]) > 1
        return bool(header and fits and _may_be_header(header))

    start = sum(1 for _ in takewhile(is_above, range(len(area) - 1)))
    lone = list(takewhile(lambda n: area[n].is_lone, range(len(area) - 1, start, -1)))
    end = min((n for n in lone if area[n].after_gap), default=len(area))
    return area[:start], area[start:end], area[end:]


def _table(file: TextFile, lines: Sequence[Line], caption: str, before: str) -> Iterator[Block]:
    if not lines:
        return
    columns = sorted({column for line in lines for column in line.cells})
    limits.check_cells(file, len(columns) * len(lines))
    places = {column: index for index, column in enumerate(columns)}
    rows = [
        Row(
            line.place,
            [line.cells.get(column, "") for column in columns],
            frozenset(places[column] for column in line.bold if column in places),
            line.spans,
        )
        for line in lines
    ]
    top = lines[0]
    # A form has bold labels, or ones that end in a colon, beside its first values.
    is_form = not top.is_bold and (next(iter(top.cells)) in top.bold or top.texts[0].endswith(":"))
    named = int(len(rows) > 1 and not is_form and _may_be_header(top))
    named += bool(named and len(lines) > 2 and _fills_header(*lines[:3]))
    yield from table_blocks(rows[:named], rows[named:], caption, before)


def _fills_header(top: Line, line: Line, below: Line) -> bool:
    """Whether it names the columns that the top row, which only groups them, does not."""
    unnamed = [column for column in list(line.cells)[1:] if column not in top.cells]
    over_numbers = any(map(_is_value, below.texts)) and below.cells.keys() <= line.cells.keys()
    is_full = len(line.cells) > len(top.cells) and not any(map(_has_digit, line.texts))
    return is_full and len(unnamed) > (
        0 if over_numbers and len(below.cells) > len(top.cells) else 1
    )


def _may_be_header(line: Line) -> bool:
    values = [text for text in line.texts if _is_value(text)]
    is_series = len(values) > 2 and values[:3] in (["1", "2", "3"], ["0", "1", "2"])
    return not values or is_series or (line.is_bold and not is_figure(line.texts[-1]))


def _is_value(text: str) -> bool:
    return is_figure(text) and _has_digit(text)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
