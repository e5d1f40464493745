"""Reading one file into a corpus."""

import hashlib
from collections.abc import Callable, Iterator
from itertools import chain

from kgstore.core.errors import InputError, OnError
from kgstore.core.keys import content_key
from kgstore.core.progress import log
from kgstore.corpus.files import File
from kgstore.corpus.keys import Keys
from kgstore.corpus.writing import Writer
from kgstore.store.corpus import Document
from kgstore.values.documents import Passage

_FAULTY = "faulty"


def add_file(
    writer: Writer,
    file: File,
    key: str,
    old: Document | None,
    on_bad_record: OnError | None,
    advance: Callable[[int], object],
) -> Document | None:
    """The new document, or None if the old one says the same. An InputError leaves the old one."""
    from kgstore.documents import reading

    path = str(file.path)
    if old and (old.path, old.size) == (path, file.size) and old.digest == file.digest:
        return None
    bad_records = 0

    def counted(error: InputError) -> None:
        nonlocal bad_records
        bad_records += 1
        if on_bad_record:
            on_bad_record(error)

    passages = reading.read(file.path, file.encoding, log.warning, on_bad_record and counted)
    passages = chain([next(passages)], passages)  # a file that is refused is not hashed first
    digest = file.digest
    edition = f"{key}.{content_key(digest, path, old and old.edition)[:12]}"
    new = Document(
        key, path, edition, digest, source=file.source, size=file.size, content=file.content
    )
    try:
        new = _draft(writer, file, old, new, passages, advance)
        file.require_untouched()
    except InputError:
        writer.abandon()
        raise
    if bad_records:  # so that the next add reads it, and reports them again
        new = new._replace(digest=content_key(digest, _FAULTY))
    if old and (old.path, old.wording) == (path, new.wording):
        writer.abandon()
        writer.describe(new._replace(edition=old.edition, source=old.source))
        return None
    writer.swap(old, new)
    return new


def _draft(
    writer: Writer,
    file: File,
    old: Document | None,
    new: Document,
    passages: Iterator[Passage],
    advance: Callable[[int], object],
) -> Document:
    keys = Keys(new, file.source, writer.index.passages(old) if old and old.inherited else ())
    wording, count = hashlib.sha256(), 0
    writer.begin(old, new)
    for passage in passages:
        wording.update(repr(passage).encode())
        count += len(passage.statements)
        writer.add(keys.passage(passage))
        advance(sum(len(statement.text) + 1 for statement in passage.statements))
    return new._replace(sentences=count, wording=wording.hexdigest()[:24], inherited=keys.inherited)
