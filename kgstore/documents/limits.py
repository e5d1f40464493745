"""Limits on one file. docs/documents.md lists them."""

from kgstore.core.errors import InputError
from kgstore.core.files import TextFile

MB = 1_000_000
MARKUP_BYTES = 20 * MB
MAIL_BYTES = 50 * MB
FILE_BYTES = 500 * MB
UNPACKED_BYTES = 1_000 * MB
UNPACKED_MARKUP_BYTES = 100 * MB
PAGES = 5_000
TABLE_CELLS = 1_000_000
MAIL_PARTS = 1_000
NESTED_FILES = 10
LABEL_CHARACTERS = 300
MEMORY_BYTES = 2_000 * MB
STALL_SECONDS = 300


def check_bytes(file: TextFile, what: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{file} {what} {-(-size // MB):,} MB, and the limit is {limit // MB:,} MB. "
            "Split it, or save it as plain text, which may be of any size."
        )


def check_pages(file: TextFile, pages: int) -> None:
    if pages > PAGES:
        raise InputError(f"{file} has {pages:,} pages, and the limit is {PAGES:,}. Split it.")


def check_cells(file: TextFile, cells: int) -> None:
    if cells > TABLE_CELLS:
        raise InputError(f"{file} has too many cells: the limit is {TABLE_CELLS:,}. Split it.")
