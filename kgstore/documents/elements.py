"""Walking a tree of HTML elements. Markdown, reStructuredText, Word and EPUB all become one."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import cast

import lxml.html
from lxml import etree

from kgstore.documents import cleaning, limits
from kgstore.documents.blocks import ASIDE, HEADING, Block
from kgstore.documents.sentences import Line, ends_sentence, is_list, stops_half_way, tidy
from kgstore.documents.tables import Row, looks_like_header, table_blocks
from kgstore.language.english import words
from kgstore.values.documents import CODE, ITEM, PROSE

Element = etree._Element
LINE = "data-line"
"""An attribute with the line of the file that the element was made from."""

_UNSEEN = words("head script style template svg select textarea iframe del rt annotation")
_BLOCKS = words(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form header hgroup hr legend li main menu nav ol p section summary
    table tbody td tfoot th thead tr ul"""
)
_CODE = words("code kbd samp tt")
_HEADINGS = {f"h{rank}": rank for rank in range(1, 10)}
_WIDEST_SPAN = 1_000
_LAST_NUMBERED_LINE = 65_535  # libxml2 gives this for all later ones


def parse(html: bytes) -> Element:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(html, parser)
    for error in parser.error_log.filter_from_fatals():
        raise ValueError(f"line {error.line}: {error.message}")
    return etree.Element("html") if root is None else root


def text_of(element: Element) -> str:
    return tidy(str(element.xpath("string()")))


def blocks_in(root: Element, *, own_lines: bool = False) -> list[Block]:
    """`own_lines` says that the HTML is the file itself, so that its lines are the true ones."""
    walk = _Walk(own_lines)
    walk.visit(root)
    walk.end_paragraph()
    return walk.blocks


