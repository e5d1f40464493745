"""`kgstore eval`."""

from dataclasses import asdict
from typing import Any

import click

from kgstore import BuildOptions, KGStore, Reasoning, evaluate_extractor
from kgstore.streams import Counted

from . import options, source
from .output import show, show_json


@click.command("eval")
@source.arguments
@click.option("--limit", type=click.IntRange(min=1), help="Use only the first N.")
@click.option(
    "--task",
    type=options.one_of(("questions", "carb")),
    default="questions",
    help="With carb, FILE holds gold tuples, and the extractor is scored.",
)
@options.building
@options.reasoning
@options.as_json
def evaluate(task: str, limit: int | None, as_json: bool, **given: Any) -> None:
    """Answer questions that have gold labels, and report the accuracy.

    \b
    kgstore eval examples/social.jsonl --method max
    """
    building, reasoning = options.gather(BuildOptions, given), options.gather(Reasoning, given)
    if task == "carb":
        with source.rereadable(given["file"] or "-") as path:
            score = evaluate_extractor(
                path, building.extractor, limit=limit, encoding=given["encoding"]
            )
        if as_json:
            show_json(asdict(score))
        else:
            _show_figures(
                score.n, {"precision": score.precision, "recall": score.recall, "f1": score.f1}
            )
        return
    with source.questions(given) as (questions, faults), KGStore(building) as store:
        first = Counted(questions, like=questions, limit=limit)
        evaluation = store.evaluate(first, reasoning, on_error=faults)
        if as_json:
            show_json(asdict(evaluation))
        else:
            _show_figures(evaluation.n, {"accuracy": evaluation.accuracy, **evaluation.baselines})
            show("The accuracy's 95% interval is {:.1f} to {:.1f}.".format(*evaluation.interval))


def _show_figures(n: int, percentages: dict[str, float]) -> None:
    show(f"{'n':12} {n}")
    for name, value in percentages.items():
        show(f"{name:12} {value:.1f}%")
