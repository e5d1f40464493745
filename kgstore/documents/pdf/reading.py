"""Reading a PDF page by page, and saying which pages gave no text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

from kgstore.core.errors import InputError
from kgstore.documents import limits
from kgstore.documents.blocks import (
    ASIDE,
    FIELD,
    HEADING,
    Block,
    Source,
    pages_named,
    titled,
    with_typed_lists,
)
from kgstore.documents.pdf import ocr
from kgstore.documents.pdf.context import describe_tables, join_tables
from kgstore.documents.pdf.flow import blocks_on, body_style
from kgstore.documents.pdf.forms import with_entries
from kgstore.documents.pdf.furniture import Page, remove_furniture
from kgstore.documents.pdf.grids import lines_and_tables, with_unruled_tables
from kgstore.documents.pdf.links import tie_links
from kgstore.documents.pdf.marks import marks_on
from kgstore.documents.pdf.shapes import Box
from kgstore.values.documents import PROSE

_CAPTION_CHARACTERS = 200
_PICTURE_SHARE = 0.2
_DATE = re.compile(r"(?:D:)?(\d{4})(0[1-9]|1[0-2])([0-3]\d)")
_DAMAGED, _BLANK, _UNREAD = "damaged", "blank", "no words were found in the picture"
_SCAN = "a scan or picture, which `pip install 'kgstore[ocr]'` would read"


def read_pdf(source: Source) -> list[Block]:
    with _opened(source) as document:
        limits.check_pages(source.file, len(document))
        document.init_forms()
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            source.note(f"{source.file}: its XFA form was not read. Print it to a new PDF.")
        pages, causes = _pages(document, source)
        title = document.get_metadata_value("Title")
        fields = list(_properties(document))
    blocks = blocks_of(pages)
    report = "; ".join(f"{pages_named(sorted(n))}: {cause}" for cause, n in causes.items())
    if report and not blocks:
        raise InputError(f"{source.file} gave no text ({report}).")
    if report:
        source.note(f"{source.file}: little or no text came from {report}.")
    return fields + titled(blocks, title)


def blocks_of(pages: list[Page]) -> list[Block]:
    turned = [
        Page(page.number, page.bounds, lines, [], text=lines)
        for page in pages
        for lines in page.sideways
    ]
    for page in pages + turned:
        page.lines = with_unruled_tables(page.lines)
        describe_tables(page.lines, page.text)
    join_tables(pages)
    tie_links(pages)
    asides = [
        block._replace(kind=PROSE, level=ASIDE) if block.kind in (HEADING, PROSE) else block
        for page in turned
        for block in blocks_on([page])
    ][::-1]
    blocks = []
    for block in with_typed_lists(blocks_on(pages)):
        opens = not block.row or block.row.first
        while asides and opens and asides[-1].place < block.place:
            blocks.append(asides.pop())
        blocks.append(block)
    return blocks + asides[::-1]


def _properties(document: Any) -> Iterator[Block]:
    for name, key in (("author", "Author"), ("created", "CreationDate"), ("modified", "ModDate")):
        value = document.get_metadata_value(key).strip()
        if name != "author":
            value = "-".join(date.groups()) if (date := _DATE.match(value)) else ""
        if value:
            yield Block(FIELD, [(1, value)], term=name, original="properties")


def _opened(source: Source) -> Any:
    try:
        return pypdfium2.PdfDocument(source.file.path)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(
                f"{source.file} is protected by a password. Save a copy with no password."
            ) from None
        raise


def _pages(document: Any, source: Source) -> tuple[list[Page], dict[str, list[int]]]:
    """The pages without their furniture, and the numbers of those that gave no text, by cause."""
    pages, pictured, drawn = [], set(), set()
    causes = defaultdict(list)
    for number in range(1, len(document) + 1):
        try:
            loaded = document[number - 1]
            (marks, *turned), picture_share = marks_on(loaded)
        except pypdfium2.PdfiumError:
            causes[_DAMAGED].append(number)
            continue
        if picture_share > _PICTURE_SHARE:
            pictured.add(number)
        if not marks.words and raw.FPDFPage_CountObjects(loaded):
            drawn.add(number)  # letters may be drawn as shapes, or in a font that hides them
        loaded.close()
        words, entries = with_entries(marks.words, marks.entries)
        lines = lines_and_tables(words, marks.rules) + entries
        sideways = [lines_and_tables(other.words, other.rules) for other in turned]
        pages.append(Page(number, marks.bounds, lines, sideways, marks.links, list(lines)))
        source.advance()
    remove_furniture(pages, body_style(pages).size)
    if not pictured and not any(page.lines for page in pages):  # it was all that there is
        for page in pages:
            page.lines = list(page.text)
    scans = []
    for page in pages:
        length = sum(_CAPTION_CHARACTERS if line.table else len(line.text) for line in page.lines)
        if page.number in drawn or (page.number in pictured and length < _CAPTION_CHARACTERS):
            scans.append(page)
        elif not page.text:
            causes[_BLANK].append(page.number)
    if scans and ocr.is_installed():
        _recognise(scans, document, source)
        scans = [page for page in scans if not page.lines]
    for page in scans:
        causes[_UNREAD if ocr.is_installed() else _SCAN].append(page.number)
    return pages, causes


def _recognise(scans: list[Page], document: Any, source: Source) -> None:
    reader = ocr.engine()
    for page in scans:
        loaded = document[page.number - 1]
        lines = ocr.lines_on(loaded, reader)
        # Where OCR finds little more than the page's own words, those are the surer.
        if sum(len(line.text) for line in lines) > 1.5 * sum(len(line.text) for line in page.lines):
            page.lines, page.bounds = lines, Box(0, 0, *loaded.get_size())
        loaded.close()
        source.advance()
    remove_furniture(scans, body_style(scans).size)
