"""A document's sections, made from the headings of its stored passages."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgstore.core.keys import content_key
from kgstore.language.headings import heading_date
from kgstore.store.corpus import Document
from kgstore.store.database import Row, Transaction
from kgstore.values.documents import NESTED


class Outlined(NamedTuple):
    holder: str
    """The key of a document or of a draft."""
    seed: str
    """Tells its sections' keys from those of its other editions."""
    date: str | None

    @classmethod
    def of(cls, document: Document, holder: str, date: str | None) -> "Outlined":
        return cls(holder, content_key(document.key, document.path, document.wording), date)


def write_sections(transaction: Transaction, corpus: str, holders: Sequence[Outlined]) -> None:
    found = transaction.run("corpus/headings", keys=[each.holder for each in holders])
    headings = {row["key"]: row["passages"] for row in found}
    rows = [row for each in holders for row in sections_of(each, headings.get(each.holder, ()))]
    if rows:
        transaction.run("corpus/new_sections", rows=rows, corpus=corpus)


def outline_stored(transaction: Transaction, keys: Sequence[str]) -> None:
    """For published documents that have no sections yet, and all of their passages in Neo4j."""
    for row in transaction.run("corpus/to_outline", keys=list(keys)):
        holders = [
            Outlined.of(Document(key, path, "", wording=wording), key, date)
            for key, path, wording, date in row["documents"]
        ]
        write_sections(transaction, row["corpus"], holders)


def sections_of(of: Outlined, passages: Sequence[tuple[str, str]]) -> Iterator[Row]:
    """Each comes before those inside it, and is given its passages later."""
    above: list[Row] = []
    count = 0
    for passage, heading in passages:
        names = heading.split(NESTED) if heading else []
        same = 0
        while same < min(len(names), len(above)) and above[same]["heading"] == names[same]:
            same += 1
        del above[same:]
        for level, name in enumerate(names[same:], same + 1):
            parent = above[-1] if above else {}
            above.append(
                {
                    "key": content_key(of.seed, count),
                    "holder": of.holder,
                    "parent": parent.get("key"),
                    "heading": name,
                    "path": NESTED.join(names[:level]),
                    "position": count,
                    "date": heading_date(name, parent.get("date") or of.date) or parent.get("date"),
                    "passages": [],
                }
            )
            count += 1
            yield above[-1]
        if above:
            above[-1]["passages"].append(passage)
