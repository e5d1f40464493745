"""The fast runner, for causal models whose attention can follow a prefix tree."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import Any, cast

import torch
from torch import Tensor
from transformers import PretrainedConfig, PreTrainedModel

from kgstore.lm.forest import ATTENTION, Forest
from kgstore.lm.runner import Continuation, Step, Tokens

# Full attention in every layer, and logits that are a plain product with the output embeddings.
PACKABLE = frozenset({"llama", "gpt2", "qwen2", "qwen3", "gpt_neox"})
_TREE_TOKENS = 48
_PASS_TOKENS = 1536
_LOGIT_ROWS = 256
_EXACT_LOGITS = 16


def can_pack(config: PretrainedConfig) -> bool:
    return config.model_type in PACKABLE and not getattr(config, "use_sliding_window", False)


class PackedRunner:
    def __init__(self, model: PreTrainedModel) -> None:
        model.set_attn_implementation(ATTENTION)
        self._model = model
        self._head = cast(torch.nn.Linear, cast(Any, model).get_output_embeddings())

    def mean_logprobs(self, items: Sequence[Continuation]) -> Tensor:
        sequences = [item.prompt + item.tail[:-1] for item in items]
        order: list[int] = []
        means: list[Tensor] = []
        for trees in _passes(_plant(sequences)):
            members = [(tree, index) for tree, indexes in enumerate(trees) for index in indexes]
            hidden, rows = Forest(self._model, len(trees), keep_cache=False).grow(
                [(tree, sequences[index], len(items[index].tail)) for tree, index in members]
            )
            tails = [items[index].tail for _, index in members]
            picked = self._pick(hidden, rows, [token for tail in tails for token in tail])
            means += [part.mean() for part in torch.split(picked, [len(tail) for tail in tails])]
            order += [index for _, index in members]
        return torch.stack(means)[torch.tensor(order).argsort()]

    def start(self, prompts: Sequence[Tokens]) -> Step:
        trees = _plant(prompts)
        tree_of = {index: tree for tree, (indexes, _) in enumerate(trees) for index in indexes}
        forest = Forest(self._model, len(trees), keep_cache=True)

        def step(items: Sequence[tuple[int, Tokens]]) -> Tensor:
            hidden, rows = forest.grow([(tree_of[i], prompts[i] + tail, 1) for i, tail in items])
            return self._logits(hidden[rows]).log_softmax(-1)

        return step

    def _logits(self, hidden: Tensor) -> Tensor:
        """fp32 logits. bf16 moves in steps of 0.125, so the few that matter are redone exactly."""
        rough: Tensor = self._head(hidden)
        if rough.dtype == torch.float32 or rough.requires_grad:
            return rough.float()
        logits = rough.float()
        best = logits.topk(_EXACT_LOGITS, sorted=False).indices
        exact = self._head.weight[best].float() @ hidden.float()[:, :, None]
        return logits.scatter_(1, best, exact[:, :, 0])

    def _pick(self, hidden: Tensor, rows: list[int], tokens: list[int]) -> Tensor:
        """The log-probability of each token after the hidden state in its row."""
        distinct, place = torch.unique(
            torch.tensor(rows, device=hidden.device), return_inverse=True
        )
        totals = [
            self._logits(part).logsumexp(-1) for part in torch.split(hidden[distinct], _LOGIT_ROWS)
        ]
        logits = (self._head.weight[tokens].float() * hidden[rows].float()).sum(-1)
        return logits - torch.cat(totals)[place]


def _plant(sequences: Sequence[Tokens]) -> list[tuple[list[int], int]]:
    """Group sequences that share prefixes into small trees: (their indexes, the tree's tokens)."""
    trees: list[tuple[list[int], int]] = []
    previous: Tokens = ()
    for index in sorted(range(len(sequences)), key=sequences.__getitem__):
        tokens = sequences[index]
        shared = sum(takewhile(bool, map(eq, previous, tokens)))
        # A full tree still takes a sequence whose prefix would be costly to compute again.
        if trees and trees[-1][1] < _TREE_TOKENS * max(1, shared / 2):
            trees[-1][0].append(index)
            trees[-1] = trees[-1][0], trees[-1][1] + len(tokens) - shared
        else:
            trees.append(([index], len(tokens)))
        previous = tokens
    return trees


def _passes(trees: list[tuple[list[int], int]]) -> Iterator[list[list[int]]]:
    """Batch trees of like size, so that attention pads little and memory stays bounded."""
    batch: list[list[int]] = []
    for indexes, size in sorted(trees, key=lambda tree: tree[1]):
        if batch and (len(batch) + 1) * size > _PASS_TOKENS:
            yield batch
            batch = []
        batch.append(indexes)
    yield batch
