"""Leading mentions to their entities, for the names that a change has touched."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from kgstore.core.streams import batched
from kgstore.extraction.entities.resolving import Resolver
from kgstore.store import names
from kgstore.store.corpus import Corpus
from kgstore.store.database import Database, Transaction
from kgstore.store.entities import Home, read_glossary
from kgstore.values.entities import Link, Name

_NAMES_AT_ONCE = 1000
"""Under the writers' lock, which every question waits for."""
_NAMES_IN_BULK = 100_000

_Write = Callable[[Transaction], None]


def settle(database: Database, corpus: Corpus, *, announce: bool = False) -> None:
    """It may be stopped and run again. With `announce`, stored answers go stale if any moves."""
    home = Home(corpus.name, corpus.backend)
    some = partial(settle_some, home=home, announce=announce)
    while database.transact(some):
        while database.transact(partial(names.recount, home=home, limit=_NAMES_AT_ONCE)):
            pass
        _settle_in_bulk(database, home, announce)


def settle_some(transaction: Transaction, home: Home, announce: bool = False) -> bool:
    """Whether more may be left."""
    more = names.recount(transaction, home, _NAMES_AT_ONCE)
    changed = names.unsettled(transaction, home, _NAMES_AT_ONCE)
    for write in _writes(transaction, home, changed, announce):
        write(transaction)
    return more or len(changed) == _NAMES_AT_ONCE


def _settle_in_bulk(database: Database, home: Home, announce: bool) -> None:
    """It decides outside the lock, and stops writing if any name has changed meanwhile."""
    settler = secrets.token_hex(8)

    def unless_overtaken(write: _Write, transaction: Transaction) -> bool:
        if is_current := names.is_settler(transaction, home, settler):
            write(transaction)
        return is_current

    changed = database.transact(lambda own: names.unsettled(own, home, _NAMES_IN_BULK, settler))
    for write in _writes(database, home, changed, announce):
        if not database.transact(partial(unless_overtaken, write)):
            return


def _writes(
    source: Database | Transaction, home: Home, changed: Sequence[Name], announce: bool
) -> Iterator[_Write]:
    """The moves come first, so that a name is settled only once all that it concerns is."""
    if not changed:
        return
    glossary, directory = read_glossary(source, home), names.Directory(source, home, changed)
    resolver = Resolver(directory, glossary)
    stored = [directory.links([form]) for form in resolver.affected(changed)]
    resolved = [list(map(resolver.resolved, links)) for links in stored]

    def write(
        done: Sequence[Name],
        pairs: Sequence[tuple[list[Link], list[Link]]],
        transaction: Transaction,
    ) -> None:
        old, new = ([link for pair in pairs for link in pair[side]] for side in (0, 1))
        names.redirect(transaction, home, glossary, done, old, new)
        if announce and old != new:
            names.announce(transaction, home)

    for pairs in batched(zip(stored, resolved, strict=True), _NAMES_AT_ONCE):
        yield partial(write, (), pairs)
    for done in batched(changed, 5 * _NAMES_AT_ONCE):
        yield partial(write, done, ())
