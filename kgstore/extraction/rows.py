"""The cells and tuples of a table's row. A parser makes nonsense of one."""

import re

from kgstore.extraction import arguments
from kgstore.values.tuples import Extraction

_CONFIDENCE = 0.8
_NEXT_CELL = re.compile(r"; (?=[^;:]{1,80}: )")


def cells_of(row: str) -> list[tuple[str, str]]:
    """Each column's name and value. The first cell says what the row is about."""
    first, *cells = _NEXT_CELL.split(row.removesuffix("."))
    return [first.rpartition(": ")[::2], *(cell.partition(": ")[::2] for cell in cells)]


def row_tuples(row: str) -> list[Extraction]:
    """From "Pump: Velm; Flow: 40 l/s" comes (Velm; Flow; 40 l/s)."""
    (_, first), *cells = cells_of(row)
    subject = arguments.subject(first)
    return [
        Extraction(column, (subject, arguments.complement(value)), _CONFIDENCE)
        for column, value in cells
        if subject.text and value
    ]
