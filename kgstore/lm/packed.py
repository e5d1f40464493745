"""The fast runner, for causal models whose attention can follow a prefix tree."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from operator import eq
from typing import Any, cast

import torch
from torch import Tensor
from transformers import PretrainedConfig, PreTrainedModel

from kgstore.lm.batching import Budget, by_size
from kgstore.lm.forest import ATTENTION, Forest
from kgstore.lm.runner import Continuation, Step, Tokens

# Full attention in every layer, and logits that are a plain product with the output embeddings.
PACKABLE = frozenset({"llama", "gpt2", "qwen2", "qwen3", "gpt_neox"})
_TREE_TOKENS = 48
_PASS_TOKENS = 1536
_TOKENS_PER_LOGIT_ROW = 24  # a row of logits takes the memory of about so many
_EXACT_LOGITS = 16


def can_pack(config: PretrainedConfig) -> bool:
    return config.model_type in PACKABLE and not getattr(config, "use_sliding_window", False)


class PackedRunner:
    def __init__(self, model: PreTrainedModel, head: Tensor) -> None:
        """`head` is the weight of the model's output layer, in floats."""
        model.set_attn_implementation(ATTENTION)
        self._model = model
        self._head = head
        self._budget = Budget(_PASS_TOKENS, model.device)

    def mean_logprobs(self, items: Sequence[Continuation]) -> Tensor:
        return self._budget.spend(partial(self._mean_logprobs, items))

    def _mean_logprobs(self, items: Sequence[Continuation], budget: int) -> Tensor:
        sequences = [item.prompt + item.tail[:-1] for item in items]
        order: list[int] = []
        means: list[Tensor] = []
        planted = _plant(sequences)
        for batch in by_size([size for _, size in planted], budget):
            trees = [planted[place][0] for place in batch]
            members = [(tree, index) for tree, indexes in enumerate(trees) for index in indexes]
            hidden, rows = Forest(self._model, len(trees), keep_cache=False).grow(
                [(tree, sequences[index], len(items[index].tail)) for tree, index in members]
            )
            tails = [items[index].tail for _, index in members]
            picked = self._pick(hidden, rows, [t for tail in tails for t in tail], budget)
            lengths = picked.new_tensor([len(tail) for tail in tails], dtype=torch.long)
            means.append(torch.segment_reduce(picked, "mean", lengths=lengths))
            order += [index for _, index in members]
        return torch.cat(means)[torch.tensor(order).argsort()]

    def start(self, prompts: Sequence[Tokens]) -> Step:
        trees = _plant(prompts)
        tree_of = {index: tree for tree, (indexes, _) in enumerate(trees) for index in indexes}
        forest = Forest(self._model, len(trees), keep_cache=True)

        def step(items: Sequence[tuple[int, Tokens]]) -> Tensor:
            hidden, rows = forest.grow([(tree_of[i], prompts[i] + tail, 1) for i, tail in items])
            return self._logits(hidden[rows]).log_softmax(-1)

        return step

    def _logits(self, hidden: Tensor) -> Tensor:
        """fp32 logits. In bf16 or int8 they are coarse, so the few that matter are redone."""
        layer = cast(Any, self._model).get_output_embeddings()
        rough: Tensor = layer(hidden)
        if rough.requires_grad or (rough.dtype == torch.float32 and hasattr(layer, "weight")):
            return rough.float()
        logits = rough.float()
        best = logits.topk(_EXACT_LOGITS, sorted=False).indices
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
