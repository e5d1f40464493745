"""A commonsense graph as plain values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Inference:
    parent: int
    """The node it was inferred from: 0 is the context, and n the nth inference."""
    level: int
    relation: str
    """ATOMIC's name for the relation."""
    tail: str
    """What the model generated: "to leave"."""
    text: str
    """The same as a sentence: "Kai wants to leave."."""
    score: float
    """Eq. 4, for this hop alone."""
    subject: str | None = None
    """The person or thing that it is about. This and the rest are only for those from events."""
    sentence: str | None = None
    event: str | None = None
    """The sentence that it came from, and that sentence's tuple."""
    critic: float | None = None
    """From 0 to 1: how well it goes with the context."""
    flaw: str | None = None
    """Why a rule gave it 0."""


Generated = Mapping[str, Sequence[tuple[str, float]]]
"""What the knowledge model wrote, with its scores, by a hash of the prompt."""


@dataclass(frozen=True)
class CommonsenseGraph:
    context: str
    subject: str
    relation: str | None
    """The relation that the question asks about, if its wording fits one."""
    inferences: tuple[Inference, ...]
    logps: tuple[tuple[float, ...], ...] = ()
    """Eqs. 1 and 6: each choice's score from the context, then from each inference."""
    priors: tuple[float, ...] = ()
    """Eq. 12: each choice's score from the question alone."""
    verdicts: Mapping[str, Mapping[int, tuple[float, ...]]] = field(default_factory=dict)
    """Each scorer's score of each choice, by the scorer's name and the node that it judged."""
    negated: bool = False
    """The question asks for the odd one out. All of the above reads it positively."""
    lengths: tuple[int, ...] = ()
    """Each choice's tokens."""
    generated: Generated = field(default_factory=dict)
    """Kept so that other graphs of this context need not generate it again."""
