"""`kgstore stats`."""

import click

from kgstore import KGStore

from . import options
from .output import show_json, show_table


@click.command()
@options.as_json
def stats(as_json: bool) -> None:
    """Count the stored nodes and relationships."""
    with KGStore() as store:
        counts = store.stats()
    if as_json:
        show_json(counts)
    else:
        rows = [
            {"element": element.removesuffix("s"), "name": name, "count": count}
            for element, by_name in counts.items()
            for name, count in by_name.items()
        ]
        show_table(rows, "Nothing is stored yet.")
