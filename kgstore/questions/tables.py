"""Finding the table in a file, as people save them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from kgstore.core.cells import SEPARATORS, Row, has_raw_tabs, split
from kgstore.core.files import TextFile

_ROWS_ABOVE_HEADER = 50
IsHeader = Callable[[list[str]], bool]


class Table(NamedTuple):
    header: list[str]
    rows: Iterator[Row]
    """Those below the header, but for empty ones."""


def delimited_table(file: TextFile, is_header: IsHeader, *, raw_tabs: bool = False) -> Table | None:
    """The table in a CSV or TSV file. The separator is the one that reveals a header."""
    for separator in SEPARATORS:
        if table := below_header(split(file, separator), is_header):
            if (raw_tabs and separator == "\t") or has_raw_tabs(file, separator):
                return below_header(split(file, "\t", quoted=False), is_header) or table
            return table
    return None


def below_header(rows: Iterable[Row], is_header: IsHeader) -> Table | None:
    filled = (row for row in rows if row.fault or any(cell.strip() for cell in row.cells))
    for row in islice(filled, _ROWS_ABOVE_HEADER + 1):
        header = [cell.strip().lower() for cell in row.cells]
        if is_header(header):
            body = (r for r in filled if [cell.strip().lower() for cell in r.cells] != header)
            return Table(header, body)
    return None
