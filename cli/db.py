"""`kgstore db`: the Neo4j that kgstore runs itself."""

import os

import click

from kgstore import InputError
from kgstore.cli import options
from kgstore.cli.output import show, show_json
from kgstore.runtime.server import USERNAME, Server
from kgstore.store.database import Database, Login


@click.group()
def db() -> None:
    """Manage the Neo4j that kgstore runs for you."""


def managed_server() -> Server:
    if os.environ.get("NEO4J_URI"):
        raise InputError(
            "NEO4J_URI is set, so kgstore uses a Neo4j that it does not manage. "
            "Use that server's own tools, or unset NEO4J_URI."
        )
    return Server()


@db.command()
def start() -> None:
    """Start it, downloading Neo4j and Java if need be."""
    server = managed_server()
    Database(Login.managed(server)).close()
    _show_status(server)


@db.command()
def stop() -> None:
    """Stop it. The data stays."""
    show("Neo4j has stopped." if Server().stop() else "Neo4j was not running.")


@db.command()
@options.as_json
def status(as_json: bool) -> None:
    """Show whether it runs, its addresses, and how to log in."""
    if os.environ.get("NEO4J_URI"):
        login = Login.from_environment()
        Database(login).close()
        if as_json:
            show_json(
                {"managed": False, "running": True, "bolt": login.uri, "username": login.username}
            )
        else:
            show(f"Neo4j at {login.uri} (NEO4J_URI) answers. kgstore does not manage it.")
        return
    server = Server()
    if not as_json:
        _show_status(server)
        return
    running = server.status()
    show_json(
        {
            "managed": True,
            "running": bool(running and running.ready),
            "pid": running and running.pid,
            "bolt": running and running.bolt_url,
            "browser": running and running.browser_url,
            "username": USERNAME,
            "password_file": str(server.password_file),
        }
    )


def _show_status(server: Server) -> None:
    running = server.status()
    if running is None:
        show("Neo4j is not running. Any command starts it, and so does `kgstore db start`.")
    else:
        show(
            f"Neo4j is {'running' if running.ready else 'starting or stopping'} (process {running.pid})."
        )
        show(f"Bolt     {running.bolt_url}")
        show(f"Browser  {running.browser_url}")
        show(f"Log in   as {USERNAME}, with the password in {server.password_file}")
    show(f"Data     {server.folder}")
