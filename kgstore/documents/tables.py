"""Turning a table's rows into statements that name their columns."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from kgstore.documents import cleaning
from kgstore.documents.blocks import Block
from kgstore.documents.passages import label
from kgstore.documents.sentences import SENTENCE_CHARACTERS, bounded
from kgstore.values.documents import PROSE, ROW


class Row(NamedTuple):
    place: int
    cells: Sequence[str]
    """One for each column. A merged cell of the header is repeated in all that it covers."""


def looks_like_header(cells: Sequence[str]) -> bool:
    """For a first row that nothing marks: names are short, and are not values."""
    names = [cell for cell in cells if cell]
    if len(cells) == 2:  # more often a list of keys and values
        return not cells[0].endswith(":") and all(
            len(name.split()) <= 3 and not any(map(str.isdigit, name)) for name in names
        )
    values = [name for name in names if not any(map(str.isalpha, name)) and len(name) != 4]
    return len(names) > 1 and not values and all(len(name.split()) <= 10 for name in names)


def table_blocks(header: Sequence[Row], body: Sequence[Row], caption: str = "") -> Iterator[Block]:
    if not body:
        header, body = [], header
    columns = zip_longest(*(row.cells for row in header), fillvalue="")
    names = [label(cleaning.clean(" ".join(dict.fromkeys(c)).strip())[0]) for c in columns]
    repeats = [row.cells for row in header]
    used = {column for row in body for column, cell in enumerate(row.cells) if cell}
    if unused := [name for column, name in enumerate(names) if name and column not in used]:
        yield Block(PROSE, [(header[0].place, "; ".join(unused))])  # no row would name these
    for place, cells in body:
        filled = [pair for pair in zip_longest(names, cells, fillvalue="") if pair[1]]
        if len(filled) == 1 and not filled[0][0]:
            yield Block(PROSE, [(place, filled[0][1])])
        elif filled and cells not in repeats:
            yield from _row(place, filled)


def _row(place: int, cells: list[tuple[str, str]]) -> Iterator[Block]:
    """One statement or, if that would be too long, several that each start with the first cell."""
    parts = [
        (_named(name, cleaning.clean(piece)[0]), cleaning.wording(piece))
        for name, cell in cells
        for _, piece in bounded(cell, SENTENCE_CHARACTERS - 2 * len(name))
    ]
    is_pair = len(cells) == 2 and not cells[0][0] and not cells[1][0]
    key, size = label(parts[0][0]), 0
    groups: list[list[tuple[str, str]]] = [[]]
    for text, wording in parts:
        if size > len(key) + 2 and size + len(text) > SENTENCE_CHARACTERS:
            groups.append([(key, "")])
            size = len(key) + 2
        groups[-1].append((text, wording))
        size += len(text) + 2
    for group in groups:
        first, *rest = [text for text, _ in group]
        text = _named(first, "; ".join(rest)) if is_pair and rest else "; ".join([first, *rest])
        original = " | ".join(wording for _, wording in group if wording)
        if text:
            yield Block(ROW, [(place, text)], original=original)


def _named(name: str, value: str) -> str:
    return f"{name.rstrip(':')}: {value}" if name else value
