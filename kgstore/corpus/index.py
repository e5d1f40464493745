"""What a search back end does, and which one is used."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from kgstore.language.words import Clauses, Query, can_support, clauses
from kgstore.store.corpus import Corpus, Document, watching
from kgstore.store.database import Database
from kgstore.store.fulltext import FullTextIndex
from kgstore.values.documents import StoredPassage
from kgstore.values.science import Support

SUPPORTS = 20
_DEPTHS = (30, 120, 1000, 10_000)  # repeated and filtered sentences take places


class Index(Protocol):
    """The sentences of one corpus, and of no other."""

    database: Database
    corpus: Corpus

    def create(self) -> None: ...

    def drop(self) -> None: ...

    def add(self, passages: Sequence[StoredPassage]) -> None: ...

    def remove(self, editions: Sequence[str]) -> None: ...

    def commit(self) -> None:
        """Make all changes searchable."""

    def search(self, queries: Sequence[Clauses], limit: int) -> list[list[Support]]:
        """The best sentences of published documents."""

    def passages(self, document: Document) -> Iterator[StoredPassage]:
        """In reading order."""


def open_index(database: Database, corpus: Corpus) -> Index:
    if corpus.backend == "neo4j":
        return FullTextIndex(database, corpus)
    from kgstore.corpus.elastic import ElasticIndex

    return ElasticIndex(database, corpus)


def find_supports(
    index: Index, queries: Sequence[Query], *, paper: bool = False
) -> list[tuple[Support, ...]]:
    """The best distinct sentences for each query; with `paper`, those that pass its filters."""
    with watching(index.database, index.corpus):
        found = _search(index, list(dict.fromkeys(filter(any, queries))), paper)
    return [found.get(query, ()) for query in queries]


def _search(index: Index, queries: list[Query], paper: bool) -> dict[Query, tuple[Support, ...]]:
    found: dict[Query, tuple[Support, ...]] = {}
    for depth in _DEPTHS:
        if not queries:
            break
        results = index.search([clauses(query, headings=not paper) for query in queries], depth)
        hits = dict(zip(queries, results, strict=True))
        found |= {query: _best(hits[query], paper) for query in queries}
        queries = [q for q in queries if len(found[q]) < SUPPORTS and len(hits[q]) == depth]
    return found


def _best(hits: list[Support], paper: bool) -> tuple[Support, ...]:
    distinct: dict[str, Support] = {}
    for hit in sorted(hits, key=lambda hit: (-hit.score, hit.sentence[1:4])):
        if not paper or can_support(hit.sentence.text):
            distinct.setdefault(hit.sentence.text.lower(), hit)
    return tuple(distinct.values())[:SUPPORTS]
