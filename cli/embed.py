"""`kgstore embed`."""

from typing import Any

import click

from kgstore import BuildOptions, KGStore

from . import options
from .output import show


@click.command()
@options.weights
@options.vectors
@options.device
@click.option("--replace", is_flag=True, help="Delete the vectors that other weights made.")
def embed(replace: bool, **given: Any) -> None:
    """Embed the stored science graphs that lack vectors from these KG² weights.

    \b
    kgstore embed --weights my-kg2
    """
    with KGStore(options.gather(BuildOptions, given)) as store:
        show(f"Embedded {store.embed(replace=replace):,} graphs.")
