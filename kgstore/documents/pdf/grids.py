"""Finding tables: by their rules, or by gaps that line up."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from kgstore.documents import cleaning
from kgstore.documents.figures import SIGNS, is_figure
from kgstore.documents.pdf.accounts import with_accounts
from kgstore.documents.pdf.cells import Span
from kgstore.documents.pdf.lines import LEADER, Grid, Line, line_of, lines_of, same_row
from kgstore.documents.pdf.shapes import Box, Word
from kgstore.documents.sentences import tidy
from kgstore.documents.tables import Row, looks_like_header

_TOUCH = 2.5
_MOST_RULES = 600
_PROSE_WORDS = 4
_WRAPPED_LINES = 8
Cells = list[str]


def lines_and_tables(words: list[Word], rules: list[Box]) -> list[Line]:
    """The page's lines, with each table that has rules or figures as one."""
    tables = []
    for frame in _frames(rules):
        box = _around(frame)
        inside = [
            word
            for word in words
            if box.left - 1 < word.left < box.right and box.top < word.y < box.bottom + _TOUCH
        ]
        if found := _ruled_table(inside, frame):
            tables += found[0]
            taken = found[1]
            words = [word for word in words if word not in taken]
    return with_accounts(lines_of(words) + tables, rules)


def with_unruled_tables(lines: list[Line]) -> list[Line]:
    """The lines, with each run of them whose gaps line up as one table."""
    result: list[Line] = []
    start = 0
    while start < len(lines):
        end, rows = _gapped_rows(lines, start)
        if starts := _later_headers(rows):
            cut = next(n for n in range(start, end) if lines[n].y >= rows[starts[0]].y)
            end, rows = _gapped_rows(lines[start:cut], 0)
            end += start
        found = _unruled_table(rows) if len(rows) > 1 else None
        end = end if found or len(rows) > _WRAPPED_LINES else start + 1
        result += found or lines[start:end]
        start = end
    return result


def _later_headers(rows: Sequence[Line]) -> list[int]:
    """The rows at which another table starts: names set as the first's are, or after a space."""

    def has_number(row: Line) -> bool:
        return any(piece.text.lstrip("$€£(-")[:1].isdigit() for piece in row.pieces[1:])

    found = []
    for index in range(2, len(rows) - 1):
        further, above, row, below = rows[index - 2 : index + 2]
        names = [piece.text for piece in row.pieces]
        if names[1:] and not has_number(row) and looks_like_header(names):
            styled = above.style != row.style != below.style and (
                row.style == rows[0].style or row.style.bold > below.style.bold
            )
            spaced = row.y - above.y > 1.3 * max(above.y - further.y, below.y - row.y)
            unlike = has_number(below) or len(above.pieces) != len(names) == len(below.pieces)
            if styled or (spaced and unlike and len(below.pieces) > 1):
                found.append(index)
    return found


