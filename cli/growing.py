"""Printing a written answer as it comes."""

import sys
from contextlib import ExitStack
from typing import Self

from kgstore import Draft
from kgstore.core.progress import collecting, log
from kgstore.values.reply_text import draft_text

from .output import printable


class GrowingText:
    """What is printed cannot be taken back, so what the model gives up is marked."""

    def __init__(self) -> None:
        self._printed, self._pending = "", False
        self._notes: list[str] = []
        self._holding = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._grow("")
        self._holding.close()
        for note in self._notes:
            log.warning("%s", note)

    def draft(self, draft: Draft) -> None:
        if not self._printed:  # a note would land in the middle of a sentence
            self._holding.enter_context(collecting(self._notes))
        self._grow(draft_text(draft))
        self._pending = bool(draft.pending)

    def end(self, text: str) -> None:
        self._grow(f"{text}\n")
        self._printed = ""

    def _grow(self, text: str) -> None:
        if text.startswith(self._printed):
            added = text[len(self._printed) :]
        else:
            added = f"{' [unchecked]' * self._pending}\n[The text above was given up.]\n{text}"
        sys.stdout.write(printable(added))
        sys.stdout.flush()
        self._printed = text
