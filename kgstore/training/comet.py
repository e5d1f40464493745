"""Training a COMET adapter on ATOMIC, with a language-model loss and a ranking loss."""

from typing import Any

import torch
from torch import Tensor

from kgstore.commonsense import phrasing
from kgstore.core.errors import InputError
from kgstore.models.hardware import FLOATS
from kgstore.models.loading import LanguageModel, load_pretrained
from kgstore.models.runner import Continuation
from kgstore.training.curriculum import Curriculum
from kgstore.training.examples import Example
from kgstore.training.tuning import Files, Recipe, Tuning, ranking_loss

_TEMPERATURE = 0.7


def train(files: Files, recipe: Recipe, device: str = "auto") -> dict[str, Any]:
    """Train until the budget is spent. Returns what `training.json` holds."""
    curriculum = Curriculum(files, recipe)
    folder, recipe = recipe.pinned()
    model = load_pretrained(folder, device=device, precision=FLOATS)
    if model.network.config.is_encoder_decoder:
        raise InputError(f"{recipe.base} is an encoder-decoder model. Give --base a causal one.")

    def loss_at(step: int) -> tuple[Tensor, int]:
        batch = curriculum.batch(step)
        return _loss(model, batch), sum(len(example.true) for example in batch)

    tuning = Tuning(model.network, files, recipe)
    return tuning.run(loss_at, curriculum.dev_loss(lambda batch: _loss(model, batch)))


def _loss(model: LanguageModel, batch: list[Example]) -> Tensor:
    """Learn to write each true tail and stop; and to score it above the false ones."""
    items = []
    for example in batch:
        text = phrasing.prompt(example.situation, example.relation, example.person)
        prompt = model.encode_prompt(text)
        tails = [*(tail + "." for tail in example.true), *example.true, *example.false]
        items += [Continuation(prompt, model.encode(" " + tail)) for tail in tails]
    sizes = [size for e in batch for size in (len(e.true), len(e.true), len(e.false))]
    scores = torch.split(model.runner.mean_logprobs(items), sizes)
    return ranking_loss(scores[1::3], scores[2::3], _TEMPERATURE) - torch.cat(scores[0::3]).mean()
