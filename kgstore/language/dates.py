"""Dates in text, as ISO strings no more exact than their source: 2025, 2025-03 or 2025-03-14.

dateutil reads them. Patterns say where they are, since it would take any number for a date.
"""

import re
from datetime import datetime
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from kgstore.core.errors import InputError
from kgstore.language import english

_LONGEST = 80
_YEAR, _MM, _DD = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = (
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_GAP = r"[\s,._/+-]{0,3}"
_OF = rf"(?:\s(?:day\s)?of\s|{_GAP})"
_DAY_FIRST = rf"(?<![a-z\d])(?<!\d[.:])(?<!version\s)(?<!rev\s){_DAY}{_OF}{_MONTH}"
_DAYS = r"(?:\s?[-–&]\s?\d\d?(?:st|nd|rd|th)?(?=,?\s\d{4}))"
_DATE = re.compile(
    rf"""(?:{_DAY_FIRST}{_GAP}[12]\d{{3}}
    |{_MONTH}{_GAP}{_DAY}{_DAYS}?(?!\d){_GAP}[12]\d{{3}}
    |{_MONTH}{_OF}{_YEAR}
    |(?<!\d)(?<!\d\.)(?:
        {_YEAR}(?P<a>[-–‑/._])\d\d?(?P=a)\d\d?
        |{_YEAR}\ {_MM}\ {_DD}
        |(?<![a-z])\d\d?(?P<b>[-/._])\d\d?(?P=b){_YEAR}
        |{_YEAR}[ ._/-]?{_MONTH}(?:[ ._/-]?{_DAY})?(?!\s(?-i:[a-z])|{_GAP}\d)
        |(?P<bare>{_YEAR}{_MM}{_DD}(?:\d{{4}}|\d{{6}})?
            |(?P<span>{_YEAR}[-–/_](?:{_YEAR}|\d\d(?![a-z])))
            |(?<![a-z]){_MM}[-/]{_YEAR}
            |(?P<year>(?:1[5-9]|20)\d\d))
    ))(?!\.?\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_MAY_AS_VERB = r"(?<=may)\s(?:be|have|not|also|i|we|you|they|the|an?)\b"
_YEARLESS = re.compile(
    rf"{_MONTH}{_GAP}{_DAY}(?![a-z\d]|[.:]\d)|{_DAY_FIRST}(?!{_MAY_AS_VERB})|{_MONTH}",
    re.IGNORECASE,
)
_FOUR_DIGITS = re.compile(r"\d{4}")
_WITH_DAY = re.compile(rf"{_MONTH}|\d[-/.]\d\d?[-/.]\d", re.IGNORECASE)
_FILLER = re.compile(rf"(?<=\d)(?:st|nd|rd|th)|\b(?:day\s)?of\b|{_DAYS}(?<=\w)", re.IGNORECASE)
_PART = re.compile(r"\d+|[A-Za-z]+")
_STAMP = re.compile(r"(?:D:)?(\d{8})(?:T?\d{4,6}(?:Z|[+-]\d\d)?[\d':]*)?")
_COMMENT = re.compile(r"\([A-Za-z ]+\)$")

# What stands before or after a number that counts or names something.
_LABELS = english.words(
    """port room suite unit flat box no nr number id page pages p pp line row issue ticket bug pr
    case order invoice item model build error code status step section rule form route ext pid uid
    pep rfc iso iec ieee cve adr img dsc scan size limit usd eur gbp"""
)
_BEFORE = re.compile(
    r"(?:(?P<word>[A-Za-z]+)(?P<gap>\.? |[-_]|: )?|[#$€£¥=×+]\s?|\d[,/]|\w:|\w\d\d-)$"
)
_AFTER = re.compile(
    r"(?!T\d|[QH][1-4]|v\d)[A-Za-z%€]|[,:]\d{3}|-\d{3}|-[a-f\d]{4}-"
    r"|[ -](?:[kKMGT]i?[Bb]|[kMG]?Hz|ms|km|kg|mm|px|m|rpm|USD|EUR|GBP|bit|people|feet|x)\b"
    r"| (?:byte|bit|second|minute|hour|day|year|word|character|token|line|row|item|user|unit|file"
    r"|time|euro|dollar|pound|mile|metre|meter|request|sample|employee|page|step|point)s\b"
)
_WHEN = english.words("in since until during before after from by circa year")


class Dated(NamedTuple):
    date: str
    start: int
    end: int


def parse_date(text: str) -> str | None:
    """The date, if the whole text is one. It may have a weekday and a time."""
    text = _COMMENT.sub("", text).strip() if len(text) <= _LONGEST else ""
    if stamp := _STAMP.fullmatch(text):
        return _read(stamp[1])
    if re.fullmatch(r"[12]\d{3}", text):
        return text
    if (match := _DATE.fullmatch(text)) is not None:
        return _date(match)
    # dateutil would take "2025 5" and "Monday 2025" too.
    found = _read(text) if _FOUR_DIGITS.search(text) and _WITH_DAY.search(text) else None
    return found if found and found[:4] in text else None


def exact_date(text: str) -> str | None:
    """For a date that a user gives. None too where only its year is sure, as in 03/04/2025."""
    date = parse_date(text)
    return None if date and len(date) == 4 and len(re.findall(r"\d+", text)) > 1 else date


def checked_date(name: str, given: str | None) -> str | None:
    """For a filter's `since` or `until`."""
    date = given and exact_date(given)
    if given and not date:
        raise InputError(f"{name} is {given!r}, which is no sure date. Write it as 2025-03-14.")
    return date


def dates_in(text: str) -> list[Dated]:
    """Each date that has a year, in running text, a heading or a file's name."""
    if not _FOUR_DIGITS.search(text):
        return []
    return [
        Dated(date, *match.span())
        for match in _DATE.finditer(text)
        if not ((match["bare"] or match[0].startswith("may ")) and _is_number(match))
        and (date := _date(match))
    ]


def yearless_in(text: str) -> list[Dated]:
    """Each "March 6" and "March", as "03-06" and "03". A month alone may well be another word."""
    found = ((_read(f"{_spaced(m[0])} 2000"), m) for m in _YEARLESS.finditer(text))
    return [Dated(date[5:], *match.span()) for date, match in found if date]


def _is_number(match: re.Match[str]) -> bool:
    """Whether digits that could be a date are rather an amount or a name, as in "PEP 2026"."""
    before = _BEFORE.search(match.string[max(match.start() - 20, 0) : match.start()])
    word = (before and before["word"]) or ""
    if _AFTER.match(match.string, match.end()) or (before and not word):
        return True
    if word.lower() in _LABELS:
        return bool(match["year"]) or not match["span"]
    if not match["year"] or word.lower() in _WHEN or word.upper() in ("FY", "CY"):
        return False
    if before and not before["gap"] and len(word) < 3:
        return True
    acronym = before and before["gap"] != "_" and word.isupper() and len(word) <= 4
    return bool(acronym) or not "1970" <= match["year"] < "2040"


def _date(match: re.Match[str]) -> str | None:
    text = match[0]
    if match["year"]:
        return text
    # 2011-12 is a school year as well as a month.
    if match["span"] and (len(text) == 9 or int(text[5:]) == (int(text[:4]) + 1) % 100):
        return text[:4]
    if match["span"] and not re.fullmatch(_MM, text[5:]):
        return None
    if text.isdigit():
        return _read(text[:8])
    return _read(_spaced(text) if re.search("[A-Za-z]", text) else re.sub(r"\D", "-", text))


def _spaced(text: str) -> str:
    return " ".join(_PART.findall(_FILLER.sub(" ", text)))


@lru_cache(maxsize=4096)
def _read(text: str) -> str | None:
    """What two readings agree on, which differ in all that the text leaves open."""
    from dateutil.parser import parse

    try:
        one, other = (
            parse(text, default=default, dayfirst=dayfirst, ignoretz=True).date().isoformat()
            for default, dayfirst in (
                (datetime(4, 1, 1), False),
                (datetime(8, 3, 3), not _FOUR_DIGITS.match(text)),
            )
        )
    except (ValueError, ArithmeticError):
        return None
    pairs = zip(one.split("-"), other.split("-"), strict=True)
    date = "-".join(part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    return date if "1000" <= date < "3000" else None
