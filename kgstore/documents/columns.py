"""Finding a table's header rows, and from them its columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kgstore.documents.figures import (
    CLOSING,
    OPENING,
    SIGNS,
    is_figure,
    is_period,
    is_unit,
    unit_in,
)

Cells = list[str]
Stack = tuple[str, ...]
"""A column's names, outermost first."""

MOST_HEADER_ROWS = 8
_SAMPLE_ROWS = 100
_SPAN_OF_TIME = re.compile(
    r"\b(end(ed|ing)?|as (of|at)|years?|months|quarters?|fiscal|consolidated|by period)\b"
    r"|^(at )?[a-z]{3,9}\.? \d\d?,?$",
    re.IGNORECASE,
)


def looks_like_header(cells: Sequence[str]) -> bool:
    """For a first row that nothing marks: names are short, and are not values."""
    names = [cell for cell in cells if cell]
    if len(cells) == 2:  # more often a list of keys and values
        return not cells[0].endswith(":") and all(
            len(name.split()) <= 3 and not any(map(str.isdigit, name)) for name in names
        )
    values = [
        name
        for name in names
        if not any(map(str.isalpha, name)) and (len(name) != 4 or is_figure(name))
    ]
    return len(names) > 1 and not values and all(len(name.split()) <= 10 for name in names)


def figure_columns(rows: Sequence[Cells]) -> set[int]:
    """Those after the first that hold mostly amounts."""
    found = set()
    for column, cells in enumerate(zip(*rows[:_SAMPLE_ROWS], strict=True)):
        amounts = [is_figure(cell) for cell in cells if cell and cell not in SIGNS]
        # Words above the first amount may be more of the header.
        if column and any(amounts) and 2 * sum(amounts) > len(amounts) - amounts.index(True):
            found |= {column} if amounts.index(True) <= min(4, 2 * sum(amounts) + 1) else set()
    return found


def header_size(rows: Sequence[Cells], known: int, figures: set[int]) -> int:
    """How many rows name the columns, of which the file marks the first `known`."""
    size = known
    for index, row in enumerate(rows[known:MOST_HEADER_ROWS], known):
        named = [column for column, cell in enumerate(row) if column and cell]
        if not named:
            continue  # a title or a section: the next row tells
        above = [cells for cells in rows[:size] if any(cells[1:])]
        continues = not row[0] or is_unit(row[0]) or bool(above and row[0] == above[-1][0])
        names = list(zip(*above, strict=True))
        splits = bool(above) and any(
            names[left] == names[right] and any(names[left]) and row[left] != row[right]
            for left, right in pairwise(named)
            if right == left + 1
        )
        if any(is_figure(row[column]) for column in named):
            break
        if figures.isdisjoint(named):
            fits = (continues and splits) or (bool(figures) and not row[0] and size == index)
            fits = fits and (splits or not above or not all(any(names[c]) for c in figures))
        elif above:
            fits = continues or splits or not all(any(names[c]) for c in named if c in figures)
        else:
            fits = continues or is_period(row[-1]) or (len(row) > 2 and looks_like_header(row))
        if not fits or not any(map(any, rows[index + 1 : index + 3])):
            break
        size = index + 1
    return size


def stacks(header: Sequence[Cells], width: int) -> list[Stack]:
    rows = [list(row) for row in header]
    # The lowest row that tells columns apart shows how they are grouped.
    last = max((index for index, row in enumerate(rows) if len({*row[1:]} - {""}) > 1), default=0)
    for upper, lower in reversed(list(pairwise(rows[: last + 1]))):
        if not any(left == right != "" for left, right in pairwise(upper)):
            _spread(upper, lower, rows[last])
    columns = zip(*rows, strict=True) if rows else [()] * width
    return [tuple(filter(None, dict.fromkeys(column))) for column in columns]


def _spread(upper: Cells, lower: Cells, lowest: Cells) -> None:
    """Where a format has no merged cells, a name stands over just one of the columns it covers."""
    runs = [run for run in _runs(lowest) if lower is lowest or len({lower[c] for c in run}) == 1]
    names = [[upper[column] for column in run if upper[column]] for run in runs]
    shapes = [tuple(lowest[column] for column in run) for run in runs]
    alike: dict[Stack, int] = {}
    for shape, own in zip(shapes, names, strict=True):
        alike[shape] = alike.get(shape, 0) + (len(own) == 1)
    for run, shape, own in zip(runs, shapes, names, strict=True):
        if len(own) != 1:
            continue
        dates = _SPAN_OF_TIME.search(own[0]) if is_period(shape[0]) else is_period(upper[run[0]])
        if alike[shape] > 1 or dates or "by period" in own[0].lower():
            for column in run:
                upper[column] = own[0]


