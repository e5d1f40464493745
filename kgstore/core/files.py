"""Reading text files, and saying what is wrong with one that cannot be read."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kgstore.core import limits
from kgstore.core.errors import InputError, brief

_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive, or an office document",
    b"\xd0\xcf\x11\xe0": "an Office file, in the old format or with a password",
    b"\x1f\x8b": "compressed with gzip",
}


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str = "utf-8"
    shown_as: str = ""

    def __str__(self) -> str:
        return self.shown_as or str(self.path)

    def __iter__(self) -> Iterator[str]:
        return self.lines()

    def check(self) -> None:
        """Refuse a file that `lines` could not give whole."""
        for number, line in enumerate(self.lines(), 1):
            if fault := too_long(line):
                raise InputError(f"{self}:{number}: {fault}. Break it up.")

    def lines(self, limit: int = limits.LINE_CHARACTERS) -> Iterator[str]:
        """Its lines. One past the limit is cut to limit + 1 characters, so memory stays bounded."""
        codec = text_codec(self.encoding)
        try:
            with self.path.open(encoding="utf-8-sig" if codec == "utf-8" else codec) as file:
                for number, line in enumerate(iter(lambda: file.readline(limit + 1), ""), 1):
                    if "\0" in line:  # UTF-16 read as UTF-8, or no text at all
                        raise self._unreadable(f"a NUL byte in line {number}")
                    yield line
                    while len(line) > limit and not line.endswith("\n"):
                        line = file.readline(limit + 1)
        except UnicodeError as error:
            raise self._unreadable(brief(error)) from error
        except OSError as error:
            raise InputError(f"Cannot read {self}: {error.strerror}.") from error

    def opening(self) -> bytes:
        """Its first bytes, which tell its format."""
        try:
            with self.path.open("rb") as file:
                return file.read(max(map(len, _SIGNATURES)))
        except OSError as error:
            raise InputError(f"Cannot read {self}: {error.strerror}.") from error

    def _unreadable(self, cause: str) -> InputError:
        opening = self.opening()
        if kind := next((k for start, k in _SIGNATURES.items() if opening.startswith(start)), None):
            return InputError(f"{self} is not text: it is {kind}. Save what it holds as text.")
        return InputError(
            f"{self} is not {self.encoding} text ({cause}). Save it as UTF-8 text, or name "
            "its encoding with --encoding, such as cp1252 or utf-16."
        )


def text_codec(encoding: str) -> str:
    """The encoding's own name."""
    try:
        "x".encode(encoding)  # which refuses such codecs as hex, too
    except (LookupError, ValueError):
        raise InputError(f"No text encoding is called {encoding!r}.") from None
    return codecs.lookup(encoding).name


def too_long(line: str) -> str | None:
    if len(line.rstrip("\n")) > limits.LINE_CHARACTERS:
        return f"the line is longer than the limit of {limits.LINE_CHARACTERS:,} characters"
    return None
