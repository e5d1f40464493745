"""An open question, and the graph of its readings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from kgstore.core import limits
from kgstore.core.keys import content_key
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.question import tidy

YES, NO = "yes", "no"
PASSAGE, PATH, STEPS, COMPARISON, VERDICT, WRITTEN = WAYS = (
    "passage",
    "path",
    "steps",
    "comparison",
    "verdict",
    "llm",
)


@dataclass(frozen=True, kw_only=True)
class OpenQuestion:
    """A question with no choices."""

    question: str
    id: str = ""
    """By default, a short hash of the question."""
    answers: Sequence[str] | None = None
    """For measuring: any one of them is right. Empty if the corpus has no answer."""
    supports: Sequence[str] = ()
    """For measuring: the `record`s of the passages that are needed."""
    type: str = ""
    """For measuring: a group to report it in."""
    origin: str = field(default="", compare=False, repr=False)
    """The file and line it came from, for messages."""

    def __post_init__(self) -> None:
        text = tidy("question", self.question, limits.QUESTION_CHARACTERS)
        given = tidy("id", self.id, limits.ID_CHARACTERS, optional=True)
        object.__setattr__(self, "question", text)
        object.__setattr__(self, "id", given or content_key(text)[:10])

    @cached_property
    def key(self) -> str:
        return content_key("open", self.id, self.question)


class Hop(NamedTuple):
    """One fact on the way to an answer."""

    passage: StoredPassage
    sentence: Sentence
    link: str
    """The fact in short: "Velm pump → was built by → Harn Works"."""


class AnswerPath(NamedTuple):
    """One way to an answer."""

    answer: str
    way: str
    hops: tuple[Hop, ...]
    scores: Mapping[str, float]
    shares: Mapping[str, float]
    """By method, how likely its passages are. It does not count under the other methods."""
    form: str = ""
    """What the spellings of one answer share."""

    @property
    def level(self) -> int:
        return len({hop.passage.key for hop in self.hops}) - 1


class Retrieved(NamedTuple):
    passage: StoredPassage
    scores: Mapping[str, float]
    """By method."""
    ranks: Mapping[str, int]
    """By method, where it is among the best."""


class OpenGraph(NamedTuple):
    retrieved: Sequence[Retrieved]
    readings: Sequence[AnswerPath]
    provisional: bool = False
    """It is built again next time: the language model's reply could not be used, or the corpus
    was not all extracted."""


class ReadingWeights(NamedTuple):
    """The parameters of cypher/reason/readings.cypher. experiments/fit_readings.py fits them."""

    ways: Mapping[str, Mapping[str, float]] = {
        PASSAGE: {"bias": -0.44, "margin": -0.07, "share": 0.25, "stranger": -0.23},
        PATH: {"bias": 0.83, "margin": -0.04, "share": 0.79, "stranger": -1.7},
        STEPS: {"bias": -0.26, "margin": -0.1, "share": -0.16, "stranger": -2.0},
        COMPARISON: {"bias": 2.69, "margin": 0.0, "share": 0.0, "stranger": -3.0},
        VERDICT: {"bias": -1.08, "margin": 0.66, "share": 1.37, "stranger": -5.44},
        WRITTEN: {"bias": 3.0, "margin": 0.0, "share": 0.0, "stranger": 0.0},
    }
    """Each way's starting score, and the weights that it has of its own."""
    weights: Mapping[str, float] = {
        "strength": 0.21,
        "lead": 0.08,
        "sure": 0.07,
        "short": -1.1,
        "bridge": 0.26,
        "uncovered": -1.62,
        "far": -0.9,
        "unknown": -0.91,
        "foreign": -3.0,
        "echo": -0.66,
        "misfit": -1.21,
        "early": -2.38,
        "lone": -1.32,
        "cell": 4.0,
    }
    thresholds: tuple[float, ...] = (0.25, 0.15)
    """The probability that an answer needs: from one passage, and from several."""
