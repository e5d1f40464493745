"""Splitting blocks into statements that can be read alone, and grouping those into passages."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from zlib import crc32

from kgstore.documents import cleaning
from kgstore.documents.blocks import FIELD, HEADING, TITLE, Block
from kgstore.documents.grouping import ANNOUNCES, Grouping
from kgstore.documents.limits import LABEL_CHARACTERS
from kgstore.documents.references import with_links
from kgstore.documents.sentences import Line, bounded, ends_sentence, in_paragraph
from kgstore.values.documents import CODE, ITEM, NESTED, PROSE, ROW, Field, Passage, Statement

_ENOUGH_WORDS, _MOST_WORDS, _MOST_WORDS_WHOLE = 60, 180, 500
_WORD_CHARACTERS = 6
_SHORT_TERM = 60
_CODE_CHARACTERS = 1_000
_PAGE_NUMBER = re.compile(r"\W*\d{1,4}\W*")
_LETTER = re.compile(r"[^\W\d_]")


def passages(blocks: Iterable[Block], whole: bool = False) -> Iterator[Passage]:
    """Passages of a paragraph or a few short ones or, if `whole`, of as much as is bearable.
    The first has the fields, which must come before any text."""
    fields: list[Field] = []

    def text() -> Iterator[Block]:
        for block in blocks:
            if block.kind == FIELD:
                fields.append(Field(block.term, block.text, block.original or ""))
            else:
                yield block

    found = _grouped(text(), whole)
    if first := next(found, None):
        yield first._replace(fields=tuple(fields))
        yield from found


def _grouped(blocks: Iterable[Block], whole: bool) -> Iterator[Passage]:
    held: list[Statement] = []
    size, under = 0.0, ("", "")
    most_words = _MOST_WORDS_WHOLE if whole else _MOST_WORDS
    for names, paragraph in _paragraphs(blocks):
        words = sum([len(statement.text) for statement in paragraph]) / _WORD_CHARACTERS
        if held and (
            names != under
            or (size + words > most_words and size >= _ENOUGH_WORDS / 2)
            or (size >= _ENOUGH_WORDS and not whole and _opens_passage(paragraph[0], words))
        ):
            yield Passage(tuple(held), *under)
            held, size = [], 0
        under = names
        if size + words <= most_words:
            held += paragraph
            size += words
            continue
        share = (size + words) / -(-(size + words) // most_words)
        for statement in paragraph:
            words = len(statement.text) / _WORD_CHARACTERS
            if held and size + words / 2 > share:
                yield Passage(tuple(held), *under)
                held, size = [], 0
            held.append(statement)
            size += words
    if held:
        yield Passage(tuple(held), *under)


def in_reading_order(found: Iterable[Passage], paged: bool) -> Iterator[Passage]:
    """For a format with no lines: number the statements, and take their places for pages."""
    numbers = count(1)
    for passage in found:
        for page, run in groupby(passage.statements, lambda s: s.line if paged else None):
            statements = tuple(s._replace(line=next(numbers), page=page) for s in run)
            yield passage._replace(statements=statements, page=page)


def label(text: str) -> str:
    """Text short enough to be repeated with each statement or passage that it applies to."""
    if len(text) <= LABEL_CHARACTERS:
        return text
    return text[:LABEL_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _opens_passage(first: Statement, words: float) -> bool:
    """Decided by the paragraph's own text, so that an edit does not move every later boundary."""
    odds = _ENOUGH_WORDS * (2 if first.form == PROSE else 8) // 3
    return crc32(first.text.encode(errors="replace")) % odds < words


