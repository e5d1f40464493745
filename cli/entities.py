"""`kgstore entities`: seeing and correcting the things that a corpus names."""

from pathlib import Path
from typing import Any

import click

from kgstore import BuildOptions, KGStore
from kgstore.values.entities import TYPES

from . import options, source
from .output import message, replacing, show, show_csv, show_json, show_rows, utf8_stdout

_ALIASES_SHOWN = 5


def _store(given: dict[str, Any]) -> KGStore:
    return KGStore(options.gather(BuildOptions, given))


class _Entities(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, it lists them."""
        is_bare = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        return super().parse_args(ctx, ["list", *args] if is_bare else args)


@click.group(cls=_Entities)
def entities() -> None:
    """List, show and correct a corpus's people, organisations, places, products and terms."""


@entities.command("list")
@click.option("--type", "kind", metavar="|".join(TYPES), help="Only those of this type.")
@click.option("--search", metavar="TEXT", help="Only those with a spelling that holds this.")
@click.option("--limit", default=50, show_default=True, help="How many.")
@options.corpus
@options.filters
@options.as_json
@options.as_csv
def list_entities(kind: str | None, search: str | None, limit: int, **given: Any) -> None:
    """List the entities that a corpus says most about.

    \b
    kgstore entities list --type person --since 2025
    """
    wanted = {"type": kind or "*", "search": search or "*", "limit": limit + 1}
    wanted["corpus"] = given["corpus"] or BuildOptions.corpus
    with _store(given) as store:
        store.extract_corpus()
        found = list(store.query("main-entities", wanted, **source.filters(given)))
    if given["as_csv"]:
        show_csv(found[:limit])
    else:
        rows = found[:limit] if given["as_json"] else map(_in_short, found[:limit])
        show_rows(rows, given["as_json"], "No entities.")
    if len(found) > limit:
        message(f"These are the first {limit:,}. For more, raise --limit.")


def _in_short(row: dict[str, Any]) -> dict[str, Any]:
    others = [alias for alias in row["aliases"] if alias.lower() != row["entity"].lower()]
    short = {name: row[name] for name in ("entity", "type", "passages", "documents")}
    return short | {
        "also": ", ".join(others[:_ALIASES_SHOWN] + ["…"] * (len(others) > _ALIASES_SHOWN))
    }


@entities.command("show")
@click.argument("name")
@options.corpus
@options.as_json
def show_entity(name: str, as_json: bool, **given: Any) -> None:
    """Show an entity's type and spellings, and why each was joined to it."""
    with _store(given) as store:
        _show(store, name, as_json)


def _show(store: KGStore, name: str, as_json: bool = False) -> None:
    for entity in store.entities.show(name):
        if as_json:
            show_json(entity)
            continue
        dates = " to ".join(dict.fromkeys(filter(None, (entity["first"], entity["last"]))))
        where = f"in {entity['documents']:,} document(s)" + f", {dates}" * bool(dates)
        show(f"{entity['name']}: {entity['type']}, {where}")
        for spelling in entity["spellings"]:
            why = f"  (joined by: {spelling['reason']})" if spelling["reason"] else ""
            show(f"  {spelling['mentions']:>5}  {spelling['text']}{why}")


@entities.command()
@click.argument("name")
@click.argument("into")
@options.corpus
def merge(name: str, into: str, **given: Any) -> None:
    """Make one entity of two. It goes by the second name.

    \b
    kgstore entities merge "the Works" "Harn Works"
    """
    with _store(given) as store:
        store.entities.merge(name, into)
        _show(store, into)


@entities.command()
@click.argument("name")
@click.option("--source", metavar="FILE", help="Only in this document is it another thing.")
@click.option("--as", "called", metavar="NAME", help="With --source, what to call that one.")
@options.corpus
def split(name: str, source: str | None, called: str | None, **given: Any) -> None:
    """Make a spelling an entity of its own, or tell two things of one name apart.

    \b
    kgstore entities split Mira
    kgstore entities split "John Smith" --source choir.md --as "John Smith (tenor)"
    """
    with _store(given) as store:
        store.entities.split(name, source=source, called=called)
        _show(store, name)


@entities.command()
@click.argument("name")
@click.argument("kind", metavar="|".join(TYPES))
@options.corpus
def retype(name: str, kind: str, **given: Any) -> None:
    """Give an entity another type."""
    with _store(given) as store:
        store.entities.retype(name, kind)
        _show(store, name)


@entities.command()
@click.argument("name")
@options.corpus
def undo(name: str, **given: Any) -> None:
    """Forget the corrections of a name."""
    with _store(given) as store:
        show(f"Undid {store.entities.undo(name)} correction(s).")


@entities.command()
@click.option("-o", "--out", type=click.Path(path_type=Path), help="By default, stdout.")
@options.corpus
def export(out: Path | None, **given: Any) -> None:
    """Write the corrections as CSV."""
    with _store(given) as store:
        if out is None:
            store.entities.export(utf8_stdout())
            return
        with replacing(out) as file:
            store.entities.export(file)


@entities.command()
@click.argument("file", type=click.Path())
@click.option("--replace", is_flag=True, help="Forget the corrections that the file lacks.")
@options.corpus
@options.encoding
def load(file: str, replace: bool, encoding: str, **given: Any) -> None:
    """Add the corrections, or the glossary, of a CSV file or a workbook."""
    with _store(given) as store:
        count = store.entities.load(file, encoding=encoding, replace=replace)
    show(f"Loaded {count:,} correction(s).")
