"""`kgstore token`."""

from dataclasses import asdict

import click

from kgstore import Tokens
from kgstore.core.progress import log

from . import options
from .output import show, show_rows


@click.group()
def token() -> None:
    """Let other people into the service. Changes need no restart."""


@token.command()
@click.argument("name")
@click.option(
    "--corpus", "corpora", metavar="NAME", multiple=True, help="Only this one. May be repeated."
)
@click.option("--read-only", is_flag=True, help="It may ask, but change no document or entity.")
@click.option(
    "--allow-query", is_flag=True, help="It may run Cypher, which reads everyone's questions."
)
def create(name: str, corpora: tuple[str, ...], read_only: bool, allow_query: bool) -> None:
    """Print a new token for a person or a program.

    \b
    kgstore token create ana --corpus manuals --read-only
    """
    rights = {"read_only": read_only, "allow_query": allow_query}
    show(Tokens().create(name, corpora=corpora or None, **rights))
    log.info("Give it to %s now: it cannot be shown again.", name)


@token.command("list")
@options.as_json
def list_tokens(as_json: bool) -> None:
    """List the tokens' names, and what each may do."""
    rows = [asdict(each) for each in Tokens().list()]
    for row in () if as_json else rows:
        row["corpora"] = ", ".join(row["corpora"] or ["(all)"])
    show_rows(rows, as_json, "There is only the owner's token. Try `kgstore token create NAME`.")


@token.command()
@click.argument("name")
def revoke(name: str) -> None:
    """End a token, and its logins. A new one of this name gets its history.

    \b
    kgstore token revoke ana
    """
    Tokens().revoke(name)
    show(f"Revoked the token of {name}.")
