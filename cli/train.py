"""`kgstore train`: makes the weights that kgstore ships."""

from pathlib import Path
from typing import Any

import click

from kgstore.cli import options
from kgstore.cli.output import show
from kgstore.commonsense.source import DEFAULT_BASE, DEFAULT_REVISION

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
@click.option("--base", default=DEFAULT_BASE, show_default=True, help="A causal language model.")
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

    revision = revision or (DEFAULT_REVISION if given["base"] == DEFAULT_BASE else None)
    recipe = training.Recipe(revision=revision, **{k: v for k, v in given.items() if v is not None})
    record = training.train(data, out, recipe, device or "auto")
    show(f"Trained on {record['tuples']:,} tuples in {record['steps_done']:,} steps.")
    show(f"Use it with --model {out}")
