"""An open question, and the graph of its readings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from kgstore.core import limits
from kgstore.core.errors import InputError
from kgstore.core.keys import content_key
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.filters import Filters, Narrowing
from kgstore.values.question import tidy

YES, NO = "yes", "no"
PASSAGE, PATH, STEPS, COMPARISON = "passage", "path", "steps", "comparison"
VERDICT, BLOCK, DATED, FIGURE, WRITTEN = "verdict", "block", "dated", "figure", "llm"
WAYS = (PASSAGE, PATH, STEPS, COMPARISON, VERDICT, BLOCK, DATED, FIGURE, WRITTEN)
SPAN, LIST, NUMBER, EXCERPT, NONE = "span", "list", "number", "excerpt", "none"
USER, ASSISTANT = "user", "assistant"


class Turn(NamedTuple):
    role: str
    text: str

    @classmethod
    def of(cls, given: object) -> "Turn":
        if isinstance(given, Mapping):
            given = given.get("role"), given.get("text", given.get("content"))
        if not isinstance(given, tuple) or len(given) != len(cls._fields):
            raise InputError('give each turn of the history as {"role": "user", "text": "…"}')
        role, text = str(given[0]).strip().lower(), given[1]
        if role not in (USER, ASSISTANT):
            raise InputError(f"a turn's role is {role[:40]!r}. Give {USER} or {ASSISTANT}")
        limits.check_text("turn's text", text, limits.TURN_CHARACTERS)
        return cls(role, " ".join(text.split()))


class Setting(Narrowing, total=False):
    """An OpenQuestion's history and filters, as keyword arguments."""

    history: Sequence[Turn | Mapping[str, str]]


@dataclass(frozen=True, kw_only=True)
class OpenQuestion:
    """A question with no choices."""

    question: str
    id: str = ""
    """By default, a short hash of the question."""
    history: Sequence[Turn | Mapping[str, str]] = ()
    """The earlier turns of a conversation, each with its `role` and `text`."""
    source: str | Sequence[str] = ()
    """Only documents of this name: its end, a folder of it, or a glob. Of several, any."""
    where: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Only documents and records whose fields have these values."""
    since: str | None = None
    until: str | None = None
    """With `since`, only what is dated within them."""
    answers: Sequence[str] | None = None
    """For measuring: any one of them is right. Empty if the corpus has no answer."""
    supports: Sequence[str] = ()
    """For measuring: the `record`s of the passages that are needed."""
    type: str = ""
    """For measuring: a group to report it in."""
    gold: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """For measuring: the record's `needs`, `sources`, `evidence` and the like."""
    origin: str = field(default="", compare=False, repr=False)
    """The file and line it came from, for messages."""

    def __post_init__(self) -> None:
        text = tidy("question", self.question, limits.QUESTION_CHARACTERS)
        given = tidy("id", self.id, limits.ID_CHARACTERS, optional=True)
        if isinstance(self.history, str | Mapping) or len(self.history) > limits.TURNS:
            raise InputError(f"give the history as a list of up to {limits.TURNS} turns")
        object.__setattr__(self, "question", text)
        object.__setattr__(self, "id", given or content_key(text, *self._setting)[:10])

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        return tuple(map(Turn.of, self.history))

    @cached_property
    def filters(self) -> Filters:
        return Filters.of(self.source, self.where, self.since, self.until)

    @cached_property
    def key(self) -> str:
        return content_key("open", self.id, self.question, *self._setting)

    @property
    def _setting(self) -> list[object]:
        return [self.turns, self.filters] if self.turns or self.filters else []


class Hop(NamedTuple):
    """One fact on the way to an answer."""

    passage: StoredPassage
    sentence: Sentence
    link: str = ""
    """The fact in short, if a tuple has it: "Velm pump → was built by → Harn Works"."""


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
    outcome: str = SPAN
    items: tuple[str, ...] = ()
    """Of a list, of a procedure, or that were counted."""
    working: str = ""
    """How a figure was computed."""

    @property
    def level(self) -> int:
        """A block is one text, however many passages it spans."""
        return 0 if self.way == BLOCK else len({hop.passage.key for hop in self.hops}) - 1


