"""`kgstore train`: makes the weights that kgstore ships."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kgstore import BuildOptions, QuestionFile
from kgstore.models.source import JUDGE, LANGUAGE_MODEL, NONE, ModelSource
from kgstore.store.database import Database, Login
from kgstore.values.options import SCIENCE

from . import options
from .output import show

if TYPE_CHECKING:
    from kgstore.training.tuning import Files, Recipe

_JUDGE_EVENTS, _EVENTS_BESIDE_SCIENCE = 4, 5  # in each step
_POSITIVE = click.FloatRange(min=0, min_open=True)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_out = click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="A folder."
)
_seed = click.option("--seed", default=0, show_default=True, help="For weights and data order.")


@click.group()
def train() -> None:
    """Train a model."""


def _on_atomic(base: ModelSource, kind: str) -> Callable[[options.Command], options.Command]:
    return options.together(
        click.argument("data", nargs=-1, required=True, type=_FILE),
        _out,
        click.option("--dev", type=_FILE, help="ATOMIC events on which to choose the checkpoint."),
        click.option("--base", default=base.name, show_default=True, help=kind),
        click.option("--revision", help="The base model's commit on the hub."),
        click.option(
            "--start",
            type=click.Path(exists=True, file_okay=False, path_type=Path),
            help="An earlier run's folder, whose weights to begin with.",
        ),
        click.option("--minutes", default=30.0, type=_POSITIVE, show_default=True, help="Budget."),
        click.option("--steps", type=click.IntRange(min=1), help="Budget; makes a run repeatable."),
        click.option("--rank", type=click.IntRange(1, 256), help="Of the LoRA.  [default: 8]"),
        click.option("--learning-rate", type=_POSITIVE, help="At its peak.  [default: 7e-4]"),
        click.option("--hard-negatives", is_flag=True, help="Draw some from similar events."),
        click.option("--batch", type=click.IntRange(1, 256), help="Events in a step."),
        click.option("--layers", type=click.IntRange(min=1), help="Train only the last so many."),
        click.option("--int8", is_flag=True, help="Compute the base model in int8, on a CPU."),
        _seed,
        options.device,
    )


def _plan(pinned: ModelSource, given: dict[str, Any]) -> tuple["Files", "Recipe"]:
    from kgstore.training.tuning import Files, Recipe

    default = pinned.revision if given["base"] == pinned.name else None
    if events := given["batch"]:
        given = {**given, "events_per_step": events, "others_per_step": events + 2}
    recipe = options.gather(Recipe, {**given, "revision": given["revision"] or default})
    return Files(*(given[name] for name in Files._fields)), recipe


def _report(record: dict[str, Any], usage: str) -> None:
    show(f"Trained on {record['tuples']:,} tuples in {record['steps_done']:,} steps.")
    show(f"Use it with {usage}")


def _bare_science(given: dict[str, Any]) -> BuildOptions:
    return options.gather(BuildOptions, {**given, "kind": SCIENCE, "judge": NONE, "reader": NONE})


@train.command()
@_on_atomic(LANGUAGE_MODEL, "A causal language model.")
def comet(**given: Any) -> None:
    """Train a COMET adapter on ATOMIC. Run it again to resume.

    \b
    kgstore train comet v4_atomic_trn.csv --out my-comet --minutes 30
    """
    from kgstore.training.comet import train

    record = train(*_plan(LANGUAGE_MODEL, given), given["device"] or "auto")
    _report(record, f"--model {given['out']}")


@train.command()
@_on_atomic(JUDGE, "An entailment model.")
@click.option("--science", multiple=True, type=_FILE, help="Science questions to train on too.")
@options.corpus
def judge(science: tuple[Path, ...], **given: Any) -> None:
    """Train an adapter for the judge on questions made from ATOMIC. Run it again to resume.

    \b
    kgstore train judge v4_atomic_trn.csv --science ARC-Easy-Train.jsonl --out my-judge
    """
    from kgstore.training.judge import train

    events = _EVENTS_BESIDE_SCIENCE if science else _JUDGE_EVENTS
    files, recipe = _plan(JUDGE, {**given, "events_per_step": events})
    questions = {str(path): QuestionFile(path) for path in science}
    _report(train(files, questions, recipe, _bare_science(given)), f"--judge {files.out}")


@train.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
@_out
@click.option(
    "--epochs", type=click.IntRange(min=1), help="Passes over the questions.  [default: 4]"
)
@click.option("--rounds", type=click.IntRange(0, 8), help="T, of message passing.  [default: 2]")
@_seed
@options.corpus
@options.extractor
@options.device
def kg2(
    files: tuple[str, ...], out: Path, epochs: int | None, rounds: int | None, **given: Any
) -> None:
    """Train KG² on the stored graphs of questions, building those that are missing.

    \b
    kgstore train kg2 ARC-Challenge-Train.jsonl ARC-Easy-Train.jsonl --out my-kg2
    """
    from kgstore.science.kg2.network import Shape
    from kgstore.training import kg2 as job
    from kgstore.training.kg2_fitting import Recipe

    shape = Shape() if rounds is None else Shape(rounds=rounds)
    recipe = Recipe(epochs=epochs or Recipe.epochs, seed=given["seed"], shape=shape)
    building = _bare_science(given)
    with closing(Database(Login.from_environment())) as database:
        count = job.train(database, {f: QuestionFile(f) for f in files}, out, building, recipe)
    show(f"Trained on {count:,} questions. Use it with --weights {out}")
