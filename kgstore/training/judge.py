"""Training the judge to rank choices: on questions made from ATOMIC, and on science questions."""

import random
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import softplus

from kgstore.commonsense import phrasing
from kgstore.hypotheses.stems import stem_of
from kgstore.models.encoder import TextEncoder
from kgstore.models.engines.in_torch import TorchEngine
from kgstore.models.hardware import FLOATS, pick_hardware
from kgstore.models.judge import Judge
from kgstore.models.pool import POOL
from kgstore.models.source import loading
from kgstore.pipeline.pipeline import Pipeline
from kgstore.science import weighing
from kgstore.store.database import Database, Login
from kgstore.store.science import read_graphs
from kgstore.training.curriculum import Curriculum
from kgstore.training.examples import Example
from kgstore.training.questions import labelled
from kgstore.training.tuning import Files, Recipe, Tuning, ranking_loss
from kgstore.values.options import BuildOptions
from kgstore.values.question import Question
from kgstore.values.relations import PERSON

_TEMPERATURE = 3.0
_SIGNS = 0.25
_QUESTIONS_PER_STEP = 4
_CONNECTIVES = {"isAfter": phrasing.CAUSE, "isBefore": phrasing.EFFECT}
_SHARE_ASKED = 0.8

Ranked = list[tuple[str, str]]
"""The (premise, statement) of each of a question's choices, the right one first."""


class _Science:
    """Questions with the evidence in their stored graphs. The files take turns."""

    def __init__(self, files: list[list[Question]], options: BuildOptions, seed: int) -> None:
        self._files = [random.Random(seed).sample(file, len(file)) for file in files]
        self._encoder = TextEncoder.load(options)
        self._database = Database(Login.from_environment())
        self._pipeline = Pipeline(self._database, options, embed=False)

    def close(self) -> None:
        POOL.close_processes()
        self._database.close()

    def batch(self, step: int) -> list[Ranked]:
        places = range(step * _QUESTIONS_PER_STEP, (step + 1) * _QUESTIONS_PER_STEP)
        turns = [(self._files[p % len(self._files)], p // len(self._files)) for p in places]
        questions = [file[n % len(file)] for file, n in turns]
        self._pipeline.store(questions)
        stored = self._pipeline.graphs(questions)
        keys = [stored[question.key]["kg_key"] for question in questions]
        batch = []
        for question, graph in zip(questions, read_graphs(self._database, keys), strict=True):
            if not graph.negated:
                claims = [(h.text, [s.text for s in h.supports]) for h in graph.hypotheses]
                lead, gold = stem_of(question).lead, question.labels.index(question.gold)
                pairs = [
                    weighing.judge_pair(lead, claim, [supports[n] for n in weighing.evidence(near)])
                    for (claim, supports), near in zip(
                        claims, weighing.similarities(claims, self._encoder), strict=True
                    )
                ]
                batch.append([pairs.pop(gold), *pairs])
        return batch


def train(
    files: Files, science: Mapping[str, Iterable[Question]], recipe: Recipe, options: BuildOptions
) -> dict[str, Any]:
    """Train until the budget is spent. Returns what `training.json` holds."""
    curriculum = Curriculum(files, recipe)
    sets = [labelled(name, questions) for name, questions in science.items()]
    folder, recipe = recipe.pinned()
    with loading(folder, "an entailment model"):
        engine = TorchEngine.load(folder, None, "labels", pick_hardware(options.device, FLOATS))
    loss = partial(_loss, engine, Judge(engine))
    with ExitStack() as stack:
        exams = stack.enter_context(closing(_Science(sets, options, recipe.seed))) if sets else None

        def loss_at(step: int) -> tuple[Tensor, int]:
            social = _social(curriculum.batch(step))
            with torch.autocast(engine.network.device.type, enabled=False):
                asked = exams.batch(step) if exams else []
            losses = [loss(batch) for batch in (social, asked) if batch]
            nothing = torch.zeros((), requires_grad=True)  # a step may draw no false tail
            return torch.stack(losses or [nothing]).mean(), len(social)

        names = [Path(name).name for name in science]
        tuning = Tuning(engine.network, files, recipe, science=names)
        return tuning.run(loss_at, curriculum.dev_loss(lambda batch: loss(_social(batch))))


def _social(batch: list[Example]) -> list[Ranked]:
    return [_quizzed(example) for example in batch if example.false]


def _quizzed(example: Example) -> Ranked:
    """As the critic reads it, against its story; or as a choice of a question that has none."""
    relation, story = example.relation, phrasing.as_sentence(example.situation)
    tails = (example.true[0], *example.false)
    stated = [phrasing.claim(tail, relation, example.person) for tail in tails]
    if relation.about != PERSON and random.Random(repr(example)).random() < _SHARE_ASKED:
        if connective := _CONNECTIVES.get(relation.name):
            return [(story, phrasing.as_sentence(f"{connective} {tail}")) for tail in tails]
        if head := phrasing.capitalized(example.person):
            return [("", text.replace("This ", f"{head} ", 1)) for text in stated]
    return [(story, text) for text in stated]


def _loss(engine: TorchEngine, judge: Judge, batch: list[Ranked]) -> Tensor:
    """Rank the right choice first. The critic has no rivals to compare, so put it above 0 too."""
    logits = torch.stack(engine.outputs(judge.encoded([p for pairs in batch for p in pairs])))
    margins = logits[:, judge.entails] - logits[:, judge.contradicts]
    scores = torch.split(margins, [size for pairs in batch for size in (1, len(pairs) - 1)])
    right, wrong = (torch.cat(scores[start::2]) / _TEMPERATURE for start in (0, 1))
    signs = softplus(-right).mean() + softplus(wrong).mean()
    return ranking_loss(scores[0::2], scores[1::2], _TEMPERATURE) + _SIGNS * signs
