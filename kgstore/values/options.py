"""What to build, and how to reason over it."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from kgstore.core import limits
from kgstore.core.errors import InputError
from kgstore.values.parts import Parts
from kgstore.values.relations import SOCIAL
from kgstore.values.walk import MARGINAL, WALK_METHODS
from kgstore.values.weights import DEFAULTS, PAPER_METHODS

COMMONSENSE, SCIENCE = KINDS = ("commonsense", "science")
EMOTIONS = "emotions"
"""The kind of a commonsense graph whose choices are emotions."""
OPEN = "open"
"""The kind of a question with no choices."""
METHODS = tuple(dict.fromkeys(method for methods in DEFAULTS.values() for method in methods))
DEFAULT, PAPER, LARGE = PRESETS = ("default", "paper", "large")
MODEL_FORMATS = ("auto", "phrases", "comet", "comet-aaai")
EXTRACTORS = ("parse", "stanford", "stanford-openie")
DEVICES = ("auto", "cpu", "cuda")
PRECISIONS = ("auto", "fp32", "bf16", "int8")
ALL, SCORING = VECTORS = ("all", "scoring")
_LEAST_BUDGET = 500
"""Tokens: enough for the instruction, a question and a passage."""
_PRESET_OPTIONS = {
    DEFAULT: {"extractor": EXTRACTORS[0]},
    LARGE: {"extractor": EXTRACTORS[0]},
    PAPER: {"extractor": "stanford", "judge": "none", "reader": "none"},
}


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
class HardwareOptions:
    """Where and how models run. Not part of a graph's settings."""

    device: str = "auto"
    """`cpu` or `cuda`."""
    precision: str = "auto"
    """`fp32`, `bf16` or `int8`."""


@dataclass(frozen=True, kw_only=True)
class CorpusOptions(HardwareOptions):
    """For building a corpus's graph."""

    corpus: str = "default"
    """The corpus that open and science questions are answered from."""
    extractor: str = ""
    """`parse` (the default), `stanford` or `stanford-openie`."""
    encoder: str | None = None
    """The model that embeds a new corpus's passages: a folder or a hub name. By default, the
    corpus's own, or else all-MiniLM-L6-v2."""


@dataclass(frozen=True, kw_only=True)
class CommonsenseOptions(HardwareOptions):
    """For inferring."""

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


@dataclass(frozen=True, kw_only=True)
class ScienceOptions(CorpusOptions):
    """For weighing a science question's choices."""

    reader: str | None = None
    """The language model for science: a folder, a hub name or `none`. By default, SmolLM2-360M."""
    weights: str | None = None
    """A folder of KG² weights. By default, those kgstore ships."""
    vectors: str = ALL
    """With `scoring`, a science graph gets only those that its answer needs. Not part of a graph's
    settings."""


@dataclass(frozen=True, kw_only=True)
class AskingOptions(CorpusOptions):
    """For reading the answer to an open question."""

    span_reader: str | None = None
    """The extractive model for open questions: a folder or a hub name. By default, TinyRoBERTa."""
    reranker: str | None = None
    """The cross-encoder for open questions: a folder, a hub name or `none`. By default,
    ms-marco-MiniLM-L6-v2."""
    parts: Parts | None = None
    """A caller's own, in place of the models and the search."""
    llm: str | None = None
    """A model of the server at OPENAI_BASE_URL, to write the answers to open questions."""
    llm_budget: int = 2000
    """The most tokens that it is sent. Ollama's default context takes no more uncut."""


