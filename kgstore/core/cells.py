"""The cells of CSV files and workbooks, as a spreadsheet shows them."""

import csv
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from kgstore.core import limits
from kgstore.core.files import TextFile, too_long

SEPARATORS = "\t,;|"
# These two stand for "the computer's short date", which is not saved in the file.
_US_ENGLISH = {"mm-dd-yy": "m/d/yyyy", "m/d/yy h:mm": "m/d/yyyy h:mm"}


class Row(NamedTuple):
    line: int
    cells: list[str]
    fault: str | None = None


def split(file: TextFile, separator: str, quoted: bool = True) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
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


def has_raw_tabs(file: TextFile, separator: str) -> bool:
    """Spreadsheets quote the fields of a TSV; scripts mostly do not."""
    return separator == "\t" and any(row.fault for row in split(file, separator))


def formatted(value: object, code: str, from_1904: bool) -> str:
    """A value as Excel shows it under that number format."""
    from xlfmt import format_value

    if value is None or isinstance(value, str):
        return value or ""
    if code == "General" and type(value) is int and abs(value) < 10**15:
        return str(value)  # Excel's 1.23457E+11 would make long ids alike
    if isinstance(value, timedelta):
        value /= timedelta(days=1)
    return str(format_value(value, _US_ENGLISH.get(code, code), date1904=from_1904)).strip()
