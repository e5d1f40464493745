"""Uploaded files, and a journal of what has become of each.

A body is written to `incoming/`, is moved to its document's `.next/` to be read, and takes the
earlier version's place only once its text is stored.
"""

import json
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from kgstore.core.errors import DiskError, NameTakenError
from kgstore.core.keys import content_key
from kgstore.runtime import folders

QUEUED, EXTRACTING, INDEXED, FAILED = "queued", "extracting", "indexed", "failed"
_WAITING = f"state IN ('{QUEUED}', '{EXTRACTING}')"
_JOURNAL = "journal.sqlite"
_SCHEMA = """CREATE TABLE IF NOT EXISTS uploads (
    corpus TEXT, name TEXT, ticket TEXT, encoding TEXT, state TEXT, notes TEXT,
    PRIMARY KEY (corpus, name))"""
# A table of its own, so that the release of format 2 can still read the journal.
_FIELDS = "CREATE TABLE IF NOT EXISTS fields (ticket TEXT PRIMARY KEY, fields TEXT)"


class Upload(NamedTuple):
    corpus: str
    name: str
    ticket: str = ""
    """Names this version of it, and its file in `incoming/`."""
    encoding: str = "utf-8"
    state: str = QUEUED
    notes: Sequence[str] = ()


class Uploads:
    """Those of one home. Nothing is written there until the first comes."""

    def __init__(self, home: str | os.PathLike[str] | None) -> None:
        self.folder = folders.home_name(home).resolve() / "uploads"
        self._incoming = self.folder / "incoming"

    def new_file(self) -> Path:
        """Where to write a body. Its name is the upload's ticket."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self._incoming.mkdir(exist_ok=True)
        return self._incoming / secrets.token_hex(12)

    def accept(
        self, upload: Upload, fields: Mapping[str, str] | None = None, *, replace: bool = True
    ) -> None:
        """Both its file and its record are on disk afterwards."""
        with folders.exclusive(self.folder):
            earlier = self.all(upload.corpus, upload.name)
            # One that only failed leaves nothing to lose.
            taken = any(old.state != FAILED for old in earlier) or self.path(upload).exists()
            if taken and not replace:
                raise NameTakenError(
                    f"The corpus has a document called {upload.name}. Replace it, or keep both."
                )
            _flush(self._incoming / upload.ticket)
            _flush(self._incoming)
            with self._journal() as journal:
                row = (*upload[:-1], "[]")
                journal.execute("INSERT OR REPLACE INTO uploads VALUES (?, ?, ?, ?, ?, ?)", row)
                own = upload.ticket, json.dumps(fields or {})
                journal.execute("INSERT OR REPLACE INTO fields VALUES (?, ?)", own)
                journal.execute(
                    "DELETE FROM fields WHERE ticket NOT IN (SELECT ticket FROM uploads)"
                )
            self._remove_unclaimed(old.ticket for old in earlier)

    def all(self, corpus: str | None = None, name: str | None = None) -> list[Upload]:
        """The oldest first."""
        return self._where(
            "corpus = coalesce(?, corpus) AND name = coalesce(?, name)", corpus, name
        )

    def fields(self, upload: Upload) -> dict[str, str]:
        """Those that its user gave with it."""
        with self._journal() as journal:
            found = journal.execute("SELECT fields FROM fields WHERE ticket = ?", [upload.ticket])
            return dict(json.loads(next(found, ["{}"])[0]))

    def waiting(self, corpus: str, state: str, limit: int = -1) -> list[Upload]:
        """The oldest first."""
        return self._where("corpus = ? AND state = ?", corpus, state, limit=limit)

    def tickets(self, corpus: str | None = None, state: str | None = None) -> set[str]:
        """Of those that wait. It is quick, since every question asks it."""
        query = f"""SELECT ticket FROM uploads WHERE {_WAITING}
            AND corpus = coalesce(?, corpus) AND state = coalesce(?, state)"""
        return {ticket for (ticket,) in self._rows(query, corpus, state)}

    def stages(self) -> list[tuple[str, str]]:
        """Each corpus and state in which some wait."""
        return self._rows(f"SELECT DISTINCT corpus, state FROM uploads WHERE {_WAITING}")

    def unsettled(
        self, corpus: str, name: str | None
    ) -> tuple[dict[str, str], dict[str, tuple[str, ...]]]:
        """By name: the states of those that are not indexed, and the notes of all that have any."""
        condition = "corpus = ? AND name = coalesce(?, name) AND (state != ? OR notes != '[]')"
        found = self._where(condition, corpus, name, INDEXED)
        states = {upload.name: upload.state for upload in found if upload.state != INDEXED}
        return states, {upload.name: tuple(upload.notes) for upload in found}

    def path(self, upload: Upload) -> Path:
        """Of the version that is stored. A folder each, since a disk may take two names for one."""
        return self.folder / content_key(upload.corpus, upload.name) / upload.name

    def next_path(self, upload: Upload) -> Path:
        """Of the version that is being read."""
        return self.path(upload).parent / ".next" / upload.name

    def stage(self, upload: Upload) -> Path:
        """The file to read. A run that was killed may have moved it already, once or twice."""
        staged = self.next_path(upload)
        staged.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            (self._incoming / upload.ticket).replace(staged)
        for folder in staged.parents[:3]:
            _flush(folder)
        return staged if staged.exists() else self.path(upload)

    def publish(self, upload: Upload) -> None:
        with suppress(FileNotFoundError):
            self.next_path(upload).replace(self.path(upload))
            _flush(self.path(upload).parent)

    def mark(self, upload: Upload, state: str, notes: Sequence[str]) -> None:
        self.mark_all([upload._replace(notes=notes)], state)

    def mark_all(self, uploads: Iterable[Upload], state: str) -> None:
        """With their notes. Unless a later version or a restore has changed a record."""
        with self._journal() as journal:
            journal.executemany(
                "UPDATE uploads SET state = ?, notes = ? "
                "WHERE (corpus, name, ticket, state) = (?, ?, ?, ?)",
                [
                    (state, json.dumps(upload.notes), *upload[:3], upload.state)
                    for upload in uploads
                ],
            )

    def forget(self, upload: Upload) -> None:
        """Its files go first: nothing would lead to them once its record is gone."""
        with suppress(FileNotFoundError):
            shutil.rmtree(self.path(upload).parent)
        if upload.ticket and self._where("ticket = ?", upload.ticket):
            (self._incoming / upload.ticket).unlink(missing_ok=True)
            with self._journal() as journal:
                journal.execute("DELETE FROM uploads WHERE ticket = ?", [upload.ticket])
                journal.execute("DELETE FROM fields WHERE ticket = ?", [upload.ticket])

    def remove_unacknowledged(self) -> None:
        """Bodies that a killed service was still taking. No service may be taking any now."""
        self._remove_unclaimed(file.name for file in self._incoming.glob("*"))

    def copy_to(self, home: Path) -> None:
        """As they are at one moment. Files are linked, so that a full disk can be backed up."""
        copy = Uploads(home)
        copy.folder.mkdir(parents=True)
        with folders.exclusive(self.folder):
            if (self.folder / _JOURNAL).exists():
                others = shutil.ignore_patterns(f"{_JOURNAL}*")
                shutil.copytree(self.folder, copy.folder, False, others, _link, dirs_exist_ok=True)
                with self._journal() as journal, copy._journal() as target:
                    journal.backup(target)
        copy.remove_unacknowledged()

    def _remove_unclaimed(self, tickets: Iterable[str]) -> None:
        if unclaimed := set(tickets):
            for ticket in unclaimed - self.tickets():
                (self._incoming / ticket).unlink(missing_ok=True)

    def _where(self, condition: str, *values: Any, limit: int = -1) -> list[Upload]:
        query = f"SELECT * FROM uploads WHERE {condition} ORDER BY rowid LIMIT ?"
        rows = self._rows(query, *values, limit)
        return [Upload(*row)._replace(notes=json.loads(row[-1])) for row in rows]

    def _rows(self, query: str, *values: Any) -> list[Any]:
        if not (self.folder / _JOURNAL).exists():
            return []
        with self._journal() as journal:
            return journal.execute(query, values).fetchall()

    @contextmanager
    def _journal(self) -> Iterator[sqlite3.Connection]:
        file = self.folder / _JOURNAL
        try:
            with closing(sqlite3.connect(file, timeout=10)) as journal, journal:
                journal.execute("PRAGMA secure_delete = ON")  # a note may quote its file
                journal.execute(_SCHEMA)
                journal.execute(_FIELDS)
                yield journal
        except sqlite3.Error as error:
            raise DiskError(f"Cannot use {file}: {error}. Check the disk's free space.") from error


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except FileNotFoundError:  # a body that was refused meanwhile
        pass
    except OSError:  # this file system has no links
        shutil.copy2(source, target)


def _flush(path: Path) -> None:
    if os.name != "nt" or path.is_file():  # Windows cannot open a folder
        descriptor = os.open(path, os.O_RDWR if path.is_file() else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
