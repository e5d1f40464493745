"""Finding the files to add, and the stored document that each one is a version of."""

import hashlib
import json
import os
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

from kgstore.core import limits
from kgstore.core.errors import InputError, OnError
from kgstore.core.files import TextFile, text_codec
from kgstore.core.keys import content_key, file_digest
from kgstore.core.progress import log
from kgstore.core.safe_text import visible_name
from kgstore.store.corpus import Corpus, Document

NAMED = 10
"""How many files or faults one message names."""
_UNREAD_NAMED = 3
_FORMAT_1_SUFFIXES = (".txt", ".text", ".md", ".markdown")


@dataclass(frozen=True)
class File:
    path: Path
    source: str
    """The short name that answers cite it by."""
    encoding: str
    reader: str
    size: int
    modified: int
    kept_at: Path | None = None
    """For an upload, where it will be once it is stored."""
    meta: tuple[tuple[str, str], ...] = ()
    """The fields that the user gives it now."""

    @classmethod
    def at(cls, path: Path, source: str, encoding: str) -> "File":
        from kgstore.documents import reading

        try:
            limits.check_text("file's name", str(path), limits.CONTEXT_CHARACTERS)
            status = path.stat()
        except InputError as error:
            raise InputError(f"{str(path)!a}: {error}") from None
        except OSError as error:
            raise _unreadable(error) from error
        if not path.is_file():
            raise InputError(f"{path} is not a regular file. Save the text to a file first.")
        reader = reading.version(path)
        return cls(path, source, text_codec(encoding), reader, status.st_size, status.st_mtime_ns)

    @cached_property
    def content(self) -> str:
        try:
            return file_digest(self.path)
        except OSError as error:
            raise _unreadable(error) from error

    @property
    def digest(self) -> str:
        return content_key(self.content, self.encoding, self.reader)

    def shown(self, message: object) -> str:
        """With its name as a user should see that."""
        name = self.source if self.kept_at else str(self.path)
        return str(message).replace(str(self.path), visible_name(name))

    def is_stored_as(self, document: Document) -> bool:
        same_place = (document.path, document.size) == (str(self.kept_at or self.path), self.size)
        same_fields = self.given_with(document) == document.given
        return same_place and same_fields and document.digest == self.digest

    def given_with(self, old: Document | None) -> str | None:
        """A user's fields stay until the user empties them."""
        fields = json.loads((old and old.given) or "{}") | dict(self.meta)
        kept = {name: value for name, value in fields.items() if value}
        return json.dumps(kept, sort_keys=True) if kept else None

    def require_untouched(self) -> None:
        if replace(self, kept_at=None, meta=()) != File.at(self.path, self.source, self.encoding):
            raise InputError(f"{self.path} changed while it was read. Add it again.")


def find_files(
    paths: Sequence[Path],
    encoding: str,
    on_error: OnError,
    on_unknown: OnError,
    *,
    allow_empty: bool,
) -> list[File]:
    """The files at or under these real paths, each once. A folder's hidden ones are left out."""
    from kgstore.documents import reading

    encoding = text_codec(encoding)
    files: dict[Path, File] = {}
    unknown: dict[str, list[Path]] = defaultdict(list)
    for given in paths:
        inside = list(_walk(given, on_error)) if os.path.isdir(given) else [given]  # noqa: PTH112
        if not inside and not allow_empty:
            on_error(InputError(f"{given} holds no file."))
        for path in inside:
            if path != given and path.suffix.lower() not in reading.SUFFIXES:
                unknown[path.suffix.lower()].append(path)
                continue
            try:
                source = path.relative_to(given.parent).as_posix()
                files.setdefault(path, File.at(path, source, encoding))
            except InputError as error:
                on_error(error)
    for suffix, unread in sorted(unknown.items(), key=lambda kind: -len(kind[1])):
        on_unknown(_unread(suffix, unread))
    return list(files.values())


