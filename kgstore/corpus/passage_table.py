"""Passages' words and vectors in arrays, so that one question can be scored against them all."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgstore.store.passage_search import Listed
from kgstore.values.walk import Focus, Shortlist, Statistics, WalkWeights

Numbers = NDArray[np.float64]


class Content(NamedTuple):
    words: NDArray[np.int64]
    """Hashes, which are quicker to compare and keep no text in memory."""
    vector: NDArray[np.float32]

    @classmethod
    def of(cls, words: str, vector: Sequence[float] | None = None) -> "Content":
        return cls(_hashed(words.split()), np.array(vector or (), np.float32))


class PassageTable:
    """It never changes, so threads may share it."""

    def __init__(self, passages: Mapping[Listed, Content]) -> None:
        self.passages = sorted(passages, key=lambda passage: passage.key)
        self._contents = [passages[passage] for passage in self.passages]
        self.lengths = np.array([len(content.words) for content in self._contents], float)
        names = {words: _hashed(words.split()) for words in {p.document_words for p in passages}}
        parts = [part for p in self.passages for part in (passages[p][0], names[p.document_words])]
        self._words = np.concatenate([_hashed([]), *parts])
        self._ends = np.cumsum([len(part) for part in parts])[1::2]

    def contents(self) -> dict[tuple[str, str], Content]:
        """By key and encoder, for the table that takes this one's place."""
        return {p[:2]: content for p, content in zip(self.passages, self._contents, strict=True)}

    def counts(self, stems: Sequence[str]) -> Numbers:
        """How often each passage has each, its document's name included. A row for each stem."""
        counts = np.zeros((len(stems), len(self.passages)))
        for row, word in zip(counts, _hashed(stems), strict=True):
            places = np.searchsorted(self._ends, np.flatnonzero(self._words == word), "right")
            row += np.bincount(places, minlength=len(row))
        return counts

    def cosines(self, vector: Sequence[float]) -> Numbers:
        asked = np.array(vector, np.float32)
        # Not `@`, whose threads would go on spinning while Neo4j needs the cores.
        found: Numbers = np.einsum("pd,d->p", self._vectors, asked).astype(float)
        return found / float(np.linalg.norm(asked))

    def shortlist(
        self,
        counts: Numbers,
        cosines: Numbers,
        statistics: Statistics,
        focus: Focus,
        weights: WalkWeights,
        among: Sequence[str] | None = None,
    ) -> Shortlist:
        """By the score of cypher/reason/parts/direct_passages.cypher."""
        competing = np.arange(len(self.passages))
        if among is not None:
            competing = competing[np.isin([p.key for p in self.passages], among)]
        damping = 1.2 * (0.25 + 0.75 * self.lengths / statistics.usual_length)
        bm25 = np.einsum("w,wp->p", np.array(statistics.idf), counts / (counts + damping))
        best = 1e-9 + float(bm25[competing].max(initial=0))
        scores = weights.direct["words"] * bm25 / best + weights.direct["meaning"] * cosines
        if named := {key: own for key, (own, _) in focus.standing.items() if own}:
            own = np.array([named.get(passage.document, 0.0) for passage in self.passages])
            scores += weights.prior["named"] * own
        if dates := tuple(focus.dates):
            dated = np.array([(passage.date or "").startswith(dates) for passage in self.passages])
            scores += weights.prior["dated"] * dated
        order = competing[np.argsort(-scores[competing], kind="stable")[: weights.shortlist]]
        return Shortlist([self.passages[n].key for n in order], statistics, best)

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return np.stack([content.vector for content in self._contents])


def _hashed(words: Sequence[str]) -> NDArray[np.int64]:
    return np.fromiter(map(hash, words), np.int64, len(words))
