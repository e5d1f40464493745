"""Training a LoRA adapter within a budget, resumably; and the loss that ranks choices."""

import json
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import peft
import peft.helpers
import torch
from safetensors.torch import load_file, save
from torch import Tensor

from kgstore.core.errors import InputError, SetupError
from kgstore.core.progress import bar, log
from kgstore.models.int8 import kernels_work
from kgstore.models.source import ADAPTER_FILE
from kgstore.runtime import hub
from kgstore.runtime.saving import replacement, save_text
from kgstore.training.frozen import freeze_below, quantize_base

_CHECKPOINT = "checkpoint.pt"
_CHECKPOINT_SECONDS = 120
_WARM_UP_STEPS = 20
_DEV_CHECKS = 4


@dataclass(frozen=True)
class Recipe:
    base: str
    """The model to adapt: a folder or a hub name."""
    minutes: float
    """The time budget, counted over all resumed runs."""
    revision: str | None = None
    """The base model's commit on the hub."""
    steps: int | None = None
    """A step budget. The learning rate then follows steps, not time, so a run repeats exactly."""
    seed: int = 0
    rank: int = 8
    learning_rate: float = 7e-4
    events_per_step: int = 8
    others_per_step: int = 10
    """Heads along the relations beyond ATOMIC's nine, if the data has any."""
    layers: int | None = None
    """How many of the last layers learn. By default, all."""
    int8: bool = False
    """Whether the base model computes in int8, forwards and backwards."""
    hard_negatives: bool = False
    """Whether half of the random false tails come from events that share a word."""

    def pinned(self) -> tuple[Path, "Recipe"]:
        """The base model's folder, and the recipe with that model named for good."""
        files = hub.fetch(self.base, self.revision)
        name = self.base if files.revision else str(files.folder)
        return files.folder, replace(self, base=name, revision=files.revision)


class Files(NamedTuple):
    data: tuple[Path, ...]
    """The tuples to train on."""
    out: Path
    dev: Path | None = None
    """ATOMIC events that choose the checkpoint."""
    start: Path | None = None
    """An earlier run's folder, whose weights this one begins with."""


