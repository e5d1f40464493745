"""One person's questions."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from kgstore.analysis.explanation import pick_graph
from kgstore.commonsense.situations import Inferrer, Wanted
from kgstore.core import limits
from kgstore.core.errors import MissingError
from kgstore.pipeline.pipeline import Pipeline
from kgstore.store import histories, marks
from kgstore.store.catalog import Entry
from kgstore.store.histories import OWNER, PASSING, Scope
from kgstore.values.asking import OpenQuestion
from kgstore.values.contents import Page, check_paging
from kgstore.values.history import Asked, checked_person
from kgstore.values.question import Question

Subject = Question | OpenQuestion | str
"""A question, or what `situation` gives."""
_ABANDONED_SECONDS = 3600


class History:
    """The owner's also has whatever is stored with no record of who asked it. Methods that take an
    `id` take a graph's key too, and know of no graph that is only other people's."""

    def __init__(
        self, pipeline: Pipeline, person: str | None, corpora: Sequence[str] | None
    ) -> None:
        self._pipeline, self._database = pipeline, pipeline.database
        self._corpus = pipeline.options.corpus
        self._scope = Scope(OWNER if person is None else checked_person(person), corpora)

    def add(self, *asked: Subject) -> None:
        """Note that this person asks these of the store's corpus. Call it before asking them."""
        histories.record(self._database, self._scope.person, self._corpus, _keys(asked))

    @contextmanager
    def passing(self, *asked: Subject) -> Iterator[None]:
        """What this block stores for these is deleted at its end, unless someone has asked it."""
        name = PASSING + secrets.token_hex(8)
        histories.record(self._database, name, self._corpus, _keys(asked))
        try:
            yield
        finally:
            histories.forget_passing(self._database, name, 0)

    def tidy(self) -> None:
        """Delete what `passing` left behind when its process was killed."""
        histories.forget_passing(self._database, PASSING, _ABANDONED_SECONDS)

    def situation(
        self, text: str, *, person: str | None = None, relations: Iterable[str] = ()
    ) -> str:
        """What stands for a call of `infer`."""
        wanted, pipeline = Wanted.of(person, relations, None), self._pipeline
        return Inferrer(self._database, pipeline.options, wanted, pipeline.note).key_of(text)

    def graphs(self, *, offset: int = 0, limit: int | None = None) -> Page[Entry]:
        """Newest first."""
        return histories.graphs(self._database, self._scope, offset, check_paging(offset, limit))

    def graph(self, id: str) -> Entry:
        """The one for `explain` and `graph`."""
        found = histories.graphs(self._database, self._of(id), 0, check_paging(0, None)).items
        if not found:
            raise _missing(id)
        return pick_graph(self._database, self._pipeline, id, found)

    def questions(
        self, search: str = "", *, offset: int = 0, limit: int | None = None
    ) -> Page[Asked]:
        """Those that have each word of `search`, the last asked first."""
        limits.check_text("search", search, limits.FIELD_CHARACTERS)
        end = check_paging(offset, limit)
        return self._marked(
            histories.questions(self._database, self._scope, search.split(), offset, end)
        )

    def question(self, id: str) -> Asked:
        scope = self._of(self.graph(id).graph)
        for asked in self._marked(histories.questions(self._database, scope, [], 0, 1)).items:
            return asked
        raise _missing(id)

    def delete(self, id: str | None) -> int:
        """Take out one question or, with None, all. Returns how many. A graph is deleted unless
        someone else has asked its question. Marks stay."""
        count = histories.forget(self._database, self._scope if id is None else self._of(id))
        if id is not None and not count:
            raise _missing(id)
        return count

    def _of(self, id: str) -> Scope:
        limits.check_text("id", id, limits.ID_CHARACTERS)
        return self._scope._replace(id=id)

    def _marked(self, page: Page[Asked]) -> Page[Asked]:
        person = self._scope.person
        keys = [marks.mark_key(person, a.corpus or "", a.id, a.question) for a in page.items]
        found = marks.verdicts(self._database, keys)
        items = (replace(a, right=found.get(k)) for a, k in zip(page.items, keys, strict=True))
        return replace(page, items=tuple(items))


def _keys(asked: Iterable[Subject]) -> list[str]:
    return [each if isinstance(each, str) else each.key for each in asked]


def _missing(id: str) -> MissingError:
    return MissingError(f"You have no stored question with the id {id!r}.")
