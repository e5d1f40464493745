"""What COMET's and the judge's training share: ATOMIC's batches, and learning to rank."""

from collections.abc import Callable, Sequence
from statistics import fmean

import torch
from torch import Tensor

from kgstore.training.atomic import read_atomic
from kgstore.training.examples import Example, Examples
from kgstore.training.tuning import Files, Recipe

_DEV_BATCHES, _DEV_BATCH_EVENTS = 6, 16


class Curriculum:
    def __init__(self, files: Files, recipe: Recipe) -> None:
        hard = recipe.hard_negatives
        self._events = recipe.events_per_step
        self._train = Examples(read_atomic(files.data), recipe.seed, hard=hard)
        self._dev = files.dev and Examples(read_atomic(files.dev), seed=0, hard=hard)

    def batch(self, step: int) -> list[Example]:
        return self._train.batch(step, self._events)

    def dev_loss(self, loss: Callable[[list[Example]], Tensor]) -> Callable[[], float] | None:
        """What measures this loss on a fixed sample of the dev events, if there are any."""
        if not self._dev:
            return None
        batches = [self._dev.batch(n, _DEV_BATCH_EVENTS) for n in range(_DEV_BATCHES)]
        return lambda: fmean(loss(batch).item() for batch in batches)


def ranking_loss(trues: Sequence[Tensor], falses: Sequence[Tensor], temperature: float) -> Tensor:
    """The mean cross-entropy of each true score against its example's false ones."""
    losses = [
        torch.nn.functional.softplus((false / temperature).logsumexp(0) - true / temperature)
        for true, false in zip(trues, falses, strict=True)
        if len(false)
    ]
    return torch.cat(losses).mean() if losses else 0 * trues[0].sum()