class _Walk:
    def __init__(self, own_lines: bool, line: int = 1) -> None:
        self.blocks: list[Block] = []
        self.own_lines, self.line = own_lines, line
        self.lines: list[Line] = []
        self.depth, self.term = 0, ""
        self.starts_item = self.after_break = self.in_code = False

    def visit(self, element: Element) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in _UNSEEN:  # a comment has no name
            self.line += (element.text or "").count("\n")
            return
        self.move_to(element)
        if tag in _HEADINGS:
            self.end_paragraph()
            if text := self.flat(element):
                self.blocks.append(Block(HEADING, [(self.line, text)], _HEADINGS[tag]))
        elif tag == "pre":
            self.listing(element)
        elif tag == "table" and _holds_data(element):
            self.table(element)
        elif tag == "dl":
            self.definitions(element)
        elif tag in _BLOCKS:
            self.container(element)
        else:
            self.inline(element)

    def inside(self, element: Element) -> None:
        self.add(element.text)
        for child in element:
            self.visit(child)
            self.add(child.tail)

    def container(self, element: Element) -> None:
        self.end_paragraph()
        depth = self.depth
        if element.tag in ("ul", "ol"):
            self.depth += 1
        elif element.tag == "li":
            self.starts_item = True
        elif element.tag in ("aside", "figcaption"):
            self.depth = ASIDE
        self.inside(element)
        self.end_paragraph()
        self.depth = depth
        self.starts_item &= element.tag != "li"

    def inline(self, element: Element) -> None:
        if element.tag == "br":
            self.after_break = True
        elif _is_note_mark(element):
            self.add(cleaning.as_mark(text_of(element)))
            return
        elif element.tag == "sup" and not len(element):
            self.add(cleaning.raised(element.text or ""))
            return
        outer, self.in_code = self.in_code, self.in_code or element.tag in _CODE
        self.inside(element)
        self.in_code = outer

    def add(self, text: str | None) -> None:
        for index, part in enumerate((text or "").split("\n")):
            if index:
                self.line += 1
                self.lines.append((self.line, ""))
            if self.after_break and part.strip():
                before = "".join(text for _, text in self.lines[-3:]).strip()
                if before and not part.lstrip()[0].islower() and not stops_half_way(before):
                    self.end_paragraph()
                self.lines.append((self.line, ""))
                self.after_break = False
            number, held = self.lines.pop() if self.lines else (self.line, "")
            part = cleaning.as_code(part) if self.in_code else part
            if number != self.line and held.strip() and " " in part:  # the line ended inside a tag
                word, _, part = part.partition(" ")
                self.lines.append((number, held + word))
                held = ""
            self.lines.append((number if held.strip() else self.line, held + part))

    def end_paragraph(self) -> None:
        lines = [(number, text) for number, raw in self.lines if (text := tidy(raw))]
        self.lines = []
        listed = len(lines) > 1 and is_list(lines) and all(t.count(" ") > 1 for _, t in lines)
        paragraphs: list[list[Line]] = []
        for line in lines:
            if not paragraphs or (listed and not stops_half_way(paragraphs[-1][-1][1])):
                paragraphs.append([])
            paragraphs[-1].append(line)
        for paragraph in paragraphs:
            kind = ITEM if self.starts_item else PROSE
            self.blocks.append(Block(kind, paragraph, self.depth, self.term))
            self.starts_item = False

    def flat(self, element: Element) -> str:
        """All the text of a heading, a term or a cell, on one line."""
        walk = _Walk(self.own_lines, self.line)
        walk.inside(element)
        walk.end_paragraph()
        text = ""
        for block in walk.blocks:
            joint = "; " if block.kind == ITEM and text and not ends_sentence(text) else " "
            text += joint + (f"{block.term}: " if block.term else "") + block.text
        return tidy(text)

    def listing(self, element: Element) -> None:
        self.end_paragraph()
        for child in element.iter("br"):
            child.tail = "\n" + (child.tail or "")
        lines = list(enumerate(str(element.xpath("string()")).split("\n"), self.line))
        self.blocks.append(Block(CODE, lines))
        self.line = lines[-1][0]

    def definitions(self, element: Element) -> None:
        self.end_paragraph()
        outer, terms, defined = self.term, list[Line](), False
        self.add(element.text)
        for child in _unwrapped(element):
            if child.tag == "dt":
                self.move_to(child)
                terms, defined = [] if defined else terms, False
                terms += [(self.line, text)] if (text := self.flat(child)) else []
            else:
                names = cleaning.clean(", ".join(text for _, text in terms))[0].rstrip(":")
                self.term = ": ".join(filter(None, (outer.partition("(")[0].strip(), names)))
                self.end_paragraph()
                first = len(self.blocks)
                self.visit(child)
                carried = any(block.term for block in self.blocks[first : first + 1])
                if terms and not defined and (not carried or len(names) > limits.LABEL_CHARACTERS):
                    self.blocks[first:first] = [Block(PROSE, [term]) for term in terms]
                self.term, defined = outer, True
            self.add(child.tail)
        self.end_paragraph()
        self.blocks += [] if defined else [Block(PROSE, [term]) for term in terms]

    def move_to(self, element: Element) -> None:
        if not self.own_lines:
            self.line = int(element.get(LINE) or self.line)
        elif (line := cast(int, element.sourceline)) != _LAST_NUMBERED_LINE and line:
            self.line = line

    def table(self, element: Element) -> None:
        self.end_paragraph()
        for child in element:
            if child.tag not in ("tr", "thead", "tbody", "tfoot"):
                self.visit(child)
        self.end_paragraph()
        rows = list(self.grid(element))
        for row, _ in (captions := list(takewhile(lambda r: len(set(r[0].cells)) < 2, rows))):
            self.blocks += table_blocks([], [Row(row.place, row.cells[:1])])
        rows = rows[len(captions) :]
        count = len(list(takewhile(lambda row: row[1], rows)))
        unmarked = rows and not count and element.find(".//th") is None
        if count == len(rows) > 1 or (unmarked and looks_like_header(rows[0][0].cells)):
            count = 1
        body = [
            Row(row.place, row.cells[:1]) if marked and len(set(row.cells)) == 1 else row
            for row, marked in rows[count:]
        ]
        self.blocks += table_blocks([row for row, _ in rows[:count]], body)

    def grid(self, table: Element) -> Iterator[tuple[Row, bool]]:
        """Each row with its merged cells spread out, and whether it is marked as a header."""
        hanging: dict[int, tuple[str, int]] = {}  # a column's text from above, and its last row
        size = 0
        for index, row in enumerate(table.iter("tr")):
            self.move_to(row)
            cells = {column: text for column, (text, last) in hanging.items() if last >= index}
            own = [(cell, self.flat(cell)) for cell in row if cell.tag in ("td", "th")]
            marked = next(row.iterancestors()).tag == "thead" or all(
                cell.tag == "th" or (not index and is_bold(cell)) for cell, text in own if text
            )
            column = 0
            for cell, text in own:
                while column in cells:
                    column += 1
                for offset in range(_span(cell, "colspan")):
                    cells[column] = text if marked or not offset else ""
                    hanging[column] = cells[column], index + _span(cell, "rowspan") - 1
                    column += 1
            if (size := size + len(cells)) > limits.TABLE_CELLS:
                raise ValueError(f"a table has over {limits.TABLE_CELLS:,} cells")
            if cells:
                yield Row(self.line, [cells.get(n, "") for n in range(max(cells) + 1)]), marked


def is_bold(element: Element) -> bool:
    bold = element.xpath(".//text()[ancestor::b or ancestor::strong]")
    return tidy("".join(bold)) == text_of(element)  # type: ignore[arg-type]


def _unwrapped(definitions: Element) -> Iterator[Element]:
    for child in definitions:
        if child.tag == "div":
            yield from _unwrapped(child)
        elif isinstance(child.tag, str):
            yield child


def _span(cell: Element, name: str) -> int:
    span = cell.get(name, "").strip()
    return max(1, min(int(span[:9]), _WIDEST_SPAN)) if span.isdecimal() else 1


def _holds_data(table: Element) -> bool:
    """Otherwise it only lays out a page."""
    return (
        table.get("role") != "presentation"
        and not table.xpath(".//table | .//td//*[self::h1 or self::h2 or self::h3]")
        and bool(table.xpath(".//tr[count(td | th) > 1]"))
        and bool(table.xpath("count(.//tr) > 1 or not(.//p | .//pre)"))
    )


def _is_note_mark(element: Element) -> bool:
    if element.tag == "sup":
        text = text_of(element)
        linked = element.find(".//a") is not None or next(element.iterancestors()).tag == "a"
        return text.startswith("[") or (linked and len(text) < 12)
    roles = " ".join(element.get(name, "") for name in ("class", "role", "epub:type"))
    return element.tag == "a" and bool(re.search(r"note-?ref|fnanchor", roles))
