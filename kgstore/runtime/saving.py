"""Writing files whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kgstore.core.errors import is_full_disk

_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")


@contextmanager
def replacement(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Where to write a file's new content. A failure on the way does not cost the old.

    A link stays a link, and a file keeps its permissions; a `private` one is its owner's alone.
    """
    if (path.exists() and not path.is_file()) or str(path).startswith(_DESCRIPTORS):
        yield path  # a pipe, a device, or whatever the shell has opened
        return
    real = Path(os.path.realpath(path))
    partial = real.with_name(f"{real.name[:50]}.{secrets.token_hex(4)}.partial")
    try:
        if real.exists() and not os.access(real, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
        partial.touch(0o600 if private or real.exists() else 0o666, exist_ok=False)
        yield partial
        with partial.open("ab") as written:  # some file systems report a full disk only now
            os.fsync(written.fileno())
        if real.exists() and not private:
            shutil.copymode(real, partial)
        partial.replace(real)
    except OSError as error:
        if error.filename == str(partial) or (is_full_disk(error) and not error.filename):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def save_text(path: Path, text: str, *, private: bool = False) -> None:
    with replacement(path, private=private) as target:
        target.write_text(text, encoding="utf-8")