def _runs(names: Cells) -> Iterator[list[int]]:
    """Columns that belong together: until a name comes again, or years give way to words."""
    run: dict[str, int] = {}
    for column, name in enumerate(names):
        if column and name:
            if run and (name in run or is_period(name) != is_period(next(iter(run)))):
                yield list(run.values())
                run = {}
            run[name] = column
    if run:
        yield list(run.values())


def take_unit(header: list[Cells], figures: set[int]) -> str:
    """The scale that the header states for the whole table. Cells that only say so are emptied."""
    unit = ""
    for index, row in enumerate(header):
        texts = set(filter(None, row[1:]))
        if len(texts) == 1 and is_unit(text := texts.pop()):
            own = {column for column, cell in enumerate(row) if cell == text}
            names = [cells[min(own)] for cells in header[:index] if cells[min(own)]]
            # Under "Shares" alone it is that column's. Under a year it was centred under them all.
            centred = len(own) == 1 and (not names or is_period(names[-1]) or "except" in text)
            if centred or own >= figures:
                unit, row[:] = unit_in(text), ["" if cell == text else cell for cell in row]
        elif len({*row[1:]} - {""}) == 1 and index < len(header) - 1:
            text = max(row[1:], key=len)
            if _SPAN_OF_TIME.search(text) and (found := unit_in(text)):
                unit, row[:] = found, [cell.replace(f"({found})", "").strip() for cell in row]
        if found := unit_in(row[0]):
            unit, row[0] = found, "" if is_unit(row[0]) else row[0]
    own_units = {unit_in(" ".join(row[column] for row in header)) for column in figures}
    return unit or (own_units.pop() if len(own_units) == 1 else "")


def merged_columns(names: list[Stack], rows: Sequence[Cells]) -> list[list[int]]:
    """The columns as a reader sees them, each as those of the grid that make it up.

    Signs join their numbers in `rows`, and columns that only make space are left out.
    """
    tied: set[tuple[int, int]] = set()
    for row in rows:
        if not SIGNS.isdisjoint(row):
            tied.update(_join_signs(row, names))
    signed = {sign for sign, _ in tied}
    for sign, number in sorted(tied):
        names[number] = names[number] or names[sign]
    groups: list[list[int]] = []
    held: Cells = []
    for column, cells in enumerate(zip(*rows, strict=True)):
        if not any(cells):
            continue
        if groups and names[column] in (names[groups[-1][0]], ()):
            shared = [pair for pair in zip(held, cells, strict=True) if all(pair)]
            spanned = any(names[groups[-1][0]] or not is_figure(cell) for cell, _ in shared)
            if (names[column] or spanned or groups[-1][-1] in signed) and all(
                left == right for left, right in shared
            ):
                groups[-1].append(column)
                held = [left or right for left, right in zip(held, cells, strict=True)]
                continue
        groups.append([column])
        held = list(cells)
    for (left, *_), (right, *_) in pairwise(groups[1:]):
        if not names[right] and names[left] and is_period(names[left][-1]):
            names[right] = names[left]  # such as an amount's share, beside it under its year
    return groups


def _join_signs(row: Cells, names: Sequence[Stack]) -> Iterator[tuple[int, int]]:
    """Gives each sign's column and its number's. A sign under a name of its own is a value."""
    filled = [column for column, cell in enumerate(row) if cell]
    for signs, order in ((OPENING, filled[::-1]), (CLOSING, filled)):
        number: list[int] = []  # its columns, which are several if its cell is merged
        for column in order:
            if not (cell := row[column]):
                continue
            if cell not in signs:
                if number and cell == row[number[0]] and names[column] == names[number[0]]:
                    number.append(column)
                else:
                    number = [column] if is_figure(cell) or cell.isdigit() else []
                continue
            if not number:
                continue
            text, own = row[number[0]], names[number[0]]
            if names[column] == own or not (names[column] and own):
                if cell == "€" and signs is OPENING and names[column] != own:
                    continue  # it follows its number as often as not
                if signs is OPENING:
                    text = cell + text.removeprefix(cell)
                else:
                    text = text.removesuffix(cell) + " " * cell.isalpha() + cell
                row[column] = ""
                for covered in number:
                    row[covered] = text
                yield column, number[0]
