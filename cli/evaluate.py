"""`kgstore eval`."""

import json
import zipfile
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from kgstore import BuildOptions, Evaluation, KGStore, Reasoning, evaluate_extractor
from kgstore.commonsense.stories import story_table
from kgstore.core.files import TextFile
from kgstore.core.streams import Counted
from kgstore.evaluation.open_questions import Figures, OpenEvaluation
from kgstore.questions.open_reader import holds_open_questions
from kgstore.service.client import open_store
from kgstore.values.options import OPEN
from kgstore.values.walk import DIRECT

from . import options, source
from .output import replacing, show, show_json, show_table

_TABLES = (
    "n useful answered wrong not_found first top5 refused excerpt_characters",
    "n recall_at_5 exact_match f1 abstention false_abstention calibration_error",
)
_DIGITS = {"n": 0, "excerpt_characters": 0, "calibration_error": 3}


@click.command("eval")
@source.arguments
@click.option("--limit", type=click.IntRange(min=1), help="Use only the first N.")
@click.option(
    "--task",
    type=options.one_of(("questions", "open", "emotions", "carb")),
    help="What FILE holds: questions with choices or without, StoryCommonsense's rows, or CaRB's.",
)
@click.option(
    "--predictions", type=click.Path(dir_okay=False, path_type=Path), help="Write each answer here."
)
@options.filters
@options.building
@options.asking
@options.reasoning
@options.as_json
def evaluate(task: str | None, **given: Any) -> None:
    """Answer questions that have gold labels, and report the accuracy.

    \b
    kgstore eval examples/social.jsonl --method max
    """
    task = task or _task_of(Path(given["file"] or "-"), given["encoding"])
    if task != "open" and any(source.filters(given).values()):
        raise click.UsageError("--source, --where, --since and --until are for open questions.")
    if given["predictions"] and task not in ("questions", "open"):
        raise click.UsageError("--predictions is for questions.")
    if task == "emotions":
        _emotions(given)
    elif task == "carb":
        _carb(given)
    else:
        _questions(given, is_open=task == "open")


def _task_of(path: Path, encoding: str) -> str:
    if not path.is_file():
        return "questions"
    file = TextFile(path, encoding)
    if not zipfile.is_zipfile(path) and story_table(file) is not None:
        return "emotions"
    return "open" if holds_open_questions(file) else "questions"


def _questions(given: dict[str, Any], *, is_open: bool) -> None:
    building, reasoning = options.gather(BuildOptions, given), options.gather(Reasoning, given)
    read: Callable[..., Any] = source.open_questions if is_open else source.questions
    with (
        read(given) as (questions, faults),
        open_store(building) as store,
        replacing(given["predictions"]) if given["predictions"] else nullcontext() as out,
    ):
        evaluation = (store.evaluate_open if is_open else store.evaluate)(
            Counted(questions, like=questions, limit=given["limit"]),
            reasoning,
            on_error=faults,
            on_result=lambda result: out and print(json.dumps(result.to_dict()), file=out),
        )
        if given["as_json"]:
            show_json(asdict(evaluation))
        elif isinstance(evaluation, Evaluation):
            _show(evaluation)
        else:
            _show_open(evaluation, reasoning.method_for(OPEN))


def _show_open(evaluation: OpenEvaluation, method: str) -> None:
    ours = {"all": evaluation} | evaluation.types
    direct = {"all": evaluation.direct} | evaluation.direct_types
    for table in _TABLES:
        names = [
            name for name in table.split() if any(_cell(f["all"], name) for f in (ours, direct))
        ]
        show_table(
            {"questions": group, "method": way} | {n: _cell(figures[group], n) for n in names}
            for group in ours
            for way, figures in ((method, ours), (DIRECT, direct))
        )
        show()


def _cell(figures: Figures, name: str) -> str:
    value = getattr(figures, name)
    return "" if value is None else f"{value:.{_DIGITS.get(name, 1)}f}"


def _emotions(given: dict[str, Any]) -> None:
    building, reasoning = options.gather(BuildOptions, given), options.gather(Reasoning, given)
    faults = source.Faults()
    with source.rereadable(given["file"] or "-") as path, KGStore(building) as store:
        evaluation = store.evaluate_emotions(
            path, reasoning, limit=given["limit"], encoding=given["encoding"], on_error=faults
        )
    if given["as_json"]:
        show_json(asdict(evaluation))
    else:
        show(f"n = {evaluation.n}")
        show_table(
            {"predictor": name, **{k: f"{v:.1f}" for k, v in asdict(figures).items()}}
            for name, figures in evaluation.figures.items()
        )
    faults.finish()


def _carb(given: dict[str, Any]) -> None:
    extractor = options.gather(BuildOptions, given).extractor
    with source.rereadable(given["file"] or "-") as path:
        score = evaluate_extractor(
            path, extractor, limit=given["limit"], encoding=given["encoding"]
        )
    if given["as_json"]:
        show_json(asdict(score))
    else:
        _show_figures(score.n, precision=score.precision, recall=score.recall, f1=score.f1)


def _show(evaluation: Evaluation) -> None:
    own = {"accuracy": evaluation.accuracy, "direct": evaluation.direct_accuracy}
    _show_figures(evaluation.n, **own, **evaluation.baselines)
    show("The accuracy's 95% interval is {:.1f} to {:.1f}.".format(*evaluation.interval))
    low, high = evaluation.gain_interval
    show(f"The gain over direct is {evaluation.gain:+.1f} ({low:+.1f} to {high:+.1f}).")
    show(f"The expected calibration error is {evaluation.calibration_error:.3f}.")


def _show_figures(n: int, **percentages: float) -> None:
    show(f"{'n':12} {n}")
    for name, value in percentages.items():
        show(f"{name:12} {value:.1f}%")
