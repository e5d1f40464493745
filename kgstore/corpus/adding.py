"""Reading one file into a corpus."""

import hashlib
import json
from collections.abc import Callable, Iterator
from itertools import chain

from kgstore.core.errors import EmptyError, InputError, OnError
from kgstore.core.keys import content_key
from kgstore.core.progress import log
from kgstore.corpus.describing import Description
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
    """The new document, or None if the old one says the same. A damaged file leaves that one."""
    try:
        if not (old and file.is_stored_as(old)):
            return _add(writer, file, key, old, on_bad_record, advance)
    except InputError as error:
        if old and isinstance(error, EmptyError) and not file.kept_at:  # all was edited away
            writer.swap(old, None)
            raise InputError(f"{file.shown(error)} Its earlier text is removed.") from error
        raise InputError(file.shown(error) + " Its earlier version is kept." * bool(old)) from error
    return None


def _add(
    writer: Writer,
    file: File,
    key: str,
    old: Document | None,
    on_bad_record: OnError | None,
    advance: Callable[[int], object],
) -> Document | None:
    from kgstore.documents import reading

    path, uploaded = str(file.kept_at or file.path), bool(file.kept_at or (old and old.uploaded))
    bad_records = 0

    def counted(error: InputError) -> None:
        nonlocal bad_records
        bad_records += 1
        if on_bad_record:
            on_bad_record(InputError(file.shown(error)))

    def note(text: str) -> None:
        log.warning("%s", file.shown(text))

    passages = reading.read(file.path, file.encoding, note, on_bad_record and counted)
    passages = chain([next(passages)], passages)  # a file that is refused is not hashed first
    digest = file.digest
    edition = f"{key}.{content_key(digest, path, old and old.edition)[:12]}"
    new = Document(key, path, edition, digest, 0, file.source, file.size, file.content)
    new = new._replace(uploaded=uploaded, given=file.given_with(old))
    description = Description(file.source, json.loads(new.given or "{}"), note)
    try:
        new = _draft(writer, file, old, new, map(description.add, passages), advance)
        file.require_untouched()
    except InputError:
        writer.abandon()
        raise
    if bad_records:  # so that the next add reads it, and reports them again
        new = new._replace(digest=content_key(digest, _FAULTY))
    about = description.properties()
    new = new._replace(wording=content_key(new.wording, about))
    if old and (old.path, old.wording) == (path, new.wording):
        writer.abandon()
        writer.describe(new._replace(edition=old.edition))
        return None
    writer.swap(old, new, about, headed=description.has_headings)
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
