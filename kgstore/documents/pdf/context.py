"""What surrounds a table: its caption, the line that states its unit, and its other pages."""

import re
from collections.abc import Sequence
from itertools import pairwise

from kgstore.documents import cleaning
from kgstore.documents.figures import unit_in
from kgstore.documents.pdf.cells import Span, nearest, overlap
from kgstore.documents.pdf.furniture import Page
from kgstore.documents.pdf.lines import Grid, Line
from kgstore.documents.tables import Row

_CAPTION = re.compile(r"table [A-Z]?[\dIVX][\d.–-]*(?:[.:—]| [-–—A-Z])", re.IGNORECASE)
_CONTINUED = re.compile(r"\bcont(inued|['’]?d|\.)", re.IGNORECASE)
_LINES_ABOVE = 6
_ALIGNED = 8


def describe_tables(lines: Sequence[Line], text: Sequence[Line]) -> None:
    """`text` still has the running header, which may be all that states the unit."""
    tables = sorted((line for line in lines if line.table), key=lambda line: line.y)
    kept = {id(line) for line in lines}
    earlier: Grid | None = None
    for line in tables:
        table = line.table
        assert table
        top = earlier.bottom if earlier and earlier.bottom < line.y else float("-inf")
        above = [
            other
            for other in text
            if other.text and top < other.y < line.y - 1 and other.left < line.right
            if other.right > line.left
        ]
        above = sorted(above, key=lambda other: other.y)[-_LINES_ABOVE:]
        texts = [cleaning.clean(other.text)[0] for other in above]
        # Only a title, or the sentence that leads to the table, speaks of it.
        ended = [
            n + 1 for n, text in enumerate(texts[:-1]) if text.endswith(".") and len(text) > 60
        ]
        texts = texts[ended[-1] if ended and not unit_in(texts[ended[-1] - 1]) else 0 :]
        start = next((n for n, text in enumerate(texts) if _CAPTION.match(text)), len(texts))
        if 0 < len(texts) - start <= 2 and line.y - above[-1].y < 4 * line.style.size:
            table.caption = " ".join(texts[start:])
        else:
            table.caption = _title([other for other in above if id(other) in kept], line)
        wrapped = " ".join(texts[-2:])
        is_cut = texts and texts[-1].count(")") > texts[-1].count("(")
        joined = [wrapped] if is_cut and unit_in(wrapped) else [wrapped, *texts]
        if stated := next(filter(unit_in, reversed(joined)), ""):
            # A line that states little else is given whole, as in "$ and shares in millions".
            bare = re.sub(r" ?\(unaudited\)", "", stated, flags=re.IGNORECASE)
            whole = "(" not in bare and len(bare) < len(unit_in(bare)) + 12
            table.before = f"({bare})" if whole else stated
        elif (
            earlier
            and len(above) <= 2 * (len(earlier.columns) == len(table.columns))
            and all(len(text) < 60 for text in texts)
        ):
            table.before = earlier.before  # one title serves both
        if earlier and not above:
            _share_header(table, earlier)
        earlier = table


def _share_header(table: Grid, earlier: Grid) -> None:
    """Rows just below a table, under no names or one name for all, are in its columns."""
    names = {cell for row in table.header for cell in row.cells[1:] if cell}
    if len(names) > 1 or (names and not table.columns[2:]):
        return
    if earlier.header and (rows := _fitted(table, earlier)):
        own = [Row(0, ["", *[name] * len(earlier.columns[1:])]) for name in names]
        is_replaced = bool(own and earlier.header[1:]) and len({*earlier.header[0].cells[1:]}) == 1
        table.body, table.columns = rows[len(table.header) :], earlier.columns
        table.header = own + earlier.header[is_replaced:]


def _title(above: list[Line], table: Line) -> str:
    """The lines that are centred just above a table."""
    found, below = list[str](), table
    for line in reversed(above):
        off = abs(line.left + line.right - table.left - table.right) / 2
        inset = line.left - table.left > max(2 * off, 3 * line.style.size)
        if (
            not (
                inset
                or (found and off < line.style.size < below.y - line.y < 1.5 * line.style.size)
            )
            or line.pieces[1:]
            or below.y - line.y > 4 * line.style.size
        ):
            break
        if not unit_in(line.text) and not line.text.startswith("("):
            found.insert(0, line.text)
        below = line
    return " ".join(found)


def join_tables(pages: Sequence[Page]) -> None:
    """A table that ends a page takes in the rows that open the next."""
    table, start = None, 0
    for page, following in pairwise(pages):
        if last := _last_table(page.lines):
            table, start = last, page.number
        elif any(not _CONTINUED.search(line.text) for line in page.lines):
            table = None
        if not table:
            continue
        for line in sorted(following.lines, key=lambda line: line.y):
            if not line.table and _CONTINUED.search(line.text) and len(line.text) < 100:
                continue
            rows = _continuation(line.table, table) if line.table else _lone_row(line, table)
            if not rows:
                break
            table.body += [row._replace(place=following.number - start) for row in rows]
            following.lines = [other for other in following.lines if other is not line]
            if line.table:
                break


def _last_table(lines: Sequence[Line]) -> Grid | None:
    """If nothing but notes comes below it."""
    last = max((line for line in lines if line.table), key=lambda line: line.y, default=None)
    if not last or any(
        line.y > last.y and line.style.size > 0.9 * last.style.size
        for line in lines
        if not _CONTINUED.search(line.text)
    ):
        return None
    return last.table


def _continuation(later: Grid, table: Grid) -> list[Row]:
    if later.header and [row.cells for row in later.header] == [row.cells for row in table.header]:
        return later.body
    return [] if later.header and not later.guessed else _fitted(later, table)


def _fitted(later: Grid, table: Grid) -> list[Row]:
    """Its rows in the other's columns, if they line up. Facing pages may be set off sideways."""
    for shift in (0, table.columns[0][0] - later.columns[0][0]):
        spans = [(left + shift, right + shift) for left, right in later.columns]
        if places := _places(spans, table.columns):
            return [
                row._replace(cells=_placed(row.cells, places, table))
                for row in (*later.header, *later.body)
            ]
    return []


def _lone_row(line: Line, table: Grid) -> list[Row]:
    """Too few rows to be seen as a table may be left for the last page."""
    places = _places([(piece.left, piece.right) for piece in line.pieces], table.columns)
    if len(places) < max(2, len(table.columns) - 1):
        return []
    cells = _placed([piece.text for piece in line.pieces], places, table)
    return [Row(0, cells)]


def _places(spans: Sequence[Span], columns: Sequence[Span]) -> list[int]:
    places = [nearest(span, columns) for span in spans]
    aligned = all(
        overlap(span, columns[n]) > 0
        and sum(overlap(span, column) > _ALIGNED for column in columns) < 2
        for span, n in zip(spans, places, strict=True)
    )
    distinct = len(set(places)) == len(places) and 2 * len(places) > len(columns)
    return places if aligned and distinct else []


def _placed(cells: Sequence[str], places: list[int], table: Grid) -> list[str]:
    own = dict(zip(places, cells, strict=True))
    return [own.get(column, "") for column in range(len(table.columns))]
