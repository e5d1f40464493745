"""Training a COMET adapter: LoRA on ATOMIC, with a language-model loss and a ranking loss."""

import json
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import peft
import peft.helpers
import torch
from safetensors.torch import save
from torch import Tensor

from kgstore.commonsense.atomic import read_atomic
from kgstore.commonsense.examples import Example, Examples
from kgstore.errors import InputError
from kgstore.lm.loading import LanguageModel, load_pretrained
from kgstore.lm.runner import Continuation
from kgstore.progress import bar, log
from kgstore.runtime import hub

_CHECKPOINT = "checkpoint.pt"
_CHECKPOINT_SECONDS = 120
_WARM_UP_STEPS = 20
_RANKING_TEMPERATURE = 0.7


@dataclass(frozen=True)
class Recipe:
    base: str
    """The causal language model to adapt: a folder or a hub name."""
    revision: str | None
    """The base model's commit on the hub."""
    minutes: float
    """The time budget, counted over all resumed runs."""
    steps: int | None = None
    """A step budget. The learning rate then follows steps, not time, so a run repeats exactly."""
    seed: int = 0
    rank: int = 8
    learning_rate: float = 7e-4
    events_per_step: int = 8


def train(data: Path, out: Path, recipe: Recipe, device: str = "auto") -> dict[str, Any]:
    """Train until the budget is spent, resuming from `out`. Returns what `training.json` holds."""
    examples = Examples(read_atomic(data), recipe.seed)
    files = hub.fetch(recipe.base, recipe.revision)
    base_name = recipe.base if files.revision else str(files.folder)
    recipe = replace(recipe, base=base_name, revision=files.revision)
    out.mkdir(parents=True, exist_ok=True)
    base = load_pretrained(files.folder, device=device)
    if base.network.config.is_encoder_decoder:
        raise InputError(f"{recipe.base} is an encoder-decoder model. Give --base a causal one.")
    torch.manual_seed(recipe.seed)
    lora = peft.LoraConfig(
        r=recipe.rank,
        lora_alpha=2 * recipe.rank,
        target_modules="all-linear",
        fan_in_fan_out=base.network.config.model_type == "gpt2",
    )
    adapted = peft.get_peft_model(base.network, lora)
    weights = [weight for weight in adapted.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, weight_decay=0, fused=True)
    record = _resume(out, adapted, optimizer, {**asdict(recipe), "data": data.name})

    saved = time.monotonic()
    with bar("Training", 100, "%") as progress:
        while (spent := _budget_spent(record, recipe)) < 1:
            started = time.monotonic()
            batch = examples.batch(record["steps_done"], recipe.events_per_step)
            warm_up = min(1, (record["steps_done"] + 1) / _WARM_UP_STEPS)
            decay = 1 - (record["steps_done"] / recipe.steps if recipe.steps else spent)
            optimizer.param_groups[0]["lr"] = recipe.learning_rate * warm_up * decay
            with peft.helpers.disable_input_dtype_casting(adapted):  # autocast does it for less
                loss = _loss(base, batch)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            record["steps_done"] += 1
            record["tuples"] += sum(len(example.true) for example in batch)
            record["loss"] += (loss.item() - record["loss"]) / min(record["steps_done"], 50)
            record["seconds"] += time.monotonic() - started
            progress.set_postfix(step=record["steps_done"], loss=record["loss"], refresh=False)
            progress.update(min(100, int(100 * _budget_spent(record, recipe))) - progress.n)
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                _save(out, adapted, optimizer, record)
                saved = time.monotonic()
    _save(out, adapted, optimizer, record)
    return record


def _budget_spent(record: dict[str, Any], recipe: Recipe) -> float:
    by_steps = record["steps_done"] / recipe.steps if recipe.steps else 0
    return float(max(by_steps, record["seconds"] / (60 * recipe.minutes)))


def _loss(model: LanguageModel, batch: list[Example]) -> Tensor:
    """Learn to write each true tail and stop; and to score it above the false ones."""
    items = []
    for example in batch:
        prompt = model.encode_prompt(example.prompt)
        tails = [*(tail + "." for tail in example.true), *example.true, *example.false]
        items += [Continuation(prompt, model.encode(" " + tail)) for tail in tails]
    sizes = [size for e in batch for size in (len(e.true), len(e.true), len(e.false))]
    with torch.autocast(
        model.network.device.type, torch.bfloat16, enabled=model.network.dtype == torch.bfloat16
    ):
        scores = torch.split(model.runner.mean_logprobs(items), sizes)
    ranking = [
        torch.nn.functional.softplus(
            (false / _RANKING_TEMPERATURE).logsumexp(0) - true / _RANKING_TEMPERATURE
        )
        for true, false in zip(scores[1::3], scores[2::3], strict=True)
        if len(false)
    ]
    writing = -torch.cat(scores[0::3]).mean()
    return writing + torch.cat(ranking).mean() if ranking else writing


def _resume(
    out: Path, adapted: Any, optimizer: torch.optim.Optimizer, recipe: dict[str, Any]
) -> dict[str, Any]:
    if not (out / _CHECKPOINT).exists():
        return {**recipe, "steps_done": 0, "tuples": 0, "seconds": 0.0, "loss": 0.0}
    checkpoint = torch.load(out / _CHECKPOINT, map_location="cpu", weights_only=True)
    record = checkpoint["record"]
    if changed := [
        key for key in recipe.keys() - {"minutes", "steps"} if record[key] != recipe[key]
    ]:
        raise InputError(
            f"{out} holds a run with another {' and '.join(sorted(changed))}. "
            "Repeat its options to resume it, or choose another --out."
        )
    log.info("Resuming after step %d", record["steps_done"])
    peft.set_peft_model_state_dict(adapted, checkpoint["weights"])
    optimizer.load_state_dict(checkpoint["optimizer"])
    return {**record, **recipe}


def _save(
    out: Path, adapted: Any, optimizer: torch.optim.Optimizer, record: dict[str, Any]
) -> None:
    weights = peft.get_peft_model_state_dict(adapted, save_embedding_layers=False)
    partial = out / "partial"
    torch.save({"record": record, "weights": weights, "optimizer": optimizer.state_dict()}, partial)
    partial.replace(out / _CHECKPOINT)
    partial.write_bytes(save({name: weight.half() for name, weight in weights.items()}))
    partial.replace(out / "adapter_model.safetensors")
    lora = adapted.peft_config["default"]
    config = {
        "peft_type": "LORA",
        "base_model_name_or_path": record["base"],
        "revision": record["revision"],
        "r": lora.r,
        "lora_alpha": lora.lora_alpha,
        "fan_in_fan_out": lora.fan_in_fan_out,
        "target_modules": sorted({name.rsplit(".", 1)[-1] for name in lora.target_modules}),
    }
    for name, content in (("adapter_config.json", config), ("training.json", record)):
        (out / name).write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
