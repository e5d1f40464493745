"""CSV and TSV files, whichever separator they were saved with."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from kgstore.core.cells import Row, has_raw_tabs, split
from kgstore.core.files import TextFile
from kgstore.documents import limits
from kgstore.documents.blocks import Block, Source, titled
from kgstore.documents.sentences import tidy
from kgstore.documents.sheets import Line, sheet_blocks

_SEPARATORS = "\t;|,"  # a comma is the likeliest to be text, so it loses a tie
_SAMPLE_ROWS = 200
_NAMED = 5


def read_delimited(source: Source) -> list[Block]:
    file = source.file
    stated = re.fullmatch(r'"?sep=(.)"?\s*', next(file.lines(), ""), re.IGNORECASE)
    separator = stated[1] if stated else _separator(file)
    rows = list(_counted(file, separator))[bool(stated) :]
    lines, faults, gap = [], [], False
    for number, texts, fault in rows:
        if fault:
            faults.append(f"line {number}, where {fault}")
        elif cells := {n: text for n, raw in enumerate(texts) if raw and (text := tidy(raw))}:
            lines.append(Line(number, cells, gap))
        gap = not fault and not cells
    if faults:
        more = f"; and {len(faults) - _NAMED:,} more" * (len(faults) > _NAMED)
        source.note(
            f"{file}: left out {'; '.join(faults[:_NAMED])}{more}. "
            'Put such a field in quotes, and write a quote within it as "".'
        )
    blocks = titled(sheet_blocks(file, lines, side_by_side=False)) if lines else []
    unnamed = (
        block.place
        for block in blocks
        if block.row and any(block.row.columns) and not block.row.columns[-1]
        if block.row.cells and block.row.cells[-1]
    )
    if first := next(unnamed, None):
        source.note(
            f"{file}:{first}: the row has more cells than the header, so its values may be under "
            f"the wrong names. Put text that holds {separator!r} in quotes."
        )
    return blocks


def _counted(file: TextFile, separator: str) -> Iterator[Row]:
    cells = 0
    for row in split(file, separator, quoted=not has_raw_tabs(file, separator)):
        limits.check_cells(file, cells := cells + len(row.cells))
        yield row


def _separator(file: TextFile) -> str:
    """The one that gives the longest run of rows with the same number of cells."""

    def fit(separator: str) -> tuple[int, int]:
        rows = islice(split(file, separator), _SAMPLE_ROWS)
        widths = [len(row.cells) for row in rows if any(row.cells)]
        runs = [(len(list(run)), width) for width, run in groupby(widths) if width > 1]
        return max((run for run in runs if run[0] > 1 or len(widths) == 1), default=(0, 0))

    best = max(_SEPARATORS, key=fit)
    if fit(best)[0]:
        return best
    first = next(file.lines(), "")  # no two neighbours are alike
    usual = "\t" if file.path.suffix.lower() == ".tsv" else ","
    return next((separator for separator in _SEPARATORS if separator in first), usual)
