"""The walk over a corpus's graph: its weights, and what it finds."""

from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

from kgstore.values.documents import StoredPassage
from kgstore.values.filters import Filters

MARGINAL, MAX, DIRECT = WALK_METHODS = ("marginal", "max", "direct")
OWN = "own"
"""A passage's share as the start of a path: how likely it is to answer by itself."""
MOST_STEPS = 3


class WalkWeights(NamedTuple):
    """The parameters of cypher/reason/walk/. experiments/fit_walk.py fits the first four."""

    direct: Mapping[str, float] = {"words": 3.0, "meaning": 8.5}
    start: Mapping[str, float] = {"words": 1.9, "meaning": 4.4, "topic": 4.4, "name": 4.0}
    step: Mapping[str, float] = {
        "spread": -1.0,
        "asked": -2.9,
        "mention": 3.8,
        "sentence": 1.1,
        "tuple": 1.4,
        "topic": 3.6,
        "rest": 12.4,
        "words": -2.8,
        "meaning": 5.8,
        "stop": 12.9,
    }
    prior: Mapping[str, float] = {"named": 1.5, "dated": 1.5, "stale": -2.0}
    """Of what is known of a passage's document. `direct` goes without `stale`."""
    beta: tuple[float, ...] = (1.0, 40.0, 200.0)
    first: int = 10
    """How many passages a walk may start from."""
    beam: int = 5
    """How many of a level's paths go on."""
    branches: int = 60
    """How many passages each of those is scored against."""
    kept: int = 12
    """How many of those it goes on to."""
    shortlist: int = 200
    few: int = 10
    """An entity with more edges than this leads only to its own passages and the shortlist's."""
    many: int = 400
    """Edges of one type past this number are not followed."""


class RankWeights(NamedTuple):
    """The parameters of cypher/reason/rank.cypher. experiments/fit_asking.py fits them."""

    own: Mapping[str, float] = {
        "relevance": 0.43,
        "words": 1.0,
        "meaning": 3.71,
        "named": 1.47,
        "dated": 2.88,
    }
    graph: Mapping[str, float] = {
        "stale": -4.5,
        "version": 5.0,
        "topic": 3.69,
        "name": 5.37,
        "link": 2.89,
    }
    """Those that `direct` goes without."""
    steps: float = 0.15
    """What a path of several passages keeps of its weight, once single ones are well ranked."""


class Focus(NamedTuple):
    """Where a question looks."""

    filters: Filters = Filters()
    standing: Mapping[str, tuple[float, float]] = {}
    """By document: how clearly the question names it, and 1 if another version is meant."""
    dates: Sequence[str] = ()
    """Those that the question names."""


class Statistics(NamedTuple):
    """BM25's, for the stems of one question."""

    usual_length: float
    idf: list[float]
    absent: list[int]
    """The places of those that no passage has."""

    @classmethod
    def of(cls, passages: float, mean_length: float, holders: Sequence[float]) -> "Statistics":
        idf = [log(1 + (passages - count + 0.5) / (count + 0.5)) for count in holders]
        return cls(0.001 + float(mean_length), idf, [n for n, own in enumerate(holders) if not own])


class Shortlist(NamedTuple):
    """The passages from which a walk sets out."""

    keys: list[str]
    """The best first."""
    statistics: Statistics
    best: float
    """The highest BM25 of any passage."""


class Candidate(NamedTuple):
    """A passage for the reranker."""

    key: str
    wording: str
    scores: dict[str, float]
    direct: bool = True
    """Whether it was found without the graph."""


class Stride(NamedTuple):
    """A path's arrival at a passage. The first has come through nothing."""

    passage: str
    scores: dict[str, float]
    entity: str | None = None
    sentence: str | None = None
    """The key of the one that mentions the entity, in the passage before."""
    tuple: str | None = None


class Route(NamedTuple):
    share: float
    strides: tuple[Stride, ...]
    onward: float = 1.0
    """The probability of its steps, given its first passage, times their β."""


class Excerpt(NamedTuple):
    passage: StoredPassage
    tuples: dict[str, list[str]]
    """By sentence."""
    date: str | None = None
    """That of its section."""


class Walk(NamedTuple):
    scores: dict[str, dict[str, float]]
    """By method and passage, the best first."""
    routes: list[Route]
    """The best first."""
    idf: dict[str, float]
    """Of the question's stems."""
    names: list[tuple[int, int]]
    """Where the question has an entity of the corpus."""
    absent: frozenset[str] = frozenset()
    """The stems that no passage has."""
    candidates: Sequence[Candidate] = ()
    """The best by words and meaning, in that order, and then the walk's other starts."""
