"""A Word document's markup as HTML that holds what Word shows."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from string import ascii_letters

from lxml import etree

from kgstore.documents import archives
from kgstore.documents.drawings import Drawings, gap, inline, item
from kgstore.documents.elements import Element
from kgstore.documents.numbering import WORD, Lists, Settings, settings, whole
from kgstore.documents.office import HIDDEN, STRUCK, TRUE, Part, reference, with_one_alternative

_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_WRAPPERS = [WORD + tag for tag in ("sdt", "sdtContent", "customXml", "smartTag", "ins", "moveTo")]
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CODE_STYLE = re.compile(r"\bcode\b|preformatted|sourcecode|^listing$|^verbatim")
_CODE_FONT = re.compile(r"courier|consolas|menlo|monaco|mono\b", re.IGNORECASE)
_LINK_FIELD = re.compile(
    r'\s*(?:REF\s+(?P<mark>\S+)|HYPERLINK\s+(?:"(?P<file>[^"]*)")?(?:.*?\\l\s+"(?P<in>[^"]*)")?)'
)
_RUBY_FIELD = re.compile(r"\s*EQ .*\\o.*\\up.*\)[,;](.*)\)")
# Fonts that draw other signs for these letters.
_SYMBOLS = {
    "Symbol": str.maketrans(
        ascii_letters + "£³¹´¸»®¬¥·Ö",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥≠×÷≈→←∞•√",
    ),
    "Wingdings": str.maketrans("¨opqrýþxüûàèß§Ø", "☐☐☐☐☐☒☒☒✓✗→→←▪•"),
    "Wingdings 2": str.maketrans("£*RSTQPO", "☐☐☒☒☒☒✓✗"),
}
Piece = tuple[str, str, bool, str]


@dataclass
class _Field:
    """Its instruction comes first, and then the result, which is all that Word shows."""

    code: str = ""
    shows: bool = False
    link: str = ""


class Document:
    def __init__(self, part: Part, embed: Callable[[Part, bool], str]) -> None:
        """`embed` gives the HTML for a file that the document holds, in a table or not."""
        self.left_out: set[str] = set()
        self.embed, self.part, self.drawings = embed, part, Drawings(part, self.left_out)
        self.lists = Lists(next(map(_parsed, part.related("numbering")), None))
        self.styles = {
            style.get(f"{WORD}styleId", ""): style
            for found in part.related("styles")
            for style in _parsed(found).iter(f"{WORD}style")
        }
        self.merged: dict[str, Settings] = {}
        self.notes = {
            (f"{kind}Reference", note.get(f"{WORD}id")): (note, drawings)
            for kind in ("footnote", "endnote")
            for found in part.related(f"{kind}s")
            for drawings in [Drawings(found, self.left_out)]
            for note in _parsed(found)
        }
        self.fields: list[_Field] = []
        self.pieces: list[Piece] = []  # of the paragraph so far
        self.floating: list[Element] = []  # the drawings in it
        self.cited: list[tuple[Element, Drawings]] = []
        self.marks, self.typed = 0, True

    def html(self) -> str:
        body = _parsed(self.part).find(f"{WORD}body")
        if body is None:
            raise ValueError("it holds no text document")
        html = "".join(self.blocks(body, top=True))
        if not all(field.shows for field in self.fields):
            self.left_out.add("all that follows a field with no end")
        return html

    def style(self, key: str) -> Settings:
        """Its settings for paragraphs and for runs, with those that it inherits."""
        if key not in self.merged:
            self.merged[key] = {}  # styles may be based on each other
            if (style := self.styles.get(key)) is not None:
                own = settings(style)
                found = self.style(own.get("basedOn", "")) | _format(style)
                found |= settings(style.find(f"{WORD}rPr")) | {"name": own.get("name", "").lower()}
                if rank := re.fullmatch(r"heading ([1-9])", found["name"]):
                    found["outlineLvl"] = str(int(rank[1]) - 1)
                if style.find(f"{WORD}tblStylePr[@{WORD}type='firstRow']//{WORD}b") is not None:
                    found["firstRow"] = "1"
                self.merged[key] = found
        return self.merged[key]

    def blocks(self, parent: Element, top: bool = False) -> Iterator[str]:
        for child in parent:
            if child.tag == f"{WORD}p":
                yield self.paragraph(child)
                floating, self.floating = self.floating, []
                for drawing in floating:
                    yield from self.drawing(drawing)
            elif child.tag == f"{WORD}tbl":
                yield self.table(child)
            elif child.tag == f"{WORD}altChunk":
                _, target = self.drawings.references.get(reference(child), ("", ""))
                yield self.embed(self.drawings.part.at(target), not top)
            elif child.tag == f"{WORD}bookmarkStart":
                self.bookmark(child)
            while top and self.cited:  # at the document's end, they would be under its last heading
                own, (note, self.drawings) = self.drawings, self.cited.pop(0)
                yield f"<aside>{''.join(self.blocks(note))}</aside>"
                self.drawings = own

    def drawing(self, drawing: Element) -> Iterator[str]:
        for child in drawing.iterchildren("{*}*"):
            if child.tag == f"{WORD}txbxContent":
                yield from self.blocks(child)
                continue
            if child.tag.endswith("}graphicData"):
                yield self.drawings.graphic(child)
            elif child.tag.endswith("}imagedata"):
                self.left_out.add("pictures")
            elif child.tag.endswith("}OLEObject"):
                self.left_out.add("charts or embedded objects")
            yield from self.drawing(child)

    def paragraph(self, paragraph: Element) -> str:
        own = _format(paragraph)
        style = self.style(own.setdefault("pStyle", "Normal"))
        end = style | settings(paragraph.find(f"{WORD}pPr/{WORD}rPr"))
        self.runs(paragraph, style, "")
        if "del" in end or "moveFrom" in end:
            following = next(paragraph.itersiblings(f"{WORD}p", f"{WORD}tbl"), None)
            if following is not None and following.tag == paragraph.tag:
                return ""  # its end was deleted, so what is left of it opens the next one
        filled = any(text.strip() for text, _, _, tag in self.pieces if tag != "html")
        listed = self.lists.count(style | own) if filled or end.get("vanish") not in TRUE else None
        if not filled:
            self.pieces = [piece for piece in self.pieces if piece[0].startswith("<a id")]
            return ""
        html, typed, name = inline(self.pieces), self.typed, style.get("name", "")
        self.pieces, self.typed = [], True
        level, marker = listed or (0, "")
        numbered = f"{escape(marker)} {html}" if marker else html
        if re.match(r"toc |table of figures", name):
            return ""
        if name == "title":
            return f'<p class="title">{html}</p>'
        if name == "caption":
            return f"<figcaption>{numbered}</figcaption>"
        if "outlineLvl" in style and (rank := whole((style | own)["outlineLvl"], 9) + 1) < 10:
            return f"<h{rank}>{numbered}</h{rank}>"
        if _CODE_STYLE.search(name):
            return f"<pre>{html}</pre>"
        if listed:
            indent = re.fullmatch(r"list \w+ ([2-5])", name)  # each of these is a list of its own
            return item(html, max(level + 1, int(indent[1]) if indent else 1), marker)
        return f'<p class="typed">{html}</p>' if typed else f"<p>{html}</p>"

    def runs(self, parent: Element, style: Settings, link: str) -> None:
        for child in parent.iterchildren("{*}*"):
            tag = child.tag.rpartition("}")[2]
            if tag == "r":
                self.run(child, style, link)
            elif tag == "hyperlink":
                anchor = child.get(f"{WORD}anchor")
                self.runs(child, style, self.drawings.target(child) + f"#{anchor}" * bool(anchor))
            elif tag == "fldSimple":
                self.runs(child, style, _link(child.get(f"{WORD}instr", "")) or link)
            elif tag == "bookmarkStart":
                self.bookmark(child)
            elif tag in ("oMath", "oMathPara"):
                self.pieces.append((self.drawings.equation(child), link, False, ""))
            elif tag not in ("pPr", "del", "moveFrom"):
                self.runs(child, style, link)

    def bookmark(self, start: Element) -> None:
        if (name := start.get(f"{WORD}name", "_GoBack")) != "_GoBack":
            self.pieces.append((f'<a id="{escape(name)}"></a>', "", False, "html"))

    def run(self, run: Element, style: Settings, link: str) -> None:
        own = settings(run.find(f"{WORD}rPr"))
        named = self.style(own["rStyle"]) if "rStyle" in own else {}
        look = style | named | own
        struck = look.get("strike") in TRUE or look.get("dstrike") in TRUE
        unseen = HIDDEN if look.get("vanish") in TRUE else STRUCK if struck else ""
        font, tag = look.get("rFonts", ""), "sup" if look.get("vertAlign") == "superscript" else ""
        tag = "code" if named and _CODE_STYLE.search(named["name"]) else tag
        for child in run.iterchildren(f"{WORD}*"):
            kind = child.tag[len(WORD) :]
            text = _CHARACTERS.get(kind, "")
            if kind == "t":
                text = (child.text or "").replace("\n", " ")
                text = self.symbols(text, font) if font in _SYMBOLS else text
            elif kind == "sym":
                code = chr(int(child.get(f"{WORD}char", "20")[-2:], 16))
                text = self.symbols(code, child.get(f"{WORD}font", ""))
            elif kind == "fldChar":
                text = self.field(child)
            elif kind == "instrText" and self.fields:
                self.fields[-1].code += child.text or ""
            elif unseen:
                pass
            elif kind == "ruby":
                for base in child.iterfind(f"{WORD}rubyBase"):
                    self.runs(base, style, link)
            elif kind in ("drawing", "pict", "object"):
                self.floating.append(child)
            elif note := self.notes.pop((kind, child.get(f"{WORD}id")), None):
                self.cited.append(note)
                self.marks += 1
                self.pieces.append((f"<sup>[{self.marks}]</sup>", "", False, "html"))
            if not text or not all(field.shows for field in self.fields):
                continue
            if tag == "sup" and self.pieces and self.pieces[-1][0].startswith("<sup>["):
                text = text if len(text.strip()) > 1 else gap(text)  # the rest of a mark, as in 1/
            if unseen and text.strip():
                self.left_out.add(unseen)
                text = gap(text)
            self.typed = self.typed and bool(_CODE_FONT.search(font))
            linked = next((field.link for field in self.fields if field.link), link)
            self.pieces.append((text, linked, look.get("b") in TRUE, tag))

    def field(self, mark: Element) -> str:
        """Follows a field's start, middle and end. Some have no result, and Word draws them."""
        stage = mark.get(f"{WORD}fldCharType")
        if stage == "begin":
            self.fields.append(_Field())
        elif stage == "separate" and self.fields:
            self.fields[-1].shows, self.fields[-1].link = True, _link(self.fields[-1].code)
        elif self.fields and (ruby := _RUBY_FIELD.match(self.fields.pop().code[:500])):
            return ruby[1]
        shown = ""
        for box in mark.iter(f"{WORD}checkBox"):
            state = settings(box)
            shown = _box(state.get("checked", state.get("default")))
        for menu in mark.iter(f"{WORD}ddList"):
            state, entries = settings(menu), menu.findall(f"{WORD}listEntry")
            chosen = entries[whole(state.get("result", state.get("default"))) :][:1]
            shown = "".join(entry.get(f"{WORD}val", "") for entry in chosen)
        if shown and all(field.shows for field in self.fields[:-1]):
            self.pieces.append((shown, "", False, ""))
        return ""

    def symbols(self, text: str, font: str) -> str:
        known, signs = _SYMBOLS.get(font, {}), []
        for code in map(ord, text):
            code -= 0xF000 if 0xF020 <= code <= 0xF0FF else 0
            if code in known or code == 32 or code > 255 or font == "Symbol":
                signs.append(chr(code).translate(known))
            else:
                self.left_out.add("symbols")
        return "".join(signs)

    def table(self, table: Element) -> str:
        style = self.style(settings(table.find(f"{WORD}tblPr")).get("tblStyle", ""))
        look = table.find(f"{WORD}tblPr/{WORD}tblLook[@{WORD}firstRow='0']")
        styled = "firstRow" in style and look is None
        rows: list[list[_Cell]] = []
        above: dict[int, _Cell] = {}
        for row in table.iterfind(f"{WORD}tr"):
            own = settings(row.find(f"{WORD}trPr"))
            if "del" in own or own.get("hidden") in TRUE:
                continue
            tag = "th" if own.get("tblHeader") in TRUE or (styled and not rows) else "td"
            column = whole(own.get("gridBefore"))
            cells, here = [_Cell(tag, "", column)] if column else [], {}
            for cell in row.iterfind(f"{WORD}tc"):
                own = settings(cell.find(f"{WORD}tcPr"))
                width = whole(own.get("gridSpan"), 1)
                if own.get("vMerge", "restart") != "restart" and column in above:
                    here[column] = above[column]
                    here[column].height += 1
                elif own.get("hMerge", "restart") != "restart" and cells:
                    cells[-1].width += width
                else:
                    here[column] = _Cell(tag, "".join(self.blocks(cell)), width)
                    cells.append(here[column])
                column += width
            rows.append(cells)
            above = here
        return f"<table>{''.join('<tr>' + ''.join(map(str, r)) + '</tr>' for r in rows)}</table>"


