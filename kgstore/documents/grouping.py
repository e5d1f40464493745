"""Telling which statements make one list, table or listing, and which sentence leads in to it."""

import re

from kgstore.documents.blocks import ASIDE, Block
from kgstore.documents.sentences import ends_sentence
from kgstore.values.documents import BULLET, CODE, ITEM, PROSE, ROW, Statement

ANNOUNCES = re.compile(r":$|\b(following|follows|below)\b")
_NUMBER = re.compile(r"\(?(\d{1,6})[.)]")


class Grouping:
    """For one pass over a file's blocks."""

    def __init__(self) -> None:
        self._count = 0
        self._open = (0, "")
        """The block that is under way, and its form."""
        self._step = (0, 0)
        """The block and the number of the last outermost numbered item."""

    def end(self) -> None:
        self._open, self._step = (0, ""), (0, 0)

    def add(
        self, block: Block, statements: list[Statement], before: list[Statement]
    ) -> list[Statement]:
        """The statements in their block. The last one `before` joins it, if that leads in."""
        depth = block.level % ASIDE
        form = ITEM if block.term else block.kind
        if form == PROSE and not (depth and self._open[1] == ITEM):
            self._open = self._open if block.level == ASIDE else (0, "")
            return statements
        numbered = _NUMBER.fullmatch(block.marker) if depth <= 1 else None
        step = int(numbered[1]) if numbered else None
        if self._step[0] and step == self._step[1] + 1:  # whatever came between the two steps
            self._open = self._step[0], ITEM
        elif not self._goes_on(block, form, step):
            self._count += 1
            self._open = self._count, form
            if before and before[-1].form == PROSE and _leads_in(before[-1].text):
                before[-1] = before[-1]._replace(block=before[-1].block or self._count)
        if step is not None:
            self._step = self._open[0], step
        first, *rest = (s._replace(block=self._open[0], depth=depth) for s in statements)
        term = block.term and f"{block.term.rstrip(':')}:"
        opener = f"{block.marker} {term}".strip() or BULLET * (form == ITEM)
        return [first._replace(opener=opener), *rest]

    def _goes_on(self, block: Block, form: str, step: int | None) -> bool:
        number, kind = self._open
        if kind == ITEM and form == ITEM:
            return step != 1 or self._step[0] != number
        if kind == ITEM:  # a step's command is often not indented
            return bool(block.level) or (form == CODE and self._step[0] == number)
        if kind == ROW and form == ROW:
            return not (block.row and block.row.first)
        return kind == CODE == form


def _leads_in(sentence: str) -> bool:
    return bool(ANNOUNCES.search(sentence)) or not ends_sentence(sentence)
