"""`kgstore query`."""

import click

from kgstore import KGStore
from kgstore.api import QUERY_SECONDS
from kgstore.cli import options
from kgstore.cli.output import show_json, show_table


@click.command()
@click.argument("cypher")
@click.option("--timeout", default=QUERY_SECONDS, show_default=True, help="In seconds.")
@options.as_json
def query(cypher: str, timeout: float, as_json: bool) -> None:
    """Run a read-only Cypher query.

    \b
    kgstore query 'MATCH (i:Inference) RETURN i.text LIMIT 5'
    """
    with KGStore() as store:
        rows = store.query(cypher, timeout=timeout)
        if as_json:
            for row in rows:
                show_json(row)
        else:
            show_table(rows)
