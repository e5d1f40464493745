"""Finding the table in a file, as people save them."""

import csv
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from kgstore.core import limits
from kgstore.core.files import TextFile, too_long

_SEPARATORS = "\t,;|"
_ROWS_ABOVE_HEADER = 50
IsHeader = Callable[[list[str]], bool]


class Row(NamedTuple):
    line: int
    cells: list[str]
    fault: str | None = None


class Table(NamedTuple):
    header: list[str]
    rows: Iterator[Row]
    """Those below the header, but for empty ones."""


def delimited_table(file: TextFile, is_header: IsHeader, *, raw_tabs: bool = False) -> Table | None:
    """The table in a CSV or TSV file. The separator is the one that reveals a header."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    for separator in _SEPARATORS:
        if table := below_header(_split(file, separator, quoted=True), is_header):
            # Spreadsheets quote the fields of a TSV; scripts mostly do not.
            if separator == "\t" and (raw_tabs or any(r.fault for r in _split(file, "\t", True))):
                return below_header(_split(file, "\t", quoted=False), is_header) or table
            return table
    return None


def _split(file: TextFile, separator: str, quoted: bool) -> Iterator[Row]:
    reader = csv.reader(
        file.lines(),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
            yield Row(line, cells, too_long(separator.join(cells)))
        except StopIteration:
            return
        except csv.Error as error:
            extent = f", through line {reader.line_num}" if reader.line_num > line else ""
            yield Row(line, [], f"a quote is misplaced or a field too long ({error}){extent}")


def below_header(rows: Iterable[Row], is_header: IsHeader) -> Table | None:
    filled = (row for row in rows if row.fault or any(cell.strip() for cell in row.cells))
    for row in islice(filled, _ROWS_ABOVE_HEADER + 1):
        header = [cell.strip().lower() for cell in row.cells]
        if is_header(header):
            body = (r for r in filled if [cell.strip().lower() for cell in r.cells] != header)
            return Table(header, body)
    return None
