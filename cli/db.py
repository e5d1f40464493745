"""`kgstore db`: the Neo4j that kgstore runs itself."""

import os
from contextlib import closing
from pathlib import Path

import click

from kgstore import InputError, StoreError
from kgstore.core.errors import StalledError
from kgstore.core.safe_text import visible_name
from kgstore.corpus import restoring
from kgstore.runtime import backup as dumps
from kgstore.runtime.server import USERNAME, Server
from kgstore.store.database import FORMAT, Database, Login
from kgstore.store.migrations.upgrade import run_pending_steps

from . import options
from .output import show, show_json

_force = click.option("--force", is_flag=True, help="Overwrite what is there.")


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
def upgrade() -> None:
    """Bring the store to this release's format. Back up a Neo4j of your own first."""
    with closing(Database(Login.from_environment(), upgrade=False)) as database:
        run_pending_steps(database, backed_up=not database.login.server)
    show(f"The store has format {FORMAT}.")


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
        Database(login, upgrade=False).close()
        if as_json:
            show_json(
                {"managed": False, "running": True, "bolt": login.uri, "username": login.username}
            )
        else:
            show(f"Neo4j at {login.uri} (NEO4J_URI) answers. kgstore does not manage it.")
        return
    server = Server()
    running, fault = server.status(), None
    if running and running.ready:
        try:
            Database(Login(running.bolt_url, USERNAME, "", "neo4j", server), upgrade=False).close()
        except StoreError as error:  # any other refusal shows that it is there
            fault = error if isinstance(error, StalledError) else None
    if as_json:
        show_json(
            {
                "managed": True,
                "running": bool(running and running.ready and not fault),
                "pid": running and running.pid,
                "bolt": running and running.bolt_url,
                "browser": running and running.browser_url,
                "username": USERNAME,
                "password_file": str(server.password_file),
            }
        )
    elif not fault:
        _show_status(server)
    if fault:
        raise fault


@db.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@_force
def backup(file: Path, force: bool) -> None:
    """Write the whole store, with the uploads, to a file. Neo4j is stopped for it.

    \b
    kgstore db backup store.dump
    """
    if file.exists() and not force:
        raise InputError(f"{file} exists. Choose another name, or add --force to overwrite it.")
    dumps.backup(managed_server(), file)
    show(f"Wrote {file}.")


@db.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_force
def restore(file: Path, force: bool) -> None:
    """Replace the store with a backup. A store that holds data needs --force.

    \b
    kgstore db restore store.dump
    """
    for upload in restoring.restore(managed_server(), file, force=force):
        name = visible_name(upload.name)
        show(f"Dropped the upload {name} of the corpus {upload.corpus!r}, which came later.")
    show(f"Restored {file}.")


def _show_status(server: Server) -> None:
    running = server.status()
    if running is None:
        show("Neo4j is not running. Any command starts it, and so does `kgstore db start`.")
    else:
        state = "running" if running.ready else "starting or stopping"
        show(f"Neo4j is {state} (process {running.pid}).")
        show(f"Bolt     {running.bolt_url}")
        show(f"Browser  {running.browser_url}")
        show(f"Log in   as {USERNAME}, with the password in {server.password_file}")
    show(f"Data     {server.folder}")
