"""Evaluating on questions with gold labels, beside baselines."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from statistics import fmean

from kgstore.errors import InputError
from kgstore.evaluation.accuracy import Evaluation, credit, wilson_interval
from kgstore.options import COMMONSENSE, SCIENCE, Reasoning
from kgstore.pipeline import Pipeline
from kgstore.questions.question import Question
from kgstore.questions.reader import OnError, report
from kgstore.streams import Counted

_BASELINES = {COMMONSENSE: ("direct",), SCIENCE: ("ir", "no-supports")}


def evaluate(
    pipeline: Pipeline,
    questions: Iterable[Question],
    reasoning: Reasoning,
    on_error: OnError | None,
) -> Evaluation:
    def has_gold(question: Question) -> bool:
        if question.gold is None:
            fault = InputError("there is no `answer` to check against. Add one, or give --labels.")
            report(fault, question.origin or f"question {question.id}", on_error)
        return question.gold is not None

    n, correct = 0, 0.0
    baselines: dict[str, list[float]] = defaultdict(list)
    for chunk in pipeline.stored(Counted(filter(has_gold, questions), like=questions), on_error):
        n += len(chunk)
        correct += sum(map(credit, pipeline.reason(chunk, reasoning)))
        baselines["guess_all"] += [1 / len(question.choices) for question in chunk]
        for kind, methods in _BASELINES.items():
            if asked := [question for question in chunk if pipeline.kind_of(question) == kind]:
                for method in methods:
                    results = pipeline.reason(asked, replace(reasoning, method=method))
                    baselines[method.replace("-", "_")] += map(credit, results)
    if not n:
        raise InputError("There is no question with a gold answer to evaluate.")
    means = {name: 100 * fmean(credits) for name, credits in baselines.items()}
    return Evaluation(n, 100 * correct / n, wilson_interval(correct, n), means)
