"""Printing. Users' text stays text: nothing in it can drive a terminal or a spreadsheet."""

import json
import logging
import re
import sys
from collections.abc import Iterable
from typing import Any, TextIO

from tqdm import tqdm

# Control characters but the newline, and those that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def show(text: str = "") -> None:
    encoding = sys.stdout.encoding
    _write(visible(text).encode(encoding, "backslashreplace").decode(encoding), sys.stdout)


def show_json(value: object) -> None:
    _write(json.dumps(value), sys.stdout)


def show_table(rows: Iterable[dict[str, Any]], empty: str = "No rows.") -> None:
    from tabulate import tabulate

    cells = [{name: _cell(value) for name, value in row.items()} for row in rows]
    if cells:
        show(tabulate(cells, headers="keys", disable_numparse=True))
    else:
        message(empty)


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
