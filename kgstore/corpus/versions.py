"""Which documents are versions of one text.

Likeness cannot tell alone: two contracts from one template are more alike than two editions of a
policy. So names say which documents may be versions, and likeness only bears that out.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from pathlib import PurePosixPath
from typing import NamedTuple
from zlib import crc32

from kgstore.documents.metadata import marked, marked_path
from kgstore.language import english

_SKETCH_SIZE, _BUFFER_CHARACTERS = 64, 50_000
_SEPARATORS = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256))
_STOP_HASHES = sorted(crc32(word.encode()) for word in english.FUNCTION_WORDS)

# The least likeness, by how much else speaks for a version.
_REWRITTEN, _RENAMED, _EDITED = 0.1, 0.3, 0.4
_MOST_TRIED = 8
_SERIES_MONTHS = 3

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_COPY = re.compile(r"\(\d\d?\)\s*$")
_STATES = english.words(
    """a an the and of draft final copy old older new latest current previous archive archived
    superseded obsolete revised corrected amended approved signed clean version versions versioned
    updated edition effective dated fy"""
)
_NEWEST = re.compile(r"(?:^|/)(?:latest|current)(?:/|$)", re.IGNORECASE)


def _words(text: str) -> tuple[str, ...]:
    """What a name says of the subject, in any style of naming, and in the singular."""
    found = (word.lower() for word in _NAME_WORD.findall(text))
    return tuple(re.sub(r"(?<=...)(ie)?s$", _singular, w) for w in found if w not in _STATES)


def _singular(ending: re.Match[str]) -> str:
    return "y" if ending[1] else ""


# In force until replaced, so a later one is a new version however it is worded.
_STANDING = frozenset(
    _words(
        """policy handbook manual guide guidelines procedure process standard terms conditions rules
        regulations bylaws charter constitution conduct specification spec instructions faq runbook
        playbook sop template"""
    )
)
# Each tells of its own period, occasion or parties, so a later one replaces nothing.
_RECORDS = frozenset(
    _words(
        """minutes meeting agenda notes report update summary review recap status newsletter
        bulletin digest log journal diary standup retro retrospective sync committee board council
        daily weekly monthly quarterly annual earnings results filing statement accounts budget
        forecast sales invoice receipt payslip payroll timesheet order quote return audit survey
        inspection incident postmortem exam transcript letter memo announcement certificate
        agreement contract nda msa sow lease offer amendment addendum calendar holidays schedule
        roster rota timetable roadmap goals"""
    )
)
_RECORD_NAME = re.compile(
    r"(?<![a-z])(?:10-?[kq]|[68]-?k|20-?f|q[1-4])(?![a-z\d])|\.(?:eml|log|[ct]sv|xls[xm])$",
    re.IGNORECASE,
)
_REDRAFTED = re.compile(r"(?:draft|final|revised|corrected)[^/]*$", re.IGNORECASE)
# Each tells of its own release.
_OF_A_RELEASE = frozenset(
    _words("notes changes changelog news whats what announcement migration migrating upgrade")
)


class Sketch:
    """A sample of a text's words and pairs of words: those with the least hashes."""

    def __init__(self) -> None:
        self._least: list[int] = []
        self._texts: list[str] = []
        self._size = 0

    def add(self, text: str) -> None:
        self._texts.append(text)
        self._size += len(text) + 1
        if self._size > _BUFFER_CHARACTERS:
            self._sample()

    def values(self) -> list[int]:
        self._sample()
        return list(self._least)

    def _sample(self) -> None:
        import numpy as np

        # A word that no text has keeps pairs within their sentences.
        texts = (
            text.lower().encode(errors="replace").translate(_SEPARATORS) for text in self._texts
        )
        words = b" . ".join(texts).split()
        self._texts, self._size = [], 0
        hashes = np.fromiter(map(crc32, words), np.uint64, len(words))
        stops = np.array(_STOP_HASHES, np.uint64)
        hashes = hashes[stops.take(stops.searchsorted(hashes), mode="clip") != hashes]
        is_word = hashes != crc32(b".")
        pairs = (hashes[:-1] << np.uint64(32) | hashes[1:])[is_word[:-1] & is_word[1:]]
        mixed = np.concatenate([hashes[is_word], pairs])
        for _ in range(2):
            mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
        mixed >>= np.uint64(1)
        if len(self._least) == _SKETCH_SIZE:
            mixed = mixed[mixed < np.uint64(self._least[-1])]
        self._least = sorted({*self._least, *np.unique(mixed)[:_SKETCH_SIZE].tolist()})
        del self._least[_SKETCH_SIZE:]


def likeness(one: Sequence[int], other: Sequence[int]) -> float:
    """Of the words and pairs that either text has, about what share both have."""
    sample = sorted({*one, *other})[:_SKETCH_SIZE]
    return len(set(one).intersection(other, sample)) / len(sample) if sample else 0.0


class Known(NamedTuple):
    """What is stored of a document."""

    key: str
    source: str
    title: str
    date: str | None
    version: str | None
    sketch: Sequence[int]
    fields: Mapping[str, str]