class Tuning:
    """One run, which resumes from the checkpoint in `out`."""

    def __init__(self, network: Any, files: Files, recipe: Recipe, **more: object) -> None:
        """`more` goes into the record, and like the recipe must not change on resuming."""
        data, out, _, start = files
        torch.manual_seed(recipe.seed)
        lora = peft.LoraConfig(
            r=recipe.rank,
            lora_alpha=2 * recipe.rank,
            target_modules="all-linear",
            fan_in_fan_out=network.config.model_type == "gpt2",
        )
        self._network, self._out, self._recipe = network, out, recipe
        self._adapted: Any = peft.get_peft_model(network, lora)
        if recipe.layers:
            freeze_below(network, recipe.layers)
        self._weights = [weight for weight in self._adapted.parameters() if weight.requires_grad]
        self._optimizer = torch.optim.AdamW(self._weights, weight_decay=0, fused=True)
        names = ", ".join(path.name for path in data)
        self._record: dict[str, Any] = {**asdict(recipe), "data": names, **more}
        out.mkdir(parents=True, exist_ok=True)
        if (out / _CHECKPOINT).exists():
            self._resume()
        else:
            self._record |= {"steps_done": 0, "tuples": 0, "seconds": 0.0, "loss": 0.0}
            self._record |= {"dev_losses": {}, "started_from": start and self._start_from(start)}
        if recipe.int8:
            if network.device.type != "cpu" or not kernels_work():
                raise SetupError("Training in int8 needs an x86 CPU with AVX2. Leave --int8 out.")
            quantize_base(network)

    def run(
        self, loss_at: Callable[[int], tuple[Tensor, int]], dev_loss: Callable[[], float] | None
    ) -> dict[str, Any]:
        """Train until the budget is spent. `loss_at` a step gives its loss and how many tuples it
        saw. The adapter kept is the best by `dev_loss`, or else the last. Returns the record."""
        record, saved, checked = self._record, time.monotonic(), -1
        # Autocast does the casting for less than PEFT does.
        with (
            peft.helpers.disable_input_dtype_casting(self._adapted),
            bar("Training", 100, "%") as progress,
        ):
            while True:
                spent = self._spent()
                if dev_loss and int(spent * _DEV_CHECKS) > checked:
                    checked = int(spent * _DEV_CHECKS)
                    self._keep_if_best(dev_loss)
                if spent >= 1 or time.monotonic() - saved > _CHECKPOINT_SECONDS:
                    self._save(with_adapter=not dev_loss)
                    saved = time.monotonic()
                if spent >= 1:
                    return record
                self._step(loss_at)
                progress.set_postfix(step=record["steps_done"], loss=record["loss"], refresh=False)
                progress.update(int(100 * self._spent()) - progress.n)

    def _spent(self) -> float:
        record, recipe = self._record, self._recipe
        by_steps = record["steps_done"] / recipe.steps if recipe.steps else 0
        return float(min(1, max(by_steps, record["seconds"] / (60 * recipe.minutes))))

    def _autocast(self) -> torch.autocast:
        device, dtype = self._network.device, self._network.dtype
        return torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16)

    def _step(self, loss_at: Callable[[int], tuple[Tensor, int]]) -> None:
        record, recipe, started = self._record, self._recipe, time.monotonic()
        step = record["steps_done"]
        warm_up = min(1, (step + 1) / _WARM_UP_STEPS)
        decay = 1 - (step / recipe.steps if recipe.steps else self._spent())
        self._optimizer.param_groups[0]["lr"] = recipe.learning_rate * warm_up * decay
        with self._autocast():
            loss, tuples = loss_at(step)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()
        record["steps_done"] += 1
        record["tuples"] += tuples
        record["loss"] += (loss.item() - record["loss"]) / min(step + 1, 50)
        record["seconds"] += time.monotonic() - started

    def _keep_if_best(self, dev_loss: Callable[[], float]) -> None:
        with torch.no_grad(), self._autocast():
            loss = dev_loss()
        losses, step = self._record["dev_losses"], self._record["steps_done"]
        log.info("Dev loss after step %d: %.3f", step, loss)
        best = loss <= min(losses.values(), default=math.inf)
        losses[str(step)] = loss
        self._save(with_adapter=best)

    def _start_from(self, folder: Path) -> dict[str, Any]:
        """Take over an earlier run's weights. Returns its record."""
        try:
            earlier = json.loads((folder / "training.json").read_text(encoding="utf-8"))
            weights = load_file(folder / ADAPTER_FILE)
        except (OSError, ValueError) as error:
            raise InputError(f"{folder} is not a folder that `kgstore train` wrote.") from error
        if any(earlier.get(key) != self._record[key] for key in ("base", "rank")):
            raise InputError(f"{folder} has another base or rank. Give its --base and --rank.")
        peft.set_peft_model_state_dict(self._adapted, weights)
        return dict(earlier)

    def _resume(self) -> None:
        checkpoint = torch.load(self._out / _CHECKPOINT, map_location="cpu", weights_only=True)
        asked = self._record
        record = asdict(Recipe(asked["base"], asked["minutes"])) | checkpoint["record"]
        if changed := [k for k in asked.keys() - {"minutes", "steps"} if record[k] != asked[k]]:
            raise InputError(
                f"{self._out} holds a run with another {' and '.join(sorted(changed))}. "
                "Repeat its options to resume it, or choose another --out."
            )
        log.info("Resuming after step %d", record["steps_done"])
        peft.set_peft_model_state_dict(self._adapted, checkpoint["weights"])
        self._optimizer.load_state_dict(checkpoint["optimizer"])
        self._record = {**record, **asked}

    def _save(self, *, with_adapter: bool) -> None:
        out, record = self._out, self._record
        weights = peft.get_peft_model_state_dict(self._adapted, save_embedding_layers=False)
        if with_adapter:
            with replacement(out / ADAPTER_FILE) as target:
                target.write_bytes(save({name: weight.half() for name, weight in weights.items()}))
        state = {"record": record, "weights": weights, "optimizer": self._optimizer.state_dict()}
        with replacement(out / _CHECKPOINT) as target:
            torch.save(state, target)
        lora = self._adapted.peft_config["default"]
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
            save_text(out / name, json.dumps(content, indent=2) + "\n")


def ranking_loss(trues: Sequence[Tensor], falses: Sequence[Tensor], temperature: float) -> Tensor:
    """The mean cross-entropy of each true score against its example's false ones."""
    losses = [
        torch.nn.functional.softplus((false / temperature).logsumexp(0) - true / temperature)
        for true, false in zip(trues, falses, strict=True)
        if len(false)
    ]
    return torch.cat(losses).mean() if losses else 0 * trues[0].sum()
