"""Reading a corpus a little at a time: some of its documents, or some passages of one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kgstore.core.errors import MissingError
from kgstore.core.safe_text import visible_name
from kgstore.runtime.uploads import EXTRACTING, FAILED, INDEXED, QUEUED
from kgstore.store import corpus as corpora
from kgstore.store.database import Database
from kgstore.store.walk import filter_parameters
from kgstore.values.contents import Document, Page
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.fields import field_of
from kgstore.values.filters import Filters

STATES = (FAILED, QUEUED, EXTRACTING, INDEXED)
"""Those that need attention come first."""


class Place(NamedTuple):
    """Of a passage."""

    key: str
    position: int
    heading: str
    page: int | None
    line: int
    last: int
    """The line on which its last sentence starts."""

    @classmethod
    def of(cls, passage: StoredPassage) -> "Place":
        lines = [sentence.line for sentence in passage.sentences]
        return cls(*passage[:2], passage.heading, passage.page, min(lines), max(lines))


def document_page(
    database: Database,
    corpus: str,
    states: Mapping[str, str],
    span: tuple[int, int],
    *,
    words: Sequence[str],
    name: str | None,
    state: str | None,
    failed_first: bool,
    filters: Filters,
) -> Page[Document]:
    """`states` has, by name, those of the uploads that are not indexed."""
    (found,) = database.read(
        "read/document_page",
        corpus=corpora.corpus_key(database, corpus),
        states=states,
        words=words,
        name=name,
        state=state,
        counted=STATES,
        ranks={each: rank * failed_first for rank, each in enumerate(STATES)},
        start=span[0],
        end=span[1],
        filtered=bool(filters),
        **filter_parameters(filters),
    )
    for row in found["page"]:
        row["fields"] = {field_of(field): value for field, value in row["fields"]}
        row["supersedes"] = tuple(sorted(row["supersedes"]))
    counts = dict(found["counts"])
    total = counts[state] if state else sum(counts.values())
    return Page(tuple(Document(**row) for row in found["page"]), total, counts)


def named_document(
    database: Database, corpus: corpora.Corpus, name: str
) -> tuple[corpora.Document, str | None]:
    """With its date."""
    for row in database.read("read/named_document", corpus=corpus.key, source=name):
        date = row.pop("date")
        return corpora.Document(**row), date
    raise MissingError(
        f"The corpus {corpus.name!r} has no document called {visible_name(name)!r}. "
        "Give its name as a citation or the list of documents has it."
    )


def places(database: Database, document: corpora.Document) -> list[Place]:
    rows = database.read("read/passage_places", document=document.key, edition=document.edition)
    return [Place(**row) for row in rows]


def passages_at(database: Database, edition: str, wanted: Sequence[Place]) -> list[StoredPassage]:
    """Without those that have been deleted since."""
    keys = [{"key": place.key, "position": place.position} for place in wanted]
    rows = database.read("read/passages", rows=keys, edition=edition)
    for row in rows:
        row["sentences"] = tuple(map(Sentence.of, row["sentences"]))
    return [StoredPassage(**row) for row in rows if row["sentences"]]
