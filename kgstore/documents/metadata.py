"""The date and the version that a document states for itself."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from kgstore.language import english
from kgstore.language.dates import dates_in, parse_date
from kgstore.language.headings import heading_date, only_a_period
from kgstore.values.documents import CODE, ROW, Passage

_TOP_LINES, _DATELINES, _LINE_CHARACTERS = 20, 4, 300
_SUFFIX = re.compile(r"\.(?!v\d)[A-Za-z][A-Za-z\d]{0,7}$")
_WORD = re.compile(r"[^\W\d_]+")

# Labels of a document's date, for fields and lines alike. The first kind outranks the others.
_DATE_LABELS = (
    r"(?:last ?)?(?:updated?|revised|revision|modified|mod|edited|amended|changed)",
    r"effective|takes effect|in (?:force|effect)|valid from|dated?|meeting|held|sent|as of"
    r"|pub(?:lished|lish|lication)?|posted|issued?|released?|approved|adopted|entered into|made",
    r"created|creation|written|(?:last ?)?reviewed",
)
_DATE_FIELDS = [
    re.compile(rf"(?:dc|dcterms|ms|article|og)?(?:date)?(?:{label})(?:date|at|on|time)?")
    for label in _DATE_LABELS
]
_LINE_START = r"(?:^|[|;·•–—]|\s-\s|\d[.,]?\s)\W*"
_SELF = r"^(?:this|these) (?:[\w-]+ ){1,6}?(?:\(.*?\) )?(?:is|are|was|were|becomes?|(?=takes))"
_DATE_LINES = [
    re.compile(
        rf"(?:{_LINE_START}(?:date (?:of )?|document |first )?|{_SELF} ?(?:\w+ and )?"
        rf"|\b(?=(?:last \w+|effective date):))(?:{label})(?: date)?"
        r"(?:\W+(?:on|as of|as at|from|since|in|this|the|[a-z]{3,6}day))*\W*$",
        re.IGNORECASE,
    )
    for label in _DATE_LABELS
]
_GOES_ON = re.compile(r", (?:the|an?|it|he|she|we|they)\b")
_ABOUT_ITSELF = re.compile(r"\b(?:document|version|revision|about this|metadata)\b", re.IGNORECASE)

_NUMBER = (
    r"\d{1,4}(?:\.(?:\d{1,4}|x)|_\d\d?(?!\w)){0,3}"
    r"(?:[-.]?(?:alpha|beta|rc|pre|dev)[-.]?\d*|[ab]\d+)?"
)
_END = r"(?![a-z\d]|\.\d)"
_LABELLED = (
    rf"(?:v|(?:version|ver|revision|rev|release|edition)(?: no| number)?[\s.:|_-]{{0,3}}v?)"
    rf"(?P<number>{_NUMBER}){_END}"
    r"|rev(?:ision)?[\s.:|_-]{1,3}(?P<letter>[a-z])(?![a-z\d])"
    r"|(?P<ordinal>\d\d?)(?:st|nd|rd|th)[ _-]ed(?:ition|\b)"
)
_VERSION = re.compile(rf"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[VR])))(?:{_LABELLED})", re.IGNORECASE)
_UNLABELLED = re.compile(
    rf"(?:^|(?P<word>[a-z]+)[ _-]?)(?=\d{{1,3}}\.[\dx]|20\d\d\.\d\d?\b)(?P<number>{_NUMBER})$",
    re.IGNORECASE,
)
_PARTS = english.words(
    """chapter ch section sec part lecture lesson unit module week exercise ex lab task step figure
    fig table appendix annex exhibit schedule clause article rule item form problem"""
)
_VERSION_LINE = re.compile(
    rf"(?:^|[|;·•]|\d,)\W*(?:(?:document|doc|policy|current) )?(?:{_LABELLED})"
    r"(?=\.?$|\s*[|;,·•(–—-]|\s+(?:of \d|\d|(?-i:[A-Z])|dated))",
    re.IGNORECASE,
)
# "Migrating to v2" is about a version.
_ABOUT = re.compile(r"\b(?:to|from|in|with|using|on|for|of)\b", re.IGNORECASE)


class Stated(NamedTuple):
    value: str
    origin: str
    """Where: "front matter", "properties", "header", "title", "name", "folder" or "text"."""


class Marked(NamedTuple):
    """A name, a title or a path of folders, taken apart."""

    date: str | None
    version: str | None
    rest: str


def document_date(source: str, opening: Sequence[Passage]) -> Stated | None:
    """`opening` is the document's first few passages."""
    opening = _own(opening)
    folders, name = marked_path(source)
    fields = [
        Stated(date, origin)
        for label in _DATE_FIELDS
        for key, value, origin in _fields(opening)
        if label.fullmatch(key) and (date := parse_date(value)) and date >= "1971"
    ]
    title = opening[0].title if opening else ""
    in_name = name.date or heading_date(name.rest, folders.date)
    found = [
        *(field for field in fields if field.origin != "properties"),
        *(Stated(date, "text") for date in _dates_at_top(opening)),
        *_stated(name=in_name, title=_title_date(title), folder=folders.date),
    ]
    # Programs stamp the properties, at each save or export.
    return _most_exact(found, "-") or next(iter(fields), None)


