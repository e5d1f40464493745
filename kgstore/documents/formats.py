"""The formats that a library parses, and what reads each."""

import pkgutil
from typing import NamedTuple

from kgstore.core.errors import InputError, KgstoreError, SetupError, brief
from kgstore.core.files import TextFile
from kgstore.documents.blocks import Block, Source
from kgstore.documents.limits import FILE_BYTES, MAIL_BYTES, MARKUP_BYTES, check_bytes

LINES, PAGES, ORDER = "lines", "pages", "order"
TEXT = (".txt", ".text")


class Format(NamedTuple):
    name: str
    reader: str
    """A function from a Source to its Blocks, named so that only the worker imports it."""
    libraries: tuple[str, ...]
    """Those whose version decides the result."""
    places: str
    """What says where a statement is."""
    most_bytes: int = FILE_BYTES

    def read(self, source: Source) -> list[Block]:
        check_bytes(source.file, "has", source.file.path.stat().st_size, self.most_bytes)
        try:
            return list(pkgutil.resolve_name(f"kgstore.documents.{self.reader}")(source))
        except KgstoreError:
            raise
        except ImportError as error:
            advice = "Install kgstore again."
            raise SetupError(f"Cannot read {source.file}: {brief(error)}. {advice}") from error
        except Exception as error:  # each library has errors of its own
            raise self.unreadable(source.file, brief(error)) from error

    def unreadable(self, file: TextFile, cause: str) -> InputError:
        return InputError(
            f"{file} is damaged, or is no {self.name} file ({cause}). "
            "Save it again from the program that made it."
        )


_MARKDOWN = Format(
    "Markdown",
    "markdown:read_markdown",
    ("markdown-it-py", "mdit-py-plugins", "lxml"),
    LINES,
    MARKUP_BYTES,
)
_HTML = Format("HTML", "web:read_html", ("lxml", "w3lib"), LINES, MARKUP_BYTES)
_CSV = Format("CSV", "delimited:read_delimited", (), LINES, MARKUP_BYTES)
_EXCEL = Format("Excel", "workbook:read_workbook", ("openpyxl", "xlfmt"), ORDER)
FORMATS = {
    ".md": _MARKDOWN,
    ".markdown": _MARKDOWN,
    ".mdx": _MARKDOWN._replace(name="MDX", reader="markdown:read_mdx"),
    ".rst": Format(
        "reStructuredText", "restructured:read_restructured", ("docutils",), LINES, MARKUP_BYTES
    ),
    ".html": _HTML,
    ".htm": _HTML,
    ".xhtml": _HTML,
    ".epub": Format("EPUB", "web:read_epub", ("lxml",), ORDER),
    ".docx": Format("Word", "word:read_word", ("lxml", "xlfmt"), ORDER),
    ".pptx": Format("PowerPoint", "slides:read_slides", ("python-pptx", "lxml", "xlfmt"), PAGES),
    ".pdf": Format("PDF", "pdf.reading:read_pdf", ("pypdfium2", "rapidocr"), PAGES),
    ".csv": _CSV,
    ".tsv": _CSV._replace(name="TSV"),
    ".xlsx": _EXCEL,
    ".xlsm": _EXCEL,
}
# An attachment may be of any of those.
_LIBRARIES = tuple(name for form in FORMATS.values() for name in form.libraries)
FORMATS[".eml"] = Format("e-mail", "mail:read_mail", _LIBRARIES, ORDER, MAIL_BYTES)
