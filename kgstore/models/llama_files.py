"""Converting a Llama to int8 once, so that later commands need not import transformers."""

import json
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from kgstore.models.converted import converted, opening
from kgstore.models.hardware import Hardware, configuration
from kgstore.models.int8 import largest_weight
from kgstore.models.llama import Int8Llama, coded, layer_tensors

_VERSION = 1
"""Raise it when a conversion would give other files."""
_WEIGHTS, _TOKENIZER = "model.safetensors", "tokenizer.json"


class SavedTokenizer:
    """What kgstore calls of transformers' tokenizer, by the same names."""

    def __init__(self, tokenizer: Tokenizer, eos_token_id: int | None) -> None:
        self._tokenizer, self.eos_token_id = tokenizer, eos_token_id
        tokenizer.no_padding()
        tokenizer.no_truncation()

    def __len__(self) -> int:
        return int(self._tokenizer.get_vocab_size())

    def encode(self, text: str, add_special_tokens: bool = True, **_: Any) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=add_special_tokens).ids)

    def decode(self, tokens: Sequence[int], skip_special_tokens: bool) -> str:
        return str(self._tokenizer.decode(tokens, skip_special_tokens))

    def batch_decode(self, sequences: Sequence[Sequence[int]]) -> list[str]:
        return list(self._tokenizer.decode_batch(sequences, skip_special_tokens=False))

    def get_added_vocab(self) -> dict[str, int]:
        return {token.content: n for n, token in self._tokenizer.get_added_tokens_decoder().items()}


def open_llama(
    folder: Path, adapter: Path | None, hardware: Hardware
) -> tuple[Int8Llama, SavedTokenizer] | None:
    """None if its tokenizer needs transformers."""
    recipe = "llama", _VERSION, str(hardware.dtype), largest_weight()
    kept = converted(recipe, folder, adapter, lambda out: _convert(folder, adapter, hardware, out))
    if not kept:
        return None
    with opening(kept):
        config = SimpleNamespace(**configuration(kept))
        tokenizer = SavedTokenizer(Tokenizer.from_file(str(kept / _TOKENIZER)), config.end_of_text)
        return Int8Llama(config, load_file(kept / _WEIGHTS)), tokenizer


def _convert(folder: Path, adapter: Path | None, hardware: Hardware, out: Path) -> bool:
    import transformers

    from kgstore.models.networks import load_network

    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
    if not tokenizer.is_fast:
        return False
    tensors: dict[str, Tensor] = {}

    def taken(layer: nn.Module) -> nn.Module:
        tensors.update(layer_tensors(layer))
        return nn.Identity()

    kind = transformers.AutoModelForCausalLM
    network, head = load_network(kind, folder, adapter, hardware, int8=True, in_int8=taken)
    assert head is not None
    embeddings = network.get_input_embeddings().weight
    tensors |= coded("output", head.detach().to(hardware.dtype))
    tensors |= {"embeddings": embeddings, "norm": network.model.norm.weight}
    tensors |= {"frequencies": network.model.rotary_emb.inv_freq.float()}
    tensors |= {} if head is embeddings else {"head": head}
    save_file({name: each.detach().contiguous() for name, each in tensors.items()}, out / _WEIGHTS)
    tokenizer.backend_tokenizer.save(str(out / _TOKENIZER))
    more = {"end_of_text": tokenizer.eos_token_id, "is_encoder_decoder": False}
    (out / "config.json").write_text(json.dumps(network.config.to_dict() | more), encoding="utf-8")
    return True
