"""What kgstore gives back."""

from dataclasses import asdict, dataclass, field
from typing import Any

from kgstore.core.safe_text import visible_name
from kgstore.values.display import html

SCORE_DIGITS = 4
"""Of the scores that Browser draws on edges. It prints every digit, and the rest are noise."""


@dataclass(frozen=True)
class Step:
    relation: str
    text: str
    source: str | None = None
    """For a corpus sentence, its file."""
    line: int | None = None
    """For a corpus sentence, its line."""
    page: int | None = None
    """For a corpus sentence, its page, if its file has pages."""
    subject: str | None = None
    """For an inference, the person or thing that it is about."""
    sentence: str | None = None
    """For an inference, the sentence that it came from."""

    @property
    def origin(self) -> str:
        if not self.source:
            return self.relation
        name = visible_name(self.source)
        return f"{name}, p. {self.page}" if self.page else f"{name}:{self.line}"


@dataclass(frozen=True)
class Path:
    choice: str
    """The label of the choice it leads to."""
    score: float
    scores: dict[str, float]
    """The parts of its score, by scorer, before weighting."""
    steps: tuple[Step, ...]
    """Empty for the direct path, from the context straight to the choice."""
    share: float
    """What it adds to the choice's score."""


@dataclass(frozen=True)
class Choice:
    label: str
    text: str
    score: float
    probability: float
    """That it is the right one. Calibrated for the default models and weights."""


@dataclass(frozen=True)
class Result:
    id: str
    kind: str
    method: str
    answer: str
    """The label of the best choice; in a tie, of the first of them."""
    tied: tuple[str, ...]
    """The labels that share the best score. Empty when one choice wins alone."""
    weak: bool
    """The answer is likelier wrong than right, has a close rival, or has no corpus sentence."""
    choices: tuple[Choice, ...]
    """In the question's order."""
    paths: tuple[Path, ...]
    """The paths that weigh most in the answer; in commonsense, those that put it ahead of the
    runner-up. For the odd one out, they bear out its rivals."""
    question: str
    context: str
    gold: str | None
    negated: bool = False
    """The question asks for the odd one out, so the least supported choice wins."""
    direct_decided: bool = False
    """Most of a commonsense answer's lead is the direct score's, and not the inferences'."""
    silent: bool = False
    """Nothing in the corpus bears a science answer out, so it is the models' guess, and `weak`."""

    def to_dict(self) -> dict[str, Any]:
        """What `kgstore answer --json` prints."""
        return asdict(self)

    def _repr_html_(self) -> str:
        return html("result", self)


@dataclass(frozen=True)
class BuildReport:
    questions: int
    """Questions taken, repeats included."""
    built: int
    """Graphs that had to be built."""


@dataclass(frozen=True)
class Inferred:
    steps: tuple[Step, ...]
    """From the situation to the inference, which is the last."""
    score: float
    """Summed along the steps."""
    critic: float | None = None
    """From 0 to 1, how well it goes with the situation: the lowest along the steps."""


@dataclass(frozen=True)
class Situation:
    id: str
    """Its graph's key."""
    text: str
    inferences: tuple[Inferred, ...]
    hidden: int = 0
    """How many more are stored, which the critic scored too low."""
    source: str | None = None
    """For a passage of a corpus, its file and its line or page."""

    def _repr_html_(self) -> str:
        return html("situation", self)


@dataclass(frozen=True)
class CorpusChange:
    files: int
    """Files that `add_to_corpus` added, replaced or moved, or `remove_from_corpus` removed."""
    sentences: int
    """The sentences in those files."""
    unchanged: int = 0
    moved: int = field(default=0, compare=False)
    """Those of `files` that were stored under another path."""
    removed: int = field(default=0, compare=False)
    """Files that `sync` took out."""
    graphs: int = field(default=0, compare=False)
    """Graphs that `erase` deleted."""
    actions: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    """What a dry run would do, and to which path: add, replace, move or remove."""
