"""Training KG² to rank a question's choices."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kgstore.core.progress import bar
from kgstore.core.streams import batched
from kgstore.science.kg2.batch import Batch
from kgstore.science.kg2.features import Features
from kgstore.science.kg2.network import Network, Shape

_QUESTIONS_PER_STEP = 16
# sigmoid(cosine - 0.5) spans only 0.18 to 0.62, so the loss is a softmax over scaled cosines.
_SHARPNESS = 10.0
# The blank is trained too, or the no-supports control would be a straw man.
_BLANK_WEIGHT = 0.5


class Example(NamedTuple):
    features: Features
    gold: int
    weight: float = 1.0


@dataclass(frozen=True)
class Recipe:
    epochs: int = 4
    learning_rate: float = 2e-3
    seed: int = 0
    shape: Shape = field(default_factory=Shape)


def fit(
    examples: Sequence[Example],
    piece_vectors: Tensor,
    recipe: Recipe,
    after_epoch: Callable[[Network], None],
) -> Network:
    device = piece_vectors.device
    torch.manual_seed(recipe.seed)
    rng = random.Random(recipe.seed)
    network = Network(recipe.shape).to(device)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    steps, done = recipe.epochs * len(examples), 0
    with bar("Training", steps, "question") as progress:
        for _ in range(recipe.epochs):
            network.train()
            for chosen in batched(rng.sample(examples, len(examples)), _QUESTIONS_PER_STEP):
                done += len(chosen)
                share = done / steps
                warm_up_and_decay = min(20 * share, 1.02 - share)
                optimizer.param_groups[0]["lr"] = recipe.learning_rate * warm_up_and_decay
                batch = Batch.of([example.features for example in chosen], device)
                supported, blank = network.cosines(batch, network(batch, piece_vectors))
                loss, blank_loss = _ranking_loss(supported, chosen), _ranking_loss(blank, chosen)
                torch.autograd.backward(loss + _BLANK_WEIGHT * blank_loss)
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
                progress.update(len(chosen))
            after_epoch(network.eval())
    return network


def _ranking_loss(cosines: Tensor, examples: Sequence[Example]) -> Tensor:
    rows = torch.split(cosines, [len(example.features.choices) for example in examples])
    signed = [-row if e.features.negated else row for row, e in zip(rows, examples, strict=True)]
    logits = _SHARPNESS * pad_sequence(signed, batch_first=True, padding_value=-torch.inf)
    gold = torch.tensor([example.gold for example in examples], device=cosines.device)
    weights = cosines.new_tensor([example.weight for example in examples])
    return (torch.nn.functional.cross_entropy(logits, gold, reduction="none") * weights).mean()
