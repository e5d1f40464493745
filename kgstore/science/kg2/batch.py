"""Many questions' graphs as one disconnected graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from kgstore.science.kg2.features import Features


@dataclass(frozen=True)
class Batch:
    hypothesis: Tensor
    """For each node, the number of its hypothesis in the batch."""
    side: Tensor
    is_predicate: Tensor
    pieces: Tensor
    marks: Tensor
    context: Tensor
    edges: Tensor
    choices: Tensor

    @classmethod
    def of(cls, questions: Sequence[Features], device: torch.device) -> "Batch":
        def joined(arrays: list[NDArray[Any]], dtype: torch.dtype = torch.long) -> Tensor:
            return torch.from_numpy(np.concatenate(arrays)).to(device, dtype)

        first_node = np.cumsum([0, *(len(q.nodes) for q in questions)])
        first_choice = np.cumsum([0, *(len(q.choices) for q in questions)])
        nodes = joined(
            [q.nodes + np.array([first_choice[n], 0, 0]) for n, q in enumerate(questions)]
        )
        return cls(
            hypothesis=nodes[:, 0],
            side=nodes[:, 1],
            is_predicate=nodes[:, 2].bool(),
            pieces=joined([q.pieces for q in questions]),
            marks=joined([q.marks for q in questions]),
            context=joined([q.context for q in questions], torch.float32),
            edges=joined(
                [q.edges + first_node[n] * np.array([1, 1, 0]) for n, q in enumerate(questions)]
            ),
            choices=joined([q.choices for q in questions], torch.float32),
        )
