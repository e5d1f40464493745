"""Storing a user's corrections. They belong to a corpus's name, and outlast all of its text."""

import json
from collections.abc import Mapping, Sequence

from kgstore.language.glossary import Glossary
from kgstore.store.database import Transaction
from kgstore.store.entities import Home, change, read_glossary, unsettle
from kgstore.store.names import announce
from kgstore.values.entities import Correction


def keep(transaction: Transaction, home: Home, rows: Sequence[Correction]) -> None:
    """Replace them. The names that this concerns are left to be settled."""
    differing = set(rows) ^ set(read_glossary(transaction, home).rows)
    if not differing:
        return
    text = json.dumps([row._asdict() for row in rows], ensure_ascii=False)
    transaction.run("entities/keep_glossary", key=home.corpus_key, rows=text, **home._asdict())
    forms = Glossary(differing).forms
    found = transaction.run("entities/concerned", forms=sorted(forms), **home._asdict())
    entities = {row["form"] for row in found}
    unsettle(transaction, home, entities.union(*(row["names"] for row in found)), forms)
    change(transaction, home, Glossary(rows), touched=entities)
    announce(transaction, home)


def follow_renames(transaction: Transaction, home: Home, names: Mapping[str, str]) -> None:
    """A correction for one document stays with that document."""
    rows = read_glossary(transaction, home).rows
    keep(
        transaction, home, [row._replace(source=names.get(row.source, row.source)) for row in rows]
    )
