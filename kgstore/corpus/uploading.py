"""Reading an upload into its corpus."""

import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import PurePath

from kgstore.core import limits
from kgstore.core.errors import InputError, MissingError, NameTakenError, OnError
from kgstore.core.progress import collecting, log
from kgstore.core.safe_text import visible_name
from kgstore.corpus.adding import add_file
from kgstore.corpus.describing import checked
from kgstore.corpus.files import File, new_key
from kgstore.corpus.removing import changing
from kgstore.corpus.writing import Writer
from kgstore.runtime.uploads import EXTRACTING, FAILED, QUEUED, Upload, Uploads
from kgstore.store.corpus import Document, documents
from kgstore.store.database import Database

AT_ONCE = 100
_BATCH_SECONDS = 2
_NOTES = 20
_NAME_BYTES = 200


def name_taken(name: str) -> NameTakenError:
    return NameTakenError(
        f"The corpus has a file called {name} that `kgstore corpus add` stored, and an upload "
        "does not replace such a one. Give the upload another name, or remove that file first."
    )


def checked_name(name: str) -> str:
    if not name or name.startswith(".") or re.search(r"[/\\]", name):
        raise InputError("Give a plain file name, such as manual.pdf: no folder, and no dot first.")
    if visible_name(name) != name:
        raise InputError(f"{visible_name(name)} holds a control or direction character. Rename it.")
    if os.name == "nt" and (re.search(r'[<>:"|?*]', name) or PurePath(name).is_reserved()):
        raise InputError("Windows allows no file of this name. Rename it.")
    if len(name.encode()) > _NAME_BYTES:
        raise InputError(f"The name is longer than {_NAME_BYTES} bytes. Shorten it.")
    return name


def add_text(
    database: Database, corpus: str, name: str, text: str, meta: Mapping[str, object] | None
) -> None:
    """As an upload, so that kgstore keeps its file, and a backup holds it."""
    limits.check_text("name", name, limits.CONTEXT_CHARACTERS)
    limits.check_text("text", text, sys.maxsize)
    fields, uploads = checked(meta), Uploads(database.login.connections.home)
    name, file = checked_name(name), uploads.new_file()
    file.write_text(text, encoding="utf-8")
    uploads.accept(Upload(corpus, name, file.name), fields)
    index_upload(database, corpus, name)
    for upload in uploads.all(corpus, name):
        if upload.state == FAILED:
            if not uploads.path(upload).exists():  # there is no earlier version to keep
                uploads.forget(upload)
            raise InputError("\n".join(upload.notes))
        for note in upload.notes:
            log.warning("%s", note)


def index_upload(database: Database, corpus: str, name: str | None) -> None:
    """With no name, the oldest few, which share the work that grows with the corpus. All of it
    happens in the corpus's turn, so that no removal comes between its steps."""
    uploads, read = Uploads(database.login.connections.home), list[Upload]()
    with changing(database, corpus) as writer:
        chosen = uploads.all(corpus, name) if name else uploads.waiting(corpus, QUEUED, AT_ONCE)
        if not (queued := [upload for upload in chosen if upload.state == QUEUED]):
            return
        stored = {document.source: document for document in documents(database, writer.corpus)}
        writer.index.create()
        ends = time.monotonic() + _BATCH_SECONDS
        for upload in queued:
            faults: list[InputError] = []
            notes: list[str] = []
            try:
                with collecting(notes):
                    _store(writer, uploads, upload, stored, faults.append)
            except InputError as error:
                uploads.mark(upload, FAILED, _first([*faults, error]))
                uploads.next_path(upload).unlink(missing_ok=True)
            else:
                read.append(upload._replace(notes=_first([*faults, *notes])))
            if time.monotonic() > ends:
                break
        with collecting(late := list[str]()):  # on how documents relate; each begins with a name
            writer.finish()
        for upload in read:
            uploads.publish(upload)
        noted = (
            upload._replace(notes=[*upload.notes, *(n for n in late if n.startswith(upload.name))])
            for upload in read
        )
        uploads.mark_all(noted, EXTRACTING)


def dismiss_failure(database: Database, corpus: str, name: str) -> None:
    limits.check_text("name", name, limits.CONTEXT_CHARACTERS)
    uploads = Uploads(database.login.connections.home)
    with changing(database, corpus) as writer:
        failed = [upload for upload in uploads.all(corpus, name) if upload.state == FAILED]
        stored = documents(database, writer.corpus)
        for upload in failed:
            if any(document.source == name and document.uploaded for document in stored):
                uploads.mark(upload, EXTRACTING, ())  # it may have been replaced before it was
            else:
                uploads.forget(upload)
    if not failed:
        raise MissingError(f"No upload called {visible_name(name)!r} has failed in this corpus.")


def other_names(name: str) -> Iterator[str]:
    """For keeping both."""
    path = PurePath(name)
    return (checked_name(f"{path.stem} ({number}){path.suffix}") for number in count(2))


def _store(
    writer: Writer,
    uploads: Uploads,
    upload: Upload,
    stored: Mapping[str, Document],
    on_bad_record: OnError,
) -> None:
    file = File.at(uploads.stage(upload), upload.name, upload.encoding)
    file = replace(file, kept_at=uploads.path(upload), meta=tuple(uploads.fields(upload).items()))
    old = stored.get(upload.name)
    if old and not old.uploaded:
        raise name_taken(upload.name)
    key = old.key if old else new_key(writer.corpus, file, {d.key for d in stored.values()})
    add_file(writer, file, key, old, on_bad_record, lambda _: None)


def _first(said: Iterable[object]) -> list[str]:
    texts = list(map(str, said))
    return texts[:_NOTES] + [f"And {len(texts) - _NOTES:,} more."] * (len(texts) > _NOTES)
