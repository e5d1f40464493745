"""Marking replies right or wrong, so that a team can measure kgstore on its own documents."""

import json
from collections.abc import Iterable
from typing import Protocol, TextIO

from kgstore.core import limits
from kgstore.core.errors import InputError, MissingError
from kgstore.core.progress import log
from kgstore.store import marks
from kgstore.store.database import Database
from kgstore.store.histories import OWNER
from kgstore.values.asking import OpenQuestion
from kgstore.values.contents import Page, check_paging
from kgstore.values.history import Mark, Quote, checked_person


class Quoting(Protocol):
    """Such as a Citation, or a Quote."""

    @property
    def source(self) -> str: ...

    @property
    def quote(self) -> str: ...


class Shown(Protocol):
    """Such as a Reply."""

    @property
    def answer(self) -> str | None: ...

    @property
    def citations(self) -> Iterable[Quoting]: ...


class Marks:
    """One person's, on one corpus. With `everyone`, those of all are listed, exported, deleted."""

    def __init__(self, database: Database, corpus: str, person: str | None, everyone: bool) -> None:
        self._database, self._corpus = database, corpus
        self._person = OWNER if person is None else checked_person(person)
        self._whose = None if everyone else self._person

    def add(
        self,
        question: str | OpenQuestion,
        reply: Shown,
        *,
        right: bool,
        answer: str | None = None,
        passages: Iterable[Quoting] = (),
        unanswerable: bool = False,
    ) -> Mark:
        """It replaces this person's mark on the question. For a wrong reply, give the right
        `answer`, the `passages` that should have been quoted, or that it is `unanswerable`."""
        asked = OpenQuestion(question=question) if isinstance(question, str) else question
        cited, quotes = _quotes(reply.citations), _quotes(passages)
        for text in (answer, reply.answer):
            limits.check_text("answer", text or "", limits.TURN_CHARACTERS)
        answer = (answer or "").strip() or None
        if unanswerable and (answer or quotes):
            raise InputError("A question that the documents do not answer has no right passage.")
        if right and not unanswerable:
            answer, quotes = answer or reply.answer, quotes or cited
            unanswerable = not answer and not quotes
        filters = asked.filters._asdict() | {"where": dict(asked.filters.where)}
        mark = Mark(
            key=marks.mark_key(self._person, self._corpus, asked.id, asked.question),
            person=self._person,
            corpus=self._corpus,
            id=asked.id,
            question=asked.question,
            history=tuple(turn._asdict() for turn in asked.turns),
            filters={name: value for name, value in filters.items() if value},
            right=right,
            given=reply.answer,
            answer=answer,
            passages=quotes,
            unanswerable=unanswerable,
            marked_at=0,
        )
        return marks.write(self._database, mark, [c.source for c in cited if reply.answer])

    def list(self, *, offset: int = 0, limit: int | None = None) -> Page[Mark]:
        """The newest first."""
        end = check_paging(offset, limit)
        return marks.page(self._database, self._whose, self._corpus, offset, end)

    def delete(self, key: str) -> None:
        limits.check_text("key", key, limits.ID_CHARACTERS)
        if not marks.delete(self._database, self._whose, self._corpus, key):
            raise MissingError(f"You have no mark with the key {key!r} on this corpus.")

    def export(self, out: TextIO) -> int:
        """Write them as JSON Lines for `kgstore eval`, and return how many. Where several people
        have marked a question, the last that says what is right counts."""
        oldest_first = [((m.id, m.question), m.record()) for m in reversed(self.list().items)]
        records = {asked: record for asked, record in oldest_first if record}
        if left := len(dict(oldest_first)) - len(records):
            log.warning("%d wrong answer(s) are left out: no mark says what is right.", left)
        out.writelines(json.dumps(record) + "\n" for record in records.values())
        return len(records)


def _quotes(given: Iterable[Quoting]) -> tuple[Quote, ...]:
    quotes = tuple(Quote(each.source, each.quote) for each in given)
    if len(quotes) > limits.PASSAGES:
        raise InputError(f"A mark takes up to {limits.PASSAGES} passages.")
    return quotes
