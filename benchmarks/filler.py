"""Made-up passages, written straight into a corpus, with no model and no entities.

Each mixes the words and the vectors of three real passages, so it is a rival to those.
"""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from typing import NamedTuple

import numpy as np
from neo4j import GraphDatabase

from kgstore.store.database import Login

PASSAGES_A_DOCUMENT, _DOCUMENTS_AT_ONCE = 100, 20
_REAL = """MATCH (p:Passage {corpus: $corpus})-[:HAS_SENTENCE]->(s) WHERE p.record IS NOT NULL
WITH p, s ORDER BY s.text WITH p, collect(s.text) AS texts
RETURN p.record AS record, p.words AS words, p.vector AS vector, texts ORDER BY record"""
_WRITTEN = """RETURN COUNT {
  (:Corpus {name: $corpus})-[:HAS_DOCUMENT]->(d) WHERE d.source STARTS WITH 'filler/'
} AS documents"""
_WRITE = """MATCH (corpus:Corpus {name: $corpus})
SET corpus.files = corpus.files + size($documents), corpus.version = randomUUID(),
    corpus.sentences = corpus.sentences + size($documents) * size($documents[0].passages)
WITH corpus, corpus.extracted_by AS versions
UNWIND $documents AS row
CREATE (corpus)-[:HAS_DOCUMENT]->(document:Document {
  kg_key: row.key, edition: row.key + '.0', path: '/' + row.source, source: row.source,
  digest: row.key, date: row.date, sentences: size(row.passages), extracted_by: versions,
  words: ' filler ', opening: left(row.passages[0][1], 1500)
})
WITH document, versions, row
UNWIND range(0, size(row.passages) - 1) AS place
WITH document, versions, place, row.passages[place] AS row
CREATE (document)-[:HAS_PASSAGE {position: place}]->(passage:Passage {
  kg_key: row[0], corpus: $corpus, title: '', heading: '', wording: row[0], words: row[1],
  length: row[2], extracted_by: versions[1], encoder: versions[2]
})-[:HAS_SENTENCE {position: 0}]->(:Sentence {
  kg_key: row[0], corpus: $corpus, source: document.source, line: place + 1, text: row[3]
})<-[:CONTAINS]-(document)
WITH passage, row
CALL db.create.setNodeVectorProperty(passage, 'vector', row[4])"""


class Passages(NamedTuple):
    names: list[str]
    """A record's id, or a filler's source and line."""
    words: list[list[str]]
    vectors: np.ndarray
    texts: list[str]


class Rows(list):
    def __repr__(self) -> str:
        return "[…]"  # or the driver formats each float, for a log that is off


def query(text: str, **parameters: object) -> list[dict]:
    login = Login.from_environment()
    with closing(GraphDatabase.driver(login.uri, auth=(login.username, login.password))) as driver:
        return [record.data() for record in driver.execute_query(text, parameters).records]


def real_passages(corpus: str) -> Passages:
    rows = query(_REAL, corpus=corpus)
    return Passages(
        [row["record"] for row in rows],
        [row["words"].split() for row in rows],
        np.array([row["vector"] for row in rows], np.float32),
        [" ".join(row["texts"]) for row in rows],
    )


def source(number: int) -> str:
    return f"filler/{number % 10}/{number}.txt"


def key(corpus: str, name: str) -> str:
    return hashlib.sha256(f"{corpus} {name}".encode()).hexdigest()[:32]


def year(number: int) -> int:
    return 2100 + number % 100


def made_up(real: Passages, number: int) -> Passages:
    """Those of one document, always the same."""
    chance, size = np.random.default_rng(number), PASSAGES_A_DOCUMENT
    parents = chance.integers(len(real.names), size=(size, 3))
    vectors = real.vectors[parents].sum(1) + chance.normal(0, 0.04, (size, real.vectors.shape[1]))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    words = [
        [
            word
            for parent, first in zip(own, firsts, strict=True)
            for word in real.words[parent][first::3]
        ]
        for own, firsts in zip(
            parents.tolist(), chance.integers(3, size=(size, 3)).tolist(), strict=True
        )
    ]
    names = [f"{source(number)}:{line}" for line in range(1, size + 1)]
    return Passages(names, words, vectors.astype(np.float32), [" ".join(own) for own in words])


def fill(corpus: str, real: Passages, documents: int) -> Iterator[int]:
    """Goes on from where it was stopped, and yields how many documents there are."""

    def document(number: int) -> dict:
        passages = [
            (
                key(corpus, name),
                "".join(f" {word} " for word in words),
                len(words),
                text,
                vector.tolist(),
            )
            for name, words, vector, text in zip(*made_up(real, number), strict=True)
        ]
        own = {"source": source(number), "date": str(year(number)), "passages": passages}
        return {"key": key(corpus, source(number)), **own}

    for first in count(query(_WRITTEN, corpus=corpus)[0]["documents"], _DOCUMENTS_AT_ONCE):
        if not (numbers := range(first, min(documents, first + _DOCUMENTS_AT_ONCE))):
            return
        query(_WRITE, corpus=corpus, documents=Rows(map(document, numbers)))
        yield numbers.stop
