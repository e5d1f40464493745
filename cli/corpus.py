"""`kgstore corpus`: the text that science questions are answered from."""

from typing import Any

import click

from kgstore import BuildOptions, KGStore

from . import options
from .output import show, show_rows
from .source import Faults


@click.group()
def corpus() -> None:
    """Manage the text that science questions are answered from."""


@corpus.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True))
@options.corpus
@options.encoding
def add(paths: tuple[str, ...], encoding: str, **given: Any) -> None:
    """Add text and Markdown files, or folders of them.

    \b
    kgstore corpus add examples/corpus
    """
    faults = Faults("file")
    with KGStore(options.gather(BuildOptions, given)) as store:
        change = store.add_to_corpus(paths, encoding=encoding, on_error=faults)
    show(
        f"Added {change.sentences:,} sentences from {change.files} file(s); "
        f"{change.unchanged} unchanged."
    )
    faults.finish()


@corpus.command("list")
@click.option("--corpus", "name", metavar="NAME", help="List this corpus's files.")
@options.as_json
def list_corpora(name: str | None, as_json: bool) -> None:
    """List the corpora, or the files of one."""
    with KGStore(BuildOptions(corpus=name) if name else None) as store:
        rows = store.corpus_files() if name else store.corpora()
    show_rows(rows, as_json, "There is no corpus. Add one with `kgstore corpus add FOLDER`.")


@corpus.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--all", "everything", is_flag=True, help="Remove the whole corpus.")
@options.corpus
def remove(paths: tuple[str, ...], everything: bool, **given: Any) -> None:
    """Take files, or all of them, out of a corpus. The files themselves stay.

    \b
    kgstore corpus remove examples/corpus/life.txt
    kgstore corpus remove --corpus textbooks
    """
    if bool(paths) == (everything or (not paths and given["corpus"] is not None)):
        raise click.UsageError("Give files or folders; or for a whole corpus, --corpus or --all.")
    with KGStore(options.gather(BuildOptions, given)) as store:
        change = store.remove_from_corpus(paths or None)
    show(f"Removed {change.sentences:,} sentences of {change.files} file(s).")


@corpus.command()
@options.corpus
@options.extractor
def extract(**given: Any) -> None:
    """Store the tuples of the whole corpus, for querying. Run it again to resume."""
    with KGStore(options.gather(BuildOptions, given)) as store:
        show(f"Extracted {store.extract_corpus():,} sentences.")
