"""Turning a table's rows into statements that name their columns, section, caption and unit."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from kgstore.documents import cleaning, columns, limits
from kgstore.documents.blocks import Block
from kgstore.documents.columns import Cells
from kgstore.documents.columns import looks_like_header as looks_like_header
from kgstore.documents.figures import SIGNS, is_figure, is_period, is_unit, unit_in
from kgstore.documents.passages import label
from kgstore.documents.sentences import SENTENCE_CHARACTERS, bounded
from kgstore.language.english import FUNCTION_WORDS, words
from kgstore.values.documents import PROSE, ROW, TableRow

_CONTEXT_CHARACTERS = 120
_DEEPEST_SECTION = 3
_TOTAL = re.compile(r"(sub-?)?totals?\b|net cash\b|$", re.IGNORECASE)
_DATE_PARTS = re.compile(
    r"\d|\(\w\)|\s|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*", re.IGNORECASE
)
_FORM_LABELS = words(
    """account address applicant approver author by city client company contact country customer
    date day department e-mail email employee id location manager name no number owner phone
    position postcode project reference role signature site status supervisor supplier telephone
    title version"""
)


class Row(NamedTuple):
    place: int
    cells: Sequence[str]
    """One for each column. A merged cell is repeated in all that it covers."""
    labels: frozenset[int] = frozenset()
    """The columns whose cells are set as names, as by bold type."""
    spans: bool | None = None
    """Whether it is one cell across the table, if the format tells."""


def table_blocks(
    header: Sequence[Row], body: Sequence[Row], caption: str = "", before: str = ""
) -> Iterator[Block]:
    """The rows, each readable alone. More of the header may be found at the top of `body`.

    `before` is the text just above the table, which may state its unit. Neither that nor the
    caption is given as a block of its own.
    """
    known = sum(any(map(_plain, row.cells)) for row in header)
    rows = _squared([row for row in (*header, *body) if any(map(_plain, row.cells))])
    if not rows:
        return
    known = int(known > 1) if known == len(rows) else known
    if pairs := _form(rows, known):
        rows, known = pairs, 0
    grid = [list(row.cells) for row in rows]
    figures = set() if pairs else columns.figure_columns(grid)
    size = columns.header_size(grid, known, figures) if len(rows) > 1 else 0
    titles = [row for row in rows[:size] if not any(row.cells[1:]) and (row.spans or size > 1)]
    if size == len(titles) and len(rows) > size + 1 and not pairs and not figures:
        size += bool(titles) and looks_like_header(grid[size])
    names = [cells for row, cells in zip(rows, grid[:size], strict=False) if row not in titles]
    top, rows = rows[0].place, rows[size:]
    if titles:  # "Group A" above the header is no title, if "Group B" comes below it
        kinds = {_kind(row.cells[0]) for row in rows if not any(row.cells[1:])}
        rows = [row._replace(spans=True) for row in titles if _kind(row.cells[0]) in kinds] + rows
        titles = [row for row in titles if _kind(row.cells[0]) not in kinds]
    yield from (Block(PROSE, [(row.place, row.cells[0])]) for row in titles)
    stated = [_plain(text) for text in (caption, *(row.cells[0] for row in titles)) if text]
    caption = label(", ".join(text.rstrip(",:.") for text in stated if not is_unit(text)))
    unit = columns.take_unit(names, figures) or unit_in(" ".join(stated))
    unit = unit or (unit_in(before[-limits.LABEL_CHARACTERS :]) if figures else "")
    table = TableRow((), (), caption=caption, unit=unit, first=True)
    for own, part in _parts(names, rows, figures):
        if own is not names:
            table = table._replace(unit=columns.take_unit(own, figures) or table.unit)
        for block in _part(own, part, table, figures, top):
            yield block
            if block.row and table.first:
                table = table._replace(first=False)


def _kind(title: str) -> str:
    return "" if is_period(title) else title.rsplit(" ", 1)[0]


def _squared(rows: list[Row]) -> list[Row]:
    """Rows of one width. A cell across the whole table is left in the first column only."""
    width = max((len(row.cells) for row in rows), default=0)
    if width * len(rows) > max(limits.TABLE_CELLS, 4 * sum(len(row.cells) for row in rows)):
        raise ValueError(f"a table has over {limits.TABLE_CELLS:,} cells")
    margin = min((next(n for n, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    squared = []
    for place, cells, labels, spans in rows:
        cells = [*cells[margin:], *[""] * (width - len(cells))]
        if len(cells) > 1 and cells[0] == cells[1] and len({*cells} - {""}) == 1 and cells[0]:
            spans = not is_figure(cells[0]) if spans is None else spans
            cells = [cells[0], *[""] * (len(cells) - 1)] if spans else cells
        labels = frozenset(column - margin for column in labels) if margin else labels
        squared.append(Row(place, cells, labels, spans))
    return squared


def _form(rows: list[Row], known: int) -> list[Row]:
    """A row for each label and its value, if the table sets several side by side."""
    pairs, names, values, marked = [], list[str](), list[str](), True
    for row in rows:
        runs = [
            (cell, column in row.labels or cell.endswith(":"))
            for cell, run in groupby(enumerate(row.cells), lambda pair: pair[1])
            for column, _ in [next(run)]
        ]
        if row.spans:
            pairs.append(row)
            continue
        runs += [("", False)] * (len(runs) % 2)
        for (name, is_label), (value, is_also_label) in zip(runs[::2], runs[1::2], strict=True):
            if name or value:
                marked &= bool(name) and is_label and not (value and is_also_label)
                if not marked and (not name or is_figure(name) or len(name) > _CONTEXT_CHARACTERS):
                    return []
                pairs.append(Row(row.place, [name.rstrip(": "), value], spans=False))
                names.append(name)
                values.append(value)
    if len(pairs) <= len(rows) or not any(values):
        return []
    if marked:
        return pairs
    usual = [name.lower().rstrip(":.").rpartition(" ")[2] in _FORM_LABELS for name in names]
    above = any(value.lower().rpartition(" ")[2] in _FORM_LABELS for value in values[:2])
    unique = len(set(names)) == len(names) and len(rows[0].cells) % 2 == 0
    return pairs if unique and known < 2 and not above and 3 * sum(usual) >= 2 * len(usual) else []


def _parts(
    header: list[Cells], body: list[Row], figures: set[int]
) -> Iterator[tuple[list[Cells], list[Row]]]:
    """Runs of rows with their header, which a table of figures may state anew for another year."""

    def is_names(row: Row) -> bool:
        return (
            not row.cells[0]
            and any(row.cells[column] for column in figures)
            and not any(is_figure(cell) or cell in SIGNS for cell in row.cells)
        )

    part: list[Row] = []
    repeats = {tuple(cells) for cells in header}
    shapes = {_DATE_PARTS.sub("", cell) for cells in header for cell in cells[1:] if cell}
    for names, run in groupby(body, is_names) if figures and header else [(False, iter(body))]:
        rows = list(run)
        is_short = names and len(rows) <= columns.MOST_HEADER_ROWS and rows[-1] is not body[-1]
        again = [list(row.cells) for row in rows] if is_short else []
        texts = {cell for cells in again for cell in cells if cell}
        is_dated = any(map(is_period, texts))
        if is_dated and not shapes.isdisjoint(_DATE_PARTS.sub("", text) for text in texts):
            yield header, part
            header, part = again + (header[len(again) :] if len(texts) == 1 else []), []
        elif len(texts) == 1 and (is_dated or is_unit(*texts)):
            part.append(Row(rows[0].place, [*texts, *[""] * len(again[0][1:])], spans=True))
        else:
            part += [row for row in rows if tuple(row.cells) not in repeats]
    yield header, part


def _part(
    header: list[Cells], rows: list[Row], table: TableRow, figures: set[int], place: int
) -> Iterator[Block]:
    names = columns.stacks([[*map(_plain, cells)] for cells in header], _width(header, rows))
    opens = _section_rows(rows, bool(figures), names)
    grid = [list(row.cells) for row in rows]
    for cells in grid:  # "Total", set across several columns, is no value of theirs
        if cells[0] and cells[1:2] == cells[:1] and not is_figure(cells[0]):
            covered = len(list(takewhile(cells[0].__eq__, cells)))
            if _TOTAL.match(cells[0]) or not figures.isdisjoint(range(covered)):
                cells[1:covered] = [""] * (covered - 1)
    groups = columns.merged_columns(names, grid)
    used = {name for group in groups for name in names[group[0]]}
    if unused := dict.fromkeys(name for stack in names for name in stack if name not in used):
        yield Block(PROSE, [(place, "; ".join(unused))])  # no row would name these
    table = table._replace(columns=tuple(label(" > ".join(names[g[0]])) for g in groups))
    shown = [label(" ".join(names[group[0]])) for group in groups]
    for row, cells, section in zip(rows, grid, _sections(rows, opens), strict=True):
        own = [cells[g[0]] if len(g) == 1 else max((cells[c] for c in g), key=len) for g in groups]
        is_lone = bool(cells[0]) and not any(cells[1:])
        if is_lone and figures and row is not rows[-1] and is_unit(cells[0]):
            table = table._replace(unit=unit_in(cells[0]))
        elif section is None:
            continue
        elif is_lone and (row.spans or not shown[0]) and any(map(str.isalpha, cells[0])):
            yield Block(PROSE, [(row.place, cells[0])])
        elif any(plain := tuple(own if cleaning.is_clean("".join(own)) else map(_plain, own))):
            yield from _row(
                row.place, shown, own, TableRow(table.columns, plain, section, *table[3:])
            )
            table = table._replace(first=False) if table.first else table


def _width(header: list[Cells], rows: list[Row]) -> int:
    return len(header[0]) if header else len(rows[0].cells) if rows else 0


def _section_rows(rows: list[Row], of_figures: bool, names: list[columns.Stack]) -> set[int]:
    """The rows that name those below them. Other lone cells are notes, or rows with no values."""
    lone = [n for n, row in enumerate(rows) if not any(row.cells[1:])]
    if not lone or len(lone) == len(rows):
        return set()
    # With nothing to mark them, they show by their pattern, or by a first column with no name.
    regular = lone[0] == 0 and len(lone) > 1 and lone[-1] < len(rows) - 1
    regular = regular and all(below - above > 1 for above, below in pairwise(lone))
    stub = " ".join(names[0])
    accounts = of_figures and any(names) and (not stub or any(map(is_period, names[-1])))
    all_bold = all(0 in row.labels for row in rows)
    found: set[int] = set()
    run = 0
    for index in reversed(range(len(rows))):
        row = rows[index]
        if any(row.cells[1:]):
            run = _DEEPEST_SECTION
        elif not is_unit(text := row.cells[0]):
            marked = row.spans or text.endswith(":") or (0 in row.labels and not all_bold)
            unmarked = accounts or (regular and any(names))
            if run and (marked or unmarked) and len(text) <= _CONTEXT_CHARACTERS:
                is_note = text.endswith(".") and text.count(" ") > 3
                if not is_note and (any(names) or row.spans or not text.endswith(":")):
                    found.add(index)
                    run -= 1
                    continue
            run = 0
    return found


def _sections(rows: list[Row], opens: set[int]) -> Iterator[str | None]:
    """For each row, the sections that it is in; or None if it names one."""
    path: list[str] = []
    new: list[str] = []
    depth, sections, totals = 0, int(0 not in opens), 0
    for index, row in enumerate(rows):
        if index in opens:
            new.append(_plain(row.cells[0]))
            yield None
            continue
        closes = None
        if new:
            path = [*path[: max(0, depth - len(new))], *new]
            depth, sections, new = len(path), sections + 1, []
        elif path and _TOTAL.match(row.cells[0]):
            closes = _closed(path, row.cells[0])
            if index == len(rows) - 1 and sections > 1 and not totals and not _terms(row.cells[0]):
                path, closes = [], None  # the total of them all
        yield " > ".join(
            name.rstrip(": ") for name in path[: None if closes is None else closes + 1]
        )
        if closes is not None:
            path, totals = path[:closes], totals + 1


def _closed(path: list[str], total: str) -> int | None:
    """Which of the open sections a total ends."""
    own = _terms(total)
    likeness = [len(own & _terms(name)) / (len(own | _terms(name)) or 1) for name in path]
    if any(likeness):
        return max(range(len(path)), key=lambda level: (likeness[level], level))
    return len(path) - 1 if path[-1].endswith(":") or (total and not own) else None


def _terms(text: str) -> set[str]:
    return {*re.findall(r"\w+", text.lower())} - FUNCTION_WORDS - {"total", "subtotal", "sub"}


def _row(place: int, names: list[str], cells: Cells, data: TableRow) -> Iterator[Block]:
    """One statement or, if that would be too long, several that each start with the first cell."""
    if names[0] and cells[0] and tuple(cells) == data.cells:  # most rows, so worth a short cut
        text = "; ".join([_named(n, cell) for n, cell in zip(names, cells, strict=True) if cell])
        if len(text) < 4 * _CONTEXT_CHARACTERS:
            original = " | ".join(filter(None, cells))
            yield Block(ROW, [(place, _in_context(text, data))], original=original, row=data)
            return
    filled: list[tuple[str, str]] = []
    for name, cell in zip(names, cells, strict=True):
        if len(cell) > _CONTEXT_CHARACTERS and filled and filled[-1][1] == cell:
            filled[-1] = label(f"{filled[-1][0]}, {name}".strip(", ")), cell  # said once
        elif cell:
            filled.append((name, cell))
    parts = [
        (_named(name, _plain(piece)), cleaning.wording(piece))
        for name, cell in filled
        for _, piece in bounded(cell, SENTENCE_CHARACTERS - 2 * len(name))
    ]
    is_pair = len(filled) == 2 and not filled[0][0] and not filled[1][0]
    key, size = label(parts[0][0]), 0
    groups: list[list[tuple[str, str]]] = [[]]
    for text, wording in parts:
        if size > len(key) + 2 and size + len(text) > SENTENCE_CHARACTERS:
            groups.append([(key, "")])
            size = len(key) + 2
        groups[-1].append((text, wording))
        size += len(text) + 2
    for group in groups:
        first, *rest = [text for text, _ in group]
        text = _named(first, "; ".join(rest)) if is_pair and rest else "; ".join([first, *rest])
        original = " | ".join(wording for _, wording in group if wording)
        if text:
            yield Block(ROW, [(place, _in_context(text, data))], original=original, row=data)
            data = data._replace(cells=(), first=False)  # the row's data is given once


def _in_context(text: str, row: TableRow) -> str:
    if row.caption:
        caption = next(bounded(row.caption, _CONTEXT_CHARACTERS))[1].replace("; ", ", ")
        text = f"{caption}{'…' * (len(row.caption) > _CONTEXT_CHARACTERS)}: {text}"
    if row.section:
        text += f"; Under: {row.section}"
    return f"{text}; Figures: {row.unit}" if row.unit and row.unit not in text else text


def _named(name: str, value: str) -> str:
    return f"{name.rstrip(':')}: {value}" if name else value


def _plain(text: str) -> str:
    return cleaning.clean(text)[0]
