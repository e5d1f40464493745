"""Printing. Users' text stays text: nothing in it can drive a terminal or a spreadsheet."""

import csv
import io
import json
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

from kgstore.core.safe_text import csv_cell, visible
from kgstore.runtime.saving import replacement


def show(text: str = "") -> None:
    _write(printable(text), sys.stdout)


def printable(text: str) -> str:
    encoding = sys.stdout.encoding
    return visible(text).encode(encoding, "backslashreplace").decode(encoding)


def show_json(value: object) -> None:
    _write(json.dumps(value), sys.stdout)


def show_table(rows: Iterable[dict[str, Any]], empty: str = "No rows.") -> None:
    from tabulate import tabulate

    cells = [{name: _cell(value) for name, value in row.items()} for row in rows]
    if cells:
        show(tabulate(cells, headers="keys", disable_numparse=True))
    else:
        message(empty)


def show_rows(rows: Iterable[dict[str, Any]], as_json: bool, empty: str = "No rows.") -> None:
    if as_json:
        for row in rows:
            show_json(row)
    else:
        show_table(rows, empty)


def utf8_stdout() -> TextIO:
    """For output that is a file's content, whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    return sys.stdout


def show_csv(rows: Iterable[dict[str, Any]]) -> None:
    writer = csv.writer(utf8_stdout(), lineterminator="\n")
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(map(csv_cell, row))
        writer.writerow(map(csv_cell, row.values()))


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    with replacement(path) as target, target.open("w", encoding="utf-8", newline="") as out:
        yield out


def message(text: str) -> None:
    _write(visible(text), sys.stderr)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message(("Note: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def _write(line: str, stream: TextIO) -> None:
    if stream.isatty() or stream is sys.stderr:
        tqdm.write(line, stream)  # above any progress bar
    else:
        print(line, file=stream, flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if value is None or isinstance(value, str):
        return visible(value or "").replace("\n", "\\n")
    return visible(json.dumps(value, ensure_ascii=False))
