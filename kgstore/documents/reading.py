"""Reading a file of any known type into passages."""

import stat
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from kgstore.core.errors import EmptyError, InputError, OnError
from kgstore.core.files import TextFile
from kgstore.documents import limits, plain, sentences
from kgstore.documents.formats import FORMATS, TEXT
from kgstore.values.documents import Passage

_REVISION = 6
_RECORDS = (".jsonl", ".ndjson")
SUFFIXES = (*TEXT, *_RECORDS, *FORMATS)
_SAVE_AS = {
    suffix: known
    for known, suffixes in {
        ".docx": ".doc .odt .rtf .pages",
        ".pptx": ".ppt .odp .key",
        ".xlsx": ".xls .xlsb .ods .numbers",
        ".eml": ".msg",
        ".pdf": ".ps .djvu .png .jpg .jpeg .tif .tiff",
        ".epub": ".mobi .azw3",
        ".html": ".mht .mhtml",
    }.items()
    for suffix in suffixes.split()
}


def version(path: Path | None = None) -> str:
    """Changes whenever this file, or with None any file, would be read or split otherwise."""
    return _version(path and path.suffix.lower())


def read(
    path: Path, encoding: str, note: Callable[[str], None], on_error: OnError | None = None
) -> Iterator[Passage]:
    """The file's passages, or an InputError that says why not, which may come after some of them.

    `note` is told of pages that gave no text. `on_error` is handed each bad record of a JSON
    Lines file while the others go on; without it, the first is raised.
    """
    faults = 0

    def counted(error: InputError) -> None:
        nonlocal faults
        faults += 1
        if on_error is None:
            raise error
        on_error(error)

    empty = True
    for passage in _passages(TextFile(path, encoding), note, counted):
        empty = False
        yield passage
    if empty:
        raise (
            InputError(f"{path} has no good record.")
            if faults
            else EmptyError(f"{path} has no text.")
        )


def _passages(file: TextFile, note: Callable[[str], None], on_error: OnError) -> Iterable[Passage]:
    suffix = file.path.suffix.lower()
    try:
        status = file.path.stat()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{file} is not a regular file. Save the text to a file first.")
    if not (start := file.opening()[:1024]):
        return ()
    if suffix in _RECORDS:
        return plain.record_passages(file, on_error)
    if form := FORMATS.get(suffix):
        from kgstore.documents import worker

        limits.check_bytes(file, "has", status.st_size, form.most_bytes)
        return worker.parse(file, form, note)
    # A file of another name, such as README or notes.log, is text unless it plainly is not.
    binary = start.startswith((b"%PDF", b"PK\3\4")) or b"\0\0\0\0" in start
    if suffix in _SAVE_AS or (binary and suffix not in TEXT):
        advice = _SAVE_AS.get(suffix) or f"one of {', '.join(SUFFIXES)}"
        raise InputError(f"{file} is of an unknown type. Save it as {advice}.")
    return plain.text_passages(file)


@cache
def _version(suffix: str | None) -> str:
    from importlib import metadata

    parts = [str(_REVISION), sentences.version()]
    forms = [form for known, form in FORMATS.items() if suffix in (known, None)]
    for name in sorted({name for form in forms for name in form.libraries}):
        parts += [f"{name}-{found.version}" for found in metadata.distributions(name=name)][:1]
    return " ".join(parts)
