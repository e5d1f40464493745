"""Neo4j's own index of sentences as the search back end."""

from collections.abc import Iterator, Sequence
from typing import Any

from kgstore.language.words import Clauses
from kgstore.store.corpus import Corpus, Document
from kgstore.store.database import Database
from kgstore.store.passage_search import is_large
from kgstore.store.passages import read_passages
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.science import Support

_AT_ONCE, _HASH_DIGITS = 4, 12
_ALL = 2**31 - 1


class FullTextIndex:
    def __init__(self, database: Database, corpus: Corpus) -> None:
        self.database = database
        self.corpus = corpus

    def create(self) -> None:
        """Each change of the schema has Neo4j compile all queries anew, which stalls every corpus's
        questions for seconds. So numbered indexes are made a few at a time, and are used again."""
        own = self.corpus.index
        if own not in self.database.read("schema/searches")[0]["indexes"]:
            spare = range(int(own), int(own) + _AT_ONCE) if self._is_numbered() else [own]
            for index in spare:
                self.database.change_schema("schema/create_search", index=str(index))

    def drop(self) -> None:
        if is_large(self.corpus) or not self._is_numbered():
            self.database.change_schema("schema/drop_search", index=self.corpus.index)

    def add(self, passages: Sequence[StoredPassage]) -> None:
        """Nothing to do: a sentence enters the index when a draft takes it."""

    def remove(self, editions: Sequence[str]) -> None:
        """Nothing to do: a sentence leaves the index when the last draft releases it."""

    def commit(self) -> None:
        """Nothing to do: the index changes with each transaction."""

    def search(self, queries: Sequence[Clauses], limit: int) -> list[list[Support]]:
        texts = [lucene_query(query) for query in queries]
        found = self._hits(texts, limit, depth=limit)
        # Drafts are in the index too, and may have taken places.
        if crowded := [t for t, hits in found.items() if len(hits) == limit and None in hits]:
            found |= self._hits(crowded, limit, depth=_ALL)
        return [[Support(Sentence(*h[:-1]), h[-1]) for h in found[text] if h] for text in texts]

    def passages(self, document: Document) -> Iterator[StoredPassage]:
        return read_passages(self.database, document)

    def _is_numbered(self) -> bool:
        """Earlier formats named it by a hash."""
        return len(self.corpus.index) < _HASH_DIGITS

    def _hits(self, queries: list[str], limit: int, depth: int) -> dict[str, list[Any]]:
        index = f"kgstore_{self.corpus.search_property}"
        rows = self.database.read(
            "read/search",
            index=index,
            corpus=self.corpus.name,
            queries=queries,
            limit=limit,
            depth=depth,
            skip=depth > limit,
        )
        return {query: row["hits"] for query, row in zip(queries, rows, strict=True)}


def lucene_query(query: Clauses) -> str:
    """Search words are lower-case letters and digits, so none can be read as Lucene's syntax."""
    return " ".join(
        f"+({' '.join(f'{word}^{weight}' for word, weight in clause)})" for clause in query
    )