def _unread(suffix: str, paths: Sequence[Path]) -> InputError:
    names = ", ".join(visible_name(str(path)) for path in paths[:_UNREAD_NAMED])
    more = f" and {len(paths) - _UNREAD_NAMED:,} more" * (len(paths) > _UNREAD_NAMED)
    kind = visible_name(suffix) or "no suffix"
    return InputError(
        f"{len(paths):,} file(s) of an unknown type ({kind}) were not read: {names}{more}. "
        "Save them as PDF, Word or Excel; or if they are plain text, add them by their own names."
    )


def under(documents: Iterable[Document], places: Iterable[Path]) -> list[Document]:
    folders = tuple(os.path.join(place, "") for place in places)  # noqa: PTH118
    return [document for document in documents if (document.path + os.sep).startswith(folders)]


def listed(documents: Sequence[Document]) -> str:
    more = f" and {len(documents) - NAMED:,} more" if len(documents) > NAMED else ""
    return ", ".join(visible_name(document.path) for document in documents[:NAMED]) + more


def is_gone(document: Document) -> bool:
    """A file that cannot be looked at may still be there, as may the target of a broken link."""
    try:
        return not document.uploaded and stat.S_ISDIR(Path(document.path).lstat().st_mode)
    except OSError as error:
        return not document.uploaded and isinstance(error, FileNotFoundError | NotADirectoryError)


def find_moves(new: Sequence[File], gone: Sequence[Document]) -> dict[Path, Document]:
    """The document that each new file was before: by its content, or by that of its neighbours."""
    by_content: dict[str | None, list[Document]] = defaultdict(list)
    for document in gone:
        by_content[document.content or document.digest].append(document)
    sizes = {document.size for document in gone}
    matches = [
        (file, same)
        for file in new
        for content in _contents(file, sizes)
        if (same := by_content.get(content))
    ]
    moves: dict[Path, Document] = {}
    for named_alike in (True, False):  # copies of one text keep their own names, where they can
        for file, same in matches:
            fitting = (d for d in same if not named_alike or Path(d.path).name == file.path.name)
            if file.path not in moves and (match := next(fitting, None)):
                same.remove(match)
                moves[file.path] = match

    folders = {
        now: before
        for path, document in moves.items()
        for now, before in _moved_folders(path, Path(document.path))
    }
    left = {Path(document.path): document for same in by_content.values() for document in same}
    for path in (file.path for file in new if file.path not in moves):
        was = (folders[now] / path.relative_to(now) for now in path.parents if now in folders)
        if before := next((candidate for candidate in was if candidate in left), None):
            moves[path] = left.pop(before)
    return moves


def new_key(corpus: Corpus, file: File, taken: set[str]) -> str:
    """By its path, unless a document that has moved away took that key along."""
    path = str(file.kept_at or file.path)
    keys = (content_key(corpus.key, path, *([n] if n else [])) for n in count())
    return next(key for key in keys if key not in taken)


def _contents(file: File, sizes: set[int | None]) -> Iterable[str]:
    with suppress(InputError):  # it is reported when the file is read
        if file.size in sizes:
            yield file.content
        if None in sizes and file.path.suffix.lower() in _FORMAT_1_SUFFIXES:
            digest = hashlib.sha256()  # as format 1 made it
            for line in TextFile(file.path, file.encoding).lines():
                digest.update(line.encode())
            yield digest.hexdigest()


def _moved_folders(now: Path, before: Path) -> Iterator[tuple[Path, Path]]:
    while now.name == before.name and now != before and now.name:
        now, before = now.parent, before.parent
        yield now, before


def _walk(folder: Path, on_error: OnError) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=lambda e: on_error(_unreadable(e))):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for link in (Path(parent, name) for name in folders if Path(parent, name).is_symlink()):
            log.warning("%s links to a folder, and is not followed. Name it to add it.", link)
        # ~$ marks the lock file that Office hides beside an open document.
        yield from (Path(parent, n) for n in sorted(names) if not n.startswith((".", "~$")))


def _unreadable(error: OSError) -> InputError:
    return InputError(f"Cannot read {error.filename}: {error.strerror}.")
