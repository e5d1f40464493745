"""Telling from its labels' indents and type which section each row of a table is in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from kgstore.documents import cleaning
from kgstore.documents.figures import is_unit
from kgstore.documents.pdf.cells import Cell
from kgstore.documents.tables import Row

_TOTAL = re.compile(r"(sub-?)?total\b|net cash\b", re.IGNORECASE)
_INDENT = 2
_LONGEST = 120


@dataclass
class _Level:
    name: str
    left: float
    bold: bool
    is_section: bool
    """If not, it is a row with figures of its own."""
    indents: bool | None = None
    """Whether the rows in it are indented, once one has come."""
    nests: bool = False
    """Whether a section comes first in it."""
    shown: bool = False


def in_sections(
    rows: Sequence[Row], labels: Sequence[Cell], gaps: Sequence[float]
) -> Iterator[Row]:
    """The rows with figures, each after a row that names all of its sections, or none.
    `gaps` has each row's distance from the one above."""
    wide = 1.7 * median(gaps[1:] or [0])
    counts = Counter(row.cells[0] for row in rows)
    margin = min(label.left for label in labels)
    sections = sum(bool(row.spans) for row in rows)
    path: list[_Level] = []
    for index, (row, label) in enumerate(zip(rows, labels, strict=True)):
        text = cleaning.clean(row.cells[0])[0]
        if row.spans and (is_unit(text) or len(text) > _LONGEST):
            yield row
            continue
        centred = row.spans and label.left > margin + 60
        level = _Level(
            text.rstrip(":. "), margin - 9 if centred else label.left, label.bold, bool(row.spans)
        )
        # A row that ends each of several sections, such as "Worldwide", is their total.
        is_last = all(below.spans for below in rows[index + 1 : index + 2])
        ends = is_last and not row.spans and counts[row.cells[0]] > 1 and sections > 1
        is_total = bool(_TOTAL.match(text))
        if path and path[-1].indents is None and path[-1].is_section:
            path[-1].indents = level.left > path[-1].left + _INDENT and path[-1].left >= margin
            path[-1].nests = level.is_section
        elif text:
            run = next((n for n, below in enumerate(rows[index : index + 3]) if not below.spans), 3)
            _leave(path, level, run, is_total or ends)
            # An empty line ends a section that no indent marks, unless it is the only one.
            if gaps[index] > wide and sections > 1 and not (row.spans or is_total):
                flat = [n for n, above in enumerate(path) if above.is_section][-1:]
                if flat and not (path[flat[0]].indents or path[flat[0]].nests):
                    del path[flat[0] :]
        if not row.spans:
            if sections:
                yield Row(row.place, [_named(path), *[""] * len(row.cells[1:])], spans=True)
            # A label that recurs, such as "Percentage of revenue", needs that of the row above it.
            if text and path and not path[-1].is_section and counts[row.cells[0]] > 1:
                row = row._replace(cells=[f"{path[-1].name} > {row.cells[0]}", *row.cells[1:]])
            yield row
        if is_total and not row.spans:
            _close(path, level)
        elif text:
            path.append(level)


def _leave(path: list[_Level], level: _Level, sections: int, is_total: bool) -> None:
    """Ends what this row is outside of. It is the first of so many `sections` in a row."""
    replaced = 0
    while path and level.left < (top := path[-1]).left + _INDENT:
        level_with = level.left > top.left - _INDENT
        if not top.is_section:
            if level_with and top.bold > level.bold and not sections:
                return
        elif not sections:
            if (is_total and level_with) or (level_with and not top.indents):
                return
        elif level_with:
            if (
                replaced >= sections
                or (top.nests and sections < 2)
                or (top.bold > level.bold and not top.indents)
            ):
                return
            replaced += 1
        path.pop()
    # A section that is indented further than rows with figures is not theirs.
    while sections and path and not path[-1].is_section:
        path.pop()


def _close(path: list[_Level], total: _Level) -> None:
    """A total ends the section that it names or, failing that, one that it stands level with."""
    words = {*total.name.lower().split()} - {"total", "and", "of", "net"}
    places = [n for n, level in enumerate(path) if level.is_section]
    named = [n for n in places if words and words <= {*path[n].name.lower().split()}]
    named = named or [n for n in places if {*path[n].name.lower().split()} <= words]
    level = [n for n in places[-1:] if total.left < path[n].left + _INDENT or not path[n].indents]
    if ended := named or level:
        del path[ended[-1] :]


def _named(path: list[_Level]) -> str:
    """Outer sections are left out of a long path once they have been given."""
    levels = [level for level in path if level.is_section]
    while len(" > ".join(level.name for level in levels)) > _LONGEST and levels[0].shown:
        del levels[0]
    for level in levels:
        level.shown = True
    name = " > ".join(level.name for level in levels)
    return f"{name[: _LONGEST - 1]}…" if len(name) > _LONGEST else name or ":"
