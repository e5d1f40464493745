"""Corrections as a table in a file, which is also how people keep a glossary."""

import csv
from collections.abc import Iterable, Iterator
from typing import TextIO

from kgstore.core import limits
from kgstore.core.errors import InputError
from kgstore.core.files import TextFile
from kgstore.core.safe_text import csv_cell
from kgstore.questions.tables import below_header, delimited_table
from kgstore.questions.workbook import read_sheets
from kgstore.values.entities import Correction, checked_type

_COLUMNS = {
    **dict.fromkeys(("name", "alias", "term", "acronym", "abbreviation"), "name"),
    **dict.fromkeys(("entity", "means", "meaning", "stands for", "same as", "full name"), "entity"),
    **{"type": "type", "source": "source", "file": "source"},
}


def write_corrections(out: TextIO, rows: Iterable[Correction]) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerows([Correction._fields, *(map(csv_cell, row) for row in rows)])


def read_corrections(file: TextFile) -> Iterator[tuple[str, Correction]]:
    """Each with its file and line."""
    if file.opening()[:2] == b"PK":
        tables = (below_header(rows, _is_header) for rows in read_sheets(file).values())
        table = next(filter(None, tables), None)
    else:
        table = delimited_table(file, _is_header)
    if table is None:
        raise InputError(
            f"{file} has no table of corrections. Give it a header with `name`, and `entity` or "
            "`type`, as `kgstore entities export` writes it."
        )
    if unknown := [name for name in table.header if name and name not in _COLUMNS]:
        raise InputError(
            f"{file} has a column {unknown[0]!r}. Keep only: {', '.join(Correction._fields)}."
        )
    for number, (line, cells, fault) in enumerate(table.rows):
        try:
            if number == limits.CORRECTIONS:
                raise InputError(f"there are more rows than the limit of {limits.CORRECTIONS:,}.")
            if fault or any(cell.strip() for cell in cells[len(table.header) :]):
                raise InputError(fault or "the row has more cells than the header. Quote commas.")
            pairs = zip(table.header, map(_unquoted, cells), strict=False)
            yield (
                f"{file}:{line}",
                checked(**{"name": ""} | {_COLUMNS[k]: v for k, v in pairs if k}),
            )
        except InputError as error:
            raise InputError(f"{file}:{line}: {error} Nothing was changed.") from None


def checked(name: str, entity: str = "", type: str = "", source: str = "") -> Correction:
    for text in (name, entity):
        limits.check_text("name", text, limits.ID_CHARACTERS)
    row = Correction(" ".join(name.split()), " ".join(entity.split()), type.strip(), source.strip())
    if not row.name or not (row.entity or row.type) or (row.source and not row.entity):
        raise InputError("give a name, and the entity that it stands for or its type.")
    return row._replace(type=row.type and checked_type(row.type))


def _is_header(header: list[str]) -> bool:
    columns = [_COLUMNS[name] for name in header if name in _COLUMNS]
    return "name" in columns and len(set(columns)) == len(columns) > 1


def _unquoted(cell: str) -> str:
    """Without the mark that keeps a spreadsheet from running "-v" or "@ana"."""
    return cell[1:] if cell[:1] == "'" and csv_cell(cell[1:]) == cell else cell
