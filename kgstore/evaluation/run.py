"""Evaluating on questions with gold labels, beside baselines."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from statistics import fmean

from kgstore.core.errors import InputError, OnError, report
from kgstore.core.streams import Counted
from kgstore.evaluation import accuracy
from kgstore.evaluation.accuracy import Evaluation, credit
from kgstore.pipeline.pipeline import Pipeline
from kgstore.values.options import SCIENCE, Reasoning
from kgstore.values.question import Question
from kgstore.values.results import Result

_SCIENCE_BASELINES = ("ir", "kg2", "no-supports")


def evaluate(
    pipeline: Pipeline,
    questions: Iterable[Question],
    reasoning: Reasoning,
    on_error: OnError | None,
    on_result: Callable[[Result], object] | None,
) -> Evaluation:
    def has_gold(question: Question) -> bool:
        if question.gold is None:
            fault = InputError("there is no `answer` to check against. Add one, or give --labels.")
            report(fault, question.origin or f"question {question.id}", on_error)
        return question.gold is not None

    def credits_by(method: str, asked: list[Question]) -> Iterable[float]:
        return map(credit, pipeline.reason(asked, replace(reasoning, method=method)))

    credits: list[float] = []
    direct: list[float] = []
    confidences: list[float] = []
    baselines: dict[str, list[float]] = defaultdict(list)
    for chunk in pipeline.stored(Counted(filter(has_gold, questions), like=questions), on_error):
        for result in pipeline.reason(chunk, reasoning):
            credits.append(credit(result))
            confidences.append(max(choice.probability for choice in result.choices))
            if on_result:
                on_result(result)
        direct += credits_by("direct", chunk)
        baselines["guess_all"] += [1 / len(question.choices) for question in chunk]
        if science := [question for question in chunk if pipeline.kind_of(question) == SCIENCE]:
            for method in _SCIENCE_BASELINES:
                baselines[method.replace("-", "_")] += credits_by(method, science)
    if not credits:
        raise InputError("There is no question with a gold answer to evaluate.")
    gains = [ours - theirs for ours, theirs in zip(credits, direct, strict=True)]
    return Evaluation(
        n=len(credits),
        accuracy=100 * fmean(credits),
        interval=accuracy.wilson_interval(sum(credits), len(credits)),
        direct_accuracy=100 * fmean(direct),
        gain=100 * fmean(gains),
        gain_interval=accuracy.paired_interval(gains),
        calibration_error=accuracy.calibration_error(confidences, credits),
        baselines={name: 100 * fmean(earned) for name, earned in baselines.items()},
    )
