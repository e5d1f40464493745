"""A stored graph as the arrays that the network reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log1p

import numpy as np
import Stemmer
from numpy.typing import NDArray

from kgstore.language.words import search_words
from kgstore.models.encoder import TextEncoder
from kgstore.models.engines.engine import Floats
from kgstore.values.science import StoredGraph, StoredHypothesis, StoredPredicate
from kgstore.values.tuples import ROLES

VERSION = 1
"""Raise it when features or the encoder change: weights and saved features then do not load."""
HYPOTHESIS, SUPPORT = 0, 1
PIECES = 8
"""Of a node's text, the LSTM reads this many word pieces."""
CHOICE_FEATURES, SUPPORT_FEATURES = 6, 14
CONTEXT_FEATURES = CHOICE_FEATURES + SUPPORT_FEATURES

Integers = NDArray[np.int32]
_stem = lru_cache(100_000)(Stemmer.Stemmer("porter").stemWord)


@dataclass(frozen=True)
class Features:
    """One question: the hypothesis graph and the support graph of each choice."""

    keys: list[str]
    """Each node's key in the store. A node that two graphs share has a row in each."""
    nodes: Integers
    """Columns: choice, side, whether it is a predicate."""
    pieces: Integers
    """Word pieces, padded with -1."""
    marks: NDArray[np.int8]
    """For each piece: 1 if its word is in the stem, plus 2 if it is in the choice."""
    context: Floats
    """For a predicate, how its sentence or choice relates to the question."""
    edges: Integers
    """Columns: predicate, term, role."""
    choices: Floats
    """The encoder's vector of each choice."""
    negated: bool


def featurize(graphs: Sequence[StoredGraph], encoder: TextEncoder) -> list[Features]:
    texts = list(dict.fromkeys(text for graph in graphs for text in _texts(graph)))
    vectors = dict(zip(texts, encoder.encode(texts), strict=True))
    return [_Featurizer(graph, encoder, vectors).features() for graph in graphs]


def _texts(graph: StoredGraph) -> list[str]:
    own = [text for h in graph.hypotheses for text in (h.choice, h.text)]
    return [graph.stem, *own, *(s.text for h in graph.hypotheses for s in h.supports)]


class _Featurizer:
    def __init__(
        self, graph: StoredGraph, encoder: TextEncoder, vectors: dict[str, Floats]
    ) -> None:
        self._graph, self._encoder, self._vectors = graph, encoder, vectors
        self._stem_words = self._weighted(graph.stem)
        self._choices = np.stack([vectors[h.choice] for h in graph.hypotheses])
        self._claims = np.stack([vectors[h.text] for h in graph.hypotheses])
        self._best_score = (
            max((s.score for h in graph.hypotheses for s in h.supports), default=0) or 1
        )
        self._row_of: dict[tuple[int, int, str], int] = {}
        self._nodes: list[tuple[int, int, bool]] = []
        self._tokens: list[list[tuple[int, int]]] = []
        self._context: list[Sequence[float]] = []
        self._edges: list[tuple[int, int, int]] = []

    def features(self) -> Features:
        for place, hypothesis in enumerate(self._graph.hypotheses):
            words = self._weighted(hypothesis.choice)
            words = {w: v for w, v in words.items() if w not in self._stem_words} or words
            about_choice = self._about_choice(place, hypothesis, words)
            context = [*about_choice, *[0.0] * SUPPORT_FEATURES]
            self._add(place, HYPOTHESIS, hypothesis.predicates, context, words)
            for rank, support in enumerate(hypothesis.supports):
                context = [*[0.0] * CHOICE_FEATURES, *self._about_support(place, rank, words)]
                self._add(place, SUPPORT, support.predicates, context, words)
        tokens = np.array([row + [(-1, 0)] * (PIECES - len(row)) for row in self._tokens])
        return Features(
            keys=[key for *_, key in self._row_of],
            nodes=np.array(self._nodes, np.int32),
            pieces=tokens[..., 0].astype(np.int32),
            marks=tokens[..., 1].astype(np.int8),
            context=np.array(self._context, np.float32),
            edges=np.array(self._edges, np.int32).reshape(-1, 3),
            choices=self._choices,
            negated=self._graph.negated,
        )

    def _weighted(self, text: str) -> dict[str, float]:
        return {_stem(word): self._encoder.rarity(word) for word in search_words(text)}

    def _about_choice(
        self, place: int, hypothesis: StoredHypothesis, words: dict[str, float]
    ) -> list[float]:
        """What a reader sees without the corpus."""
        lengths = [log1p(len(h.choice)) for h in self._graph.hypotheses]
        to_stem = self._choices @ self._vectors[self._graph.stem]
        to_others = (self._choices @ self._choices.T).mean(1)
        return [
            3 * (lengths[place] - np.mean(lengths)),
            2 * to_stem[place],
            10 * (to_stem[place] - to_stem.mean()),
            10 * (to_others[place] - to_others.mean()),
            _coverage(self._weighted(hypothesis.choice), set(self._stem_words)),
            log1p(len(words)),
        ]

    def _about_support(self, place: int, rank: int, choice_words: dict[str, float]) -> list[float]:
        """How well the sentence fits this hypothesis, and how much better than its rivals."""
        supports = self._graph.hypotheses[place].supports
        text, score, _ = supports[rank]
        vector, words = self._vectors[text], set(map(_stem, search_words(text)))
        to_claims, to_choices = self._claims @ vector, self._choices @ vector
        stem_cover = _coverage(self._stem_words, words)
        choice_cover = _coverage(choice_words, words)
        return [
            1 / (1 + rank),
            score / self._best_score,
            log1p(score) - 2,
            log1p(len(words)) - 2.5,
            len(supports) / 20,
            2 * stem_cover,
            2 * choice_cover,
            4 * stem_cover * choice_cover,
            4 * to_claims[place] - 2,
            4 * float(self._vectors[self._graph.stem] @ vector) - 2,
            4 * to_choices[place] - 2,
            10 * (to_claims[place] - np.delete(to_claims, place).max()),
            10 * (to_claims[place] - to_claims.mean()),
            5 * (to_choices[place] - np.delete(to_choices, place).max()),
        ]

    def _add(
        self,
        place: int,
        side: int,
        predicates: list[StoredPredicate],
        context: Sequence[float],
        choice_words: dict[str, float],
    ) -> None:
        def node(key: str, text: str, is_predicate: bool) -> int:
            if (place, side, key) not in self._row_of:
                self._row_of[place, side, key] = len(self._nodes)
                self._nodes.append((place, side, is_predicate))
                self._context.append(context if is_predicate else [0.0] * CONTEXT_FEATURES)
                tokens = [
                    (piece, (_stem(word) in self._stem_words) + 2 * (_stem(word) in choice_words))
                    for word in text.lower().split() or ["_"]
                    for piece in self._encoder.pieces(word)
                ]
                self._tokens.append(tokens[:PIECES])
            return self._row_of[place, side, key]

        for predicate in predicates:
            row = node(predicate.key, predicate.text, True)
            for role, key, text in predicate.arguments:
                self._edges.append((row, node(key, text, False), ROLES.index(role)))


def _coverage(weighted: dict[str, float], words: set[str]) -> float:
    return sum(v for word, v in weighted.items() if word in words) / (sum(weighted.values()) or 1)
