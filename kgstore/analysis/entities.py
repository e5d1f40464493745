"""A corpus's entities, and the user's corrections to them."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any, TextIO

from kgstore.core import limits
from kgstore.core.errors import InputError, MissingError
from kgstore.core.files import TextFile
from kgstore.corpus.settling import settle_some
from kgstore.language.forms import entity_form, forms_to_try
from kgstore.language.glossary import Glossary
from kgstore.questions.glossary_file import checked, read_corrections, write_corrections
from kgstore.store import corrections, entities
from kgstore.store.corpus import backend, documents, require_corpus
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.entities import Home, read_glossary
from kgstore.values.entities import Correction

_Rows = dict[tuple[str, str], Correction]
"""By the form of the name, and the source."""


class Entities:
    """A correction takes effect at once, and holds for whatever the corpus comes to have."""

    def __init__(self, database: Database, corpus: str, extract: Callable[[], object]) -> None:
        self._database, self._extract = database, extract
        self._home = Home(corpus, backend(database))

    def as_extracted(self) -> "Entities":
        """The same, but it extracts nothing first, and so knows only what has been."""
        return Entities(self._database, self._home.corpus, lambda: None)

    def show(self, name: str) -> list[dict[str, Any]]:
        """Each entity that goes by this name: its `name`, `type`, `documents`, `first` and `last`
        dates, and `spellings`, each with its `text`, `mentions`, and the `reason` for a merge."""
        return entities.described(self._database, [row["kg_key"] for row in self._named(name)])

    def merge(self, name: str, into: str) -> None:
        """Make one entity of two. It goes by the name of the second."""
        first, second = self._one(name), self._one(into)
        if first["kg_key"] != second["kg_key"]:
            self.add([Correction(first["name"], second["name"])])

    def split(self, name: str, *, source: str | None = None, called: str | None = None) -> None:
        """Make a spelling an entity of its own; given an entity's own name, each of its others.
        With a `source`, make what that document calls so another entity, `called` so."""
        found, forms = self._named(name), forms_to_try(name)
        spellings = {entity_form(alias): alias for entity in found for alias in entity["aliases"]}
        own = next((spellings[form] for form in forms if form in spellings), name)
        if source:
            source = self._document(source)
            called = called or f"{own} ({PurePosixPath(source).stem})"
            return self.add([Correction(own, called, source=source)])
        if called:
            raise InputError("To give part of an entity another name, say which document has it.")
        if whole := next((entity for entity in found if entity["form"] in forms), None):
            others = {entity_form(alias): alias for alias in whole["aliases"]}
            others.pop(whole["form"], None)
            names = list(others.values()) if len(found) == 1 else [own]
        else:
            names = [own]
        if not names:
            raise InputError(
                f"{own} has no other names. To tell two things of this name apart, give the "
                "document that speaks of one of them: --source FILE."
            )
        return self.add([Correction(each, each) for each in names])

    def retype(self, name: str, type: str) -> None:
        self.add([checked(self._one(name)["name"], type=type or "?")])

    def undo(self, name: str) -> int:
        """Forget the corrections of this name. Returns how many there were."""
        forms = forms_to_try(name)
        doomed = [row for row in self.corrections() if entity_form(row.name) in forms]
        if not doomed:
            raise MissingError(f"{name!r} has no correction. See `kgstore entities export`.")
        self._edit(lambda rows: {key: row for key, row in rows.items() if row not in doomed})
        return len(doomed)

    def corrections(self) -> list[Correction]:
        return list(read_glossary(self._database, self._home).rows)

    def add(self, rows: Iterable[Correction], *, replace: bool = False) -> None:
        """Their names need not be in the corpus yet. With `replace`, forget all others."""
        new = [checked(*row) for row in rows]
        require_corpus(self._database, self._home.corpus)

        def edited(known: _Rows) -> _Rows:
            known = {} if replace else known
            for row in new:
                old = known.get(_key(row), row)
                known[_key(row)] = row._replace(
                    entity=row.entity or old.entity, type=row.type or old.type
                )
            return known

        self._edit(edited)

    def export(self, out: TextIO) -> None:
        """Write the corrections as CSV."""
        write_corrections(out, self.corrections())

    def load(
        self, path: str | PathLike[str], *, encoding: str = "utf-8", replace: bool = False
    ) -> int:
        """Add those of a table in a file: all of them, or none. Returns how many it has."""
        rows: dict[tuple[str, str], tuple[str, Correction]] = {}
        for origin, row in read_corrections(TextFile(Path(path), encoding)):
            where, first = rows.setdefault(_key(row), (origin, row))
            if any(
                a and b and a.lower() != b.lower()
                for a, b in zip(first[1:3], row[1:3], strict=True)
            ):
                raise InputError(
                    f"{origin} and {where} disagree about {row.name}. Keep one of them."
                )
            rows[_key(row)] = (
                where,
                first._replace(entity=first.entity or row.entity, type=first.type or row.type),
            )
        self.add((row for _, row in rows.values()), replace=replace)
        return len(rows)

    def _edit(self, edited: Callable[[_Rows], _Rows]) -> None:
        def write(transaction: Transaction) -> None:
            known = {_key(row): row for row in read_glossary(transaction, self._home).rows}
            rows = sorted(edited(known).values())
            if len(rows) > limits.CORRECTIONS:
                raise InputError(f"A corpus can have {limits.CORRECTIONS:,} corrections at most.")
            if name := Glossary(rows).circle():
                raise InputError(f"{name} would stand for a name that stands for {name}. Undo one.")
            corrections.keep(transaction, self._home, rows)
            while settle_some(transaction, self._home):
                pass

        self._database.transact(write)

    def _named(self, name: str) -> list[Row]:
        limits.check_text("name", name, limits.ID_CHARACTERS)
        self._extract()
        if not name.strip() or not (found := entities.named(self._database, self._home, [name])[0]):
            raise MissingError(
                f"The corpus {self._home.corpus!r} has no entity called {name!r}. Look for it with "
                "`kgstore entities list --search WORD`."
            )
        return found

    def _one(self, name: str) -> Row:
        found, forms = self._named(name), forms_to_try(name)
        first, *others = [entity for entity in found if entity["form"] in forms] or found
        if others:
            raise InputError(
                f"{name} may be {_listed(e['name'] for e in found)}. Give one of those."
            )
        return first

    def _document(self, given: str) -> str:
        corpus = require_corpus(self._database, self._home.corpus)
        names = [document.source for document in documents(self._database, corpus)]
        found: Sequence[str] = (
            [given] if given in names else [n for n in names if n.endswith(f"/{given}")]
        )
        if len(found) != 1:
            advice = f"It may be {_listed(found)}." if found else "See `kgstore corpus list`."
            raise InputError(f"No one document is called {given!r}. {advice}")
        return found[0]


def _key(row: Correction) -> tuple[str, str]:
    return entity_form(row.name), row.source


def _listed(names: Iterable[str]) -> str:
    return " or ".join(list(names)[:5])
