"""A science graph as plain values: what the builder gives the store, and the store gives KG²."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kgstore.values.documents import Sentence
from kgstore.values.tuples import Extraction


class Support(NamedTuple):
    sentence: Sentence
    score: float
    """BM25, or 0 if only the walk found it."""
    similarity: float | None = None
    """The cosine between the encoder's vectors of the sentence and of the hypothesis."""
    evidence: bool = False
    """Whether it is shown to the judge."""
    hop: int | None = None
    """Its place, from 1, on the path of the reading that backs the choice best."""


Evidence = Sequence[tuple[Support, ...]]
"""The supports of each of a question's choices."""


class Reading(NamedTuple):
    """An answer that was read from the corpus, with no choices to pick from."""

    answer: str
    probability: float
    path: tuple[Sentence, ...]


class Findings(NamedTuple):
    readings: Sequence[Reading]
    sentences: Sequence[Sentence]
    """Those of the walk's best passages, the best first."""
    missing: Sequence[str] = ()
    """The question's key words that the corpus never has."""
    provisional: bool = False
    """Some of the corpus could not be extracted."""


class ReaderScores(NamedTuple):
    """The reader's mean log-probabilities of a choice's tokens."""

    logp: float
    """After the question."""
    prior: float
    """After nothing."""
    tokens: int


@dataclass(frozen=True)
class Hypothesis:
    text: str
    """The stem, with its asking sentence made a statement of the choice."""
    extractions: tuple[Extraction, ...]
    supports: tuple[Support, ...]
    """Best first."""
    reading: ReaderScores | None = None
    verdicts: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """By each scorer's name, its score given the evidence, and with none."""
    is_cell: bool = False
    """A support is the table's row that the question names, and has the choice in that column."""
    backing: float | None = None
    """The probability of the readings that give the choice, each as far as it matches."""


@dataclass(frozen=True)
class ScienceGraph:
    negated: bool
    """The question asks for the choice that is NOT so."""
    hypotheses: tuple[Hypothesis, ...]
    provisional: bool = False
    """The extractor ran out of time on some of its text."""
    missing: Sequence[str] = ()


class StoredPredicate(NamedTuple):
    key: str
    text: str
    arguments: list[tuple[str, str, str]]
    """Role, and the term's key and text."""


class StoredSupport(NamedTuple):
    text: str
    score: float
    predicates: list[StoredPredicate]


class StoredHypothesis(NamedTuple):
    key: str
    choice: str
    text: str
    predicates: list[StoredPredicate]
    supports: list[StoredSupport]


class StoredGraph(NamedTuple):
    key: str
    stem: str
    negated: bool
    hypotheses: list[StoredHypothesis]


class Embedding(NamedTuple):
    hypothesis: str
    side: str
    """`hypothesis`, `support`, or `blank` for the stand-in for no supports."""
    label: str
    """Of the node: Predicate or Term; Hypothesis for the blank."""
    node: str
    vector: list[float]
