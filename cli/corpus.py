"""`kgstore corpus`: the text that open and science questions are answered from."""

import textwrap
from typing import Any

import click

from kgstore import BuildOptions, KGStore
from kgstore.core.safe_text import visible_name
from kgstore.runtime import folders
from kgstore.store.migrations import upgrade
from kgstore.values.fields import parse_pairs

from . import options
from .output import show, show_rows
from .source import Faults

_FIELDS_WIDTH = 60


@click.group()
def corpus() -> None:
    """Manage the text that open and science questions are answered from."""


@corpus.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@click.option("--sync", is_flag=True, help="Also remove the files that are gone from these paths.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option(
    "--meta", multiple=True, metavar="FIELD=VALUE", help="Give the documents a field. Repeatable."
)
@options.corpus
@options.encoder
@options.encoding
def add(paths: tuple[str, ...], sync: bool, dry_run: bool, encoding: str, **given: Any) -> None:
    """Add documents, or folders of them. Run it again when they have changed or moved.

    \b
    kgstore corpus add examples/corpus
    """
    faults, meta = Faults("file, type of file or record"), parse_pairs(given["meta"])
    with KGStore(options.gather(BuildOptions, given)) as store:
        change = store.add_to_corpus(
            paths, encoding=encoding, on_error=faults, sync=sync, dry_run=dry_run, meta=meta
        )
    for action, path in change.actions:
        show(f"Would {action} {visible_name(path)}")
    others = {"moved": change.moved, "removed": change.removed}
    also = "".join(f", {count:,} {what}" for what, count in others.items() if count)
    added = f"Added {change.sentences:,} sentences from {change.files} file(s)"
    show("Nothing was changed." if dry_run else f"{added}; {change.unchanged} unchanged{also}.")
    faults.finish()


@corpus.command("list")
@click.option("--corpus", "name", metavar="NAME", help="List this corpus's files.")
@options.as_json
def list_corpora(name: str | None, as_json: bool) -> None:
    """List the corpora, or the files of one."""
    with KGStore(BuildOptions(corpus=name) if name else None) as store:
        rows = store.corpus_files() if name else store.corpora()
    if name and not as_json:
        rows = _in_short(rows)
    show_rows(rows, as_json, "There is no corpus. Add one with `kgstore corpus add FOLDER`.")


def _in_short(files: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Without the columns that no file has a value for."""
    for file in files:
        for name in ("date", "version"):
            origin = file.pop(f"{name}_from")
            file[name] = origin and f"{file[name]} ({origin})"
        file["supersedes"] = ", ".join(file["supersedes"])
        file["fields"] = textwrap.shorten(
            "; ".join(map("=".join, file["fields"].items())), _FIELDS_WIDTH, placeholder=" …"
        )
    used = {name for file in files for name, value in file.items() if value not in (None, "")}
    return [{name: value for name, value in file.items() if name in used} for file in files]


@corpus.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--all", "everything", is_flag=True, help="Remove the whole corpus.")
@click.option(
    "--erase",
    is_flag=True,
    help="Also delete the questions whose answers quoted the files, and imported copies.",
)
@options.corpus
def remove(paths: tuple[str, ...], everything: bool, erase: bool, **given: Any) -> None:
    """Take files out of a corpus, by path or by name; or all of them. Your own files stay.

    \b
    kgstore corpus remove examples/corpus/life.txt
    kgstore corpus remove --corpus textbooks
    """
    if bool(paths) == (everything or (not paths and given["corpus"] is not None)):
        raise click.UsageError("Give files or folders; or for a whole corpus, --corpus or --all.")
    with KGStore(options.gather(BuildOptions, given)) as store:
        change = store.remove_from_corpus(paths or None, erase=erase)
    show(f"Removed {change.sentences:,} sentences of {change.files} file(s).")
    if erase:
        show(
            f"Erased the text, and deleted {change.graphs:,} graph(s) that quoted it. Backups and "
            "exports still hold it, and the database's files may until their space is reused."
        )
        for copy in upgrade.copies(folders.home_name()):
            show(f"So may the copy that an upgrade kept, until you delete it: {copy}")


@corpus.command()
@options.corpus
@options.extractor
@options.encoder
@options.device
@click.option("--tuple-vectors", is_flag=True, help="Embed each tuple too, for similar-predicates.")
@options.cluster
def extract(tuple_vectors: bool, ray: str | None, workers: int | None, **given: Any) -> None:
    """Store the tuples, entities and passage vectors of what is new. Run it again to resume."""
    with KGStore(options.gather(BuildOptions, given)) as store:
        read = store.extract_corpus(tuple_vectors=tuple_vectors, ray=ray, workers=workers)
    show(f"Extracted {read:,} sentences.")
