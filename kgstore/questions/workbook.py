"""The cells of an xlsx workbook, as Excel shows them."""

import zipfile
from typing import Any

from kgstore.core.cells import Row, formatted
from kgstore.core.errors import InputError, brief
from kgstore.core.files import TextFile

NO_RESULT = "\0"
"""Stands for a formula that was saved without its result. No cell can hold it."""
_UNPACKED_BYTES = 200_000_000


def read_sheets(file: TextFile) -> dict[str, list[Row]]:
    import openpyxl

    try:
        with file.path.open("rb") as stream:
            _check_archive(file, zipfile.ZipFile(stream))
            results, formulas = (
                openpyxl.load_workbook(stream, read_only=True, data_only=only)
                for only in (True, False)
            )
            from_1904 = results.epoch.year == 1904
            return {
                sheet.title: _rows(sheet, written, from_1904)
                for sheet, written in zip(results.worksheets, formulas.worksheets, strict=True)
            }
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on zip and XML errors
        raise InputError(f"{file} is not a readable xlsx file: {brief(error)}") from error


def _check_archive(file: TextFile, archive: zipfile.ZipFile) -> None:
    if not any(name.startswith("xl/") and name.endswith(".xml") for name in archive.namelist()):
        raise InputError(
            f"{file} is a zip archive or an office document, but no xlsx workbook. "
            "Save its questions as xlsx or CSV."
        )
    if sum(member.file_size for member in archive.infolist()) > _UNPACKED_BYTES:
        raise InputError(f"{file} unpacks to more than the limit of 200 MB. Save it as CSV.")


def _rows(results: Any, formulas: Any, from_1904: bool) -> list[Row]:
    for sheet in (results, formulas):
        sheet.reset_dimensions()  # some writers misstate them
    return [
        Row(line, [_shown(cell, written, from_1904) for cell, written in zip(*cells, strict=True)])
        for line, cells in enumerate(zip(results.iter_rows(), formulas.iter_rows(), strict=True), 1)
    ]


def _shown(cell: Any, written: Any, from_1904: bool) -> str:
    if cell.value is None and written.data_type == "f" and cell.data_type == "n":
        return NO_RESULT
    return formatted(cell.value, cell.number_format, from_1904)
