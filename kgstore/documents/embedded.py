"""Files within files: a message's attachments, and the pages that a Word document holds."""

import re
import tempfile
from contextvars import ContextVar
from pathlib import Path, PurePosixPath

from kgstore.core.errors import InputError
from kgstore.core.files import TextFile
from kgstore.documents import limits, plain
from kgstore.documents.blocks import Block, Source
from kgstore.documents.formats import FORMATS, TEXT

_SAME_AS = {".mht": ".eml", ".mhtml": ".eml"}
_depth = ContextVar("depth", default=0)


def blocks(source: Source, name: str, content: bytes, encoding: str = "") -> list[Block]:
    """What its own reader makes of it. If that fails, a note says why, and the rest is read."""
    suffix = PurePosixPath(name).suffix.lower()
    form = FORMATS.get(_SAME_AS.get(suffix, suffix))
    shown = f"{source.file}: {re.sub(r'[^ -~¡-￿]', '?', name[: limits.LABEL_CHARACTERS])}"
    outer = _depth.set(_depth.get() + 1)
    try:
        if not form and suffix not in TEXT:
            raise InputError(f"{shown} is of an unknown type, and was left out.")
        if _depth.get() > limits.NESTED_FILES:
            raise InputError(
                f"{shown} is more than {limits.NESTED_FILES} files deep. Add it alone."
            )
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, f"file{suffix}")).write_bytes(content)
            file = TextFile(path, encoding or source.file.encoding, shown)
            found = form.read(source._replace(file=file)) if form else _text(file)
        if not found:
            raise InputError(f"{shown} has no text.")
        return found
    except InputError as error:
        source.note(str(error))
        return []
    finally:
        _depth.reset(outer)
        source.advance()


def _text(file: TextFile) -> list[Block]:
    return list(plain.text_blocks(plain.numbered(file)))