def _around(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _is_upright(rule: Box) -> bool:
    return rule.bottom - rule.top > rule.right - rule.left


def _touch(a: Box, b: Box) -> bool:
    across = a.left - _TOUCH <= b.right and b.left - _TOUCH <= a.right
    return across and a.top - _TOUCH <= b.bottom and b.top - _TOUCH <= a.bottom


def _frames(rules: list[Box]) -> list[list[Box]]:
    """Sets of rules that touch."""
    whole: list[Box] = []  # many programs draw a rule cell by cell
    for rule in sorted(
        rules,
        key=lambda r: (1, round(r.left), r.top) if _is_upright(r) else (0, round(r.top), r.left),
    ):
        if whole and _is_upright(whole[-1]) == _is_upright(rule) and _touch(whole[-1], rule):
            rule = _around([whole.pop(), rule])
        whole.append(rule)
    frames: list[list[Box]] = []
    for rule in whole if len(whole) <= _MOST_RULES else ():
        touched = [frame for frame in frames if any(_touch(rule, other) for other in frame)]
        frames = [frame for frame in frames if frame not in touched]
        frames.append([rule, *(other for frame in touched for other in frame)])
    return [frame for frame in frames if len(frame) > 2]


def _distinct(places: Iterable[float]) -> list[float]:
    ordered = sorted(places)
    return ordered[:1] + [b for a, b in pairwise(ordered) if b - a > 2 * _TOUCH]


def _ruled_table(words: list[Word], frame: list[Box]) -> tuple[list[Line], set[Word]] | None:
    box = _around(frame)
    uprights = [rule for rule in frame if _is_upright(rule)]
    edges = _distinct([box.left, box.right, *(rule.left for rule in uprights)])
    levels = _distinct(rule.top for rule in frame if not _is_upright(rule))
    if len(edges) < 3 or not levels:
        return None
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.y):
        if rows and same_row(rows[-1][0], word):
            rows[-1].append(word)
        else:
            rows.append([word])

    def middle(row: list[Word]) -> float:
        return row[0].y - 0.3 * row[0].style.size

    def walls(row: list[Word]) -> list[int]:
        crossing = [rule.left for rule in uprights if rule.top < middle(row) < rule.bottom]
        return sorted({0, len(edges) - 1, *(bisect(edges, x + _TOUCH) - 1 for x in crossing)})

    # A title or a note that spans the frame is no row.
    while rows and len(walls(rows[0])) == 2:
        del rows[0]
    while rows and len(walls(rows[-1])) == 2:
        del rows[-1]
    bands = [list(band) for _, band in groupby(rows, lambda row: bisect(levels, middle(row)))]
    if len(bands) < 2:
        return None
    cells = [[_cells(row, edges, walls(row)) for row in band] for band in bands]
    # Rules that part only some of the figures do not show the columns.
    crowded = sum(_is_crowded(row, [edges[n] for n in walls(row)]) for row in rows)
    if 4 * crowded > len(rows):
        return None
    firsts = [line_of(sorted(band[0], key=lambda word: word.left)) for band in bands]
    tables = []
    for start, end in pairwise([0, *_later_headers(firsts), len(bands)]):
        body = start + 1
        while (
            body < min(end - 1, start + _WRAPPED_LINES)
            and len(walls(bands[body - 1][-1])) < len(walls(bands[body][0]))
            and (body == start + 1 or not any(map(is_figure, cells[body][0])))
        ):
            body += 1
        head = [
            _merged([_cells(row, edges, walls(row), spread=True) for row in band])
            for band in bands[start:body]
        ]
        grid = [row for band in cells[body:end] for row in _rows(band, only=end - body == 1)]
        if sum(sum(map(bool, row)) > 1 for row in head[-1:] + grid) < 2:
            return None
        first = firsts[start]
        marked = first.style.bold > firsts[end - 1].style.bold or len(head) > 1
        named = first.style.bold or marked or looks_like_header(head[0])
        table = _grid(head, grid, named, marked, list(pairwise(edges)), bands[end - 1][-1][0].y)
        tables.append(Line("", box.left, box.right, first.y, firsts[end - 1].style, table=table))
    return tables, {word for row in rows for word in row}


def _is_crowded(row: list[Word], walls: list[float]) -> bool:
    """Whether two figures stand apart with no rule between them."""
    words = sorted((word for word in row if word.text not in SIGNS), key=lambda word: word.left)
    return any(
        second.left - first.right > 0.6 * first.style.size
        and bisect(walls, first.left) == bisect(walls, second.right)
        and is_figure(first.text)
        and is_figure(second.text)
        for first, second in pairwise(words)
    )


def _grid(
    head: list[Cells], body: list[Cells], named: bool, marked: bool, columns: list[Span], y: float
) -> Grid:
    rows = [Row(0, cells) for cells in head + body]
    size = len(head) * named
    # Names above figures are no row of data.
    marked = marked or any(
        not any(map(str.isdigit, name)) and all(cell[:1].isdigit() for cell in cells)
        for name, *cells in zip(head[-1], *body, strict=True)
        if name and cells
    )
    return Grid(rows[:size], rows[size:], columns, y, guessed=not marked)


def _cells(row: list[Word], edges: list[float], walls: list[int], spread: bool = False) -> Cells:
    """A merged cell's text goes in its first column or, if `spread`, in all."""
    cells = [""] * (len(edges) - 1)
    for first, last in pairwise(walls):
        inside = [
            word for word in row if edges[first] <= (word.left + word.right) / 2 < edges[last]
        ]
        if inside:
            text = line_of(sorted(inside, key=lambda word: word.left)).text
            for column in range(first, last if spread else first + 1):
                cells[column] = text
    return cells


def _merged(lines: Sequence[Cells]) -> Cells:
    columns = (
        [tidy(LEADER.sub(" ", cell)) for cell in column] for column in zip(*lines, strict=True)
    )
    return [cleaning.join_lines(filter(None, column)) for column in columns]


