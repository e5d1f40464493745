"""PowerPoint slides: each is a page, under its title."""

from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER

from kgstore.documents import archives, limits
from kgstore.documents.blocks import HEADING, Block, Source, pages_named, titled, with_typed_lists
from kgstore.documents.elements import text_of
from kgstore.documents.sentences import tidy
from kgstore.documents.tables import Row, looks_like_header, table_blocks
from kgstore.values.documents import ITEM, PROSE

_FURNITURE = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)


def read_slides(source: Source) -> list[Block]:
    with archives.opened(source.file) as archive:
        title = archives.office_title(archive)
    slides = pptx.Presentation(str(source.file.path)).slides
    limits.check_pages(source.file, len(slides))
    blocks: list[Block] = []
    empty = []
    for page, slide in enumerate(slides, 1):
        top = slide.shapes.title
        heading = tidy(top.text) if top is not None and top.has_text_frame else ""
        title = heading or title if page == 1 else title
        found = list(_shapes((shape for shape in slide.shapes if shape != top), page))
        found += _diagrams(slide, page)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            found += _paragraphs(notes, page)
        if heading or found:
            blocks += [Block(HEADING, [(page, heading)] if heading else [], 1), *found]
        else:
            empty.append(page)
    if empty and blocks:
        source.note(f"{source.file}: no text on {pages_named(empty)}. Pictures are not read.")
    return titled(with_typed_lists(blocks), title) if blocks else []


def _shapes(shapes: Iterable[Any], page: int) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.is_placeholder and shape.placeholder_format.type in _FURNITURE:
            continue
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, page)
        elif shape.has_text_frame:
            yield from _paragraphs(shape.text_frame, page)
        elif getattr(shape, "has_table", False):
            yield from _table(shape.table, page)
        elif getattr(shape, "has_chart", False):
            yield from _chart(archives.xml(shape.chart_part.blob), page)


def _paragraphs(frame: Any, page: int) -> Iterator[Block]:
    announcing = None  # the indent of a line that ends in a colon, whose list is not indented
    for paragraph in frame.paragraphs:
        if text := tidy(paragraph.text):
            if text.endswith(":") and announcing in (None, paragraph.level):
                level, announcing = paragraph.level, paragraph.level
            else:
                level = paragraph.level or int(announcing == 0)
            announcing = None if paragraph.level else announcing
            yield Block(ITEM if level else PROSE, [(page, text)], level)


def _table(table: Any, page: int) -> Iterator[Block]:
    grid = [[tidy(cell.text) for cell in row.cells] for row in table.rows]
    named = bool(grid) and (table.first_row or looks_like_header(grid[0]))
    header = int(named)
    for top, row in enumerate(table.rows):
        for left, cell in enumerate(row.cells):
            if cell.is_merge_origin:
                header = max(header, cell.span_height) if named and not top else header
                width = cell.span_width if top < header else 1
                for below in grid[top : top + cell.span_height]:
                    below[left : left + width] = [grid[top][left]] * width
    rows = [Row(page, cells) for cells in grid]
    return table_blocks(rows[:header], rows[header:])


def _chart(chart: Any, page: int) -> Iterator[Block]:
    """Its titles, and a row of values for each category, from the copy that the chart keeps."""
    for title in chart.iterfind(".//{*}title"):
        if text := tidy("".join(run.text or "" for run in title.iter("{*}t"))):
            yield Block(PROSE, [(page, text)])
    for series in chart.iterfind(".//{*}ser"):
        name = next(map(text_of, series.iterfind("{*}tx//{*}v")), "")
        labels = {p.get("idx"): text_of(p) for p in series.iterfind("{*}cat//{*}pt")}
        points = series.iterfind("{*}val//{*}pt")
        rows = [Row(page, [labels.get(p.get("idx"), ""), text_of(p)]) for p in points]
        yield from table_blocks([Row(page, ["", name])], rows)


def _diagrams(slide: Any, page: int) -> Iterator[Block]:
    """The text of SmartArt, which python-pptx gives no shape for."""
    for link in slide.part.rels.values():
        if link.reltype.endswith("/diagramData"):
            for paragraph in archives.xml(link.target_part.blob).iter("{*}p"):
                if text := text_of(paragraph):
                    yield Block(PROSE, [(page, text)])
