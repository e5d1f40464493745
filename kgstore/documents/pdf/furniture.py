"""Taking running headers and footers, page numbers and tables of contents off the pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kgstore.documents.pdf.lines import Line
from kgstore.documents.pdf.shapes import Box

_MARGIN = 0.15
_MARGIN_ROWS = 3
_PAGE_NUMBER = re.compile(
    r"[-– ]*(page )?(([a-z]|\d+)[-–])?(\d{1,5}|[ivx]{1,6})( ?(of|/) ?\d+)?[-– ]*", re.IGNORECASE
)
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4}\s*(\d{1,4})$")


@dataclass
class Page:
    number: int
    bounds: Box
    lines: list[Line]
    sideways: list[list[Line]]
    """The lines of each other direction."""
    links: Sequence[tuple[Box, str]] = ()
    text: Sequence[Line] = ()
    """Its lines as they were with the furniture."""


def remove_furniture(pages: list[Page], body_size: float) -> None:
    margins = [(page, list(_margin(page, top))) for page in pages for top in (True, False)]
    rows = [row for _, margin in margins for row, _ in margin]
    seen = Counter(map(_pattern, rows))
    # A header that names its section may occur once, but stands where others repeat.
    heights = Counter(_pattern(row)[1:] for row in rows)
    repeats = Counter(_pattern(row)[1:] for row in rows if seen[_pattern(row)] > 1)
    for page, margin in margins:
        doomed: list[Line] = []
        for row, set_apart in margin:
            pattern = _pattern(row)
            usual = repeats[pattern[1:]] >= max(2, heights[pattern[1:]] / 2, len(pages) / 4)
            running = usual and row[0].style.size < 1.4 * body_size
            if not (running or all(_PAGE_NUMBER.fullmatch(line.text) for line in row)):
                break
            doomed += row
            if set_apart:
                page.lines = [line for line in page.lines if line not in doomed]
    stamps = Counter(
        _without_numbers(line.text) for page in pages for lines in page.sideways for line in lines
    )
    often = max(2, len(pages) / 3)
    for page in pages:
        page.sideways = [
            [line for line in lines if line.table or stamps[_without_numbers(line.text)] < often]
            for lines in page.sideways
        ]
        entries = {
            n: m for n, line in enumerate(page.lines) if (m := _CONTENTS_ENTRY.search(line.text))
        }
        targets = [int(entry[1]) for entry in entries.values()]
        if len(targets) > 2 and targets == sorted(targets) and targets[-1] <= len(pages):
            page.lines = [
                line
                for n, line in enumerate(page.lines)
                if n not in entries and line.text.lower() not in ("contents", "table of contents")
            ]


def _margin(page: Page, top: bool) -> Iterator[tuple[list[Line], bool]]:
    """The outermost rows, and whether a gap sets each apart from the text further in."""
    ordered = sorted(page.lines, key=lambda line: line.y, reverse=not top)
    rows = [list(row) for _, row in groupby(ordered, lambda line: round(line.y / 2))]
    edge = page.bounds.top if top else page.bounds.bottom
    reach = _MARGIN * (page.bounds.bottom - page.bounds.top)
    for index, row in enumerate(rows[:_MARGIN_ROWS]):
        if abs(row[0].y - edge) > reach or any(line.table or line.alone for line in row):
            return
        inner = rows[index + 1][0] if rows[index + 1 :] else None
        if inner:
            yield row, abs(inner.y - row[0].y) > 1.6 * min(row[0].style.size, inner.style.size)
        else:
            yield row, not top or index > 0


def _pattern(row: list[Line]) -> tuple[str, int, int]:
    text = " ".join(line.text for line in sorted(row, key=lambda line: line.left))
    return _without_numbers(text), round(row[0].y / 4), round(row[0].style.size / 2)


def _without_numbers(text: str) -> str:
    return re.sub(r"[\d\s]+|\b[ivx]+\b", "", text)
