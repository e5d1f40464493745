"""Restoring the managed store, so that its documents and its uploads agree."""

from contextlib import closing
from pathlib import Path

from kgstore.core.errors import InputError
from kgstore.core.keys import file_digest
from kgstore.runtime import backup
from kgstore.runtime.server import Server
from kgstore.runtime.uploads import QUEUED, Upload, Uploads
from kgstore.store.corpus import documents, list_corpora
from kgstore.store.database import Database, Login
from kgstore.store.migrations.upgrade import run_pending_steps


def restore(server: Server, path: Path, *, force: bool) -> list[Upload]:
    """Returns the uploads that it dropped."""
    uploads = Uploads(server.home)
    if not force and (uploads.all() or _holds_data(server)):
        raise InputError(
            f"The store in {server.home} holds data, which a restore would replace. "
            "Add --force, or restore into another KGSTORE_HOME."
        )
    earlier = uploads.all()
    has_uploads = backup.restore(server, path)
    with closing(Database(Login.managed(server), upgrade=False)) as database:
        run_pending_steps(database, backed_up=True)
        if not has_uploads:
            _keep_only_stored(database, uploads)
    kept = {upload.ticket for upload in uploads.all()}
    return [upload for upload in earlier if upload.ticket not in kept]


def _holds_data(server: Server) -> bool:
    if not (server.folder / "data").exists():
        return False
    with closing(Database(Login.managed(server), upgrade=False)) as database:
        return bool(database.read("read/occupied")[0]["occupied"])


def _keep_only_stored(database: Database, uploads: Uploads) -> None:
    """A backup of format 2 has no files, so those of the home stay where it has their text."""
    stored = {(d.path, d.content) for c in list_corpora(database) for d in documents(database, c)}
    for upload in uploads.all():
        file = uploads.path(upload)
        if (
            upload.state == QUEUED
            or not file.exists()
            or (str(file), file_digest(file)) not in stored
        ):
            uploads.forget(upload)