@dataclass
class _Cell:
    tag: str
    html: str
    width: int
    height: int = 1

    def __str__(self) -> str:
        return (
            f'<{self.tag} colspan="{self.width}" rowspan="{self.height}">{self.html}</{self.tag}>'
        )


def _parsed(part: Part) -> Element:
    """Its markup, without the wrappers that may stand around any run, paragraph, row or cell."""
    root = archives.xml(part.content().replace(_STRICT, WORD[1:-1].encode()))
    for control in list(with_one_alternative(root).iter(f"{WORD}sdtPr")):
        contents = control.find(f".//{WORD}docPartGallery[@{WORD}val='Table of Contents']")
        state = control.find("{*}checkbox")
        if contents is None and state is None and "showingPlcHdr" not in settings(control):
            continue
        runs = control.findall(f"../{WORD}sdtContent//{WORD}r")
        for run in runs:
            run.clear()
        if state is not None and runs:
            ticks = (str(v) for tick in state.iterfind("{*}checked") for v in tick.values())
            etree.SubElement(runs[0], f"{WORD}t").text = _box(next(ticks, None))
    etree.strip_elements(root, f"{WORD}sdtPr", f"{WORD}sdtEndPr")
    etree.strip_tags(root, *_WRAPPERS)
    return root


def _format(paragraph: Element) -> Settings:
    own = paragraph.find(f"{WORD}pPr")
    return {} if own is None else settings(own) | settings(own.find(f"{WORD}numPr"))


def _box(state: str | None) -> str:
    return "☒" if state in TRUE else "☐"


def _link(instruction: str) -> str:
    if not (found := _LINK_FIELD.match(instruction)):
        return ""
    mark = found["mark"] or found["in"]
    return re.sub(r"\\+", "/", found["file"] or "") + (f"#{mark}" if mark else "")
