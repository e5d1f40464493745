"""Word documents. They have no fixed pages, and their headers and footers stay out."""

from html import escape

from kgstore.documents import archives, embedded
from kgstore.documents.blocks import FIELD, TITLE, Block, Source, with_typed_lists
from kgstore.documents.elements import Element, blocks_in, is_bold, parse, text_of
from kgstore.documents.office import Part, described, note_left_out
from kgstore.documents.sentences import ends_sentence
from kgstore.documents.word_markup import Document

_HEADING_WORDS = 12
_STAND_IN = "\ufdefembedded"


def read_word(source: Source) -> list[Block]:
    held: dict[str, list[Block]] = {}

    def embed(part: Part, in_table: bool) -> str:
        """A paragraph that stands for the file's blocks or, in a table, their text."""
        found = embedded.blocks(source, part.name, part.content())
        held[key := f"{_STAND_IN}{len(held)}"] = [b for b in found if b.kind not in (FIELD, TITLE)]
        texts = [block.text for block in held[key]] if in_table else [key]
        return "".join(f"<div>{escape(text)}</div>" for text in texts)

    with archives.opened(source.file) as archive:
        document = Document(Part(archive).main(), embed)
        root = parse(f"<body>{document.html()}".encode())
        note_left_out(source, document.left_out)
        _join_listings(root)
        _remove_contents(root)
        for paragraph in root.findall("body/p"):
            text = text_of(paragraph)
            short = 0 < len(text.split()) <= _HEADING_WORDS and not ends_sentence(text)
            if short and is_bold(paragraph) and paragraph.get("class") != "title":
                paragraph.tag = "h9"  # a heading made by hand
        shown = next(map(text_of, root.iterfind(".//p[@class='title']")), "")
        blocks = (b for own in with_typed_lists(blocks_in(root)) for b in held.get(own.text, [own]))
        return described(blocks, Part(archive), shown)


def _join_listings(root: Element) -> None:
    """Neighbouring paragraphs of code are one listing. A document all typewritten is no code."""
    typed = root.findall("body/p[@class='typed']")
    for paragraph in typed if len(typed) < 0.8 * len(root.findall("body/*")) else []:
        paragraph.tag = "pre"
    for line in root.findall("body/pre"):
        if (listing := line.getprevious()) is not None and listing.tag == "pre":
            line.tag, line.text = "span", "\n" + (line.text or "")
            listing.append(line)


def _remove_contents(root: Element) -> None:
    """A table of contents with no style of its own: short lines, most ending in a page number."""
    for heading in root.findall("body/*"):
        if text_of(heading).lower() not in ("contents", "table of contents"):
            continue
        entries, unnumbered = list[Element](), [heading]
        for line in heading.itersiblings():
            text = text_of(line)
            if line.tag != "p" or len(text.split()) > 2 * _HEADING_WORDS or len(unnumbered) > 4:
                break
            unnumbered += [line] if text else []
            if text[-1:].isdigit():
                entries, unnumbered = entries + unnumbered, []
        for entry in entries:
            entry.clear()
