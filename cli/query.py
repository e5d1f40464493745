"""`kgstore query`."""

import json
from typing import Any

import click

from kgstore import BuildOptions, KGStore, Reasoning
from kgstore.analysis.named_queries import find_named, named_queries
from kgstore.api import QUERY_SECONDS
from kgstore.store.queries import with_parameters
from kgstore.values.filters import Filters

from . import options, source
from .output import show, show_csv, show_rows


@click.command()
@click.argument("text", metavar="CYPHER_OR_NAME", required=False)
@click.option(
    "-p", "--param", "pairs", multiple=True, metavar="NAME=VALUE", help="A query parameter."
)
@click.option("--list", "listing", is_flag=True, help="List the named queries.")
@click.option("--cypher", is_flag=True, help="Print the query for Browser, and do not run it.")
@click.option("--timeout", default=QUERY_SECONDS, show_default=True, help="In seconds.")
@options.as_csv
@options.as_json
@options.corpus
@options.filters
@options.preset
@options.reasoning
@options.weights
def query(
    text: str | None, pairs: tuple[str, ...], as_json: bool, as_csv: bool, **given: Any
) -> None:
    """Run a read-only query: your own Cypher, or one of kgstore's by name.

    \b
    kgstore query 'MATCH (i:Inference) RETURN i.text LIMIT 5'
    kgstore query common-inferences --param relation=xWant
    """
    if given["listing"] == (text is not None) or (as_json and as_csv):
        raise click.UsageError("Give a query or --list, and at most one of --json and --csv.")
    if text is None:
        show_rows(_listing(), as_json)
        return
    reasoning = options.gather(Reasoning, given)
    named = find_named(text, reasoning)
    parameters = dict(_parameter(pair, typed=named is None) for pair in pairs)
    if given["corpus"] and (not named or "corpus" in named.declared):
        parameters["corpus"] = given["corpus"]
    filters = source.filters(given)
    chosen = Filters.of(**filters)
    values = (
        named.parameters(parameters, reasoning, given["weights"], filters=chosen)
        if named
        else parameters
    )
    if given["cypher"]:
        show(with_parameters(named.text if named else text, values))
        return
    with KGStore(options.gather(BuildOptions, given)) as store:
        rows = store.query(
            text, parameters, reasoning=reasoning, timeout=given["timeout"], **filters
        )
        if as_csv:
            show_csv(rows)
        else:
            show_rows(rows, as_json)


def _listing() -> list[dict[str, str]]:
    return [
        {
            "name": named.name,
            "parameters": " ".join(
                f"[{name}={default}]" if default else name
                for name, (_, default) in named.declared.items()
            ),
            "description": named.description,
        }
        for named in named_queries().values()
    ]


def _parameter(pair: str, *, typed: bool) -> tuple[str, Any]:
    """A named query knows its parameters' types. For other queries, JSON is read as JSON."""
    name, equals, value = pair.partition("=")
    if not equals or not name.isidentifier():
        raise click.BadParameter(f"{pair!r} is not NAME=VALUE.", param_hint="--param")
    try:
        return name, json.loads(value) if typed else value
    except (ValueError, RecursionError):
        return name, value
