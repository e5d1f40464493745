"""The cells and tuples of a table's row. A parser makes nonsense of one."""

import re

from kgstore.extraction import arguments
from kgstore.language.quantities import figure_of
from kgstore.values.tuples import Extraction

_CONFIDENCE = 0.8
_NEXT_CELL = re.compile(r"; (?=[^;:]{1,80}: )")
_DATED = re.compile(r"\b(?:19|20)\d\d\b")


def cells_of(row: str) -> list[tuple[str, str]]:
    """Each column's name and value. The first cell says what the row is about."""
    first, *cells = _NEXT_CELL.split(row.removesuffix("."))
    for context in ("Figures: ", "Under: "):  # the table's unit and the row's section are no cells
        if cells and cells[-1].startswith(context):
            cells.pop()
    return [first.rpartition(": ")[::2], *(cell.partition(": ")[::2] for cell in cells)]


def row_tuples(row: str) -> list[Extraction]:
    """From "Pump: Velm; Flow: 40 l/s" comes (Velm; Flow; 40 l/s)."""
    (name, first), *cells = cells_of(row)
    if _DATED.search(name.rpartition(": ")[2]) and figure_of(first):
        return []  # a row of totals with no name: "2025: 7,340; 2024: 6,980"
    subject = arguments.subject(first)
    return [
        Extraction(column, (subject, arguments.complement(value)), _CONFIDENCE)
        for column, value in cells
        if subject.text and value
    ]
