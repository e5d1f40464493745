"""Running the steps that a store has not had yet."""

from pathlib import Path

from kgstore.core.errors import StoreError
from kgstore.core.progress import log
from kgstore.runtime import folders
from kgstore.runtime.backup import backup
from kgstore.store.database import FORMAT, Database
from kgstore.store.migrations import corpus, entities, graphs, names, sections
from kgstore.store.migrations.step import schema

_COPY = "format-{}.dump"
# In order. A new store takes them too, so that it cannot differ from an upgraded one.
STEPS = [schema("create"), *corpus.STEPS, *map(schema, ("entities", "readings", "stories"))]
STEPS += [*graphs.STEPS, *names.STEPS, *sections.STEPS, schema("histories"), *entities.STEPS]
STEPS += [schema("documents")]


def run_pending_steps(database: Database, *, backed_up: bool = False) -> None:
    """Unless the store is known to be `backed_up`, a way back comes before an upgrade."""
    if not backed_up and (format := _older_format(database)):
        _keep_copy(database, format)
    stored = database.read("schema/format")
    finished = stored[0]["steps"] if stored else []
    pending = [step for step in STEPS if step.name not in finished]
    if not stored:
        database.change_schema("schema/store")
    if not stored or stored[0]["format"] < FORMAT:
        database.claim()  # first, so that no older kgstore opens a store that is half upgraded
    for number, step in enumerate(pending, 1):
        if stored:
            log.info(
                "Upgrading the store to format %d: step %d of %d", FORMAT, number, len(pending)
            )
        step.run(database)
        database.write("schema/step_finished", step=step.name)


def copies(home: Path) -> list[Path]:
    """Those that upgrades have kept."""
    return sorted(home.glob(_COPY.format("*")))


def _older_format(database: Database) -> int | None:
    return next((s["format"] for s in database.read("schema/format") if s["format"] < FORMAT), None)


def _keep_copy(database: Database, format: int) -> None:
    if not (server := database.login.server):
        raise StoreError(
            f"This store has format {format}, and this kgstore needs format {FORMAT}, which "
            "earlier releases cannot open. kgstore cannot copy a Neo4j that it does not run: "
            "back it up, and then run `kgstore db upgrade`. Nothing was changed."
        )
    copy = server.home / _COPY.format(format)
    with folders.exclusive(server.home / "upgrade"):
        database.reconnect()
        if _older_format(database):  # or another command was quicker
            backup(server, copy, uploads=False)
            log.warning(
                "Before upgrading the store, kgstore kept a copy of it: %s\nThe earlier release "
                "opens that with `kgstore db restore FILE --force`. It keeps whatever you remove "
                "later, so delete the file once you do not need it.",
                copy,
            )
            database.reconnect()
            database.claim()
