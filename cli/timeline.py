"""`kgstore timeline`."""

from typing import Any

import click

from kgstore import BuildOptions, KGStore
from kgstore.values.reply_text import table_text

from . import options, source
from .output import message, show, show_csv, show_rows


@click.command()
@click.argument("name")
@options.corpus
@options.filters
@options.as_json
@options.as_csv
@click.option("--cypher", is_flag=True, help="Print the query for Browser, and not its rows.")
def timeline(name: str, as_json: bool, as_csv: bool, cypher: bool, **given: Any) -> None:
    """Show what the documents say about an entity or a topic, in order of date.

    \b
    kgstore timeline "Velm pump" --since 2025 --csv
    """
    if as_json + as_csv + cypher > 1:
        raise click.UsageError("Give at most one of --json, --csv and --cypher.")
    filters = source.filters(given)
    with KGStore(options.gather(BuildOptions, given)) as store:
        table = store.timeline(name, **filters)
    if cypher:
        show(table.cypher)
        return
    if as_csv:
        show_csv(table.rows)
    elif as_json:
        show_rows(table.rows, as_json)
    elif table.rows:
        show(table_text(table.rows))
    message(f"{table.counted}: {table.total or 'none'}.")
