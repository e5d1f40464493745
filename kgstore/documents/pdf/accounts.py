"""Finding tables of figures, as in accounts, whose few rules say little about their cells."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from kgstore.documents import cleaning
from kgstore.documents.figures import is_period, is_unit
from kgstore.documents.pdf.cells import Cell, Span, Strip, columns_of, nearest, overlap, strips_of
from kgstore.documents.pdf.headers import header_of
from kgstore.documents.pdf.lines import LEADER, Grid, Line
from kgstore.documents.pdf.outline import in_sections
from kgstore.documents.pdf.shapes import Box
from kgstore.documents.sentences import stops_half_way
from kgstore.documents.tables import Row

_MOST_STEP = 5
_MOST_LABELS, _MOST_HEADER_LINES, _MOST_COLUMNS = 9, 14, 60
_FIGURE_LAST = re.compile(r"[\d—–-][\W\ufdd0\ufdd1]*\w{0,3}$")


def with_accounts(lines: list[Line], rules: Sequence[Box]) -> list[Line]:
    """The lines, with each table of figures as one."""
    ends = [line for line in lines if _FIGURE_LAST.search(line.text[-12:])]
    if sum(2 if line.pieces[1:] else len(line.text) < 20 for line in ends) < 2:
        return lines
    strips = strips_of(lines)
    taken: dict[int, Line | None] = {}
    start = floor = 0
    while start < len(strips):
        body = _body(strips, start) if strips[start].has_figures else []
        if not body or not (found := _table(strips[floor:start], body, rules)):
            start += max(len(body) - 1, 1)
            continue
        table, used = found
        own = [id(line) for strip in used for line in strip.lines]
        taken |= dict.fromkeys(own) | {own[0]: table}
        floor = start = start + len(body)
    return [kept for line in lines if (kept := taken.get(id(line), line))]


def _body(strips: list[Strip], start: int) -> list[Strip]:
    """The rows from this one to the last that has figures, without what stands beside them."""
    left, right = strips[start].extent()
    rows = [last := strips[start].within(left, right)]
    edge = next((c.left for c in last.cells if c.is_figure and last.is_value(c)), right)
    kept, labels = 1, 0
    for index in range(start + 1, len(strips)):
        if any(line.table for line in strips[index].lines):
            break
        rows.append(row := strips[index].within(left, right))
        if not row.cells:
            continue
        if row.y - last.y > _MOST_STEP * row.size:
            break
        first, final = row.cells[0], row.cells[-1]
        if (
            first is final
            and first.is_figure
            and (row.y - last.y > 2.2 * row.size or first.right < edge)
        ):
            break  # the page's number
        if row.has_figures or _has_values(row, last, edge):
            kept, labels = len(rows), 0
            left, right = min(left, first.left), max(right, final.right)
            edge = min([edge, *(cell.left for cell in row.cells[1:] if cell.is_figure)])
        else:
            is_prose = final.right > (edge + right) / 2 and final.text.endswith((".", ":"))
            labels += 1 + 4 * (final.right > edge)
            if labels > _MOST_LABELS or is_prose or final.left > edge - row.size:
                break
        last = row
    # The last label may wrap below its figures.
    for row in rows[kept:]:
        if len(row.cells) != 1 or not row.cells[0].text[0].islower() or row.cells[0].right > edge:
            break
        if row.y - rows[kept - 1].y > 1.4 * row.size:
            break
        kept += 1
    return rows[:kept]


def _has_values(row: Strip, above: Strip, edge: float) -> bool:
    """A row whose values are not plain figures, such as "4.5 years"."""
    first, *values = row.cells
    return (
        first.right < edge
        and all(cell.left > edge - 6 * row.size for cell in values)
        and row.y - above.y < 2 * row.size
        and any(any(map(str.isdigit, cell.text)) for cell in values)
        and not any(cell.bold or is_period(cell.text) for cell in values)
    )


def _table(
    above: list[Strip], body: list[Strip], rules: Sequence[Box]
) -> tuple[Line, list[Strip]] | None:
    body = [row for row in body if row.cells]
    data = [row for row in body if row.has_figures]
    figures = columns_of(
        [[c for c in row.cells if c.is_figure and row.is_value(c)] for row in data]
    )
    if not 0 < len(figures) <= _MOST_COLUMNS:
        return None
    edge = figures[0][0]
    figures = columns_of([[cell for cell in row.cells if cell.left >= edge] for row in data])
    words = [[cell for cell in row.cells if cell.right <= edge] for row in data]
    labels = columns_of([cells for cells in words if cells[1:]]) or columns_of(words)
    if not labels:
        return None
    if not any(cells[1:] for cells in words):
        labels = [(labels[0][0], max(right for _, right in labels))]
    extent = min(row.cells[0].left for row in body), figures[-1][1]
    head, sections = _head(above, body[0], extent, labels[-1], edge, rules)
    dotted = any(LEADER.search(line.text) for row in data for line in row.lines)
    if len(figures) < len(labels) - 1 or (len(figures) == 1 and (dotted or labels[1:])):
        return None  # a table of words, or of contents
    if len(data) < (1 if head else 2) + (len(figures) == 1):
        return None
    columns = [*labels, *figures]
    names = header_of(head, columns, len(labels), rules)
    rows = _rows([*sections, *body], columns, len(labels), rules)
    first = (head or sections or body)[0]
    grid = Grid([Row(0, cells) for cells in names], rows, columns, body[-1].y)
    table = Line("", *extent, first.y, body[0].lines[0].style, table=grid)
    return table, [*head, *sections, *body]


def _head(
    above: list[Strip], first: Strip, extent: Span, label: Span, edge: float, rules: Sequence[Box]
) -> tuple[list[Strip], list[Strip]]:
    """The lines of the header, and those between it and the first figures."""
    head: list[Strip] = []
    labels: list[Strip] = []
    sections: list[Strip] = []
    below, (left, right) = first, extent
    for strip in reversed(above[-2 * _MOST_HEADER_LINES :]):
        if any(line.table for line in strip.lines):
            break
        if not (row := strip.within(left - first.size, right + first.size)).cells:
            continue
        step, final = (below.y - row.y) / max(row.size, first.size), row.cells[-1]
        if step > (3.5 if head else _MOST_STEP) or len(head) >= _MOST_HEADER_LINES:
            break
        if final.left < min(label[1], edge - 4 * row.size) or final.right < edge - 3 * row.size:
            is_title = final.left > left + 0.2 * (edge - left) + 3 * row.size
            if final.right > edge + 2 * row.size and (head or is_title or final.text[-1] in ".:"):
                break
            labels.insert(0, row)
            if len(labels) > (2 if head else _MOST_LABELS):
                break
        else:
            centred = abs(final.left + final.right - left - right) < 4 * row.size
            ruled = any(
                0 < rule.top - row.y < row.size and overlap((rule.left, rule.right), final.span) > 0
                for rule in rules
            )
            if (
                head
                and not row.cells[1:]
                and centred
                and not ruled
                and (len(final.text) > 12 or "(" in final.text)
            ):
                break  # a title
            is_apart = head and labels and head[0].y - row.y > 3.5 * row.size
            if is_apart or (row.has_figures and row.cells[0].right < edge):
                break
            head, sections = ([row, *labels, *head], sections) if head else ([row], labels)
            labels = []
        below = row
    if head:
        return head, sections
    near = labels[-1:] if labels and first.y - labels[-1].y < 1.6 * first.size else []
    return [], [row for row in near if row.cells[-1].right < edge]


def _rows(body: list[Strip], columns: list[Span], labels: int, rules: Sequence[Box]) -> list[Row]:
    rows, firsts, gaps, above = [], [], [], body[0].y
    for group in _wrapped(body, columns[0][0], columns[labels][0], columns[1][0], rules):
        texts: list[list[str]] = [[] for _ in columns]
        for strip in group:
            for cell in strip.cells:
                is_label = cell is strip.cells[0] and cell.left < columns[0][1]
                texts[0 if is_label else nearest(cell.span, columns)].append(cell.text)
        cells = [cleaning.join_lines(lines) for lines in texts]
        rows.append(Row(0, cells, spans=None if any(cells[1:]) else True))
        firsts.append(group[0].cells[0])
        gaps.append(group[0].y - above)
        above = group[-1].y
    return list(in_sections(rows, firsts, gaps))


def _wrapped(
    body: list[Strip], left: float, edge: float, margin: float, rules: Sequence[Box]
) -> list[list[Strip]]:
    """The lines of each row. Its figures may stand by any line of a label that wraps."""
    groups = [[body[0]]]
    steps = [b.y - a.y for a, b in pairwise(body) if a.has_figures and b.has_figures]
    pitch = min(steps, default=inf)
    for (upper, lower), after in zip(pairwise(body), [*body[2:], None], strict=False):
        group, label = groups[-1], lower.cells[0]
        filled, fills = (
            any(
                c.left >= edge - 1 or c.is_figure
                for row in rows
                for c in row.cells
                if c.right > edge
            )
            for rows in (group, [lower])
        )
        said = [row.cells[0] for row in group if row.cells[0].left < margin - 1]
        ruled = any(
            upper.y < rule.top < lower.y - lower.size / 2
            and rule.left < left + 9
            and rule.right > upper.cells[0].right + 3
            for rule in rules
        )
        if (filled and fills) or ruled or len(group) > _MOST_LABELS:
            joins = False
        elif label.left >= margin - 1 or not said:
            joins = lower.y - upper.y < (2.5 if fills else 1.4) * lower.size
        else:
            close = lower.y - upper.y < (2 if label.text[0].islower() else 1.5) * lower.size
            # Where rows are padded, the lines of a label are closer than they.
            padded = pitch > 1.3 * lower.size and lower.y - upper.y > 0.95 * pitch
            # Below its figures, a label's line is nearer to them than to the next row.
            hangs = not after or lower.y - upper.y < 0.8 * (after.y - lower.y)
            joins = close and _runs_on(said[-1], label, 0 if padded or filled > hangs else margin)
        groups += [] if joins else [[]]
        groups[-1].append(lower)
    return groups


def _runs_on(upper: Cell, lower: Cell, margin: float) -> bool:
    if upper.text.endswith(":") or upper.bold != lower.bold or is_unit(upper.text):
        return False
    opener = lower.text.partition(" ")[0]
    if opener.lstrip("(").islower() or stops_half_way(upper.text.lower()) or upper.text[-1] in "/&":
        return True
    width = (lower.right - lower.left) * (len(opener) + 1) / len(lower.text)
    return bool(margin) and upper.text.count(" ") > 1 and upper.right + width > margin - 20
