"""`kgstore extract`."""

import click

from kgstore import BuildOptions
from kgstore.service import client

from . import options, source
from .output import show, show_json


@click.command()
@source.text_argument
@options.extractor
@options.as_json
def extract(
    text: str | None, file: str | None, encoding: str, extractor: str | None, as_json: bool
) -> None:
    """Print the Open IE tuples of a text, a file or stdin. Nothing is stored.

    \b
    kgstore extract "Roots absorb water during the day."
    """
    with source.text_lines(text, file, encoding) as lines:
        for sentence, tuples in client.extract(lines, extractor or BuildOptions().extractor):
            if as_json:
                for found in tuples:
                    show_json(found.record(sentence))
                continue
            show(sentence)
            for found in tuples:
                first, *rest = (f"{a.role}: {a.text}" for a in found.arguments)
                show(f"  {found.confidence:.2f}  ({'; '.join([first, found.predicate, *rest])})")
