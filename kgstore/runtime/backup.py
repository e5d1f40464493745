"""Backing up and restoring the managed store, with Neo4j's own dump format."""

import shutil
from pathlib import Path

from kgstore.core.errors import DiskError, InputError, StoreError
from kgstore.core.progress import log
from kgstore.runtime import disk, folders, neo4j_tools
from kgstore.runtime.saving import replacement
from kgstore.runtime.server import PACKED, Server
from kgstore.runtime.uploads import Uploads


def backup(server: Server, path: Path, *, uploads: bool = True) -> None:
    packed = server.folder / "data" / PACKED
    with replacement(path, private=True) as target, target.open("wb") as out, server.at_rest():
        log.info("Writing %s", path)
        try:
            if uploads:
                Uploads(server.home).copy_to(packed)
            neo4j_tools.admin(server.folder, "database", "dump", "neo4j", "--to-stdout", stdout=out)
        finally:
            shutil.rmtree(packed, ignore_errors=True)


def restore(server: Server, path: Path) -> bool:
    """Replace the store, and the uploads if the dump has them. Returns whether it had.
    It is unpacked aside first, so a damaged one costs nothing."""
    staging = server.home / "restoring"
    with folders.exclusive(staging):
        neo4j_tools.end_abandoned_admin(staging)
        shutil.rmtree(staging, ignore_errors=True)
        try:
            disk.require_room(server.home)
            staging.mkdir(mode=0o700)
            _unpack(path, staging)
            has_uploads = (staging / "data" / PACKED).exists()
            server.replace_data(staging / "data")
            return has_uploads
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _unpack(path: Path, staging: Path) -> None:
    log.info("Reading %s", path)
    try:
        with path.open("rb") as dump:
            neo4j_tools.admin(staging, "database", "load", "neo4j", "--from-stdin", stdin=dump)
    except DiskError:
        raise
    except StoreError as error:
        raise InputError(
            f"{path} could not be read as a backup, and the store is unchanged. {error}"
        ) from error
