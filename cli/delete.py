"""`kgstore delete`."""

import click

from kgstore import KGStore

from .output import show


@click.command()
@click.argument("ids", nargs=-1)
@click.option("--settings", metavar="HASH", help="Only the graphs built with these settings.")
@click.option("--all", "everything", is_flag=True, help="Every graph. Corpora stay.")
def delete(ids: tuple[str, ...], settings: str | None, everything: bool) -> None:
    """Delete questions by id, or graphs by key. What others share is kept.

    \b
    kgstore delete soup
    """
    if everything == bool(ids or settings):
        raise click.UsageError("Give question ids or --settings; or else --all.")
    with KGStore() as store:
        entries = store.graphs(ids or None)
        keys = [entry.graph for entry in entries if settings in (None, entry.settings)]
        show(f"Deleted {store.delete(keys):,} graph(s).")
