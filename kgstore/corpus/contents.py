"""A stored document's outline, and its text a section at a time."""

from collections.abc import Sequence

from kgstore.core.errors import ChangedError, InputError, MissingError
from kgstore.corpus.index import open_index
from kgstore.store import contents
from kgstore.store.contents import Place
from kgstore.store.corpus import require_corpus
from kgstore.store.database import Database
from kgstore.store.sections import Outlined, sections_of
from kgstore.values.contents import Heading, Passage, Section, check_paging
from kgstore.values.documents import NESTED, StoredPassage

_NAMED = 5


class Contents:
    """Of one version of a document. A ChangedError if another takes its place meanwhile."""

    def __init__(self, database: Database, corpus: str, name: str) -> None:
        found = require_corpus(database, corpus)
        self._database = database
        self._document, self._date = contents.named_document(database, found, name)
        self._all: list[StoredPassage] | None = None
        if found.backend == "neo4j":
            self._places = contents.places(database, self._document)
        else:  # Neo4j has only the passages that are extracted
            self._all = list(open_index(database, found).passages(self._document))
            self._places = list(map(Place.of, self._all))
        if contents.named_document(database, found, name)[0] != self._document:
            raise self._changed()

    def outline(self) -> list[Heading]:
        numbered = [(str(n), place.heading) for n, place in enumerate(self._places)]
        rows = list(sections_of(Outlined("", "", self._date), numbered))
        held = {row["key"]: list(map(int, row["passages"])) for row in rows}
        for row in reversed(rows):
            if row["parent"]:
                held[row["parent"]] += held[row["key"]]
        return [
            Heading(
                row["position"],
                row["path"].count(NESTED) + 1,
                *(row["heading"], row["path"], row["date"]),
                *(self._places[start].page, self._places[start].line),
                start=start,
                passages=len(held[row["key"]]),
            )
            for row in rows
            for start in [min(held[row["key"]])]
        ]

    def section(
        self, heading: str | int | None, line: int | None, offset: int | None, limit: int
    ) -> Section:
        check_paging(offset or 0, limit)
        cited = None if line is None else self._position_of(line)
        path, start, total = None, 0, len(self._places)
        if heading not in (None, ""):
            found = self._heading(heading, cited)
            path, start, total = found.path, found.start, found.passages
        if offset is None:
            offset = max(0, min((cited or 0) - start - limit // 2, total - limit))
        wanted = slice(start + offset, start + min(offset + limit, total))
        passages = tuple(map(Passage.of, self._passages(wanted)))
        return Section(self._document.source, path, passages, offset, total)

    def _position_of(self, line: int) -> int:
        """Of the middle one of the passages that have this line; else of the last before it."""
        holding = [n for n, place in enumerate(self._places) if place.line <= line <= place.last]
        before = [n for n, place in enumerate(self._places) if place.line <= line]
        return holding[len(holding) // 2] if holding else max(before, default=0)

    def _heading(self, wanted: str | int | None, cited: int | None) -> Heading:
        outline, name = self.outline(), self._document.source
        text = " ".join(str(wanted).casefold().split())
        if isinstance(wanted, int):
            found = [each for each in outline if each.position == wanted]
        else:
            found = [each for each in outline if each.path.casefold() == text] or [
                each for each in outline if each.path.casefold().endswith(NESTED + text)
            ]
        if not found:
            raise MissingError(f"{name} has no section {wanted!r}. Its outline lists those it has.")
        if cited is not None:
            return min(found, key=lambda h: max(h.start - cited, cited - h.start - h.passages + 1))
        if len(found) > 1:
            some = "; ".join(f"{each.position}, {each.path}" for each in found[:_NAMED])
            raise InputError(
                f"{name} has {len(found)} sections called {wanted!r}. Give a position: {some}."
            )
        return found[0]

    def _passages(self, wanted: slice) -> Sequence[StoredPassage]:
        if self._all is not None:
            return self._all[wanted]
        found = contents.passages_at(self._database, self._document.edition, self._places[wanted])
        if len(found) < len(self._places[wanted]):
            raise self._changed()
        return found

    def _changed(self) -> ChangedError:
        return ChangedError(f"{self._document.source} keeps changing. Read it again.")