class Supersession(NamedTuple):
    newer: str
    older: str
    score: float
    """The texts' likeness, or 1 where a user said so."""


_Rank = tuple[tuple[float, str], ...]


class _Named(NamedTuple):
    """A document, with what its path and title say once dates and versions are taken out."""

    known: Known
    folders: tuple[str, ...]
    name: tuple[str, ...]
    title: frozenset[str]
    standing: bool
    record: bool
    """Whether a later date means another occasion, and not another version."""
    path_date: str
    occasion: tuple[str | None, ...]
    """The dates and versions that tell a record from the others of its series."""
    version: _Rank
    release: _Rank
    """The version of its folder."""


def supersessions(documents: Sequence[Known]) -> list[Supersession]:
    """Each older version with the next newer one. There is no cycle."""
    documents = sorted(documents, key=lambda known: (known.source, known.key))
    stated = [
        Supersession(newer.key, older.key, 1.0) for newer, _, older in _stated(documents) if older
    ]
    stating, replaced = {s.newer for s in stated}, {s.older for s in stated}
    named = [
        _named(known)
        for known in documents
        if (known.date or known.version or _NEWEST.search(known.source))
        and _supersedes(known).lower() != "none"
    ]
    found = [edge for family in _families(named) for edge in _chain(family)]
    found += _renamed(named, found)
    found = [edge for edge in found if edge.newer not in stating and edge.older not in replaced]
    # Only a user's word can close a cycle, and then what was found gives way.
    kept = [edge for edge in found if edge.older not in stating]
    above = defaultdict(list, {edge.older: [edge.newer] for edge in kept})
    for edge in dict.fromkeys(stated + [edge for edge in found if edge.older in stating]):
        if not _reaches(above, edge.newer, edge.older):
            above[edge.older].append(edge.newer)
            kept.append(edge)
    return sorted(kept)


def unmatched(documents: Sequence[Known]) -> list[tuple[str, str]]:
    """Each source with a name in its `supersedes` that fits no other document, or several."""
    return sorted((newer.source, name) for newer, name, older in _stated(documents) if not older)


def _supersedes(known: Known) -> str:
    return next((v.strip() for k, v in known.fields.items() if k.lower() == "supersedes"), "")


def _stated(documents: Sequence[Known]) -> Iterator[tuple[Known, str, Known | None]]:
    stating = [d for d in documents if _supersedes(d).lower() not in ("", "none")]
    endings: dict[str, list[Known]] = defaultdict(list)
    for known in documents if stating else ():
        path = PurePosixPath("/", known.source.casefold())
        for parts in {path.parts, (*path.parent.parts, path.stem)}:
            for start in range(len(parts)):
                endings["/".join(parts[start:])].append(known)
    for newer in stating:
        value, folder = _supersedes(newer), newer.source.rpartition("/")[0]
        names = [value] if value.casefold() in endings else value.split(",")
        for name in filter(None, map(str.strip, names)):
            ending = re.sub(r"^(\.{0,2}/)+", "", name.casefold())
            fits = endings.get(f"{folder.casefold().lstrip('/')}/{ending}", [])
            fits = [d for d in fits if d is not newer] or endings.get(ending, [])[:3]
            fits = [d for d in fits if d is not newer]
            yield newer, name, fits[0] if len(fits) == 1 else None


def _reaches(above: Mapping[str, list[str]], start: str, goal: str) -> bool:
    seen, waiting = {start}, [start]
    while waiting:
        new = set(above.get(waiting.pop(), ())) - seen
        seen |= new
        waiting += new
    return goal in seen


def _named(known: Known) -> _Named:
    (folders, name), title = marked_path(known.source), marked(known.title)
    in_folders, in_name, in_title = map(
        _words, (folders.rest, _COPY.sub("", name.rest), title.rest)
    )
    own = in_name + in_title
    # The last word says what a thing is: a "meeting room policy" is no meeting.
    standing = not _STANDING.isdisjoint(in_name[-1:] + in_title[-1:])
    standing &= in_folders[-1:] not in (("minute",), ("meeting",))
    record = not standing and (
        not _RECORDS.isdisjoint(own + in_folders) or bool(_RECORD_NAME.search(known.source))
    )
    standing |= not record and not _STANDING.isdisjoint(own + in_folders[-1:])
    if not (standing or known.version):
        in_name = _words(name.rest)  # "scan (1).pdf" may be any other scan
    occasion = [folders.date, name.date, title.date] if record else []
    if not _OF_A_RELEASE.isdisjoint(in_name + in_folders[-1:]) or in_folders[-1:] == ("release",):
        occasion.append(name.version)
    release = ((math.inf, ""),) if _NEWEST.search(folders.rest) else _rank(folders.version)
    return _Named(
        known,
        in_folders,
        in_name,
        frozenset(in_title),
        standing,
        record and not _REDRAFTED.search(known.source),
        name.date or folders.date or "",
        tuple(occasion),
        _rank(known.version) or release,
        release,
    )


