"""The walk over a corpus's graph: its weights, and what it finds."""

from collections.abc import Mapping
from typing import NamedTuple

from kgstore.values.documents import StoredPassage

MARGINAL, MAX, DIRECT = WALK_METHODS = ("marginal", "max", "direct")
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


class Excerpt(NamedTuple):
    passage: StoredPassage
    tuples: dict[str, list[str]]
    """By sentence."""


class Walk(NamedTuple):
    scores: dict[str, dict[str, float]]
    """By method and passage, the best first."""
    routes: list[Route]
    """The best first."""
    idf: dict[str, float]
    """Of the question's stems."""
    names: list[tuple[int, int]]
    """Where the question has an entity of the corpus."""
