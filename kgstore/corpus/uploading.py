"""Reading an upload into its corpus."""

from collections.abc import Iterable
from dataclasses import replace

from kgstore.core.errors import InputError, NameTakenError, OnError
from kgstore.core.progress import collecting
from kgstore.corpus.adding import add_file
from kgstore.corpus.files import File, new_key
from kgstore.corpus.removing import changing
from kgstore.corpus.writing import Writer
from kgstore.runtime.uploads import EXTRACTING, FAILED, QUEUED, Upload, Uploads
from kgstore.store.corpus import documents
from kgstore.store.database import Database

_NOTES = 20


def name_taken(name: str) -> NameTakenError:
    return NameTakenError(
        f"The corpus has a file called {name} that `kgstore corpus add` stored, and an upload "
        "does not replace such a one. Give the upload another name, or remove that file first."
    )


def index_upload(database: Database, corpus: str, name: str) -> None:
    """All of it happens in the corpus's turn, so that no removal comes between its steps."""
    uploads = Uploads(database.login.connections.home)
    with changing(database, corpus) as writer:
        for upload in (each for each in uploads.all(corpus, name) if each.state == QUEUED):
            faults: list[InputError] = []
            notes: list[str] = []
            try:
                with collecting(notes):
                    _store(writer, uploads, upload, faults.append)
            except InputError as error:
                uploads.mark(upload, FAILED, _first([*faults, error]))
                uploads.next_path(upload).unlink(missing_ok=True)
            else:
                uploads.publish(upload)
                uploads.mark(upload, EXTRACTING, _first([*faults, *notes]))


def _store(writer: Writer, uploads: Uploads, upload: Upload, on_bad_record: OnError) -> None:
    file = File.at(uploads.stage(upload), upload.name, upload.encoding)
    file = replace(file, kept_at=uploads.path(upload))
    stored = documents(writer.database, writer.corpus)
    old = next((document for document in stored if document.source == upload.name), None)
    if old and not old.uploaded:
        raise name_taken(upload.name)
    key = old.key if old else new_key(writer.corpus, file, {document.key for document in stored})
    writer.index.create()
    add_file(writer, file, key, old, on_bad_record, lambda _: None)
    writer.finish()


def _first(said: Iterable[object]) -> list[str]:
    texts = list(map(str, said))
    return texts[:_NOTES] + [f"And {len(texts) - _NOTES:,} more."] * (len(texts) > _NOTES)
