"""Finding the document and the section that an author's link means."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from urllib.parse import unquote

from kgstore.store.database import Row
from kgstore.store.relations import Described

_INDEX = re.compile(r"/(?:_?index|readme)$")
_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{1,7}$")
_NUMBER = re.compile(
    r"(?:(?i:section|clause|chapter|article|appendix|annex|schedule|§) ?)?"
    r"((?:\d{1,3}|[A-Z])(?:\.\d{1,3})*)\b"
)


class Targets:
    """Sites and Sphinx change or leave out suffixes, so files are known without them."""

    def __init__(self, documents: Iterable[Described]) -> None:
        self._by_place: dict[str, list[Described]] = defaultdict(list)
        self._by_name: dict[str, list[Described]] = defaultdict(list)
        self._by_anchor: dict[str, list[Described]] = defaultdict(list)
        for document in documents:
            self._by_place[_bare(_place(document))].append(document)
            self._by_name[posixpath.basename(_bare(_place(document)))].append(document)
            for anchor in {slug(name) for name in document.anchors}:
                self._by_anchor[anchor].append(document)

    def document(self, start: Described, target: str) -> Described | None:
        file, _, anchor = target.partition("#")
        if not (file := unquote(file.partition("?")[0])):
            # In Sphinx, a label may be in any file of the manual.
            others = self._by_anchor.get(slug(anchor), []) if start.path.endswith(".rst") else []
            return _nearest(start, others) or start
        whole = posixpath.normpath(posixpath.join(posixpath.dirname(_place(start)), file))
        if found := self._by_place.get(_bare(whole)):
            exact = [document for document in found if _place(document) == whole]
            return (exact or sorted(found, key=_place))[0]
        ending = _bare("/" + re.sub(r"^(?:\.*/)+", "", posixpath.normpath(file)))
        named = self._by_name.get(posixpath.basename(ending), [])
        return _nearest(
            start, [d for d in named if _bare(_place(d)).endswith(ending) or d.uploaded]
        )


def sections_by_anchor(outline: Row) -> dict[str, str | None]:
    """None for an anchor that lies in no section."""
    found: dict[str, str | None] = {}
    for passage in outline["passages"]:
        for anchor in passage["anchors"]:
            found.setdefault(slug(anchor), passage["section"])
    seen = Counter[str]()
    for key, heading in outline["sections"]:
        name = slug(heading)
        found.setdefault(f"{name}{seen[name] or ''}", key)  # as sites number repeats
        seen[name] += 1
        if (number := _NUMBER.match(heading)) and not heading[: number.end()].isalpha():
            found.setdefault(slug(number[1]), key)
            found.setdefault(slug(heading[number.end() :]), key)
    return found


def slug(anchor: str) -> str:
    """What every site's spelling of a heading's anchor has in common. 1.11 is not 11.1."""
    return re.sub(r"(?!(?<=\d)\.\d)[\W_]", "", unquote(anchor).casefold())


def _place(document: Described) -> str:
    """Uploads are each kept in a folder of their own, but are meant as neighbours."""
    return f"/{document.source}" if document.uploaded else PurePath(document.path).as_posix()


def _bare(place: str) -> str:
    return _INDEX.sub("", _SUFFIX.sub("", place.casefold().rstrip("/")))


def _nearest(start: Described, candidates: Sequence[Described]) -> Described | None:
    """The one that shares most folders with it, if one does."""

    def shared(other: Described) -> int:
        return len(posixpath.commonprefix([_place(start).split("/"), _place(other).split("/")]))

    best = sorted(candidates, key=shared, reverse=True)[:2]
    return best[0] if best and not (best[1:] and shared(best[0]) == shared(best[1])) else None
