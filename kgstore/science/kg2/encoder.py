"""The frozen text encoder. Its word pieces are why KG² works on words it was never trained on."""

from collections.abc import Sequence
from functools import lru_cache
from math import log
from typing import Any

import torch
import transformers
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kgstore.lm.batching import by_length
from kgstore.lm.hardware import pick_dtype
from kgstore.lm.source import ENCODER

_MAX_TOKENS = 128


class TextEncoder:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.piece_vectors: Tensor = network.get_input_embeddings().weight.detach().float().clone()
        self._network = network.eval()
        self._tokenizer = tokenizer
        self._last: dict[str, Tensor] = {}
        self.pieces = lru_cache(100_000)(self._pieces)

    @classmethod
    def load(cls, device: torch.device, precision: str = "auto") -> "TextEncoder":
        folder = ENCODER.folder()
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        network = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32).to(device)
        encoder = cls(network, transformers.AutoTokenizer.from_pretrained(folder))
        network.to(pick_dtype(device, precision))
        return encoder

    def _pieces(self, word: str) -> tuple[int, ...]:
        pieces = self._tokenizer.encode(word, add_special_tokens=False)
        return tuple(pieces or [self._tokenizer.unk_token_id])

    def rarity(self, word: str) -> float:
        """Stands in for IDF without depending on a corpus: pieces are numbered by frequency."""
        pieces = self.pieces(word)
        return 3.5 if len(pieces) > 1 else max(0.2, log(1 + pieces[0] / 1000))

    def encode(self, texts: Sequence[str]) -> Tensor:
        """A unit vector for each text, on the CPU. The last call's are kept: a build asks twice."""
        new = [text for text in dict.fromkeys(texts) if text not in self._last]
        known = self._last | dict(zip(new, self._encode(new), strict=True))
        self._last = {text: known[text] for text in texts}
        return torch.stack([known[text] for text in texts]) if texts else self._encode([])

    @torch.no_grad()
    def _encode(self, texts: Sequence[str]) -> Tensor:
        vectors = torch.empty(len(texts), self.piece_vectors.shape[1])
        if not texts:
            return vectors
        tokens = self._tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)["input_ids"]
        for batch in by_length(tokens):
            rows = [torch.tensor(tokens[place]) for place in batch]
            ids = pad_sequence(rows, batch_first=True, padding_value=-1).to(self._network.device)
            hidden = self._network(input_ids=ids.clamp(min=0), attention_mask=ids >= 0)[0]
            pooled = (hidden.float() * (ids >= 0)[..., None]).sum(1)
            vectors[batch] = torch.nn.functional.normalize(pooled).cpu()
        return vectors
