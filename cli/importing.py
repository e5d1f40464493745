"""`kgstore import`."""

import click

from kgstore import KGStore

from . import options, source
from .output import show


@click.command("import")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@options.encoding
def import_graphs(file: str, encoding: str) -> None:
    """Store the graphs of an exported JSON Lines file.

    \b
    kgstore import graphs.jsonl
    """
    faults = source.Faults("line")
    with source.rereadable(file) as path, KGStore() as store:
        report = store.import_file(path, encoding=encoding, on_error=faults)
    show(f"Imported {report.imported:,} graph(s); {report.already_stored:,} were already stored.")
    faults.finish()
