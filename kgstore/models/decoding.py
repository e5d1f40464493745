"""Greedy decoding, beam search and top-k sampling, over any runner."""

import math
import random
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kgstore.models.runner import Runner, Tokens
from kgstore.values.options import Decoding

MAX_TOKENS = 16


class Draft(NamedTuple):
    tokens: Tokens = ()
    logprob: float = 0.0
    """Of `tokens`."""
    stop_logprob: float | None = None
    """Of the stop that ended it; None while it grows."""

    @property
    def merit(self) -> float:
        """The mean over its tokens and its stop. By their sum, one word would beat any phrase."""
        stopped = self.stop_logprob is not None
        return (self.logprob + (self.stop_logprob or 0.0)) / (len(self.tokens) + stopped)

    @property
    def mean_logprob(self) -> float:
        return self.logprob / len(self.tokens)


def decode(
    runner: Runner,
    prompts: Sequence[Tokens],
    decoding: Decoding,
    stops: Collection[int],
    seeds: Sequence[str],
) -> list[list[Draft]]:
    """Each prompt's continuations. A prompt samples from its own seed, whatever its neighbours."""
    step = runner.start(prompts)
    generators = [random.Random(seed) for seed in seeds]
    drafts = [[Draft()] * (decoding.width if decoding.samples else 1) for _ in prompts]
    for length in range(MAX_TOKENS):
        growing = {
            (index, draft.tokens): None
            for index, row in enumerate(drafts)
            for draft in row
            if draft.stop_logprob is None
        }
        if not growing:
            break
        logprobs = step(list(growing))
        if length == 0:
            logprobs[:, list(stops)] = -math.inf  # an empty inference has no score
        best = logprobs.topk(decoding.width)
        ranked = zip(best.indices.tolist(), best.values.tolist(), strict=True)
        options = dict(zip(growing, ranked, strict=True))
        for index, row in enumerate(drafts):
            grown = [draft for draft in row if draft.stop_logprob is not None]
            for draft in (draft for draft in row if draft.stop_logprob is None):
                tokens, scores = options[index, draft.tokens]
                picks = list(zip(tokens, scores, strict=True))
                if decoding.samples:
                    picks = generators[index].choices(picks, [math.exp(s) for s in scores])
                grown += [
                    draft._replace(stop_logprob=score)
                    if token in stops
                    else Draft((*draft.tokens, token), draft.logprob + score)
                    for token, score in picks
                ]
            # Two stops after the same tokens are one inference, and must not take two beams.
            if not decoding.samples:
                grown = list({d.tokens: d for d in sorted(grown, key=lambda d: d.merit)}.values())
            drafts[index] = sorted(grown, key=lambda draft: -draft.merit)[: decoding.width]
    return drafts
