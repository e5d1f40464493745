"""The reader: a language model that scores choices, from the question alone and after a passage."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from kgstore.errors import InputError
from kgstore.lm.loading import LanguageModel, load_pretrained
from kgstore.lm.runner import Continuation, Tokens
from kgstore.lm.source import ModelSource
from kgstore.options import BuildOptions
from kgstore.progress import log
from kgstore.science.graph import Reading


class Task(NamedTuple):
    stem: str
    choices: Sequence[str]
    passage: Sequence[str] = ()
    """Sentences, the most relevant first."""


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
        task = Task(stem, choices)
        if (excess := len(self._prompt(task)) - self._room(task)) > 0:
            raise InputError(
                f"the text is {excess} tokens longer than the reader's limit of "
                f"{self._model.window}. Shorten it, or use another --reader."
            )

    @torch.inference_mode()
    def read(self, tasks: Sequence[Task]) -> list[list[Reading]]:
        """For each task, each choice's scores. Equal choices score the same."""
        blank = self._model.encode_prompt("Answer:")
        wanted = [
            [[Continuation(prompt, tail) for prompt in prompts] for tail in self._tails(task)]
            for task in tasks
            for prompts in [(self._prompt(task._replace(passage=())), blank, self._prompt(task))]
        ]
        distinct = list(dict.fromkeys(item for task in wanted for row in task for item in row))
        logps = dict(
            zip(distinct, self._model.runner.mean_logprobs(distinct).tolist(), strict=True)
        )
        return [
            [
                Reading(logps[alone], logps[prior], logps[informed], len(alone.tail))
                for alone, prior, informed in task
            ]
            for task in wanted
        ]

    def _tails(self, task: Task) -> list[Tokens]:
        return [self._model.encode(f" {choice}") for choice in task.choices]

    def _room(self, task: Task) -> int:
        return self._model.window - max(map(len, self._tails(task))) - 2

    def _prompt(self, task: Task) -> Tokens:
        """The best sentence stands next to the question. The worst give way in a small window."""
        passage = "".join(f"{sentence}\n" for sentence in reversed(task.passage))
        tokens = self._model.encode_prompt(f"{passage}Question: {task.stem}\nAnswer:")
        if task.passage and len(tokens) > self._room(task):
            return self._prompt(task._replace(passage=task.passage[:-1]))
        return tokens
