"""What to build, and how to reason over it."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from kgstore import limits
from kgstore.errors import InputError

COMMONSENSE, SCIENCE = KINDS = ("commonsense", "science")
METHODS = {
    COMMONSENSE: ("mean", "marginal", "max", "direct"),
    SCIENCE: ("kg2", "ir", "no-supports"),
}
"""The methods for each kind of question, the default first."""
MODEL_FORMATS = ("auto", "phrases", "comet", "comet-aaai")
EXTRACTORS = ("parse", "stanford", "stanford-openie")
DEVICES = ("auto", "cpu", "cuda")
PRECISIONS = ("auto", "fp32", "bf16")
_RELATIONS = 9


class Decoding(NamedTuple):
    width: int
    samples: bool

    @classmethod
    def parse(cls, name: str) -> "Decoding":
        match = re.fullmatch(r"greedy|(beam|top)-([1-9]\d{0,5})", name.lower())
        if not match:
            raise InputError(f"No decoding is called {name!r}. Use greedy, beam-5 or top-5, say.")
        return cls(int(match[2] or 1), match[1] == "top")


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    """What goes into a graph. Graphs built with different options are stored side by side."""

    kind: str | None = None
    """`commonsense` or `science`. By default, a question with a context is commonsense."""
    model: str | None = None
    """The knowledge model: a folder or a hub name. By default, the one kgstore ships."""
    model_format: str = "auto"
    """How that model is prompted: `phrases`, `comet` or `comet-aaai`."""
    hops: int = 1
    """Levels of inferences."""
    decoding: str = "greedy"
    """`greedy`, `beam-N` or `top-K`."""
    seed: int = 0
    """For `top-K` sampling."""
    judge: str | None = None
    """An entailment model: a folder, a hub name or `none`. By default, DeBERTa-v3-base."""
    reader: str | None = None
    """The language model for science: a folder, a hub name or `none`. By default, SmolLM2-360M."""
    corpus: str = "default"
    """The corpus that science questions are answered from."""
    extractor: str = EXTRACTORS[0]
    """The Open IE extractor."""
    weights: str | None = None
    """A folder of KG² weights. By default, those kgstore ships."""
    device: str = "auto"
    """`cpu` or `cuda`. Not part of a graph's settings."""
    precision: str = "auto"
    """`fp32` or `bf16`. Not part of a graph's settings."""

    def __post_init__(self) -> None:
        check_choice("kind", self.kind or COMMONSENSE, KINDS)
        check_choice("model format", self.model_format, MODEL_FORMATS)
        check_choice("extractor", self.extractor, EXTRACTORS)
        check_choice("device", self.device, DEVICES)
        check_choice("precision", self.precision, PRECISIONS)
        limits.check_text("corpus name", self.corpus, limits.ID_CHARACTERS)
        if self.hops < 0:
            raise InputError(f"hops is {self.hops}. Give 0 or more.")
        branches = _RELATIONS * Decoding.parse(self.decoding).width
        size = sum(branches**level for level in range(1, min(self.hops, 10) + 1))
        if size > limits.GRAPH_INFERENCES:
            raise InputError(
                f"{self.hops} hops with {self.decoding} decoding would pass the limit of "
                f"{limits.GRAPH_INFERENCES:,} inferences a graph. Use fewer hops or beams."
            )


@dataclass(frozen=True, kw_only=True)
class Reasoning:
    """Parameters of the Cypher query that picks the answer. Changing them runs no model."""

    method: str | None = None
    """`direct`, `mean`, `max` or `marginal`; for science, `kg2`, `ir` or `no-supports`."""
    gamma_g: float = 1.0
    """The weight of a path's own score."""
    gamma_a: float = 1.0
    """The weight of the choice's score at the end of a path."""
    beta: tuple[float, ...] = (1.0, 0.5)
    """The weight of each level, from 0. The last stands for all deeper levels."""
    pmi: float = 0.5
    """How much of a choice's prior is subtracted: 0 is none, 1 the full PMI."""

    def __post_init__(self) -> None:
        if self.method:
            check_choice("method", self.method, sum(METHODS.values(), ()))
        weights = (self.gamma_g, self.gamma_a, self.pmi, *self.beta)
        if not self.beta or not all(math.isfinite(w) and abs(w) <= 1e6 for w in weights):
            raise InputError("gamma, beta and pmi must be numbers within ±1,000,000.")

    def method_for(self, kind: str) -> str:
        return self.method if self.method in METHODS[kind] else METHODS[kind][0]


def check_choice(name: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise InputError(f"No {name} is called {value!r}. Use one of: {', '.join(allowed)}.")