def _rank(version: str | None) -> _Rank:
    """0.9 is before 0.10, 2.0rc1 before 2.0, and 2.0 the same as 2. "Draft" has no rank."""
    version = re.sub(r"^v(?=\d)|(\.0+)+(?![\d.])", "", (version or "").strip().lower())
    if not re.match(r"\d|[a-z]$", version):
        return ()
    parts = re.findall(r"\d+|[a-z]+", version)
    return (*((float(p), "") if p.isdigit() else (-2, p) for p in parts), (-1, ""))


def _families(named: Sequence[_Named]) -> Iterable[list[_Named]]:
    """Documents of one name, or of one title where their names say nothing more."""
    titles: dict[object, set[frozenset[str]]] = defaultdict(set)
    for one in named:
        if one.standing and one.title and one.title.issuperset(one.name):
            titles[one.folders, one.name].add(one.title)
    families: dict[object, list[_Named]] = defaultdict(list)
    for one in named:
        title = titles.get((one.folders, one.name), ())
        subject = next(iter(title)) if len(title) == 1 else frozenset(one.name)
        numbers = tuple(word for word in one.name if word.isdigit())
        folders = tuple(word for word in one.folders if word not in _STANDING & subject)
        families[folders, subject, numbers, one.occasion].append(one)
    return (family for family in families.values() if len(family) > 1)


def _chain(family: list[_Named]) -> Iterator[Supersession]:
    versioned = [one for one in family if one.version]
    dated = [one for one in family if one.known.date and not one.record]
    by_version = len({one.version for one in versioned}) > 1 and (
        len(versioned) >= len(dated) or len({one.known.date for one in dated}) < 2
    )
    members = versioned if by_version else dated
    standing = any(one.standing for one in members)
    if not (by_version or standing) and _is_series(members):
        return
    # A date in every name outranks the versions, which may start again each year.
    period = min((len(one.path_date) for one in members), default=0)

    def order(one: _Named) -> tuple[object, ...]:
        date = one.known.date or ""
        return (date[:period], one.version, one.release, date) if by_version else (date,)

    tiers = [list(tier) for _, tier in groupby(sorted(members, key=order), order)]
    least = _REWRITTEN if by_version or standing else _EDITED
    for place, tier in enumerate(tiers):
        later = [other[:_MOST_TRIED] for other in tiers[place + 1 : place + _MOST_TRIED]]
        for older in tier:
            for others in later:
                edges = [_edge(one, older) for one in others if _follows(one, older, by_version)]
                if edges and (best := max(edges, key=lambda edge: edge.score)).score >= least:
                    yield best
                    break


def _edge(newer: _Named, older: _Named) -> Supersession:
    score = likeness(newer.known.sketch, older.known.sketch)
    return Supersession(newer.known.key, older.known.key, round(score, 3))


def _follows(newer: _Named, older: _Named, by_version: bool) -> bool:
    if newer.release and older.release and newer.release != older.release:
        return True
    # Titles that each say something of their own name other subjects or parties.
    if newer.title - older.title and older.title - newer.title:
        return False
    if by_version and newer.version != older.version:
        return True
    # March 2025 is not after 2025.
    return not newer.record and not (newer.known.date or "").startswith(older.known.date or "")


def _is_series(dated: Sequence[_Named]) -> bool:
    """Names with dates that come month after month, or oftener, are those of records."""
    dates = sorted({one.path_date for one in dated if len(one.path_date) > 4})
    months = [12 * int(date[:4]) + int(date[5:7]) for date in dates]
    close = sum(later - earlier <= _SERIES_MONTHS for earlier, later in pairwise(months))
    return close > 0 and 2 * close >= len(dates) - 1


def _renamed(named: Sequence[_Named], found: Sequence[Supersession]) -> Iterator[Supersession]:
    """A page that one release's folder has last, and the next has first under another name."""
    has_newer, has_older = {edge.older for edge in found}, {edge.newer for edge in found}
    trees: dict[object, dict[_Rank, list[_Named]]] = defaultdict(lambda: defaultdict(list))
    for one in named:
        if one.release:
            trees[one.folders][one.release].append(one)
    for releases in trees.values():
        for old, new in pairwise(sorted(releases)):
            arrived: dict[object, list[_Named]] = defaultdict(list)
            for one in releases[new]:
                for clue in _clues(one) if one.known.key not in has_older else ():
                    arrived[clue].append(one)
            edges = {
                _edge(newer, older)
                for older in releases[old]
                if older.known.key not in has_newer
                for clue in _clues(older)
                for newer in arrived.get(clue, [])[:_MOST_TRIED]
                if newer.occasion == older.occasion
            }
            for edge in sorted(edges, key=lambda edge: (-edge.score, edge)):
                free = edge.older not in has_newer and edge.newer not in has_older
                if free and edge.score >= _RENAMED:
                    has_newer.add(edge.older)
                    has_older.add(edge.newer)
                    yield edge


def _clues(one: _Named) -> set[object]:
    """What a renamed page keeps: its title, its name but for a number, or its number."""
    words = frozenset(word for word in one.name if not word.isdigit())
    number = one.name[0] if one.name and one.name[0].isdigit() else ""
    return set(filter(None, (one.title, words, number)))
