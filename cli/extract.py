"""`kgstore extract`."""

import click

import kgstore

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
        for sentence, tuples in kgstore.extract(
            lines, extractor or kgstore.BuildOptions().extractor
        ):
            if not as_json:
                show(sentence)
            for found in tuples:
                if as_json:
                    arguments = [argument._asdict() for argument in found.arguments]
                    show_json({"sentence": sentence, **found._asdict(), "arguments": arguments})
                else:
                    first, *rest = (f"{a.role}: {a.text}" for a in found.arguments)
                    show(
                        f"  {found.confidence:.2f}  ({'; '.join([first, found.predicate, *rest])})"
                    )
