"""The reader: a language model that scores choices from the question alone."""

from collections.abc import Sequence

import torch

from kgstore.errors import InputError
from kgstore.lm.loading import LanguageModel, load_pretrained
from kgstore.lm.runner import Continuation
from kgstore.lm.source import ModelSource
from kgstore.options import BuildOptions
from kgstore.progress import log
from kgstore.science.graph import Reading


class Reader:
    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    @classmethod
    def load(cls, source: ModelSource, options: BuildOptions) -> "Reader":
        folder = source.folder()
        log.info("Loading the reader (%s)", source.name)
        return cls(
            load_pretrained(
                folder, source.adapter, device=options.device, precision=options.precision
            )
        )

    def check(self, stem: str, choices: Sequence[str]) -> None:
        longest = max(
            len(item.prompt + item.tail) for item in (self._ask(stem, c) for c in choices)
        )
        if (excess := longest + 2 - self._model.window) > 0:
            raise InputError(
                f"the text is {excess} tokens longer than the reader's limit of "
                f"{self._model.window}. Shorten it, or use another --reader."
            )

    @torch.inference_mode()
    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reading]:
        """The scores of each (stem, choice). Equal pairs score the same."""
        nothing = self._model.encode_prompt("Answer:")
        asked = [self._ask(stem, choice) for stem, choice in pairs]
        unasked = [item._replace(prompt=nothing) for item in asked]
        distinct = list(dict.fromkeys(asked + unasked))
        scores = self._model.runner.mean_logprobs(distinct).tolist()
        logps = dict(zip(distinct, scores, strict=True))
        return [
            Reading(logps[item], logps[prior], len(item.tail))
            for item, prior in zip(asked, unasked, strict=True)
        ]

    def _ask(self, stem: str, choice: str) -> Continuation:
        prompt = self._model.encode_prompt(f"Question: {stem}\nAnswer:")
        return Continuation(prompt, self._model.encode(f" {choice}"))
