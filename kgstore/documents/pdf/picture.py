"""A PDF's page as a picture. A process of its own draws it: PDFium is not safe between threads,
and its crash or hang must cost only this page."""

import json
import os
import subprocess
import sys
from pathlib import Path

from kgstore.core.errors import InputError, MissingError
from kgstore.values.contents import Picture

WIDTHS = range(100, 2401)
_SECONDS = 30


def picture(path: Path, name: str, page: int, quote: str, width: int) -> Picture:
    if width not in WIDTHS:
        raise InputError(f"Give a width from {WIDTHS[0]} to {WIDTHS[-1]:,} pixels.")
    try:
        drawn = subprocess.run(
            [sys.executable, "-P", "-m", "kgstore.documents.pdf.drawing"],
            input=json.dumps([str(path), page, quote, width]).encode(),
            capture_output=True,
            timeout=_SECONDS,
            check=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
    except subprocess.SubprocessError as error:
        raise InputError(f"Page {page} of {name} cannot be drawn. Open the file itself.") from error
    line, _, png = drawn.stdout.partition(b"\n")
    pages, boxes = json.loads(line)
    if not png:
        raise MissingError(f"{name} has no page {page}: its pages are 1 to {pages:,}.")
    return Picture(png, pages, tuple(map(tuple, boxes)))
