"""Tying a page's links to the lines that hold them, and to those that they lead to."""

import re
from collections.abc import Sequence

from kgstore.documents import cleaning
from kgstore.documents.pdf.furniture import Page
from kgstore.documents.pdf.lines import line_of
from kgstore.values.documents import Link

_PLACE = re.compile(r"#(page=(\d+)(?:&top=(-?\d+))?)")
_MOST_LINKS = 500


def tie_links(pages: Sequence[Page]) -> None:
    numbered = {page.number: page for page in pages}
    targets = set()
    for page in pages:
        for box, target in page.links[:_MOST_LINKS]:
            for index, line in enumerate(page.lines):
                words = line.words if box.top < line.y < box.bottom + 1 else ()
                if held := [w for w in words if box.left < (w.left + w.right) / 2 < box.right]:
                    link = Link(cleaning.wording(line_of(held).text), target)
                    page.lines[index] = line._replace(links=(*line.links, link))
                    targets.add(target)
                    break
    for place in filter(None, map(_PLACE.fullmatch, sorted(targets))):
        lines = numbered[int(place[2])].lines if int(place[2]) in numbered else []
        below = [n for n, line in enumerate(lines) if not place[3] or line.y > -int(place[3]) - 2]
        if below:
            index = min(below, key=lambda n: lines[n].y)
            lines[index] = lines[index]._replace(anchors=(*lines[index].anchors, place[1]))
