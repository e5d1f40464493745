"""The frozen text encoder. Its word pieces are why KG² works on words it was never trained on."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from math import log
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kgstore.models.engines.engine import Engine, Floats
from kgstore.models.engines.opening import open_engine
from kgstore.models.hardware import pick_hardware
from kgstore.models.pool import POOL
from kgstore.models.source import ENCODER, encoder, loading
from kgstore.values.options import HardwareOptions

if TYPE_CHECKING:
    from torch import Tensor

_MAX_TOKENS = 128
_WINDOW = 256  # as the default encoder is published


class TextEncoder:
    def __init__(self, engine: Engine, device: str) -> None:
        self._engine = engine
        self._device = device
        self._last: dict[str, Floats] = {}
        self.pieces = lru_cache(100_000)(self._pieces)

    @classmethod
    def load(cls, options: HardwareOptions) -> "TextEncoder":
        """A copy of the caller's own, for training and measuring."""
        return ENCODER.load("the text encoder", load_encoder, options)

    @cached_property
    def piece_vectors(self) -> "Tensor":
        import torch

        return torch.tensor(self._engine.pieces(), device=self._device)

    def _pieces(self, word: str) -> tuple[int, ...]:
        tokenizer = self._engine.tokenizer
        pieces = tokenizer.encode(word, add_special_tokens=False).ids
        return tuple(pieces or [tokenizer.token_to_id("[UNK]") or 0])

    def rarity(self, word: str) -> float:
        """Stands in for IDF without depending on a corpus: pieces are numbered by frequency."""
        pieces = self.pieces(word)
        return 3.5 if len(pieces) > 1 else max(0.2, log(1 + pieces[0] / 1000))

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text. The last call's are kept: a build asks twice."""
        new = [text for text in dict.fromkeys(texts) if text not in self._last]
        known = self._last | dict(zip(new, self._encoded(new, _MAX_TOKENS, 0), strict=True))
        self._last = {text: known[text] for text in texts}
        return np.array([known[text] for text in texts], np.float32)

    def encode_tuples(self, tuples: Sequence[str]) -> Floats:
        return self.encode([text.strip("()").replace(";", "") for text in tuples])

    def encode_whole(self, texts: Sequence[str]) -> Floats:
        """Like `encode`, for texts of any length: the mean over all of their windows."""
        return self._encoded(texts, min(_WINDOW, self._engine.traits.window), None)

    def _encoded(self, texts: Sequence[str], window: int, further: int | None) -> Floats:
        self._engine.tokenizer.enable_truncation(window)
        firsts = [self._engine.tokenizer.encode(text) for text in texts]
        windows = [[first, *first.overflowing[:further]] for first in firsts]
        rows = iter(self._engine.run([each for own in windows for each in own]))
        sums = [np.sum([next(rows) for _ in own], axis=0) for own in windows]
        return np.array([row / np.linalg.norm(row) for row in sums], np.float32)


def using_encoder(
    options: HardwareOptions, name: str | None = None
) -> AbstractContextManager[TextEncoder]:
    """By default, the one that KG² was trained with."""
    return POOL.using(encoder(name).loadable("the text encoder", load_encoder, options))


def load_encoder(
    folder: Path, _adapter: Path | None = None, *, device: str = "auto", precision: str = "auto"
) -> TextEncoder:
    hardware = pick_hardware(device, precision)
    with loading(folder, "the hub's copy of it"):
        return TextEncoder(open_engine(folder, None, "meaning", hardware), hardware.device)
