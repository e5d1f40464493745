"""A corpus's names: what each one's mentions add up to, and which entities they lead to."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from kgstore.language.forms import FIRM
from kgstore.language.glossary import Glossary
from kgstore.language.matching import Key
from kgstore.store.database import Row, Transaction
from kgstore.store.entities import Home, change, link_of
from kgstore.values.entities import TYPES, Link, Name

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


def recount(transaction: Transaction, home: Home, limit: int) -> list[Name]:
    """Some of the unsettled names, which are then no longer so. Their count may be 0."""
    rows = transaction.run(
        "entities/recount", home=home.name_key(""), limit=limit, types=TYPES, firm=FIRM.pattern
    )
    return list(map(_name, rows))


class Directory:
    """Reads names and their mentions within one transaction, each once."""

    def __init__(self, transaction: Transaction, home: Home) -> None:
        self._transaction, self._home = transaction, home
        self._under: dict[Key, list[Name]] = {}
        self._links: dict[str, list[Link]] = {}
        self._definitions: dict[str, list[Link]] = {}
        self._passages: dict[str, list[str]] = {}

    def names(self, forms: Iterable[str]) -> list[Name]:
        return self.under(Key("form", form) for form in forms)

    def under(self, keys: Iterable[Key]) -> list[Name]:
        def fetch(new: list[Key]) -> Iterable[tuple[Key, Name]]:
            rows = [(block, self._home.name_key(prefix)) for block, prefix in new]
            return (
                (new[r["n"]], _name(r)) for r in self._transaction.run("entities/names", rows=rows)
            )

        return list({name.form: name for name in _cached(self._under, keys, fetch)}.values())

    def links(self, forms: Iterable[str]) -> list[Link]:
        def fetch(new: list[str]) -> Iterable[tuple[str, Link]]:
            rows = self._transaction.run("entities/links", keys=list(map(self._home.name_key, new)))
            return ((link.mention.form, link) for link in map(link_of, rows))

        return _cached(self._links, forms, fetch)

    def definitions(self, forms: Iterable[str]) -> list[Link]:
        def fetch(new: list[str]) -> Iterable[tuple[str, Link]]:
            rows = self._transaction.run("read/definitions", forms=new, **self._home._asdict())
            return ((link.mention.defines or "", link) for link in map(link_of, rows))

        return _cached(self._definitions, forms, fetch)

    def names_in(self, passages: Iterable[str]) -> set[str]:
        def fetch(new: list[str]) -> Iterable[tuple[str, str]]:
            rows = self._transaction.run("entities/surroundings", keys=new)
            return ((row["key"], form) for row in rows for form in row["forms"])

        return set(_cached(self._passages, passages, fetch))


def redirect(
    transaction: Transaction,
    home: Home,
    glossary: Glossary,
    changed: Sequence[Name],
    stored: Sequence[Link],
    resolved: Sequence[Link],
) -> None:
    """Replace the `stored` links by the `resolved`, which are all that their names have."""
    if pairs := [pair for pair in zip(stored, resolved, strict=True) if pair[0] != pair[1]]:
        removed, added = zip(*pairs, strict=True)
        transaction.run("write/delete_links", elements=[link.element for link in removed])
        change(transaction, home, glossary, added, removed)
    meanings: dict[str, Counter[tuple[str, str | None]]] = defaultdict(Counter)
    for link in resolved:
        meanings[link.mention.form].update([(link.target, link.reason)] if link.target else [])
    transaction.run(
        "entities/settled",
        rows=[
            (home.name_key(form), [(home.key(end), why, n) for (end, why), n in own.items()])
            for form, own in meanings.items()
        ],
        unused=[
            home.name_key(name.form)
            for name in changed
            if not (name.mentions and (name.proper or name.form in glossary.forms))
        ],
    )


def announce(transaction: Transaction, home: Home) -> None:
    """Give the corpus a new version, so that its stored answers are made again."""
    unchanged = dict.fromkeys(("files", "sentences", "unfinished"), 0)
    transaction.run(
        "corpus/changed", corpus=home.corpus_key, version=secrets.token_hex(6), **unchanged
    )


def _name(row: Row) -> Name:
    return Name(**{field: value for field, value in row["name"].items() if field in Name._fields})


def _cached(
    cache: dict[K, list[V]], keys: Iterable[K], fetch: Callable[[list[K]], Iterable[tuple[K, V]]]
) -> list[V]:
    wanted = list(dict.fromkeys(keys))
    if new := [key for key in wanted if key not in cache]:
        cache |= {key: [] for key in new}
        for key, value in fetch(new):
            cache[key].append(value)
    return [value for key in wanted for value in cache[key]]
