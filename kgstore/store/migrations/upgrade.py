"""Running the steps that a store has not had yet."""

from kgstore.core.progress import log
from kgstore.store.database import FORMAT, Database
from kgstore.store.migrations import corpus
from kgstore.store.migrations.step import schema

# In order. A new store takes them too, so that it cannot differ from an upgraded one.
STEPS = [schema("create"), *corpus.STEPS, *map(schema, ("entities", "readings", "stories"))]


def run_pending_steps(database: Database) -> None:
    stored = database.read("schema/format")
    finished = stored[0]["steps"] if stored else []
    pending = [step for step in STEPS if step.name not in finished]
    if not stored:
        database.change_schema("schema/store")
    if not stored or stored[0]["format"] < FORMAT:
        database.claim()  # first, so that no older kgstore opens a store that is half upgraded
    if stored and stored[0]["format"] == 1:  # its writes take the lock, but ignore the format
        log.info("This store has format 1. Restart any older kgstore that still has it open.")
    for number, step in enumerate(pending, 1):
        if stored:
            log.info(
                "Upgrading the store to format %d: step %d of %d", FORMAT, number, len(pending)
            )
        step.run(database)
        database.write("schema/step_finished", step=step.name)
