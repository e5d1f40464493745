"""`kgstore mcp`."""

import json
from pathlib import Path
from typing import Any

import click

from kgstore import BuildOptions

from . import options
from .output import show
from .serve import allow_query

_MODELS = ("reranker", "span_reader", "judge")


@click.command()
@click.option("--print-config", is_flag=True, help="Print the entry for an assistant's settings.")
@click.option(
    "--secrets", type=click.Path(path_type=Path), help="Passwords that --print-config saved."
)
@allow_query
@options.corpus
@options.asking
@options.judge
@options.extractor
@options.precision
@options.device
def mcp(print_config: bool, secrets: Path | None, allow_query: bool, **given: Any) -> None:
    """Let an assistant ask, search and read the documents, over stdio.

    \b
    kgstore mcp --corpus manuals --print-config
    """
    from kgstore.service.assistant_entry import absolute, entry, load_secrets

    building = options.gather(BuildOptions, given)
    if secrets:
        load_secrets(secrets)
    if print_config:
        arguments = ["--allow-query"] * allow_query
        for name, value in given.items():
            if value is not None:
                text = absolute(value) if name in _MODELS else str(value)
                arguments += [f"--{name.replace('_', '-')}", text]
        show(json.dumps(entry(arguments, llm=bool(building.llm)), indent=2))
        return
    from kgstore.service import assistants

    assistants.serve(building, allow_query=allow_query)
