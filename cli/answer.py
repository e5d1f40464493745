"""`kgstore answer`."""

from typing import Any

import click

from kgstore import BuildOptions, KGStore, Path, Reasoning, Result
from kgstore.cli import options, source
from kgstore.cli.output import show, show_json


@click.command()
@source.arguments
@source.inline
@options.building
@options.reasoning
@options.as_json
def answer(as_json: bool, **given: Any) -> None:
    """Answer questions, building the graphs that are not stored yet.

    \b
    kgstore answer examples/social.jsonl
    kgstore answer --context "Ana lost her keys." --question "How would Ana feel?" -c upset -c glad
    """
    building, reasoning = options.gather(BuildOptions, given), options.gather(Reasoning, given)
    with source.questions(given) as (questions, faults), KGStore(building) as store:
        for result in store.answer_all(questions, reasoning, on_error=faults):
            if as_json:
                show_json(result.to_dict())
            else:
                show_ranking(result)
                show(f"  Strongest paths to {result.answer}:")
                for path in result.paths:
                    show(f"  {path.score:8.3f}  {describe(path)}")
                show()


def show_ranking(result: Result) -> None:
    show(f"[{result.id}] {result.context} {result.question}".replace("]  ", "] ", 1))
    for choice in sorted(result.choices, key=lambda c: (c.label != result.answer, -c.score)):
        marks = ["tied"] * (choice.label in result.tied) + ["gold"] * (choice.label == result.gold)
        pointer = ">" if choice.label == result.answer else " "
        note = f"  ({', '.join(marks)})" if marks else ""
        show(f"{pointer} {choice.score:8.3f}  {choice.label}. {choice.text}{note}")


def describe(path: Path, indent: int = 12) -> str:
    steps = [
        f"{step.text} ({step.source}:{step.line})"
        if step.source
        else f"{step.text} ({step.relation})"
        for step in path.steps
    ]
    return f"\n{' ' * indent}-> ".join(steps) or "Directly from the question's own text."
