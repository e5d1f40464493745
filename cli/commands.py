"""The `kgstore` command, and how failures reach the user."""

import errno
import gc
import logging
import os
import sys

import click

from kgstore.core.errors import DiskError, KgstoreError, is_full_disk
from kgstore.core.progress import log
from kgstore.core.safe_text import visible

from . import (
    answer,
    ask,
    browse,
    build,
    corpus,
    db,
    delete,
    doctor,
    embed,
    emotions,
    entities,
    evaluate,
    explain,
    export,
    extract,
    importing,
    infer,
    listing,
    mcp,
    query,
    serve,
    stats,
    timeline,
    token,
    train,
)
from .output import MessageHandler, message

INTERRUPTED, CLOSED_PIPE = 130, 141


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        # Here, since click would turn Ctrl-C and a closed pipe into a bare status 1.
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except click.ClickException as error:
            error.message = visible(error.message)  # type: ignore[misc]  # it may name a file
            raise
        except (KeyboardInterrupt, Exception) as error:
            ctx.exit(_reported(error))


def _reported(error: BaseException) -> int:
    """Returns the exit status."""
    if _is_interrupt(error):
        message("Interrupted. What was stored is kept: run the command again to resume.")
        return INTERRUPTED
    if isinstance(error, KgstoreError):
        message(f"Error: {error}")
        return error.exit_status
    if not isinstance(error, OSError):
        raise error
    # Or Python would fail again, flushing stdout at exit.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if error.errno == errno.EPIPE:
        return CLOSED_PIPE
    fix = "Free some disk space" if is_full_disk(error) else "Check the path and its permissions"
    where = f": {error.filename}" if error.filename else ""
    message(f"Error: {error.strerror or error}{where}. {fix}, and run the command again.")
    return DiskError.exit_status


def _is_interrupt(error: BaseException | None) -> bool:
    """A library may wrap a Ctrl-C in an error of its own, or fail while it tidies up after one."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kgstore")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress; only warnings and errors.")
def main(quiet: bool) -> None:
    """Answer questions from graphs in Neo4j, and show why."""
    log.handlers = [MessageHandler()]
    log.propagate = False
    gc.set_threshold(50_000)  # with the models loaded, each full collection takes long
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    for library in ("neo4j", "urllib3", "elastic_transport"):  # their failures arrive as exceptions
        logging.getLogger(library).setLevel(logging.CRITICAL)


for command in (
    answer.answer,
    ask.ask,
    ask.search,
    browse.browse,
    build.build,
    corpus.corpus,
    db.db,
    delete.delete,
    doctor.doctor,
    embed.embed,
    emotions.emotions,
    entities.entities,
    evaluate.evaluate,
    explain.explain,
    export.export,
    extract.extract,
    importing.import_graphs,
    infer.infer,
    listing.list_graphs,
    query.query,
    serve.serve,
    mcp.mcp,
    stats.stats,
    timeline.timeline,
    token.token,
    train.train,
):
    main.add_command(command)
