"""The reader: a language model that scores choices from the question alone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch

from kgstore.core.errors import InputError
from kgstore.hypotheses.stems import stem_of
from kgstore.models.loading import LanguageModel, load_pretrained
from kgstore.models.pool import POOL
from kgstore.models.runner import Continuation
from kgstore.models.source import ModelSource
from kgstore.values.options import HardwareOptions
from kgstore.values.question import Question
from kgstore.values.science import ReaderScores


class Reader:
    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    def check(self, question: Question) -> None:
        longest = max(len(item.prompt + item.tail) for item in self._ask(question))
        if (excess := longest + 2 - self._model.window) > 0:
            raise InputError(
                f"the text is {excess} tokens longer than the reader's limit of "
                f"{self._model.window}. Shorten it, or use another --reader."
            )

    @torch.inference_mode()
    def read(self, questions: Sequence[Question]) -> list[ReaderScores]:
        """The scores of each question's choices in turn. Equal choices score the same."""
        nothing = self._model.encode_prompt("Answer:")
        asked = [item for question in questions for item in self._ask(question)]
        unasked = [item._replace(prompt=nothing) for item in asked]
        distinct = list(dict.fromkeys(asked + unasked))
        scores = self._model.runner.mean_logprobs(distinct).tolist()
        logps = dict(zip(distinct, scores, strict=True))
        return [
            ReaderScores(logps[item], logps[prior], len(item.tail))
            for item, prior in zip(asked, unasked, strict=True)
        ]

    def _ask(self, question: Question) -> list[Continuation]:
        prompt = self._model.encode_prompt(f"Question: {stem_of(question).text}\nAnswer:")
        return [Continuation(prompt, self._model.encode(f" {c}")) for c in question.choices]


@contextmanager
def using_reader(source: ModelSource, options: HardwareOptions) -> Iterator[Reader]:
    with POOL.using(source.loadable("the reader", load_pretrained, options)) as model:
        yield Reader(model)