def _paragraphs(blocks: Iterable[Block]) -> Iterator[tuple[tuple[str, str], list[Statement]]]:
    """The statements of each block, with the title and the headings above them."""
    title, path = "", ""
    headings: list[tuple[int, str]] = []
    lead_ins: dict[int, str] = {}
    bare: Block | None = None  # a heading or title that no passage carries yet
    anchors: tuple[str, ...] = ()  # those that no statement carries yet
    grouping = Grouping()
    waiting: list[Statement] = []  # its last sentence may lead in to what follows
    for block in blocks:
        anchors += block.anchors
        if block.kind not in (TITLE, HEADING):
            if statements := _statements(block, lead_ins, path.rpartition(NESTED)[2]):
                if anchors or block.links or path:
                    statements = with_links(statements, block.links, anchors)
                statements = grouping.add(block, statements, waiting)
                if waiting:
                    yield (title, path), waiting
                bare, anchors, waiting = None, (), statements
            continue
        if waiting:
            yield (title, path), waiting
        elif bare and bare.kind == HEADING and block.level <= bare.level:
            yield (title, path), _as_prose(bare)
        text = cleaning.clean(cleaning.join_lines(text for _, text in block.lines))[0]
        if block.kind == TITLE:
            title = label(text)
        else:
            headings = [above for above in headings if above[0] < block.level]
            headings.append((block.level, label(text).replace(NESTED, " › ")))
            path = NESTED.join(name for _, name in headings if name)
        bare, lead_ins, waiting = block if text else None, {}, []
        grouping.end()
        if len(text) > LABEL_CHARACTERS:
            yield (title, path), _as_prose(block)
            bare = None
    if last := _as_prose(bare) if bare else waiting:
        yield (title, path), last


def _as_prose(block: Block) -> list[Statement]:
    return [Statement(text, n, None, original) for n, text, original in in_paragraph(block.lines)]


def _statements(block: Block, lead_ins: dict[int, str], heading: str) -> list[Statement]:
    """`lead_ins` has the last sentence at each depth of list, and is kept up to date."""
    kind, lines, level, term, cells, marker, row, *_ = block
    if kind == CODE:
        return list(_code(lines))
    if kind == ROW:
        lead_ins.pop(level, None)
        return [Statement(lines[0][1], block.place, None, cells, ROW, row=row)]
    if kind == PROSE and not term:  # most text, so worth a short cut
        statements = [s for s in _as_prose(block) if _LETTER.search(s.text)]
        if not statements and any(map(str.isdigit, block.text)):
            return _lone_value(block, lead_ins.get(level, heading))
        lead_ins[level] = statements[-1].text if statements else ""
        return statements
    lead_in = _lead_in(lead_ins.get(level - 1, ""), level > 1) if kind == ITEM else ""
    statements = []
    for number, text, original in in_paragraph(lines):
        lead = ": ".join(filter(None, (label(term), lead_in))) if term else lead_in
        if (lead or marker) and text:
            whole = ": ".join(filter(None, (lead, f"{marker} {text}".lstrip())))
            statements.append(Statement(whole, number, None, original or text, ITEM, marker))
        elif _LETTER.search(text):
            statements.append(Statement(text, number, None, original, kind))
        lead_ins[level], lead_in, marker = text, "", ""
        term = term.partition("(")[0].strip() or term if len(term) > _SHORT_TERM else term
    return statements


def _lone_value(block: Block, before: str) -> list[Statement]:
    """With the heading or label above it. A short number after a sentence is a page's."""
    is_label = before.endswith(":") or (
        0 < len(before) <= _SHORT_TERM and not ends_sentence(before)
    )
    return [
        s._replace(text=f"{_lead_in(before, True)}: {s.text}", original=s.original or s.text)
        if is_label
        else s
        for s in _as_prose(block)
        if is_label or not _PAGE_NUMBER.fullmatch(s.text)
    ]


def _lead_in(sentence: str, nested: bool) -> str:
    if not sentence:
        return ""
    announces = ANNOUNCES.search(sentence)
    if ends_sentence(sentence) and not (announces or nested):
        return ""
    if len(sentence) > LABEL_CHARACTERS:
        sentence = "…" + sentence[-LABEL_CHARACTERS:].split(" ", 1)[-1]
    return sentence.rstrip(":.— ")


def _code(lines: Iterable[Line]) -> Iterator[Statement]:
    """Code as typed. A long listing is cut between lines, at an empty one if that is near."""
    held: list[str] = []
    start = size = 0
    for number, line in lines:
        room = _CODE_CHARACTERS if line.strip() else _CODE_CHARACTERS // 2
        if held and size + len(line) > room:
            yield Statement("\n".join(held).rstrip(), start, form=CODE)
            held, size = [], 0
        if len(line) > _CODE_CHARACTERS:
            for _, piece in bounded(line, _CODE_CHARACTERS):
                yield Statement(piece, number, form=CODE)
        elif held or line.strip():
            start = start if held else number
            held.append(line.rstrip())
            size += len(line) + 1
    if held:
        yield Statement("\n".join(held).rstrip(), start, form=CODE)
