"""Splitting a question file into records, whatever its format."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from kgstore.core.errors import InputError, brief
from kgstore.core.files import TextFile, too_long
from kgstore.questions.fields import names_choices_too, names_question
from kgstore.questions.tables import Table, below_header, delimited_table
from kgstore.questions.workbook import read_sheets

_ARRAY_CHARACTERS = 200_000_000
_PARQUET_BATCH_ROWS = 1024
# The second serves a table whose choices are within its questions.
_HEADER_TESTS = (names_choices_too, names_question)


class Record(NamedTuple):
    origin: str
    fields: list[tuple[str, object]]
    fault: str | None = None


def read_records(file: TextFile, *, lines: bool = False) -> Iterator[Record]:
    """With `lines`, a text that is neither JSON nor a table has a question on each line."""
    signature = file.opening()[:4]
    if signature == b"PK\x03\x04":
        return _rows(file, _workbook_table(file))
    if signature == b"PAR1":
        return _parquet(file)
    opening = list(islice((line.strip() for line in file.lines() if line.strip()), 5))
    if not opening:
        return iter(())
    start = "".join("".join(line[:100] for line in opening).split())
    if start.startswith(("[{", "[]")) or opening[0] == "{":
        return _json_document(file)
    if not start.startswith('{"'):
        for is_header in _HEADER_TESTS:
            if table := delimited_table(file, is_header):
                return _rows(file, table)
    if file.path.suffix.lower().startswith(".json") or any(line[0] == "{" for line in opening):
        return _json_lines(file)
    if lines and file.path.suffix.lower() not in (".csv", ".tsv"):
        numbered = ((number, line) for number, line in enumerate(file.lines(), 1) if line.strip())
        return (Record(f"{file}:{n}", [("question", line)], too_long(line)) for n, line in numbered)
    return _rows(file, None)


def _workbook_table(file: TextFile) -> Table | None:
    sheets = read_sheets(file)
    for is_header in _HEADER_TESTS:
        tables = {name: t for name, rows in sheets.items() if (t := below_header(rows, is_header))}
        if len(tables) > 1:
            raise InputError(f"{file} has a table on each of {', '.join(tables)}. Keep one sheet.")
        if tables:
            return next(iter(tables.values()))
    return None


def _parquet(file: TextFile) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    try:
        with file.path.open("rb") as stream:
            batches = pyarrow.parquet.ParquetFile(stream).iter_batches(_PARQUET_BATCH_ROWS)
            for number, row in enumerate((r for batch in batches for r in batch.to_pylist()), 1):
                yield _object(f"{file}: row {number}", row)
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{file} is not a readable Parquet file: {brief(error)}") from error


def _json_lines(file: TextFile) -> Iterator[Record]:
    for number, line in enumerate(file.lines(), 1):
        origin = f"{file}:{number}"
        if fault := too_long(line):
            yield Record(origin, [], fault)
        elif line.strip():
            try:
                # Files joined with `cat` keep their byte-order marks.
                yield _object(origin, json.loads(line.lstrip("\ufeff")))
            except (ValueError, RecursionError) as error:
                yield Record(
                    origin, [], f"not valid JSON ({_cause(error)}). Give one object a line."
                )


def _json_document(file: TextFile) -> Iterator[Record]:
    if file.path.stat().st_size > _ARRAY_CHARACTERS:
        raise InputError(f"{file} is past the limit of 200 MB for a JSON array. Use JSON Lines.")
    try:
        document = json.loads("".join(file.lines(_ARRAY_CHARACTERS)))
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise InputError(f"{file}:{line}: not valid JSON ({_cause(error)})") from error
    for number, item in enumerate(document if isinstance(document, list) else [document], 1):
        yield _object(f"{file}: item {number}", item)


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg} at column {error.colno}"
    return "nested too deeply, or a number too long"


def _object(origin: str, value: object) -> Record:
    if isinstance(value, dict):
        return Record(origin, list(value.items()))
    return Record(origin, [], "not a JSON object with a question")


def _rows(file: TextFile, table: Table | None) -> Iterator[Record]:
    if table is None:
        raise InputError(
            f"{file} holds neither JSON nor a table with a header. A table needs a `question` "
            "column, and columns for any choices, such as A, B, C or choice_1, choice_2."
        )
    for line, cells, fault in table.rows:
        if any(cell.strip() for cell in cells[len(table.header) :]):
            fault = "the row has more cells than the header. Quote text that holds the separator."
        yield Record(f"{file}:{line}", list(zip(table.header, cells, strict=False)), fault)
