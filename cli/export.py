"""`kgstore export`."""

from pathlib import Path

import click

from kgstore import KGStore
from kgstore.analysis.exporting import FORMATS

from . import options
from .output import message, replacing, utf8_stdout


@click.command()
@click.argument("ids", nargs=-1)
@click.option("--format", type=options.one_of(FORMATS), help="[default: by -o's suffix, or jsonl]")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Not stdout.")
def export(ids: tuple[str, ...], format: str | None, output: Path | None) -> None:
    """Write the graphs of these questions, or of all.

    \b
    kgstore export soup cake -o graphs.jsonl
    """
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    format = format or (suffix if suffix in FORMATS else "jsonl")
    with KGStore() as store:
        if output is None or str(output) == "-":
            store.export(utf8_stdout(), ids or None, format=format)
            return
        with replacing(output) as out:
            count = store.export(out, ids or None, format=format)
    message(f"Wrote {count:,} graph(s) to {output}.")
