"""The steps that give entities their types and names."""

from collections import Counter, defaultdict

from kgstore.store.database import Transaction
from kgstore.store.entities import Home, unsettle
from kgstore.store.migrations.step import batches, schema

_AT_ONCE = 5000


def _name_acronyms(transaction: Transaction, cursor: str) -> str | None:
    """So that an acronym loses its meaning if its definition is removed."""
    rows = transaction.run("migrate/next_entities", after=cursor, limit=_AT_ONCE)
    meanings: dict[Home, dict[str, list[tuple[str, str, int]]]] = defaultdict(dict)
    for row in rows:
        entity = row["entity"]
        for form, count in Counter[str](row["acronyms"]).items():
            own = meanings[Home(entity["corpus"], entity["backend"])]
            own.setdefault(form, []).append((entity["kg_key"], "definition", count))
    for home, own in meanings.items():
        unsettle(transaction, home, own)
        transaction.run(
            "migrate/meanings", rows=[(home.name_key(f), ends) for f, ends in own.items()]
        )
    return rows[-1]["entity"]["kg_key"] if rows else None


STEPS = [schema("names"), batches("name-acronyms", _name_acronyms)]
