"""`kgstore train`: makes the weights that kgstore ships."""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from kgstore import BuildOptions, QuestionFile
from kgstore.lm.source import LANGUAGE_MODEL, NONE
from kgstore.options import SCIENCE
from kgstore.store.database import Database, Login

from . import options
from .output import show

_POSITIVE = click.FloatRange(min=0, min_open=True)
_out = click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="A folder."
)
_seed = click.option("--seed", default=0, show_default=True, help="For weights and data order.")


@click.group()
def train() -> None:
    """Train a model."""


@train.command()
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_out
@click.option(
    "--base", default=LANGUAGE_MODEL.name, show_default=True, help="A causal language model."
)
@click.option("--revision", help="The base model's commit on the hub.")
@click.option("--minutes", default=30.0, type=_POSITIVE, show_default=True, help="Time budget.")
@click.option("--steps", type=click.IntRange(min=1), help="Step budget; makes a run repeatable.")
@click.option("--rank", type=click.IntRange(1, 256), help="Of the LoRA.  [default: 8]")
@click.option("--learning-rate", type=_POSITIVE, help="At its peak.  [default: 7e-4]")
@_seed
@options.device
def comet(data: Path, out: Path, revision: str | None, device: str | None, **given: Any) -> None:
    """Train a COMET adapter on ATOMIC. Run it again to resume.

    \b
    kgstore train comet v4_atomic_trn.csv --out my-comet --minutes 30
    """
    from kgstore.commonsense import training

    revision = revision or (
        LANGUAGE_MODEL.revision if given["base"] == LANGUAGE_MODEL.name else None
    )
    recipe = training.Recipe(revision=revision, **{k: v for k, v in given.items() if v is not None})
    record = training.train(data, out, recipe, device or "auto")
    show(f"Trained on {record['tuples']:,} tuples in {record['steps_done']:,} steps.")
    show(f"Use it with --model {out}")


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
    from kgstore.science.kg2 import job
    from kgstore.science.kg2.network import Shape
    from kgstore.science.kg2.training import Recipe

    shape = Shape() if rounds is None else Shape(rounds=rounds)
    recipe = Recipe(epochs=epochs or Recipe.epochs, seed=given["seed"], shape=shape)
    building = options.gather(
        BuildOptions, {**given, "kind": SCIENCE, "judge": NONE, "reader": NONE}
    )
    with closing(Database(Login.from_environment())) as database:
        count = job.train(database, {f: QuestionFile(f) for f in files}, out, building, recipe)
    show(f"Trained on {count:,} questions. Use it with --weights {out}")
