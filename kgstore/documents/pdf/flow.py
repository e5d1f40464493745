"""Joining lines into paragraphs, across columns and pages, and telling what each one is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kgstore.documents import cleaning
from kgstore.documents.blocks import ASIDE, HEADING, MARKER, Block
from kgstore.documents.pdf.furniture import Page
from kgstore.documents.pdf.lines import LEADER, Line, in_reading_order
from kgstore.documents.pdf.shapes import Style
from kgstore.documents.sentences import ends_sentence, stops_half_way, tidy
from kgstore.documents.tables import table_blocks
from kgstore.values.documents import CODE, PROSE

_CAPTION = re.compile(r"(figure|fig\.|table|exhibit|plate) [A-Z]?[\d.–-]+[.:]", re.IGNORECASE)
_SECTION_NUMBER = re.compile(r"\d+(\.\d+)*")
_SMALL, _LARGE = 0.85, 1.12
_HEADING_LINES, _HEADING_WORDS = 3, 25
_MOST_BETWEEN = 40


@dataclass
class _Paragraph:
    lines: list[Line]
    pages: list[int]
    opens_run: bool
    is_term: bool = False

    @property
    def style(self) -> Style:
        flags = list(zip(*(line.style for line in self.lines), strict=True))[1:]
        return Style(self.lines[0].style.size, *map(all, flags))

    @property
    def left(self) -> float:
        return min(line.left for line in self.lines[:2])


def body_style(pages: Sequence[Page]) -> Style:
    styles: Counter[Style] = Counter()
    for page in pages:
        for line in page.lines:
            # Listings may outweigh the prose, and still are not the body.
            styles[line.style] += len(line.text) * (1 if line.style.mono else 10)
    return max(styles, key=styles.__getitem__, default=Style(10))


def blocks_on(pages: Sequence[Page]) -> Iterator[Block]:
    body = body_style(pages)
    found = []
    for page in pages:
        runs = in_reading_order(page.lines)
        spacing = _line_spacing(runs)
        found += [p for run in runs for p in _paragraphs(run, page.number, spacing, body)]
    paragraphs = _rejoined(found)
    term, indent = "", 0.0
    waiting: Block | None = None
    for paragraph, following in pairwise([*paragraphs, None]):
        assert paragraph
        lines = [
            (page, text)
            for page, line in zip(paragraph.pages, paragraph.lines, strict=True)
            if (text := tidy(LEADER.sub(" … ", line.text)))
        ]
        block = Block(
            PROSE,
            lines,
            links=tuple(link for line in paragraph.lines for link in line.links),
            anchors=tuple(anchor for line in paragraph.lines for anchor in line.anchors),
        )
        term = term if paragraph.left > indent - 2 else ""
        if paragraph.lines[0].table:
            yield from _table(paragraph.lines[0], paragraph.pages[0])
            continue
        # A term is stored with its definition, or alone if no prose follows.
        is_heading = _is_heading(paragraph, following, body)
        is_prose = not (
            is_heading or paragraph.style.mono > body.mono or _is_aside(paragraph, body)
        )
        if waiting and (paragraph.is_term or not is_prose):
            yield waiting
        elif waiting:
            block = block._replace(
                links=waiting.links + block.links, anchors=waiting.anchors + block.anchors
            )
        waiting = None
        if is_heading:
            term = ""
            yield block._replace(kind=HEADING, level=_rank(paragraph))
        elif paragraph.is_term and following:
            waiting = block
            term, indent = cleaning.clean(lines[0][1])[0], following.left
        elif paragraph.style.mono > body.mono:
            yield block._replace(kind=CODE, lines=_listing(paragraph))
        elif _is_aside(paragraph, body):
            yield block._replace(level=ASIDE)
        else:
            yield block._replace(term=term)


def _table(line: Line, page: int) -> Iterator[Block]:
    table = line.table
    assert table
    header, body = (
        [row._replace(place=page + row.place) for row in rows]
        for rows in (table.header, table.body)
    )
    for index, block in enumerate(table_blocks(header, body, table.caption, table.before)):
        yield block if index else block._replace(anchors=line.anchors)


def _line_spacing(runs: list[list[Line]]) -> float:
    """The usual distance between the lines of a paragraph, in font sizes."""
    steps = Counter(
        round((lower.y - upper.y) / lower.style.size, 1)
        for run in runs
        for upper, lower in pairwise(run)
        if lower.text[0].islower() and not lower.style.mono
    )
    return max(steps, key=steps.__getitem__, default=1.3)


def _paragraphs(run: list[Line], page: int, spacing: float, body: Style) -> list[_Paragraph]:
    found = [_Paragraph([run[0]], [page], opens_run=True)]
    for index, (upper, lower) in enumerate(pairwise(run)):
        current, size = found[-1], lower.style.size
        margin = max(line.right for line in run[max(0, index - 5) : index + 7])
        has_room = margin - upper.right > lower.first_word + size or len(upper.text) < 20
        is_spaced = lower.y - upper.y > 1.2 * spacing * size
        if current.style.mono > body.mono:
            parted = not lower.style.mono and (has_room or is_spaced or len(current.lines) > 1)
        else:
            parted = is_spaced or _parts(current, lower, has_room)
        current.is_term = (
            len(current.lines) == 1
            and has_room
            and not is_spaced
            and size < lower.left - upper.left < 8 * size
            and not (lower.style.mono or ends_sentence(upper.text) or MARKER.match(upper.text))
            and not MARKER.match(lower.text)
            and abs(upper.left + upper.right - lower.left - lower.right) > size  # not centred
        )
        if parted or current.is_term or (current.style.mono and _opens_definition(run, index + 1)):
            found.append(_Paragraph([], [], opens_run=False))
        found[-1].lines.append(lower)
        found[-1].pages.append(page)
    return found


def _opens_definition(run: list[Line], index: int) -> bool:
    """Whether a fixed-width line after a listing is a term, with its meaning indented below."""
    line, *below = run[index : index + 2]
    return any(not b.style.mono and b.left > line.left + line.style.size for b in below)


def _parts(paragraph: _Paragraph, lower: Line, has_room: bool) -> bool:
    """Whether the line starts a paragraph, although no space is left above it."""
    upper = paragraph.lines[-1]
    ended = ends_sentence(cleaning.with_marks_blanked(upper.text).rstrip() or ".")
    if not _same_size(upper.style, lower.style) or LEADER.search(upper.text):
        # Code within a sentence is often set a little smaller.
        return has_room or ended or paragraph.style.bold or not lower.style.mono
    if marker := MARKER.match(lower.text):
        listing = upper.text.endswith((",", ";", " and", " or")) and MARKER.match(
            paragraph.lines[0].text
        )
        if ended or has_room or listing or marker[0][0] in "•◦▪‣●■":
            return True
    if lower.style.mono > upper.style.mono and (upper.text.endswith(":") or has_room):
        return True
    if lower.text[0].islower():
        return False
    if paragraph.style.bold > lower.style.bold:
        return True
    if ended:
        indented = lower.left > upper.left + lower.style.size / 2 and len(paragraph.lines) > 1
        return has_room or indented or lower.style.bold > upper.style.bold
    return (
        has_room and not stops_half_way(upper.text) and not (lower.style.bold and upper.style.bold)
    )


def _same_size(first: Style, second: Style) -> bool:
    return abs(first.size - second.size) <= 0.07 * first.size


def _rejoined(paragraphs: list[_Paragraph]) -> list[_Paragraph]:
    """Mend sentences that a column's or a page's end broke, past any notes, figures and tables."""
    result: list[_Paragraph] = []
    for paragraph in paragraphs:
        first = paragraph.lines[0]
        if paragraph.opens_run and not first.table and not MARKER.match(first.text):
            for earlier in reversed(result[-_MOST_BETWEEN:]):
                last = earlier.lines[-1]
                if last.table or _CAPTION.match(earlier.lines[0].text) or not last.text[1:]:
                    continue
                if _same_size(last.style, first.style) and _carries_on(earlier, paragraph):
                    earlier.lines += paragraph.lines
                    earlier.pages += paragraph.pages
                    paragraph.lines = []
                if not paragraph.lines or last.style.size > 0.93 * first.style.size:
                    break
        if paragraph.lines:
            result.append(paragraph)
    return result


def _carries_on(earlier: _Paragraph, later: _Paragraph) -> bool:
    last, first = earlier.lines[-1], later.lines[0]
    if last.alone or first.alone:
        return False
    if earlier.style.mono or later.style.mono or later.is_term or _CAPTION.match(first.text):
        return False
    if ends_sentence(cleaning.with_marks_blanked(last.text).rstrip() or "."):
        return False
    widest = max(line.right - line.left for line in earlier.lines)
    full = len(earlier.lines) > 1 and last.right - last.left > 0.75 * widest
    runs_on = first.text[0].islower() or stops_half_way(last.text) or full
    return runs_on and len(last.text) > 15 and earlier.style.bold == later.style.bold


def _is_aside(paragraph: _Paragraph, body: Style) -> bool:
    first = paragraph.lines[0]
    return first.style.size < _SMALL * body.size or bool(_CAPTION.match(first.text))


def _is_heading(paragraph: _Paragraph, following: _Paragraph | None, body: Style) -> bool:
    style, text = paragraph.style, " ".join(line.text for line in paragraph.lines)
    if (
        len(paragraph.lines) > _HEADING_LINES
        or len(text.split()) > _HEADING_WORDS
        or sum(map(str.isalpha, text)) < 2
        or _is_aside(paragraph, body)
        or paragraph.lines[0].alone
        or text[0] in "•◦▪‣●■"
    ):
        return False
    if style.size >= _LARGE * body.size and not paragraph.is_term:
        return not text.endswith((".", ",")) or (style.bold and len(text.split()) < 8)
    if text.endswith((".", ":", ",", ";")) or style.mono or text[0].islower() or not following:
        return False
    alone = len(paragraph.lines) == 1 and len(text.split()) <= 10 and len(following.lines) > 1
    return style.bold > body.bold or (style.italic > body.italic and alone)


def _rank(heading: _Paragraph) -> int:
    """Larger type ranks higher; then bold, a shorter section number, and capitals."""
    text = heading.lines[0].text
    depth = number[0].count(".") if (number := _SECTION_NUMBER.match(text)) else 0
    minor = 40 * (not heading.style.bold) + 2 * min(depth, 9) + (not depth and not text.isupper())
    return 100 * (1_000 - round(heading.style.size)) + minor


def _listing(paragraph: _Paragraph) -> list[tuple[int, str]]:
    left, width = min(line.left for line in paragraph.lines), 0.6 * paragraph.style.size
    lines, above = [], paragraph.lines[0]
    for page, line in zip(paragraph.pages, paragraph.lines, strict=True):
        if line.y - above.y > 1.9 * line.style.size:
            lines.append((page, ""))
        lines.append((page, " " * round((line.left - left) / width) + line.typed))
        above = line
    return lines