def document_version(source: str, opening: Sequence[Passage]) -> Stated | None:
    """The version without its label: "2.1" for "v2.1", and "B" for "Rev. B"."""
    opening = _own(opening)
    folders, name = marked_path(source)
    fields = [
        Stated(_number(match) if (match := _VERSION.match(value)) else value, origin)
        for key, value, origin in _fields(opening)
        if key in ("version", "docversion", "documentversion")
        # Word's "revision" counts how often the file was saved.
        or (key in ("revision", "rev", "edition") and origin != "properties")
    ]
    title = opening[0].title if opening else ""
    in_title = _VERSION.search(title)
    if in_title and (_ABOUT.search(title) or _WORD.search(marked(title[in_title.end() :]).rest)):
        in_title = None
    lines = (_VERSION_LINE.search(line) for line in _top_lines(opening))
    found = [
        *(field for field in fields if field.origin != "properties"),
        *_stated(name=name.version, folder=folders.version, title=in_title and _number(in_title)),
        *(Stated(_number(match), "text") for match in lines if match),
    ]
    return _most_exact(found, ".") or next(iter(fields), None)


def marked_path(source: str) -> tuple[Marked, Marked]:
    """A document's folders, and its name without the suffix."""
    folders, _, name = source.replace("\\", "/").rpartition("/")
    return marked(unquote(folders)), marked(_SUFFIX.sub("", unquote(name)))


@lru_cache(maxsize=1024)
def marked(text: str) -> Marked:
    """Of several folders that state a date or a version, the innermost counts."""
    dated = dates_in(text)
    for _, start, end in reversed(dated):
        text = f"{text[:start]} {text[end:]}"
    version, parts = None, []
    for part in text.split("/"):
        if match := _VERSION.search(part):
            version, part = _number(match), f"{part[: match.start()]} {part[match.end() :]}"
        elif (match := _UNLABELLED.search(part.rstrip(" _-()"))) and (
            (match["word"] or "").lower() not in _PARTS
        ):
            version, part = match["number"], part[: match.start("number")]
        parts.append(part)
    date = max(reversed([d.date for d in dated]), key=len, default=None)
    return Marked(date, version, "/".join(parts))


def _own(opening: Sequence[Passage]) -> Sequence[Passage]:
    """A file's first records do not speak for the others."""
    records = any(p.record or any(f.origin == "record" for f in p.fields) for p in opening)
    return () if records else opening


def _fields(opening: Sequence[Passage]) -> Iterator[tuple[str, str, str]]:
    for name, value, origin in opening[0].fields if opening else ():
        if value := value.strip():
            yield "".join(_WORD.findall(name.lower())), value, origin


def _stated(**values: str | None) -> list[Stated]:
    return [Stated(value, origin) for origin, value in values.items() if value]


def _most_exact(found: Iterable[Stated], separator: str) -> Stated | None:
    """The first, or a later one that says the same more exactly."""
    best = None
    for stated in found:
        if best is None or stated.value.startswith(best.value + separator):
            best = stated
    return best


def _number(match: re.Match[str]) -> str:
    return (match["number"] or "").replace("_", ".") or match["ordinal"] or match["letter"].upper()


def _top_lines(opening: Sequence[Passage]) -> list[str]:
    """A row is given as its cells: a column named Date holds the dates of other things."""
    top = (p for p in opening if p.heading == opening[0].heading or _ABOUT_ITSELF.search(p.heading))
    statements = [s for passage in top for s in passage.statements][:_TOP_LINES]
    lines = [(s.original or "") if s.form == ROW else s.text for s in statements if s.form != CODE]
    return [line[:_LINE_CHARACTERS] for line in lines]


def _dates_at_top(opening: Sequence[Passage]) -> Iterator[str]:
    lines = _top_lines(opening)
    subtitle = opening[0].heading.split(" > ") if opening else []
    dated = [
        (line[:start], date)
        for line in dict.fromkeys(subtitle + lines)
        for date, start, end in dates_in(line)
        # "Released in 2021, the game sold well" is about the game.
        if not _GOES_ON.match(line, end) or line.startswith(("This ", "THIS "))
    ]
    # A label that comes again and again dates the entries of a list.
    labels = Counter(before for before, _ in set(dated))
    dated = [(before, date) for before, date in dated if labels[before] == 1]
    for label in _DATE_LINES:
        yield from (date for before, date in dated if label.search(before))
    yield from (date for before, date in dated if _follows_version(before))
    for line in lines[:_DATELINES]:
        if len(line) > len("2024.") and (alone := parse_date(line.rstrip("."))):
            yield alone


def _follows_version(before: str) -> bool:
    """As in "Version 2.1, March 2025"."""
    match = _VERSION.match(before)
    return bool(match and only_a_period(before[match.end() :]))


def _title_date(title: str) -> str | None:
    """A year counts at either end: "Travel policy 2025", but not "Plans for 2030"."""
    for date, start, end in dates_in(title):
        before, after = _WORD.findall(title[:start]), _WORD.findall(title[end:])
        if end - start > 4 or not before or not (after or _ABOUT.search(title)):
            return date
    return None
