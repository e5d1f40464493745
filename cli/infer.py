"""`kgstore infer`."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

import click

from kgstore import BuildOptions, KGStore
from kgstore.core.progress import bar
from kgstore.service.client import open_store
from kgstore.values.results import Situation

from . import options, source
from .output import show, show_json
from .results import describe


@click.command()
@source.text_argument
@click.option("--person", metavar="NAME", help="Infer only about them; I for the narrator.")
@click.option(
    "--relation",
    "relations",
    metavar="NAME",
    multiple=True,
    help="Such as xWant, Causes or ObjectUse, or all.  [default: the nine about people]",
)
@options.critic
@click.option("--corpus", metavar="NAME", help="Link to its entities; with no text, read it all.")
@options.preset
@options.commonsense
@options.judge
@options.as_json
def infer(text: str | None, file: str | None, encoding: str, as_json: bool, **given: Any) -> None:
    """Print and store the inferences about a situation, each line of a file, or a corpus.

    \b
    kgstore infer "Mara missed her train."
    """
    building = options.gather(BuildOptions, given)
    wanted = {name: given[name] for name in ("person", "relations", "critic")}
    if given["corpus"] is not None and text is None and file is None:
        faults = source.Faults("passage")
        with KGStore(building) as store:
            for situation in store.infer_corpus(**wanted, on_error=faults):
                _show(situation, as_json)
    else:
        faults = source.Faults("line")
        with (
            source.text_lines(text, file, encoding) as lines,
            open_store(building) as store,
            bar("Inferring", sum(bool(line.strip()) for line in lines), "situation") as progress,
        ):
            for situation in store.infer(lines, **wanted, on_error=faults):
                progress.update()
                _show(situation, as_json)
    faults.finish()


def _show(situation: Situation, as_json: bool) -> None:
    if as_json:
        show_json(asdict(situation))
        return
    show(f"[{situation.id}] {situation.source or situation.text}")
    for sentence, some in groupby(situation.inferences, lambda i: i.steps[0].sentence):
        if sentence and (situation.source or sentence != situation.text):
            show(f"  {sentence}")
        for found in some:
            figure = f"{found.score:8.3f}" if found.critic is None else f"{found.critic:8.0%}"
            show(f"  {figure}  {describe(found.steps)}")
    if situation.hidden:
        show(f"  The critic held back {situation.hidden} more. --critic 0 shows them.")
