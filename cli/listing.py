"""`kgstore list`."""

import textwrap
from dataclasses import asdict

import click

from kgstore import KGStore

from . import options
from .output import show_rows


@click.command("list")
@click.argument("ids", nargs=-1)
@click.option("--limit", type=click.IntRange(min=1), help="Show only the newest N.")
@options.as_json
def list_graphs(ids: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    """List the stored graphs with their questions, newest first."""
    with KGStore() as store:
        entries = store.graphs(ids or None, limit=limit)
    rows = [asdict(entry) for entry in entries]
    if not as_json:
        rows = [
            {
                **{name: row[name] for name in ("id", "kind", "model", "settings")},
                **(
                    {"state": "withdrawn" if row["withdrawn"] else "stale" * row["stale"]}
                    if any(e.stale for e in entries)
                    else {}
                ),
                "text": textwrap.shorten(
                    f"{row['context']} {row['question']}", 70, placeholder="..."
                ),
            }
            for row in rows
        ]
    show_rows(rows, as_json, "Nothing is stored yet. Try `kgstore answer`.")