class Retrieved(NamedTuple):
    passage: StoredPassage
    scores: Mapping[str, float]
    """By method; and the raw scores that those were made from."""
    ranks: Mapping[str, int]
    """By method, where it is among the best."""
    sentences: Mapping[str, Mapping[str, float | str]] = {}
    """By key, the scores of those that could be quoted, and the key of an `older` wording."""


class Remarks(NamedTuple):
    """What a reply says of the question itself."""

    corrected: Mapping[str, str] = {}
    """By the word that was typed, the one that was searched for."""
    missing: Sequence[str] = ()
    """Its key words that the documents never have."""
    note: str | None = None
    survey: bool = False
    """It is a question over the whole corpus, which a query answers anew each time."""
    written: Sequence[Mapping[str, Any]] = ()
    """A language model's sentences, each as the fields of a `Written`."""

    @property
    def lacks_name(self) -> bool:
        return any(not word.islower() for word in self.missing)


class OpenGraph(NamedTuple):
    retrieved: Sequence[Retrieved]
    readings: Sequence[AnswerPath]
    remarks: Remarks = Remarks()
    provisional: bool = False
    """It is built again next time: the language model's reply could not be used, or the corpus
    was not all extracted."""


class QuoteWeights(NamedTuple):
    """The parameters of cypher/reason/quotes.cypher. experiments/fit_asking.py fits them."""

    quote: Mapping[str, float] = {
        "share": 0.4,
        "relevance": 0.19,
        "overlap": 0.53,
        "marked": 4.16,
        "length": -0.11,
        "code": 1.26,
    }
    topic: Mapping[str, float] = {
        "bias": -0.9,
        "relevance": 0.59,
        "meaning": 13.2,
        "unnamed": -3.4,
        "informal": 3.9,
        "filtered": 6.8,
    }
    """Of the log-odds that the best passage is on the question's topic. The models score
    keywords and first-person questions low, though few of those are on another topic."""
    enough: float = 0.99
    """Sentences are quoted until it is this likely that one of them is the one that matters."""
    characters: int = 1000
    notable: float = 0.1
    """One that is this likely is quoted beside a verdict too, or an answer from its own passage."""


class ReadingWeights(NamedTuple):
    """The parameters of cypher/reason/readings.cypher. experiments/fit_asking.py fits them."""

    ways: Mapping[str, Mapping[str, float]] = {
        PASSAGE: {"bias": -2.46, "margin": -0.13, "share": 0.3, "stranger": -0.5},
        PATH: {"bias": 0.8, "margin": -0.06, "share": 1.1, "stranger": -0.5},
        STEPS: {"bias": -2.12, "margin": -0.08, "share": -0.64, "stranger": -0.85},
        COMPARISON: {"bias": 3.98, "margin": 0.0, "share": 0.0, "stranger": -3.0},
        VERDICT: {"bias": -0.33, "margin": 0.26, "share": 0.09, "stranger": -6.0},
        BLOCK: {"bias": 2.65, "margin": 0.0, "share": 1.31, "stranger": -0.67},
        DATED: {"bias": 0.93, "margin": 0.0, "share": 0.98, "stranger": -0.5},
        FIGURE: {"bias": -0.7, "margin": 1.02, "share": -0.54, "stranger": -2.19},
        WRITTEN: {"bias": 3.0, "margin": 0.0, "share": 0.0, "stranger": -0.5},
    }
    """Each way's starting score, and the weights that it has of its own."""
    weights: Mapping[str, float] = {
        "strength": 0.23,
        "lead": 0.08,
        "sure": 0.05,
        "short": 0.19,
        "bridge": 0.58,
        "uncovered": -0.61,
        "foreign": -3.0,
        "misfit": -2.36,
        "early": -4.51,
        "lone": -1.81,
        "cell": 3.0,
        "relevance": 0.03,
        "quoted": 0.51,
        "central": 4.57,
        "denies": -1.04,
        "silent": -6.0,
        "unsaid": -1.74,
        "numbered": 2.0,
        "listed": 1.9,
        "partial": -1.55,
        "twofold": -2.69,
        "uncompared": -6.0,
        "stale": -4.0,
    }
    thresholds: tuple[float, ...] = (0.5,)
    """The probability that an answer needs, by its number of passages. The last is for any more."""
