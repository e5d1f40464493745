"""The fast runner, for causal models whose attention can follow a prefix tree."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from operator import eq
from typing import Any

import torch
from torch import Tensor

from kgstore.models.batching import Budget
from kgstore.models.forest import Forest
from kgstore.models.runner import Continuation, Step, Tokens

_PASS_TOKENS = 1536
_TOKENS_PER_LOGIT_ROW = 10  # bounds the memory that logits take
_EXACT_LOGITS = 16
_COLUMNS = 1024


class PackedRunner:
    def __init__(self, model: Any, head: Tensor) -> None:
        """`head` is the weight of the model's output layer, in floats."""
        self._model = model
        self._head = head
        self._budget = Budget(_PASS_TOKENS, model.device)
        self._generated: Forest | None = None

    def mean_logprobs(self, items: Sequence[Continuation]) -> Tensor:
        return self._budget.spend(partial(self._mean_logprobs, items))

    def _mean_logprobs(self, items: Sequence[Continuation], budget: int) -> Tensor:
        # Answers are scored right after generating, and from prompts that began the same way.
        generated, self._generated = self._generated, None
        forest = (
            generated if generated and torch.is_inference_mode_enabled() else Forest(self._model)
        )
        sequences = [item.prompt + item.tail[:-1] for item in items]
        order: list[int] = []
        means: list[Tensor] = []
        for batch in _passes(sequences, budget):
            hidden, paths = forest.run([sequences[index] for index in batch], keep=False)
            tails = [items[index].tail for index in batch]
            rows = [row for path, t in zip(paths, tails, strict=True) for row in path[-len(t) :]]
            picked = self._pick(hidden, rows, [t for tail in tails for t in tail], budget)
            lengths = picked.new_tensor([len(tail) for tail in tails], dtype=torch.long)
            means.append(torch.segment_reduce(picked, "mean", lengths=lengths))
            order += batch
        return torch.cat(means)[torch.tensor(order).argsort()]

    def start(self, prompts: Sequence[Tokens]) -> Step:
        forest = self._generated = Forest(self._model)

        def step(items: Sequence[tuple[int, Tokens]]) -> Tensor:
            hidden, paths = forest.run([prompts[index] + tail for index, tail in items], keep=True)
            logits = self._logits(hidden[[path[-1] for path in paths]])
            return torch.log_softmax(logits, -1, out=logits)

        return step

    def _logits(self, hidden: Tensor) -> Tensor:
        """fp32 logits. In bf16 or int8 they are coarse, so the few that matter are redone."""
        layer = self._model.get_output_embeddings()
        rough: Tensor = layer(hidden)
        if rough.requires_grad or (rough.dtype == torch.float32 and hasattr(layer, "weight")):
            return rough.float()
        logits = rough.float()
        best = _among_best(logits)
        exact = self._head[best].float() @ hidden.float()[:, :, None]
        return logits.scatter_(1, best, exact[:, :, 0].float())

    def _pick(self, hidden: Tensor, rows: list[int], tokens: list[int], budget: int) -> Tensor:
        """The log-probability of each token after the hidden state in its row."""
        distinct, place = torch.unique(
            torch.tensor(rows, device=hidden.device), return_inverse=True
        )
        parts = torch.split(hidden[distinct], 1 + budget // _TOKENS_PER_LOGIT_ROW)
        totals = [self._logits(part).logsumexp(-1) for part in parts]
        logits = (self._head[tokens].float() * hidden[rows].float()).sum(-1)
        return logits - torch.cat(totals)[place]


def _among_best(logits: Tensor) -> Tensor:
    """Each row's best tokens, but for the rare one that a better one hides. Quicker than `topk`."""
    width = min(_COLUMNS, logits.shape[1])
    folded = logits.unfold(1, width, width)
    columns = folded.amax(1).topk(_EXACT_LOGITS, sorted=False).indices
    return folded.take_along_dim(columns[:, None], 2).argmax(1) * width + columns


def _passes(sequences: Sequence[Tokens], budget: int) -> list[list[int]]:
    """Their indexes, in runs that share prefixes and have about `budget` distinct tokens."""
    passes: list[list[int]] = []
    previous: Tokens = ()
    size = 0
    for index in sorted(range(len(sequences)), key=sequences.__getitem__):
        tokens = sequences[index]
        shared = sum(takewhile(bool, map(eq, previous, tokens)))
        size += len(tokens) - shared
        # A full pass still takes a sequence whose prefix would be costly to compute again.
        if not passes or size > budget + shared:
            passes.append([])
            size = len(tokens)
        passes[-1].append(index)
        previous = tokens
    return passes