def _rows(band: list[Cells], only: bool) -> Iterator[Cells]:
    """The lines between two rules are one row whose cells wrap, or several with no rule between."""
    full = [cells for cells in band if cells[0] and any(cells[1:])]
    figures = any(
        all(cell[:1].isdigit() or cell[:1] in tuple("$€£") for cell in column)
        for column in zip(*full, strict=True)
    )
    if not (only or figures):
        yield _merged(band)
        return
    row: list[Cells] = []
    for cells in band:
        opens = cells[0] and any(cells[1:])
        if row and opens and (figures or 2 * sum(map(bool, cells)) > sum(map(bool, row[0]))):
            yield _merged(row)
            row = []
        row.append(cells)
    yield _merged(row)


def _gapped_rows(lines: list[Line], start: int) -> tuple[int, list[Line]]:
    """The rows with wide gaps from here on, with their wrapped cells, and where they end."""
    rows: list[Line] = []
    end, kept = start, 0
    for index in range(start, len(lines)):
        line = lines[index]
        if line.table or line.alone or (line.style.mono and (len(line.pieces) > 1 or not rows)):
            break
        # After a cell that wraps, the next cell is drawn back up beside its first line.
        beside = (
            at
            for at in range(max(0, len(rows) - _WRAPPED_LINES), len(rows))
            if same_row(rows[at], line) and rows[at].right < line.left
        )
        if (at := next(beside, None)) is not None:
            rows[at] = rows[at]._replace(pieces=[*rows[at].pieces, *line.pieces], right=line.right)
        elif rows and not 0 < line.y - rows[-1].y < 3 * line.style.size:
            break
        else:
            rows.append(line)
        gapped = next((row for row in reversed(rows) if len(row.pieces) > 1), None)
        if at is not None or len(line.pieces) > 1:
            end, kept = index + 1, len(rows)
        elif gapped and line.left < gapped.pieces[1].left - line.style.size < line.right:
            break  # it runs across the first gap
        elif gapped and line.left > gapped.pieces[0].right and end == index:
            end, kept = index + 1, len(rows)
        elif len(rows) - kept > _WRAPPED_LINES:
            break
    return (end, rows[:kept]) if kept and len(rows[0].pieces) > 1 else (start + 1, [])


def _unruled_table(rows: list[Line]) -> list[Line] | None:
    counts = Counter(len(row.pieces) for row in rows if len(row.pieces) > 1)
    width = max(counts, key=lambda count: (counts[count], count))
    usual = [row for row in rows if len(row.pieces) >= width]
    columns: list[Span] = []
    for left, right in sorted((p.left, p.right) for row in usual for p in row.pieces):
        if columns and left < columns[-1][1] + 2 * _TOUCH:
            left, right = columns[-1][0], max(columns.pop()[1], right)
        columns.append((left, right))
    if len(columns) < width or len(usual) < (3 if width == 2 else 2):
        return None
    lines = [_in_columns(row, columns, spread=row.y < usual[0].y) for row in rows]
    lengths = [
        [len(cell.split()) for cell in column if cell] for column in zip(*lines, strict=True)
    ]
    mid_sentence = rows[0].text[0].islower() and lengths[0][0] > _PROSE_WORDS
    if mid_sentence or all(sum(words) >= _PROSE_WORDS * len(words) for words in lengths):
        return _as_columns(rows, lines, columns) if len(rows) > _WRAPPED_LINES else None
    header_lines = 1 + (rows[0].y < usual[0].y and looks_like_header(lines[1]) and len(rows) > 2)
    grid = [_merged(lines[:header_lines]), *_rows(lines[header_lines:], only=True)]
    first = rows[0]
    set_apart = first.style != rows[-1].style or all(row[-1][:1].isdigit() for row in grid[1:])
    marked = first.style.bold > rows[-1].style.bold
    named = marked or (looks_like_header(grid[0]) and (len(columns) > 2 or set_apart))
    table = _grid(grid[:1], grid[1:], named, marked, columns, rows[-1].y)
    return [Line("", columns[0][0], columns[-1][1], first.y, rows[-1].style, table=table)]


def _in_columns(row: Line, columns: list[Span], spread: bool) -> Cells:
    cells = [""] * len(columns)
    for text, left, right in row.pieces:
        overlaps = [min(right, end) - max(left, start) for start, end in columns]
        covered = [n for n, overlap in enumerate(overlaps) if overlap > 0]
        for n in covered[: None if spread else 1] or [overlaps.index(max(overlaps))]:
            cells[n] = f"{cells[n]} {text}".strip()
    return cells


def _as_columns(rows: list[Line], lines: list[Cells], columns: list[Span]) -> list[Line]:
    """Columns of prose that were drawn across the page, line by line."""
    return [
        Line(tidy(cells[n]), left, right, row.y, row.style)
        for n, (left, right) in enumerate(columns)
        for row, cells in zip(rows, lines, strict=True)
        if cells[n]
    ]
