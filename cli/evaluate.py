"""`kgstore eval`."""

import json
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from kgstore import BuildOptions, Evaluation, KGStore, Reasoning, evaluate_extractor
from kgstore.streams import Counted

from . import options, source
from .output import replacing, show, show_json


@click.command("eval")
@source.arguments
@click.option("--limit", type=click.IntRange(min=1), help="Use only the first N.")
@click.option(
    "--task",
    type=options.one_of(("questions", "carb")),
    default="questions",
    help="With carb, FILE holds gold tuples, and the extractor is scored.",
)
@click.option(
    "--predictions", type=click.Path(dir_okay=False, path_type=Path), help="Write each answer here."
)
@options.building
@options.reasoning
@options.as_json
def evaluate(
    task: str, limit: int | None, predictions: Path | None, as_json: bool, **given: Any
) -> None:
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
    with (
        source.questions(given) as (questions, faults),
        KGStore(building) as store,
        replacing(predictions) if predictions else nullcontext() as out,
    ):
        evaluation = store.evaluate(
            Counted(questions, like=questions, limit=limit),
            reasoning,
            on_error=faults,
            on_result=lambda result: out and print(json.dumps(result.to_dict()), file=out),
        )
        if as_json:
            show_json(asdict(evaluation))
        else:
            _show(evaluation)


def _show(evaluation: Evaluation) -> None:
    own = {"accuracy": evaluation.accuracy, "direct": evaluation.direct_accuracy}
    _show_figures(evaluation.n, own | evaluation.baselines)
    show("The accuracy's 95% interval is {:.1f} to {:.1f}.".format(*evaluation.interval))
    low, high = evaluation.gain_interval
    show(f"The gain over direct is {evaluation.gain:+.1f} ({low:+.1f} to {high:+.1f}).")
    show(f"The expected calibration error is {evaluation.calibration_error:.3f}.")


def _show_figures(n: int, percentages: dict[str, float]) -> None:
    show(f"{'n':12} {n}")
    for name, value in percentages.items():
        show(f"{name:12} {value:.1f}%")
