"""Scorers: each says how well a premise bears out a statement, for both kinds of question.

To add one, write its class here and weigh it in values/weights.py. Making one loads no model.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from kgstore.models import source
from kgstore.values.options import COMMONSENSE, SCIENCE, BuildOptions
from kgstore.values.weights import SCORERS

_JUDGE_ADAPTERS = Path(__file__).parent / "weights"


class Scorer(ABC):
    name: ClassVar[str]
    """That of its weight."""
    digest: str | None = "1"
    """Part of a graph's key: it changes when the scores would. None turns the scorer off."""

    def __init__(self, options: BuildOptions, kind: str) -> None:
        self.options = options

    @abstractmethod
    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (premise, statement); higher is better. A premise may be empty."""


class Entailment(Scorer):
    name = "judge"

    def __init__(self, options: BuildOptions, kind: str) -> None:
        super().__init__(options, kind)
        base, name = (
            (source.JUDGE, SCIENCE) if kind == SCIENCE else (source.LARGE_JUDGE, COMMONSENSE)
        )
        self._source = source.optional(options.judge, base.adapted(_JUDGE_ADAPTERS / name))
        self.digest = self._source.digest if self._source else None

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        from kgstore.models.judge import using_judge

        assert self._source, "it is turned off"
        with using_judge(self._source, self.options) as judge:
            return judge.score(pairs)


def scorers_for(options: BuildOptions, kind: str) -> list[Scorer]:
    """One for each weight, those that are turned off included."""
    classes = {scorer.name: scorer for scorer in Scorer.__subclasses__()}
    return [classes[weight.name](options, kind) for weight in SCORERS]
