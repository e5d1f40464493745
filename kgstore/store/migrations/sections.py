"""The steps that give documents their sections, and corpora a record of their encoder."""

from kgstore.store.database import Transaction
from kgstore.store.migrations.step import batches, schema
from kgstore.store.sections import outline_stored

_DOCUMENTS_AT_ONCE = 50


def _make_sections(transaction: Transaction, cursor: str) -> str | None:
    rows = transaction.run("migrate/next_keys", after=cursor, limit=_DOCUMENTS_AT_ONCE)
    outline_stored(transaction, [row["key"] for row in rows])
    return rows[-1]["key"] if rows else None


def _record_encoders(transaction: Transaction, _: str) -> None:
    transaction.run("migrate/encoders")


STEPS = [
    schema("sections"),
    batches("make-sections", _make_sections),
    batches("record-encoders", _record_encoders),
]
