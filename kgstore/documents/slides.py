"""PowerPoint slides: each is a page, under its title."""

from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER

from kgstore.documents import archives, limits
from kgstore.documents.blocks import HEADING, Block, Source, pages_named, with_typed_lists
from kgstore.documents.drawings import Drawings
from kgstore.documents.elements import LINE, blocks_in, parse
from kgstore.documents.office import (
    HIDDEN,
    TRUE,
    Part,
    described,
    note_left_out,
    with_one_alternative,
)

_FURNITURE = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)


def read_slides(source: Source) -> list[Block]:
    with archives.opened(source.file) as archive:
        package, deck = Part(archive), pptx.Presentation(str(source.file.path))
        # As they are in the file: python-pptx renames them when it is asked for the slides.
        names = {link.target_part: link.target_part.partname[1:] for link in _links(deck)}
        limits.check_pages(source.file, len(deck.slides))
        blocks: list[Block] = []
        empty, hidden, title, left_out = [], [], "", set[str]()
        for page, slide in enumerate(deck.slides, 1):
            if slide.element.get("show", "1") not in TRUE:
                hidden.append(page)
                continue
            drawings = Drawings(Part(archive, names[slide.part]), left_out)
            heading, found = _slide(slide, page, drawings)
            title = heading if page == len(hidden) + 1 else title
            if heading or found:
                lines = [(page, heading)] if heading else []
                blocks += [Block(HEADING, lines, 1, anchors=(drawings.part.name,)), *found]
            else:
                empty.append(page)
        if empty and blocks:
            source.note(f"{source.file}: no text on {pages_named(empty)}. Pictures are not read.")
        if hidden:
            left_out.add(f"hidden slides ({pages_named(hidden)})")
        note_left_out(source, left_out)
        linked = {link.target[1:] for block in blocks for link in block.links}
        blocks = [b._replace(anchors=tuple(linked.intersection(b.anchors))) for b in blocks]
        return described(with_typed_lists(blocks), package, title)


def _links(deck: Any) -> Iterator[Any]:
    return (link for link in deck.part.rels.values() if link.reltype.endswith("/slide"))


def _slide(slide: Any, page: int, drawings: Drawings) -> tuple[str, list[Block]]:
    with_one_alternative(slide.element)
    top = slide.shapes.title
    heading = "".join(_shapes([] if top is None else [top], slide, drawings))
    html = "".join(_shapes((shape for shape in slide.shapes if shape != top), slide, drawings))
    if slide.has_notes_slide:
        with_one_alternative(slide.notes_slide.element)
        if (notes := slide.notes_slide.notes_placeholder) is not None:
            own = Drawings(drawings.part.at(slide.notes_slide.part.partname), drawings.left_out)
            html += "".join(map(own.paragraphs, notes.element.iterfind("{*}txBody")))
    named, found = (
        blocks_in(parse(f'<div {LINE}="{page}">{part}</div>'.encode())) for part in (heading, html)
    )
    return " ".join(block.text for block in named), found


def _shapes(shapes: Iterable[Any], slide: Any, drawings: Drawings) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        element, inherited = shape.element, []
        if shape.is_placeholder:
            if shape.placeholder_format.type in _FURNITURE:
                continue
            if base := slide.slide_layout.placeholders.get(shape.placeholder_format.idx):
                inherited = base.element.findall("{*}txBody/{*}lstStyle")
        if any(names.get("hidden") in TRUE for names in element.iterfind("*/{*}cNvPr")):
            drawings.left_out.add(HIDDEN)
        elif hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, slide, drawings)
        elif element.tag.endswith("}pic"):
            drawings.left_out.add("pictures")
        else:
            yield from (drawings.paragraphs(b, inherited) for b in element.iterfind("{*}txBody"))
            yield from map(drawings.graphic, element.iterfind("{*}graphic/{*}graphicData"))
