"""The plain runner: padded batches through any causal or encoder-decoder model."""

from collections.abc import Iterator, Sequence
from inspect import signature
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kgstore.models.batching import Budget
from kgstore.models.runner import Continuation, Step, Tokens

_BATCH_TOKENS = 1024


class PaddedRunner:
    def __init__(self, model: Any, decoder_start: Tokens = ()) -> None:
        self._model = model
        self._decoder_start = decoder_start
        self._budget = Budget(_BATCH_TOKENS, model.device)

    def mean_logprobs(self, items: Sequence[Continuation]) -> Tensor:
        inputs = [Continuation(item.prompt, item.tail[:-1]) for item in items]

        def score(budget: int) -> Tensor:
            pairs = zip(items, self._logprobs(inputs, budget), strict=True)
            return torch.stack([rows[range(len(i.tail)), i.tail].mean() for i, rows in pairs])

        return self._budget.spend(score)

    def start(self, prompts: Sequence[Tokens]) -> Step:
        return _CachedStep(self._model, self._decoder_start, prompts)

    def _logprobs(self, items: Sequence[Continuation], budget: int) -> Iterator[Tensor]:
        """For each item, the distributions after its prompt and after each token of its tail."""
        device = self._model.device
        size = max(1, budget // max(len(item.prompt + item.tail) for item in items))
        for first in range(0, len(items), size):
            batch = items[first : first + size]
            if self._model.config.is_encoder_decoder:
                decoded = [self._decoder_start + item.tail for item in batch]
                inputs = _padded([item.prompt for item in batch], device)
                inputs["decoder_input_ids"] = _padded(decoded, device)["input_ids"]
            else:
                decoded = [item.prompt + item.tail for item in batch]
                inputs = _padded(decoded, device)
            logits = self._model(**inputs, use_cache=False).logits
            for row, item, tokens in zip(logits, batch, decoded, strict=True):
                yield row[len(tokens) - len(item.tail) - 1 : len(tokens)].float().log_softmax(-1)


class _CachedStep:
    """Each call's tails are one token longer than the last call's, and only that token is run."""

    def __init__(self, model: Any, decoder_start: Tokens, prompts: Sequence[Tokens]) -> None:
        self._model = model
        self._decoder_start = decoder_start
        self._prompts = prompts
        self._accepted = signature(model.forward).parameters
        self._rows: dict[tuple[int, Tokens], int] = {}
        self._cache: Any = None

    def __call__(self, items: Sequence[tuple[int, Tokens]]) -> Tensor:
        model, has_encoder = self._model, self._model.config.is_encoder_decoder
        if self._cache is None:
            prompts = [self._prompts[index] for index, _ in items]
            padded = _padded(prompts, model.device, "right" if has_encoder else "left")
            tokens, self._mask = padded["input_ids"], padded["attention_mask"]
            if has_encoder:
                self._encoded = model.get_encoder()(**padded)[0]
                tokens = tokens.new_tensor([self._decoder_start] * len(items))
        else:
            parents = self._mask.new_tensor([self._rows[n, tail[:-1]] for n, tail in items])
            tokens = self._mask.new_tensor([tail[-1:] for _, tail in items])
            self._cache.reorder_cache(parents)
            self._mask = self._mask[parents]
            if has_encoder:
                self._encoded = self._encoded[parents]
            else:
                self._mask = torch.cat([self._mask, torch.ones_like(tokens)], 1)
        given = {"attention_mask": self._mask, "cache": self._cache, "use_cache": True}
        if has_encoder:
            given |= {"decoder_input_ids": tokens, "encoder_outputs": (self._encoded,)}
        else:
            positions = (self._mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
            optional = {"position_ids": positions, "logits_to_keep": 1}
            given |= {name: optional[name] for name in optional.keys() & self._accepted}
            first = self._cache is None
            given = model.prepare_inputs_for_generation(tokens, is_first_iteration=first, **given)
        output = model(**given)
        self._rows = {item: row for row, item in enumerate(items)}
        self._cache = output.cache
        logprobs: Tensor = output.logits[:, -1].float().log_softmax(-1)
        return logprobs


def _padded(
    sequences: Sequence[Tokens], device: torch.device, side: str = "right"
) -> dict[str, Tensor]:
    rows = [torch.tensor(tokens, device=device) for tokens in sequences]
    ids = pad_sequence(rows, batch_first=True, padding_value=-1, padding_side=side)
    return {"input_ids": ids.clamp(min=0), "attention_mask": (ids >= 0).long()}
