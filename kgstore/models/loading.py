"""Loading a language model, with its tokenizer and the runner that suits it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kgstore.models.hardware import configuration, pick_hardware
from kgstore.models.llama import can_fuse
from kgstore.models.llama_files import open_llama
from kgstore.models.packed import PackedRunner
from kgstore.models.runner import Runner, Tokens
from kgstore.models.source import loading


@dataclass(frozen=True)
class LanguageModel:
    network: Any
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
        config = configuration(folder)
        int8 = hardware.quantizes(config)
        if int8 and can_fuse(config) and (llama := open_llama(folder, adapter, hardware)):
            return LanguageModel(*llama, PackedRunner(llama[0], llama[0].head))
        from kgstore.models.pretrained import open_pretrained

        if not int8:
            hardware.report_floats(folder)
        return LanguageModel(*open_pretrained(folder, adapter, hardware, int8=int8))
