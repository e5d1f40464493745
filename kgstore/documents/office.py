"""What Word, PowerPoint and Excel files share: parts that refer to each other, and properties."""

import posixpath
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from kgstore.documents import archives
from kgstore.documents.blocks import FIELD, Block, Source, titled
from kgstore.documents.elements import Element, text_of

STRUCK, HIDDEN = "struck-out text", "hidden text"
TRUE = ("1", "true", "on")
_PROPERTIES = {"creator": "author"} | {n: n for n in ("title", "version", "created", "modified")}
# What templates and programs fill in: their names, and the times at which the templates were made.
_NOT_STATED = re.compile(
    r"python-docx|openpyxl|apache poi|pptxgenjs|phpword|un-?named|unknown( creator)?|author|owner"
    r"|admin(istrator)?|((microsoft )?office |windows )?user"
    r"|(0001|1601|1899|1970|1980)-.*|2006-0[89]-16T00:00:00Z|2013-12-23T23:15:00Z"
    r"|2013-01-27T09:1.*|2015-06-05T18:1.*",
    re.IGNORECASE,
)


class Part(NamedTuple):
    """A file in the archive or, with no name, the archive itself."""

    archive: ZipFile
    name: str = ""

    def content(self) -> bytes:
        return self.archive.read(self.name)

    def xml(self) -> Element:
        return with_one_alternative(archives.xml(self.content()))

    def references(self) -> dict[str, tuple[str, str]]:
        """The kind and the target of each, by its id."""
        folder, name = posixpath.split(self.name)
        try:
            listed = archives.xml(self.archive.read(posixpath.join(folder, f"_rels/{name}.rels")))
        except KeyError:
            return {}
        return {
            link.get("Id", ""): (link.get("Type", "").rpartition("/")[2], link.get("Target", ""))
            for link in listed.iterfind("{*}Relationship")
        }

    def at(self, target: str) -> "Part":
        name = posixpath.normpath(posixpath.join(posixpath.dirname(self.name), unquote(target)))
        return Part(self.archive, name.lstrip("/"))

    def related(self, kind: str) -> list["Part"]:
        parts = [self.at(target) for its, target in self.references().values() if its == kind]
        return [part for part in parts if part.name in self.archive.NameToInfo]

    def main(self) -> "Part":
        for part in self.related("officeDocument"):
            return part
        raise ValueError("it holds no document")


def reference(element: Element, name: str = "id") -> str:
    """The id of the part that it refers to."""
    found = (v for key, v in element.items() if str(key).endswith(f"relationships}}{name}"))
    return str(next(found, ""))


def with_one_alternative(root: Element) -> Element:
    """Newer content is saved twice. The copy for older programs is often only a picture."""
    for both in list(root.iter("{*}AlternateContent")):
        options = both.findall("{*}Choice") + both.findall("{*}Fallback")
        readable = (o for o in options if any(True for _ in o.iter("{*}t", "{*}graphicData")))
        for child in list(next(readable, options[-1] if options else ())):
            both.addprevious(child)
        both.clear()
    return root


def described(blocks: Iterable[Block], package: Part, shown_title: str = "") -> list[Block]:
    """The blocks after the file's properties and its title."""
    stated = {
        name: value
        for part in package.related("core-properties")
        for tag, name in _PROPERTIES.items()
        for value in map(text_of, part.xml().iterfind(f"{{*}}{tag}"))
        if value and (titled([], value) if name == "title" else not _NOT_STATED.fullmatch(value))
    }
    fields = [Block(FIELD, [(1, v)], term=n, original="properties") for n, v in stated.items()]
    found = list(blocks)
    return [*fields, *titled(found, shown_title or stated.get("title", ""))] if found else []


def note_left_out(source: Source, kinds: Collection[str]) -> None:
    if kinds:
        source.note(f"{source.file}: left out {', '.join(sorted(kinds))}.")
