"""Loading a language model, with its tokenizer and the runner that suits it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import transformers
from torch import Tensor
from transformers import PreTrainedModel

from kgstore.models.hardware import pick_hardware
from kgstore.models.networks import load_network
from kgstore.models.packed import PackedRunner, can_pack
from kgstore.models.padded import PaddedRunner
from kgstore.models.runner import Runner, Tokens
from kgstore.models.source import loading


@dataclass(frozen=True)
class LanguageModel:
    network: PreTrainedModel
    tokenizer: Any
    runner: Runner
    _tokens_by_test: dict[Callable[[str], bool], frozenset[int]] = field(default_factory=dict)

    @property
    def window(self) -> int:
        """The most tokens it can read at once."""
        return int(getattr(self.network.config, "max_position_embeddings", None) or 2048)

    def tokens_that(self, test: Callable[[str], bool]) -> frozenset[int]:
        """Those whose text passes the test. Kept, as decoding the vocabulary is slow."""
        if test not in self._tokens_by_test:
            texts = self.tokenizer.batch_decode([[token] for token in range(len(self.tokenizer))])
            self._tokens_by_test[test] = frozenset(n for n, text in enumerate(texts) if test(text))
        return self._tokens_by_test[test]

    def encode(self, text: str) -> Tokens:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def encode_prompt(self, text: str) -> Tokens:
        return tuple(self.tokenizer.encode(text, verbose=False))

    def decode(self, tokens: Tokens) -> str:
        return str(self.tokenizer.decode(list(tokens), skip_special_tokens=True))


def load_pretrained(
    folder: Path, adapter: Path | None = None, *, device: str = "auto", precision: str = "auto"
) -> LanguageModel:
    hardware = pick_hardware(device, precision)
    with loading(adapter or folder, "a causal or encoder-decoder language model"):
        config = transformers.AutoConfig.from_pretrained(folder)
        kind: Any = (
            transformers.AutoModelForSeq2SeqLM
            if config.is_encoder_decoder
            else transformers.AutoModelForCausalLM
        )
        if not (int8 := hardware.quantizes(config.to_dict())):
            hardware.report_floats(folder)
        network, head = load_network(kind, folder, adapter, hardware, int8=int8)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    return LanguageModel(network, tokenizer, _runner(network, tokenizer, head))


def _runner(network: PreTrainedModel, tokenizer: Any, head: Tensor | None) -> Runner:
    if head is not None and can_pack(network.config):
        return PackedRunner(network, head.to(network.device))
    if not network.config.is_encoder_decoder:
        return PaddedRunner(network)
    opening = tokenizer(text_target="")["input_ids"][:-1]  # BART's targets begin with <s>
    return PaddedRunner(network, (network.config.decoder_start_token_id, *opening))
