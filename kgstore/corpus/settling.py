"""Leading mentions to their entities, for the names that a change has touched."""

from functools import partial

from kgstore.extraction.entities.resolving import Resolver
from kgstore.store import names
from kgstore.store.corpus import Corpus
from kgstore.store.database import Database, Transaction
from kgstore.store.entities import Home, read_glossary

_NAMES_AT_ONCE = 3000


def settle(database: Database, corpus: Corpus, *, announce: bool = False) -> None:
    """It may be stopped and run again. With `announce`, stored answers go stale if any moves."""
    home = Home(corpus.name, corpus.backend)
    while database.transact(partial(settle_some, home=home, announce=announce)):
        pass


def settle_some(transaction: Transaction, home: Home, announce: bool = False) -> bool:
    """Whether more may be left."""
    if not (changed := names.recount(transaction, home, _NAMES_AT_ONCE)):
        return False
    glossary, directory = read_glossary(transaction, home), names.Directory(transaction, home)
    resolver = Resolver(directory, glossary)
    links = directory.links(name.form for name in resolver.affected(changed))
    resolved = list(map(resolver.resolved, links))
    names.redirect(transaction, home, glossary, changed, links, resolved)
    if announce and resolved != links:
        names.announce(transaction, home)
    return len(changed) == _NAMES_AT_ONCE
