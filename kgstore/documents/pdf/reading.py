"""Reading a PDF page by page, and saying which pages gave no text."""

from collections import defaultdict
from typing import Any

import pypdfium2
from pypdfium2 import raw

from kgstore.core.errors import InputError
from kgstore.documents import limits
from kgstore.documents.blocks import ASIDE, Block, Source, pages_named, titled, with_typed_lists
from kgstore.documents.pdf import ocr
from kgstore.documents.pdf.flow import blocks_on, body_style
from kgstore.documents.pdf.furniture import Page, remove_furniture
from kgstore.documents.pdf.grids import lines_and_tables, with_unruled_tables
from kgstore.documents.pdf.lines import lines_of
from kgstore.documents.pdf.marks import Box, marks_on
from kgstore.values.documents import PROSE

_CAPTION_CHARACTERS = 200
_PICTURE_SHARE = 0.2
_DAMAGED, _BLANK, _UNREAD = "damaged", "blank", "no words were found in the picture"
_SCAN = "a scan or picture, which `pip install 'kgstore[ocr]'` would read"


def read_pdf(source: Source) -> list[Block]:
    with _opened(source) as document:
        limits.check_pages(source.file, len(document))
        pages, causes = _pages(document, source)
        title = document.get_metadata_value("Title")
    for page in pages:
        page.lines = with_unruled_tables(page.lines)
    blocks = list(with_typed_lists(blocks_on(pages)))
    for page in filter(lambda page: page.sideways, pages):
        at = next((n for n, b in enumerate(blocks) if b.place > page.number), len(blocks))
        blocks[at:at] = [Block(PROSE, [(page.number, line.text)], ASIDE) for line in page.sideways]
    report = "; ".join(f"{pages_named(sorted(n))}: {cause}" for cause, n in causes.items())
    if report and not blocks:
        raise InputError(f"{source.file} gave no text ({report}).")
    if report:
        source.note(f"{source.file}: little or no text came from {report}.")
    return titled(blocks, title)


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
            marks = marks_on(loaded)
        except pypdfium2.PdfiumError:
            causes[_DAMAGED].append(number)
            continue
        if marks.picture_share > _PICTURE_SHARE:
            pictured.add(number)
        if not marks.words and raw.FPDFPage_CountObjects(loaded):
            drawn.add(number)  # letters may be drawn as shapes, or in a font that hides them
        loaded.close()
        lines = lines_and_tables(marks.words, marks.rules)
        pages.append(Page(number, marks.bounds, lines, lines_of(marks.sideways)))
        source.advance()
    originals = [list(page.lines) for page in pages]
    remove_furniture(pages, body_style(pages).size)
    if not pictured and not any(page.lines for page in pages):  # it was all that there is
        for page, lines in zip(pages, originals, strict=True):
            page.lines = lines
    scans = []
    for page, lines in zip(pages, originals, strict=True):
        length = sum(_CAPTION_CHARACTERS if line.table else len(line.text) for line in page.lines)
        if page.number in drawn or (page.number in pictured and length < _CAPTION_CHARACTERS):
            scans.append(page)
        elif not lines:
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
