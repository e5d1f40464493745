"""Runs token sequences through a causal model, computing each shared prefix once.

Sequences are merged into prefix trees, whose new tokens go through the model as one unpadded row.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from kgstore.models.attention import TreeAttention
from kgstore.models.runner import Tokens

_ROOT = -1


class Forest:
    """Prefix trees, with the keys, values and hidden state of each node."""

    def __init__(self, model: Any) -> None:
        """The model must leave its attention to `attend`."""
        self._model = model
        self._children: dict[tuple[int, int], int] = {}
        self._cache: dict[tuple[int, str], Tensor] = {}
        self._hidden = torch.empty(0, device=model.device, dtype=model.dtype)

    def run(self, sequences: Sequence[Tokens], *, keep: bool) -> tuple[Tensor, list[list[int]]]:
        """Every node's hidden state, and each sequence's nodes. `keep` adds them to the forest."""
        children = self._children if keep else dict(self._children)
        self._known, self._keep = len(children), keep
        self._paths: list[list[int]] = []
        self._attention: TreeAttention | None = None
        new: list[tuple[int, int]] = []
        for tokens in sequences:
            path, node = [], _ROOT
            for position, token in enumerate(tokens):
                node = children.setdefault((node, token), len(children))
                if node == self._known + len(new):
                    new.append((token, position))
                path.append(node)
            self._paths.append(path)
        hidden = self._hidden
        if new:
            ids, positions = torch.tensor(new, device=self._model.device).T[:, None]
            output = self._model.base_model(
                input_ids=ids, position_ids=positions, use_cache=False, forest=self
            )
            hidden = torch.cat([hidden, output.last_hidden_state[0]])
        if keep:
            self._hidden = hidden
        return hidden, self._paths

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
        """Attention for one layer. Inputs and output are (token, head, feature)."""
        if self._attention is None:
            self._attention = TreeAttention(self._paths, self._known, query, key.shape[1])
        keys, values = self._extended((layer, "key"), key), self._extended((layer, "value"), value)
        return self._attention(query, keys, values, scale)

    def _extended(self, name: tuple[int, str], new: Tensor) -> Tensor:
        """The known nodes' states, then the new ones'. There is room for the next to follow."""
        known, size = self._known, self._known + len(new)
        if not known and not self._keep:
            return new
        cached = self._cache.get(name, new[:0])
        if len(cached) < size:
            spare = new.new_empty(len(new) + size // 2, *new.shape[1:])
            cached = self._cache[name] = torch.cat([cached[:known], spare])
        cached[known:size] = new
        return cached[:size]
