"""Opening the zip archives that Word, PowerPoint, Excel and EPUB files are."""

from zipfile import ZipFile

from lxml import etree

from kgstore.core.errors import InputError
from kgstore.core.files import TextFile
from kgstore.documents import limits
from kgstore.documents.elements import Element

_OFFICE_BINARY = b"\xd0\xcf\x11\xe0"
_MARKUP = (".xml", ".rels", ".xhtml", ".html", ".htm", ".opf")


def opened(file: TextFile) -> ZipFile:
    """The archive, if it is within the limits. zipfile never unpacks more than a stated size."""
    if file.opening().startswith(_OFFICE_BINARY):
        raise InputError(
            f"{file} is protected by a password, or is in the Office format of before 2007. "
            f"Save it as a {file.path.suffix} file with no password."
        )
    with ZipFile(file.path) as archive:
        parts = archive.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise InputError(f"{file} is protected by a password. Save it with no password.")
    limits.check_bytes(file, "unpacks to", sum(p.file_size for p in parts), limits.UNPACKED_BYTES)
    size = sum(part.file_size for part in parts if part.filename.lower().endswith(_MARKUP))
    limits.check_bytes(file, "holds markup that unpacks to", size, limits.UNPACKED_MARKUP_BYTES)
    return ZipFile(file.path)


def xml(content: bytes) -> Element:
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))