@dataclass(frozen=True, kw_only=True)
class BuildOptions(AskingOptions, ScienceOptions, CommonsenseOptions):
    """What goes into a graph. Graphs built with different options are stored side by side."""

    preset: str = DEFAULT
    """With `paper`, the defaults are the papers': no judge, no reader, and Stanford Open IE.
    With `large`, the knowledge model is five times the size."""
    kind: str | None = None
    """`commonsense` or `science`. By default, science if there is a corpus and no context."""
    judge: str | None = None
    """An entailment model: a folder, a hub name or `none`. By default, kgstore's own."""

    def __post_init__(self) -> None:
        check_choice("preset", self.preset, PRESETS)
        for name, value in _PRESET_OPTIONS[self.preset].items():
            object.__setattr__(self, name, getattr(self, name) or value)
        check_choice("kind", self.kind or COMMONSENSE, KINDS)
        check_choice("model format", self.model_format, MODEL_FORMATS)
        check_choice("extractor", self.extractor, EXTRACTORS)
        check_choice("device", self.device, DEVICES)
        check_choice("precision", self.precision, PRECISIONS)
        check_choice("choice of vectors", self.vectors, VECTORS)
        limits.check_text("corpus name", self.corpus, limits.ID_CHARACTERS)
        if not _LEAST_BUDGET <= self.llm_budget <= 10**6:
            raise InputError(
                f"The budget is {self.llm_budget} tokens. Give {_LEAST_BUDGET} to 1,000,000."
            )
        if self.hops < 0:
            raise InputError(f"hops is {self.hops}. Give 0 or more.")
        branches = len(SOCIAL) * Decoding.parse(self.decoding).width
        size = sum(branches**level for level in range(1, min(self.hops, 10) + 1))
        if size > limits.GRAPH_INFERENCES:
            raise InputError(
                f"{self.hops} hops with {self.decoding} decoding would pass the limit of "
                f"{limits.GRAPH_INFERENCES:,} inferences a graph. Use fewer hops or beams."
            )


class _Unsaid(str):
    """The default preset, where none was named."""


@dataclass(frozen=True, kw_only=True)
class Reasoning:
    """Parameters of the Cypher query that picks the answer. Changing them runs no model.
    One left as None has the value that the preset gives the method."""

    preset: str = _Unsaid(DEFAULT)
    """`paper` gives the papers' own methods and weights. By default, the store's own preset."""
    method: str | None = None
    """`mean`, `marginal`, `max` or `direct`; for science, `combined`, `kg2`, `ir`, `no-supports`
    or `direct`."""
    gamma_g: float | None = None
    """The weight of a path's own score: how likely its inferences are, or KG²'s cosine."""
    gamma_a: float | None = None
    """The weight of COMET's or the reader's score of the choice."""
    gamma_j: float | None = None
    """The weight of the judge's score."""
    beta: tuple[float, ...] | None = None
    """The weight of each level, from 0. The last stands for all deeper levels."""
    pmi: float | None = None
    """How much of a choice's prior is subtracted: 0 is none, 1 the full PMI."""
    focus: float | None = None
    """How many times a path counts when it ends along the relation that is asked about."""
    critic: float | None = None
    """The critic's lowest score for an inference that is followed. 0 follows them all."""

    def __post_init__(self) -> None:
        check_choice("preset", self.preset, PRESETS)
        if self.method:
            check_choice("method", self.method, METHODS)
        numbers = (self.gamma_g, self.gamma_a, self.gamma_j, self.pmi, *(self.beta or ()))
        empty = self.beta is not None and not self.beta
        if empty or not all(number is None or abs(number) <= 1e6 for number in numbers):
            raise InputError("gamma, beta and pmi must be numbers within ±1,000,000.")
        if self.focus is not None and not 1e-6 <= self.focus <= 1e6:
            raise InputError("focus must be a number from 0.000001 to 1,000,000.")
        if self.critic is not None and not 0 <= self.critic <= 1:
            raise InputError("critic must be a number from 0 to 1.")

    def under(self, preset: str) -> "Reasoning":
        """With this preset, unless it names one itself."""
        return replace(self, preset=preset) if isinstance(self.preset, _Unsaid) else self

    def method_for(self, kind: str) -> str:
        if kind == OPEN:
            check_choice("method for open questions", self.method or MARGINAL, WALK_METHODS)
            return self.method or MARGINAL
        if self.method and self.method in DEFAULTS[kind]:
            return self.method
        return PAPER_METHODS[kind] if self.preset == PAPER else next(iter(DEFAULTS[kind]))


def check_choice(name: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise InputError(f"No {name} is called {value!r}. Use one of: {', '.join(allowed)}.")
