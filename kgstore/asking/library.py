"""What the ways of reading share: the corpus, the models, and what has been looked up so far."""

from collections.abc import Iterable, Sequence
from math import exp, log
from typing import NamedTuple

from kgstore.asking.answers import form_of
from kgstore.asking.bridges import ANSWER
from kgstore.asking.reading import Asked, Finding, Text
from kgstore.corpus.walking import Walker
from kgstore.models import source
from kgstore.values.asking import Hop
from kgstore.values.documents import ROW
from kgstore.values.options import BuildOptions
from kgstore.values.parts import Parts
from kgstore.values.walk import DIRECT, MARGINAL, Excerpt, Focus, WalkWeights

_PASSAGES_A_STEP, _FAINT = 3, 0.25
_BRIDGES, _RIVAL = 2, 1.5
_NO_STEPS = WalkWeights(beta=(1.0,))


class Chain(NamedTuple):
    """The answer to a last step, and how it was reached."""

    answer: str
    hops: tuple[Hop, ...]
    scores: dict[str, float]
    share: float
    confidence: float
    """A rough log-probability, only to choose which chains go on."""


class Library:
    """For one question."""

    def __init__(self, walker: Walker, options: BuildOptions, focus: Focus) -> None:
        self.walker = walker
        self.parts = options.parts or Parts(name="")
        self._options = options
        self._focus = focus
        self._excerpts: dict[str, Excerpt] = {}
        self.judge = source.optional(options.judge, source.JUDGE)
        self._reranker = source.optional(options.reranker, source.RERANKER)
        self.reranks = bool(self._reranker or self.parts.rerank)

    def look_up(self, question: str) -> Asked:
        """For a step of the question. The document that the whole names may not have this step."""
        standing = {key: (0.0, stale) for key, (_, stale) in self._focus.standing.items() if stale}
        focus = Focus(self._focus.filters, standing)
        return Asked.of(question, self.walker.walk(question, weights=_NO_STEPS, focus=focus))

    def rank(self, question: str, texts: Sequence[str]) -> list[float]:
        """The reranker's logits. With none, each is 0."""
        from kgstore.models.reranker import using_reranker

        if self.parts.rerank and texts:
            return list(map(float, self.parts.rerank(question, texts)))
        if not self._reranker or not texts:
            return [0.0] * len(texts)
        with using_reranker(self._reranker, self._options) as reranker:
            return reranker.rank(question, texts)

    def excerpts(self, keys: Iterable[str]) -> list[Excerpt]:
        keys = list(keys)
        if new := set(keys) - self._excerpts.keys():
            self._excerpts |= self.walker.excerpts(new)
        return [self._excerpts[key] for key in keys]

    def read(self, asked: Asked, texts: Sequence[Sequence[str]]) -> list[list[Finding]]:
        """Each text is the keys of passages to read together."""
        from kgstore.models.spans import using_span_reader

        self.excerpts(key for keys in texts for key in keys)
        joined = [Text(asked, self.excerpts(keys)) for keys in texts]
        if self.parts.read:
            spans = [list(self.parts.read(asked.text, text.text)) for text in joined]
        else:
            with using_span_reader(self._options) as reader:
                spans = reader.read([(asked.text, text.text) for text in joined])
        return [text.findings(found) for text, found in zip(joined, spans, strict=True)]

    def odds(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
        """The judge's log-odds of entailment and of contradiction."""
        from kgstore.models.judge import using_judge

        assert self.judge, "it is turned off"
        with using_judge(self.judge, self._options) as judge:
            return judge.odds(pairs)

    def follow(self, steps: Sequence[str], bridges: int = _BRIDGES) -> list[Chain]:
        """Answer each step in turn, putting each answer into the next. The likeliest first."""
        chains = [Chain("", (), {}, 1.0, 0.0)]
        for step in steps:
            best = {form_of(chain.answer): chain for chain in reversed(chains)}.values()
            going = sorted(best, key=lambda chain: -chain.confidence)[:bridges]
            going = [c for c in going if c.confidence > going[0].confidence - _RIVAL]
            chains = [longer for chain in going for longer in self.further(chain, step)]
            chains.sort(key=lambda chain: -chain.confidence)
        return chains

    def further(self, chain: Chain, step: str) -> list[Chain]:
        asked = self.look_up(step.replace(ANSWER, chain.answer))
        shares = likeliest(asked.walk.scores[MARGINAL], _PASSAGES_A_STEP, _FAINT)
        # A table is about many things, so the walk ranks it under the section on this one.
        for passage, *_ in self.excerpts(
            likeliest(asked.walk.scores[DIRECT], _PASSAGES_A_STEP, _FAINT)
        ):
            if any(sentence.form == ROW for sentence in passage.sentences):
                shares.setdefault(passage.key, asked.walk.scores[DIRECT][passage.key])
        findings = self.read(asked, [[key] for key in shares])
        longer = [
            Chain(
                answer,
                (*chain.hops, hop),
                {**scores, "bridge": chain.confidence},
                share,
                chain.confidence + _confidence(scores, share),
            )
            for share, found in zip(shares.values(), findings, strict=True)
            for answer, hop, scores in found
        ]
        return sorted(longer, key=lambda chain: -chain.confidence)


def likeliest(shares: dict[str, float], most: int, faint: float) -> dict[str, float]:
    """The first few, but for those whose share is under `faint` times the best."""
    best = list(shares.items())[:most]
    return {key: share for key, share in best if share >= faint * best[0][1]}


def _confidence(scores: dict[str, float], share: float) -> float:
    odds = 1.5 + 0.3 * scores["margin"] + 0.7 * log(share) + 3 * scores.get("cell", 0)
    odds -= 3 * (scores["stranger"] + scores["misfit"] + scores["echo"] ** 2)
    return -log(1 + exp(-odds))
