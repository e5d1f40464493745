"""A corpus's names: what each one's mentions add up to, and which entities they lead to."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice
from typing import TypeVar

from kgstore.language.forms import FIRM
from kgstore.language.glossary import Glossary
from kgstore.language.matching import BLOCKS, Key
from kgstore.store.database import Database, Transaction
from kgstore.store.entities import Home, change, link_of
from kgstore.values.entities import TYPES, Link, Name

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


_PASSAGES_AHEAD = 2000


def recount(transaction: Transaction, home: Home, limit: int) -> bool:
    """Add up the mentions of some of the names that have changed. Whether more may be left."""
    given = {"home": home.name_key(""), "limit": limit, "types": TYPES, "firm": FIRM.pattern}
    return bool(transaction.run("entities/recount", **given)[0]["counted"] == limit)


def unsettled(transaction: Transaction, home: Home, limit: int, settler: str = "") -> list[Name]:
    """Some of those that are counted. A `settler` is remembered until any name changes."""
    given = {"home": home.name_key(""), "corpus": home.corpus_key, "settler": settler}
    (row,) = transaction.run("entities/unsettled", limit=limit, **given)
    return list(map(Name._make, row["names"]))


def is_settler(transaction: Transaction, home: Home, settler: str) -> bool:
    return transaction.run("entities/settler", corpus=home.corpus_key) == [{"settler": settler}]


class Directory:
    """Reads names and their mentions, each once."""

    def __init__(self, source: Database | Transaction, home: Home, known: Iterable[Name]) -> None:
        self._read, self._home = source.read, home
        self._names = {name.form: [name] if name.mentions else [] for name in known}
        self._under: dict[Key, list[str]] = {}
        self._links: dict[str, list[Link]] = {}
        self._definitions: dict[str, list[Link]] = {}
        self._passages: dict[str, list[str]] = {}
        self._ahead: dict[str, None] = {}

    def names(self, forms: Iterable[str]) -> list[Name]:
        def fetch(new: list[str]) -> Iterable[tuple[str, Name]]:
            (row,) = self._read("entities/names", keys=list(map(self._home.name_key, new)))
            return ((fields[0], Name(*fields)) for fields in row["names"])

        return _cached(self._names, forms, fetch)

    def under(self, keys: Iterable[Key]) -> list[str]:
        def fetch(new: list[Key]) -> Iterable[tuple[Key, str]]:
            asked = {block: [key for key in new if key.block == block] for block in BLOCKS}
            prefixes = {b: [self._home.name_key(k.prefix) for k in own] for b, own in asked.items()}
            (row,) = self._read("entities/filed", prefixes=prefixes)
            pairs = (pair for b, own in asked.items() for pair in zip(own, row[b], strict=True))
            return ((key, form) for key, forms in pairs for form in forms)

        return list(dict.fromkeys(_cached(self._under, keys, fetch)))

    def links(self, forms: Iterable[str]) -> list[Link]:
        def fetch(new: list[str]) -> Iterable[tuple[str, Link]]:
            rows = self._read("entities/links", keys=list(map(self._home.name_key, new)))
            self._ahead |= dict.fromkeys(row["properties"]["passage"] for row in rows)
            return ((link.mention.form, link) for link in map(link_of, rows))

        return _cached(self._links, forms, fetch)

    def definitions(self, forms: Iterable[str]) -> list[Link]:
        def fetch(new: list[str]) -> Iterable[tuple[str, Link]]:
            rows = self._read("read/definitions", forms=new, **self._home._asdict())
            return ((link.mention.defines or "", link) for link in map(link_of, rows))

        return _cached(self._definitions, forms, fetch)

    def names_in(self, passages: Iterable[str]) -> set[str]:
        """It reads ahead, among the passages of the links that it has read."""

        def fetch(new: list[str]) -> Iterable[tuple[str, str]]:
            rows = self._read("entities/surroundings", keys=new)
            return ((row["key"], form) for row in rows for form in row["forms"])

        wanted = list(passages)
        if not all(key in self._passages for key in wanted):
            unread = (key for key in self._ahead if key not in self._passages)
            _cached(self._passages, [*wanted, *islice(unread, _PASSAGES_AHEAD)], fetch)
        return set(_cached(self._passages, wanted, fetch))


def redirect(
    transaction: Transaction,
    home: Home,
    glossary: Glossary,
    changed: Sequence[Name],
    stored: Sequence[Link],
    resolved: Sequence[Link],
) -> None:
    """Replace the `stored` links by the `resolved`, which are all that their names have.
    The `changed` names are then settled."""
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
        done=[
            (home.name_key(n.form), n.proper or bool(n.mentions and n.form in glossary.forms))
            for n in changed
        ],
    )


def announce(transaction: Transaction, home: Home) -> None:
    """Give the corpus a new version, so that its stored answers are made again."""
    unchanged = dict.fromkeys(("files", "sentences", "unfinished"), 0)
    transaction.run(
        "corpus/changed", corpus=home.corpus_key, version=secrets.token_hex(6), **unchanged
    )


def _cached(
    cache: dict[K, list[V]], keys: Iterable[K], fetch: Callable[[list[K]], Iterable[tuple[K, V]]]
) -> list[V]:
    wanted = list(dict.fromkeys(keys))
    if new := [key for key in wanted if key not in cache]:
        cache |= {key: [] for key in new}
        for key, value in fetch(new):
            cache[key].append(value)
    return [value for key in wanted for value in cache[key]]
