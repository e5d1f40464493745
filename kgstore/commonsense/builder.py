"""Builds commonsense graphs: Eqs. 1 to 6 and 12 of the paper."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean

from kgstore.commonsense import phrasing
from kgstore.commonsense.events import beginning_and_end
from kgstore.commonsense.growing import grow
from kgstore.commonsense.model import KnowledgeModel
from kgstore.commonsense.planning import Plan
from kgstore.commonsense.wording import Asked, Cast
from kgstore.core.errors import InputError
from kgstore.core.streams import batched
from kgstore.values.commonsense import CommonsenseGraph, Generated
from kgstore.values.options import CommonsenseOptions
from kgstore.values.question import Question
from kgstore.values.relations import RELATIONS, SOCIAL
from kgstore.values.results import SCORE_DIGITS

_FEELINGS = ("xReact", "oReact")
_WORDS_OF_A_NAME = 4


class Builder:
    def __init__(
        self, model: KnowledgeModel, options: CommonsenseOptions, *, emotions: bool = False
    ) -> None:
        self._model = model
        self._format = model.format
        self._options = options
        self._emotions = emotions

    def check(self, context: str, asked: Asked, choices: Sequence[str] = ("",)) -> None:
        """Refuse what the model could read only by cutting it."""
        prompts = [self._format.prompt(context, RELATIONS[name], asked.cast) for name in SOCIAL]
        prompts += self._prompts(context, asked)
        tails = [self._format.write(choice, asked.cast) for choice in choices]
        if excess := max(self._model.excess_tokens(p, t) for p in prompts for t in tails):
            raise InputError(
                f"the text is {excess} tokens longer than the model's limit of "
                f"{self._model.language_model.window}. Shorten it, or use another --model."
            )

    def infer(self, plans: Sequence[Plan], known: Generated) -> list[CommonsenseGraph]:
        """Graphs of inferences alone. What is `known` is not generated again."""
        return grow(self._model, self._options, plans, known)

    def build(
        self, questions: Sequence[Question], plans: Sequence[Plan], known: Generated
    ) -> list[CommonsenseGraph]:
        graphs = self.infer(plans, known)
        pairs, lengths = [], []
        for question, (_, asked, *_), graph in zip(questions, plans, graphs, strict=True):
            if asked.is_between:
                pairs += (endings := self._towards_the_end(question, asked, graph))
                lengths.append((self._model.tokens_in(endings[0][1]),) * len(question.choices))
                continue
            tails = [self._tail(choice, asked) for choice in question.choices]
            lengths.append(tuple(map(self._model.tokens_in, tails)))
            situations = (question.context, *(node.text for node in graph.inferences))
            for prompts in (
                self._prior_prompts(question, asked),
                *(self._prompts(situation, asked) for situation in situations),
            ):
                pairs += [(prompt, tail) for tail in tails for prompt in prompts]
        groups = batched(self._model.score(pairs), len(_FEELINGS) if self._emotions else 1)
        scores = (round(fmean(group), SCORE_DIGITS) for group in groups)
        scored = []
        for tokens, graph in zip(lengths, graphs, strict=True):
            priors, *logps = (
                tuple(islice(scores, len(tokens))) for _ in range(2 + len(graph.inferences))
            )
            scored.append(replace(graph, priors=priors, logps=tuple(logps), lengths=tokens))
        return scored

    def _towards_the_end(
        self, question: Question, asked: Asked, graph: CommonsenseGraph
    ) -> list[tuple[str, str]]:
        """A model reads forwards, so what happened in between is scored by the end that follows."""
        beginning, end = beginning_and_end(question.context)
        later, tail = RELATIONS["isBefore"], self._tail(end, asked)
        starts = (beginning, *(node.text for node in graph.inferences))
        situations = [""] * len(question.choices)  # for the priors
        situations += [f"{start} {choice}" for start in starts for choice in question.choices]
        return [(self._format.prompt(each, later, asked.cast), tail) for each in situations]

    def _prior_prompts(self, question: Question, asked: Asked) -> list[str]:
        """With no context to take away, short choices lose the question: common words would win."""
        short = all(len(choice.split()) <= _WORDS_OF_A_NAME for choice in question.choices)
        if asked.follows and short and not (question.context or asked.relation):
            asked = replace(asked, question="What is it?")
        return self._prompts("", asked)

    def _prompts(self, situation: str, asked: Asked) -> list[str]:
        """A choice's score is the mean over these."""
        if self._emotions:
            cast = Cast(asked.subject, asked.subject, asked.cast.named)
            return [self._format.prompt(situation, RELATIONS[r], cast) for r in _FEELINGS]
        if asked.relation:
            return [self._format.prompt(situation, asked.relation, asked.cast)]
        return [self._format.free_prompt(situation, asked.question, asked.cast)]

    def _tail(self, choice: str, asked: Asked) -> str:
        if asked.relation:
            choice = phrasing.fit_tail(choice, asked.relation, asked.subject, asked.cast.named)
        return self._format.write(choice, asked.cast)
