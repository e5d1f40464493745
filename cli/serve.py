"""`kgstore serve`."""

from typing import TYPE_CHECKING, Any

import click

from kgstore import BuildOptions
from kgstore.values.options import KINDS, OPEN

from . import options
from .output import show

if TYPE_CHECKING:
    from kgstore.service.access import Access

_WARM = {"all": (OPEN, *KINDS), "open": (OPEN,), "none": ()}

allow_query = click.option(
    "--allow-query", is_flag=True, help="Run callers' Cypher on a Neo4j that kgstore does not run."
)


@click.command()
@click.option("--port", default=8474, show_default=True, type=click.IntRange(0, 65535))
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--warm",
    default="all",
    show_default=True,
    type=options.one_of(tuple(_WARM)),
    help="The models to load at the start: all, those for open questions, or none.",
)
@click.option(
    "--queue",
    default=64,
    show_default=True,
    type=click.IntRange(min=1),
    help="Requests that may wait for a model.",
)
@allow_query
@options.models
@options.asking
def serve(host: str, port: int, warm: str, queue: int, allow_query: bool, **given: Any) -> None:
    """Keep the models loaded, and serve an HTTP API and a page.

    \b
    kgstore serve --port 8474
    """
    from kgstore.service import server

    building = options.gather(BuildOptions, given)
    server.serve(
        building,
        host,
        port,
        warm=_WARM[warm],
        queue=queue,
        allow_query=allow_query,
        announce=_announce,
    )


def _announce(url: str, access: "Access") -> None:
    show(f"Serving at {url}")
    show(f"Open the page, once: {url}/#login={access.link_code}")
    show(f"The API's token is in {access.token_file or 'KGSTORE_TOKEN'}")
