"""The engine for any architecture, for GPUs, and for training."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, cast

import torch
import transformers
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from kgstore.models.batching import Budget
from kgstore.models.engines.engine import Floats, Task, Traits, batches, plain
from kgstore.models.hardware import Hardware
from kgstore.models.networks import load_network

_BATCH_TOKENS = 1024
_KINDS = {
    "labels": transformers.AutoModelForSequenceClassification,
    "spans": transformers.AutoModelForQuestionAnswering,
    "meaning": transformers.AutoModel,
}


@dataclass
class _Tokens:
    ids: list[int]
    type_ids: list[int]

    def __len__(self) -> int:
        return len(self.ids)


class _PythonTokenizer:
    """What the judge asks of `tokenizers`, for the few models that have no form for it."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._options = {"split_special_tokens": True, "return_token_type_ids": True}

    def enable_truncation(self, most: int, direction: str) -> None:
        self._tokenizer.truncation_side, self._tokenizer.model_max_length = direction, most
        self._options["truncation"] = True

    def encode(self, first: str, second: str | None) -> _Tokens:
        found = self._tokenizer(first, second, **self._options)
        return _Tokens(found["input_ids"], found["token_type_ids"])


class TorchEngine:
    def __init__(self, network: Any, tokenizer: Any, task: Task) -> None:
        self.network, self.task = network.eval(), task
        native = getattr(tokenizer, "backend_tokenizer", None)
        self.tokenizer = plain(native) if native else cast(Tokenizer, _PythonTokenizer(tokenizer))
        self.traits = Traits(
            int(tokenizer.model_max_length),
            {name.lower(): place for place, name in network.config.id2label.items()},
            "token_type_ids" in tokenizer.model_input_names,
            tokenizer.pad_token_id or 0,
        )
        self._budget = Budget(_BATCH_TOKENS, network.device)

    @classmethod
    def load(
        cls, folder: Path, adapter: Path | None, task: Task, hardware: Hardware
    ) -> "TorchEngine":
        network = load_network(_KINDS[task], folder, adapter, hardware, int8=False).module
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        if task != "labels" and not hasattr(tokenizer, "backend_tokenizer"):
            raise ValueError("its tokenizer has no form for the `tokenizers` library")
        if network.config.model_type == "deberta-v2":
            _spare_work(network.base_model.encoder.layer, task)
        return cls(network, tokenizer, task)

    def pieces(self) -> Floats:
        vectors: Floats = self.network.get_input_embeddings().weight.detach().float().cpu().numpy()
        return vectors

    @torch.inference_mode()
    def run(self, texts: Sequence[Encoding]) -> list[Floats]:
        return [output.cpu().numpy() for output in self.outputs(texts)]

    def outputs(self, texts: Sequence[Encoding]) -> list[Tensor]:
        """Differentiable."""
        return self._budget.spend(partial(self._outputs, texts))

    def _outputs(self, texts: Sequence[Encoding], budget: int) -> list[Tensor]:
        found: dict[int, Tensor] = {}
        for places, *arrays in batches(texts, self.traits, budget):
            ids, types, mask = (torch.from_numpy(a).to(self.network.device) for a in arrays)
            typed = {"token_type_ids": types} if self.traits.typed else {}
            output = self.network(input_ids=ids, attention_mask=mask, **typed)
            if self.task == "spans":
                rows = torch.stack([output.start_logits, output.end_logits], 2)
            elif self.task == "meaning":
                rows = (output.last_hidden_state.float() * mask[..., None]).sum(1)
            else:
                rows = output.logits
            found.update(zip(places, rows.float(), strict=True))
        return [found[place] for place in range(len(texts))]


def _spare_work(layers: Any, task: Task) -> None:
    for layer in layers:
        if hasattr(attention := layer.attention.self, "pos_ebd_size"):
            attention.register_forward_pre_hook(_near_positions_only, with_kwargs=True)
    if task == "labels" and len(layers) > 1:  # which are read from the first token alone
        layers[-1].attention.output.register_forward_pre_hook(
            lambda _, states: tuple(state[:, :1] for state in states)
        )


def _near_positions_only(
    attention: Any, arguments: tuple[Any, ...], named: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """DeBERTa scores 512 distances for each token. A short text has few, and gets just those."""
    table = named["rel_embeddings"]
    middle = len(table) // 2
    attention.pos_ebd_size = span = min(middle, arguments[0].shape[1])
    return arguments, {**named, "rel_embeddings": table[middle - span : middle + span]}
