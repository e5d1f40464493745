"""Learning to rank."""

from collections.abc import Sequence

import torch
from torch import Tensor


def ranking_loss(trues: Sequence[Tensor], falses: Sequence[Tensor], temperature: float) -> Tensor:
    """The mean cross-entropy of each true score against its example's false ones."""
    losses = [
        torch.nn.functional.softplus((false / temperature).logsumexp(0) - true / temperature)
        for true, false in zip(trues, falses, strict=True)
        if len(false)
    ]
    return torch.cat(losses).mean() if losses else 0 * trues[0].sum()
