"""Excel workbooks: each sheet is a section, with its cells as Excel shows them."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries

from kgstore.core.cells import formatted
from kgstore.documents import archives, cleaning, limits
from kgstore.documents.blocks import HEADING, TITLE, Block, Source
from kgstore.documents.drawings import Drawings, gap
from kgstore.documents.elements import blocks_in, parse
from kgstore.documents.office import STRUCK, Part, described, note_left_out, reference
from kgstore.documents.sentences import tidy
from kgstore.documents.sheets import Line, sheet_blocks

_ROWS, _COLUMNS = 1_048_576, 16_384


def read_workbook(source: Source) -> list[Block]:
    with archives.opened(source.file) as archive, source.file.path.open("rb") as stream:
        book = Part(archive).main()
        references = book.references()
        parts = {
            sheet.get("name"): book.at(references[reference(sheet)][1])
            for sheet in book.xml().iterfind("{*}sheets/{*}sheet")
        }
        left_out = set(_surveyed(source, parts))
        with warnings.catch_warnings(action="ignore"):
            loaded = openpyxl.load_workbook(
                stream, data_only=True, rich_text=True, keep_links=False
            )
        blocks: list[Block] = []
        for sheet in loaded.worksheets:
            if sheet.sheet_state != "visible":
                left_out.add(f"the hidden sheet {sheet.title!r}")
                continue
            lines = list(_lines(sheet, loaded.epoch.year == 1904, left_out))
            found = list(sheet_blocks(source.file, lines, side_by_side=True)) if lines else []
            found += _text_boxes(parts[sheet.title], left_out)
            blocks += [Block(HEADING, [(1, tidy(sheet.title))], 1), *found] if found else []
            source.advance()
        note_left_out(source, left_out)
        # A lone sheet's name, such as "Sheet1", is no title.
        found = described(blocks, Part(archive))
        return [b for b in found if b.kind != TITLE or b.text != blocks[0].text]


def _surveyed(source: Source, sheets: dict[str | None, Part]) -> Iterator[str]:
    """Refuses too many cells before they are loaded, and names formulas that have no result."""
    cells = 0
    for name, part in sheets.items():
        unsaved = []
        with part.archive.open(part.name) as stream:
            tags = "{*}row", "{*}mergeCell", "{*}hyperlink"
            for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False):
                cells += len(element)
                if area := element.get("ref"):  # openpyxl makes a cell for each place in it
                    left, top, right, bottom = range_boundaries(area)
                    width = (right or _COLUMNS) - (left or 1) + 1
                    cells += max(0, width * ((bottom or _ROWS) - (top or 1) + 1) - 1)
                limits.check_cells(source.file, cells)
                for formula in element.iter("{*}f"):
                    cell = formula.getparent()
                    if cell.get("t", "n") == "n" and not cell.findtext("{*}v"):
                        unsaved.append(cell.get("r"))
                element.clear()
        if unsaved:
            yield (
                f"formulas with no saved result ({len(unsaved):,} on {name!r}, from {unsaved[0]}; "
                "open the file in Excel and save it)"
            )


def _lines(sheet: Any, from_1904: bool, left_out: set[str]) -> Iterator[Line]:
    unseen_rows = {number for number, row in sheet.row_dimensions.items() if row.hidden}
    unseen_columns = {
        number
        for group in sheet.column_dimensions.values()
        if group.hidden
        for number in range(group.min, min(group.max, _COLUMNS) + 1)
    }
    grid: dict[int, dict[int, Any]] = defaultdict(dict)
    # Not iter_rows, which makes a cell for every empty place up to the farthest one.
    for (row, column), cell in sheet._cells.items():
        if cell.value is not None:
            grid[row][column] = cell
    for area in sheet.merged_cells.ranges:
        if (cell := grid[area.min_row].get(area.min_col)) is not None:
            for row in range(area.min_row, area.max_row + 1):
                grid[row] |= dict.fromkeys(range(area.min_col, area.max_col + 1), cell)
    # A hidden column parts nothing, so the others close up.
    seen = (column for column in range(1, _COLUMNS + 1) if column not in unseen_columns)
    places = {column: index for index, column in enumerate(seen)} if unseen_columns else None
    fonts: dict[int, tuple[bool, bool]] = {}
    last = 0
    for number in sorted(grid.keys() | unseen_rows):
        after_gap, last = number > last + 1, number
        texts, bold, owners = {}, set(), set()
        for column, cell in sorted(grid.get(number, {}).items()):
            if number in unseen_rows or column in unseen_columns:
                kind = "rows" if number in unseen_rows else "columns"
                left_out.add(f"hidden {kind} of {sheet.title!r}")
                continue
            if (style := cell.style_id) not in fonts:
                fonts[style] = bool(cell.font.b), bool(cell.font.strike)
            is_bold, is_struck = fonts[style]
            place = column if places is None else places[column]
            if text := tidy(_shown(cell, is_struck, from_1904, left_out)):
                texts[place] = text
                owners.add(id(cell))
                bold |= {place} if is_bold else set()
        if texts:
            yield Line(number, texts, after_gap, frozenset(bold), len(owners) == 1 < len(texts))


def _shown(cell: Any, is_struck: bool, from_1904: bool, left_out: set[str]) -> str:
    value = cell.value
    if not isinstance(value, CellRichText):
        value = [formatted(value, cell.number_format, from_1904)]
    pieces = []
    for piece in value:
        text, font = str(piece), getattr(piece, "font", None)
        if font.strike if font else is_struck:
            left_out.add(STRUCK)
            text = gap(text)
        pieces.append(cleaning.raised(text) if font and font.vertAlign == "superscript" else text)
    return "".join(pieces).replace("_x000D_", " ")  # how Excel saves a carriage return


def _text_boxes(sheet: Part, left_out: set[str]) -> list[Block]:
    """A chart's values are in the cells already."""
    html: list[str] = []
    for part in sheet.related("drawing"):
        root = part.xml()
        html += map(Drawings(part, left_out).paragraphs, root.iter("{*}txBody"))
        left_out.update("pictures" for _ in root.iter("{*}pic"))
    left_out.update("comments" for _ in sheet.related("comments"))
    return blocks_in(parse(f"<body>{''.join(html)}".encode())) if html else []
