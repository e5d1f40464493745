"""Walking a tree of HTML elements. Markdown, reStructuredText, Word and EPUB all become one."""

import re
from collections.abc import Iterator
from typing import cast
from urllib.parse import unquote

import lxml.html
from lxml import etree

from kgstore.documents import cleaning, html_tables, limits
from kgstore.documents.blocks import ASIDE, HEADING, Block
from kgstore.documents.counters import counted
from kgstore.documents.html_tables import is_bold as is_bold
from kgstore.documents.sentences import Line, ends_sentence, is_list, stops_half_way, tidy
from kgstore.documents.tables import table_blocks
from kgstore.language.english import words
from kgstore.values.documents import CODE, ITEM, PROSE, ROW, Link

Element = etree._Element
LINE = "data-line"
"""An attribute with the line of the file that the element was made from."""
MARKER = "data-marker"
"""An attribute with the number of an item, a paragraph or a heading, as shown."""
LABEL = "data-tab-label"
"""An attribute with the name of a tab, which applies to all that the element holds."""

_UNSEEN = words(
    "head script style template svg select textarea iframe del s strike rt rp annotation"
)
_BLOCKS = words(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form header hgroup hr legend li main menu nav ol p section summary
    table tbody td tfoot th thead tr ul"""
)
_CODE = words("code kbd samp tt")
_HEADINGS = {f"h{rank}": rank for rank in range(1, 10)}
_WEB_ADDRESS = re.compile(r"[a-z][a-z\d+.-]*:|//|www\.", re.IGNORECASE)
_CAPTION = re.compile(r"(Table|Exhibit|Schedule) [A-Z]?[\d.-]*[\dA-Z]( ?[:.–—-]| [A-Z])")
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
        self.marker = ""
        self.links: list[Link] = []
        self.anchors: list[str] = []
        """These three wait for the next block."""

    def visit(self, element: Element) -> None:
        tag = element.tag
        if not isinstance(tag, str):  # a comment has no name
            self.line += (element.text or "").count("\n")
            return
        if tag in _UNSEEN:
            self.line += str(element.xpath("string()")).count("\n")
            return
        self.move_to(element)
        if tag in _BLOCKS or tag in _HEADINGS or tag == "pre":
            self.end_paragraph()
        self.name(element)
        if tag in _HEADINGS:
            if text := self.flat(element):
                text = f"{element.get(MARKER, '')} {text}".lstrip()
                self.give(Block(HEADING, [(self.line, text)], _HEADINGS[tag]))
        elif tag == "pre":
            self.listing(element)
        elif tag == "table" and html_tables.holds_data(element, text_of):
            self.table(element)
        elif tag == "dl":
            self.definitions(element)
        elif element.get(LABEL):
            self.tab(element)
        elif tag in _BLOCKS:
            self.container(element)
        else:
            self.inline(element)

    def name(self, element: Element) -> None:
        if anchor := element.get("id") or (element.tag == "a" and element.get("name")):
            self.anchors.append(anchor)

    def give(self, block: Block) -> None:
        if self.links or self.anchors:
            block = block._replace(links=tuple(self.links), anchors=tuple(self.anchors))
            self.links, self.anchors = [], []
        self.blocks.append(block)

    def inside(self, element: Element) -> None:
        self.add(element.text)
        for child in element:
            self.visit(child)
            self.add(child.tail)

    def container(self, element: Element) -> None:
        depth, marker = self.depth, element.get(MARKER)
        if element.tag in ("ul", "ol"):
            self.depth += 1
            for item, number in counted(element) if element.tag == "ol" else ():
                item.set(MARKER, item.get(MARKER, f"{number}."))
        elif element.tag in ("aside", "figcaption"):
            self.depth = ASIDE
        elif element.tag == "li" or marker:
            self.starts_item, self.marker = True, marker or ""
            self.depth = depth or int(bool(marker))
        self.inside(element)
        self.end_paragraph()
        self.depth = depth
        if element.tag == "li" or marker:
            self.starts_item, self.marker = False, ""

    def tab(self, element: Element) -> None:
        self.end_paragraph()
        outer, first, line = self.term, len(self.blocks), self.line
        name = tidy(element.get(LABEL, ""))
        self.term = ": ".join(filter(None, (outer[-limits.LABEL_CHARACTERS :], name)))
        self.container(element)
        if name and not any(block.term for block in self.blocks[first : first + 1]):
            self.blocks.insert(first, Block(PROSE, [(line, name)], self.depth))
        self.term = outer

    def inline(self, element: Element) -> None:
        if element.tag == "br":
            self.after_break = True
        elif _is_note_mark(element):
            self.add(cleaning.as_mark(text_of(element)))
            return
        elif element.tag == "sup" and not len(element):
            self.add(cleaning.raised(element.text or ""))
            return
        elif element.tag == "a" and (link := _link(element)):
            self.links.append(link)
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
        links, at = self.links, 0
        for paragraph in paragraphs:
            kind = ITEM if self.starts_item else PROSE
            block = Block(kind, paragraph, self.depth, self.term, marker=self.marker)
            start, text = at, cleaning.wording(block.text) if links else ""
            while at < len(links) and (paragraph is paragraphs[-1] or links[at].text in text):
                at += 1
            self.links = links[start:at]
            self.give(block)
            self.starts_item, self.marker = False, ""

    def flat(self, element: Element) -> str:
        """All the text of a heading, a term or a cell, on one line."""
        if not len(element):
            return tidy(element.text or "")
        walk = _Walk(self.own_lines, self.line)
        walk.inside(element)
        walk.end_paragraph()
        parts: list[str] = []
        for block in walk.blocks:
            self.links += block.links
            self.anchors += block.anchors
            text = f"{block.marker} {block.term}{':' * bool(block.term)} {block.text}".strip()
            if block.kind == ROW:  # of a table in the cell
                text = f"({text.replace('; ', ', ')})"
            goes_on = block.kind == ITEM and parts and not ends_sentence(parts[-1])
            parts += [("; " if goes_on else " ") + text] if text else []
        self.anchors += walk.anchors
        return tidy("".join(parts))

    def listing(self, element: Element) -> None:
        for child in element.iter("br"):
            child.tail = "\n" + (child.tail or "")
        self.anchors += [name for child in element.iter("a") if (name := child.get("name"))]
        lines = list(enumerate(str(element.xpath("string()")).split("\n"), self.line))
        self.give(Block(CODE, lines))
        self.line = lines[-1][0]

    def definitions(self, element: Element) -> None:
        outer, terms, defined = self.term, list[Line](), False
        self.add(element.text)
        for child in _unwrapped(element):
            if child.tag == "dt":
                self.move_to(child)
                self.name(child)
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
        start = len(self.blocks)
        for child in element:
            if child.tag not in ("tr", "thead", "tbody", "tfoot") and child.find("tr") is None:
                self.visit(child)
        self.end_paragraph()
        caption = " ".join(block.text for block in self.blocks[start:]) or self.caption(element)
        before = ""
        for block in reversed(self.blocks[max(0, start - 2) : start]):
            if block.kind in (ROW, CODE) or len(before) > limits.LABEL_CHARACTERS / 3:
                break
            before = f"{block.text} {before}"
        anchors, self.anchors = self.anchors, []
        rows, places = [], []
        for row in html_tables.rows_of(element):
            self.move_to(row)
            for part in (row, *row):
                self.name(part)
            rows.append([(cell, self.flat(cell)) for cell in row.iterchildren("td", "th")])
            places.append((self.line, self.links, self.anchors))
            self.links, self.anchors = [], []
        self.anchors, given = anchors, 0
        for block in table_blocks(*html_tables.header_and_body(rows), caption, before):
            for _, links, anchors in places[given : block.place + 1]:
                self.links += links
                self.anchors += anchors
            given = max(given, block.place + 1)
            self.give(block._replace(lines=[(places[block.place][0], block.text)]))

    def caption(self, table: Element) -> str:
        """One that stands outside the table."""
        parent, above = next(table.iterancestors(), table), table.getprevious()
        if parent.tag == "figure" and len(parent) < 4:
            above = parent.find("figcaption")
        if above is not None and above.tag == "figcaption":
            return "" if (text := text_of(above)).startswith("Fig") else text
        text = self.blocks[-1].text if self.blocks and self.blocks[-1].kind != ROW else ""
        return text if _CAPTION.match(text) and len(text) < limits.LABEL_CHARACTERS else ""


def _link(anchor: Element) -> Link | None:
    target = anchor.get("href", "").strip()
    if not target.strip("#") or _WEB_ADDRESS.match(target) or not (text := text_of(anchor)):
        return None
    path, sign, name = target.partition("#")
    return Link(text[: limits.LABEL_CHARACTERS], path + sign + unquote(name))


def _unwrapped(definitions: Element) -> Iterator[Element]:
    for child in definitions:
        if child.tag == "div":
            yield from _unwrapped(child)
        elif isinstance(child.tag, str):
            yield child


def _is_note_mark(element: Element) -> bool:
    if element.tag == "sup":
        text = text_of(element)
        linked = element.find(".//a") is not None or next(element.iterancestors()).tag == "a"
        return text.startswith("[") or (linked and len(text) < 12)
    roles = " ".join(element.get(name, "") for name in ("class", "role", "epub:type"))
    return element.tag == "a" and bool(re.search(r"note-?ref|fnanchor", roles))
