"""`kgstore eval`."""

from dataclasses import asdict
from typing import Any

import click

from kgstore import BuildOptions, KGStore, Reasoning
from kgstore.cli import options, source
from kgstore.cli.output import show, show_json
from kgstore.streams import Counted


@click.command("eval")
@source.arguments
@click.option("--limit", type=click.IntRange(min=1), help="Use only the first N questions.")
@options.building
@options.reasoning
@options.as_json
def evaluate(limit: int | None, as_json: bool, **given: Any) -> None:
    """Answer questions that have gold labels, and report the accuracy.

    \b
    kgstore eval examples/social.jsonl --method max
    """
    building, reasoning = options.gather(BuildOptions, given), options.gather(Reasoning, given)
    with source.questions(given) as (questions, faults), KGStore(building) as store:
        first = Counted(questions, like=questions, limit=limit)
        evaluation = store.evaluate(first, reasoning, on_error=faults)
        if as_json:
            show_json(asdict(evaluation))
        else:
            low, high = evaluation.interval
            show(f"{'n':12} {evaluation.n}")
            show(
                f"{'accuracy':12} {evaluation.accuracy:.1f}%  (95% interval {low:.1f} to {high:.1f})"
            )
            for name, accuracy in evaluation.baselines.items():
                show(f"{name:12} {accuracy:.1f}%")
