"""The steps that mark uploads, and give each document a name that no other of its corpus has."""

from pathlib import PurePath

from kgstore.core.keys import content_key
from kgstore.store.corpus import unique_name
from kgstore.store.database import Row, Transaction
from kgstore.store.migrations.step import batches

_SENTENCES_AT_ONCE = 20_000


def _name_documents(transaction: Transaction, cursor: str) -> str | None:
    """A corpus at a time. Of namesakes, an upload keeps the name, or else the first by path."""
    corpora = transaction.run("migrate/next_names", after=cursor)
    for corpus in corpora:
        rows: list[Row] = []
        for key, path, source in corpus["documents"]:
            file = PurePath(path)
            uploaded = file.parts[-3:-1] == ("uploads", content_key(corpus["name"], file.name))
            rows.append({"key": key, "path": path, "source": source, "uploaded": uploaded or None})
        taken, kept = {row["source"] for row in rows}, set[str | None]([None])
        for row in sorted(rows, key=lambda row: (not row["uploaded"], row["path"])):
            if row["source"] in kept:
                file = PurePath(row["path"])
                name = unique_name(file, row["source"] or file.name, taken)
                row |= {"source": name, "renamed": True}
                taken.add(name)
            kept.add(row["source"])
        transaction.run("migrate/names", rows=[r for r in rows if r["uploaded"] or "renamed" in r])
    return corpora[0]["key"] if corpora else None


def _rename_sentences(transaction: Transaction, _: str) -> str | None:
    return "" if transaction.run("migrate/sources", limit=_SENTENCES_AT_ONCE) else None


STEPS = [batches("name-documents", _name_documents), batches("rename-sentences", _rename_sentences)]
