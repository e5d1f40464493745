"""Runs token sequences through a causal model, computing each shared prefix once.

Sequences are merged into prefix trees. The new tokens of all trees go through the linear layers as
one unpadded row; attention alone is batched by tree, and a token sees only its ancestors.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import AttentionInterface, PreTrainedModel

from kgstore.lm.runner import Tokens

ATTENTION = "kgstore_forest"
_ROOT = -1
_SPARE_SLOTS = 32


class Forest:
    """Prefix trees with their key-value cache."""

    def __init__(self, model: PreTrainedModel, trees: int, *, keep_cache: bool) -> None:
        self._model = model
        self._keep_cache = keep_cache
        self._children: list[dict[tuple[int, int], int]] = [{} for _ in range(trees)]
        self._ancestors = np.zeros((trees, 0, 0), dtype=bool)
        self._cache: dict[int, tuple[Tensor, Tensor]] = {}

    def grow(self, sequences: Sequence[tuple[int, Tokens, int]]) -> tuple[Tensor, list[int]]:
        """Add (tree, tokens, n) sequences, whose last n tokens no earlier call has run.

        Returns the new tokens' hidden states, and the rows of each sequence's last n tokens.
        """
        known = [len(children) for children in self._children]
        new: list[tuple[int, int, int, int, int]] = []
        row_of: dict[tuple[int, int], int] = {}
        rows: list[int] = []
        for tree, tokens, wanted in sequences:
            children, parent = self._children[tree], _ROOT
            for position, token in enumerate(tokens):
                slot = children.get((parent, token))
                if slot is None:
                    slot = children[parent, token] = len(children)
                    row_of[tree, slot] = len(new)
                    new.append((tree, slot, parent, token, position))
                if position >= len(tokens) - wanted:
                    rows.append(row_of[tree, slot])
                parent = slot

        device = self._model.device
        self._tree, self._slot, _, token_ids, positions = torch.tensor(new, device=device).T
        self._query_slot = self._slot - torch.tensor(known, device=device)[self._tree]
        self._mask = self._attention_mask(new, known)
        self._grouped_mask: Tensor | None = None
        output = self._model.base_model(
            input_ids=token_ids[None], position_ids=positions[None], use_cache=False, forest=self
        )
        return output.last_hidden_state[0], rows

    def _attention_mask(self, new: Sequence[tuple[int, ...]], known: list[int]) -> Tensor:
        sizes = [len(children) for children in self._children]
        extra = max(sizes) - self._ancestors.shape[1]
        self._ancestors = np.pad(self._ancestors, ((0, 0), (0, extra), (0, extra)))
        for tree, slot, parent, *_ in new:
            if parent != _ROOT:
                self._ancestors[tree, slot] = self._ancestors[tree, parent]
            self._ancestors[tree, slot, slot] = True
        queries = max(size - first for size, first in zip(sizes, known, strict=True))
        # Padding rows see everything, since a row that sees nothing gives NaN on some kernels.
        visible = np.ones((len(sizes), 1, queries, max(sizes)), dtype=bool)
        for tree, (first, size) in enumerate(zip(known, sizes, strict=True)):
            visible[tree, 0, : size - first] = self._ancestors[tree, first:size]
        mask = torch.from_numpy(np.where(visible, 0, -np.inf))
        return mask.to(self._model.device, self._model.dtype)

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        """Attention for one layer. Inputs and output are (token, head, feature)."""
        trees, _, query_slots, slots = self._mask.shape
        keys, values = self._buffers(layer, key)
        keys[self._tree, :, self._slot] = key
        values[self._tree, :, self._slot] = value
        # Heads that share a key become rows of one product: on a CPU, each product has a price.
        grouped = torch.unflatten(query, 1, (key.shape[1], -1))
        _, heads, group, width = grouped.shape
        if self._grouped_mask is None:
            self._grouped_mask = self._mask.repeat_interleave(group, 2)
        queries = query.new_zeros(trees, heads, query_slots, group, width)
        queries[self._tree, :, self._query_slot] = grouped
        output = functional.scaled_dot_product_attention(
            queries.flatten(2, 3),
            keys[:, :, :slots],
            values[:, :, :slots],
            attn_mask=self._grouped_mask,
            scale=scale,
        )
        by_slot = torch.unflatten(output, 2, (-1, group))
        return by_slot[self._tree, :, self._query_slot].flatten(1, 2)

    def _buffers(self, layer: int, like: Tensor) -> tuple[Tensor, Tensor]:
        """Keys and values, as (tree, head, slot, feature)."""
        trees, _, _, slots = self._mask.shape
        old = self._cache.get(layer)
        if old and old[0].shape[2] >= slots:
            return old
        shape = (trees, like.shape[1], slots + _SPARE_SLOTS * self._keep_cache, like.shape[2])
        keys, values = like.new_zeros(shape), like.new_zeros(shape)
        if old:
            keys[:, :, : old[0].shape[2]], values[:, :, : old[0].shape[2]] = old
        if self._keep_cache:
            self._cache[layer] = keys, values
        return keys, values


def _attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, _mask: None, **options: Any
) -> tuple[Tensor, None]:
    by_token = (states[0].transpose(0, 1) for states in (query, key, value))
    return options["forest"].attend(module.layer_idx, *by_token, options["scaling"])[None], None


AttentionInterface.register(ATTENTION, _attention)
