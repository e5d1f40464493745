"""Neo4j's own indexes as the search back end."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from kgstore.core.progress import log
from kgstore.language.words import Clauses
from kgstore.store.corpus import Corpus, Document
from kgstore.store.database import Database
from kgstore.store.extracted import USUAL_SIZE, vector_label, vector_size
from kgstore.store.passages import read_passages
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.science import Support

_AT_ONCE, _HASH_DIGITS = 4, 12
_ALL = 2**31 - 1
MOST_SENTENCES_SCANNED = 35_000
"""Up to here, reading every passage is exact, needs no index, and is about as quick."""
_WIDENINGS = (1, 4, 16, 64)  # other corpora's passages take places


class FullTextIndex:
    def __init__(self, database: Database, corpus: Corpus) -> None:
        self.database = database
        self.corpus = corpus
        self._passage_search = False

    def create(self) -> None:
        """Each change of the schema has Neo4j compile all queries anew, which stalls every corpus's
        questions for seconds. So numbered indexes are made a few at a time, and are used again."""
        own = self.corpus.index
        if own not in self.database.read("schema/searches")[0]["indexes"]:
            spare = range(int(own), int(own) + _AT_ONCE) if self._is_numbered() else [own]
            for index in spare:
                self.database.change_schema("schema/create_search", index=str(index))

    def drop(self) -> None:
        if self._is_large() or not self._is_numbered():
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

    def add_extracted(self, documents: Sequence[Document]) -> None:
        """Once the indexes exist, they change with each transaction."""
        if self._is_large() and not self._has_passage_search():
            log.info("Indexing the passages, as the corpus %r has grown large.", self.corpus.name)
            self.database.change_schema("schema/passage_search", **self._vector_index())

    def candidates(self, stems: Sequence[str], vector: list[float], limit: int) -> list[str]:
        if not (self._is_large() and self._has_passage_search()):
            return []
        words = " ".join('"' + re.sub(r'["\\]', r"\\\g<0>", stem) + '"' for stem in stems)
        by_words = self._passages("read/passages_by_words", words, limit) if stems else []
        return by_words + self._passages("read/passages_by_meaning", vector, limit)

    def _is_numbered(self) -> bool:
        """Earlier formats named it by a hash."""
        return len(self.corpus.index) < _HASH_DIGITS

    def _is_large(self) -> bool:
        return self.corpus.sentences > MOST_SENTENCES_SCANNED

    def _has_passage_search(self) -> bool:
        if not self._passage_search:  # once made, its indexes stay
            (row,) = self.database.read("schema/has_passage_search", **self._vector_index())
            self._passage_search = row["online"]
        return self._passage_search

    def _vector_index(self) -> dict[str, str]:
        size = vector_size(self.database, self.corpus) or USUAL_SIZE
        name = "kgstore_passage_vectors" + f"_{size}" * (size != USUAL_SIZE)
        return {"index": name, "label": vector_label(size), "size": str(size)}

    def _passages(self, name: str, query: object, limit: int) -> list[str]:
        where = {"corpus": self.corpus.name, **self._vector_index()}
        for depth in (limit * times for times in _WIDENINGS):
            (row,) = self.database.read(name, query=query, depth=depth, **where)
            if row["found"] < depth or 2 * len(row["keys"]) >= limit:
                break
        return list(row["keys"][:limit])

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
