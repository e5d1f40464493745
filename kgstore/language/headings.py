"""The date that a heading gives its section, as in minutes and changelogs."""

import re

from kgstore.language import english
from kgstore.language.dates import dates_in, parse_date, yearless_in

_WORD = re.compile(r"[^\W\d_]+")
# Words that leave a heading such as "January recap" or "2023" nothing to be but a date.
_PERIOD_WORDS = english.words(
    """recap update updates meeting meetings minutes notes summary report news highlights release
    releases changes agenda review session in of for the early mid late end q h v fy version"""
)
_UNTIL = re.compile(r"\s*(?:[-–—&/]|to|through|and|until)\s*", re.IGNORECASE)


def heading_date(heading: str, around: str | None) -> str | None:
    """`around`, the date of the section above or of the document, gives a missing year."""
    dated = dates_in(heading)
    for date, start, end in dated:
        months = yearless_in(heading[:start])
        if months and _UNTIL.fullmatch(heading, months[-1].end, start):
            return date[:7] if date[5:7] == months[-1].date[:2] else date[:4]
        # A year among other words is seldom when they were written: "Windows Server 2019".
        if len(date) > 4 or len(re.findall(r"\d+", heading[start:end])) == 3:
            return date
    if around := dated[0].date if dated else around:
        for date, start, end in yearless_in(heading):
            if "-" in date:
                return parse_date(f"{_year_of(date, around)}-{date}")
            if only_a_period(f"{heading[:start]} {heading[end:]}"):
                return f"{_year_of(date, around)}-{date}"
    return dated[0].date if dated and only_a_period(heading) else None


def only_a_period(text: str) -> bool:
    return _PERIOD_WORDS.issuperset(_WORD.findall(text.lower()))


def _year_of(date: str, around: str) -> int:
    """January's file may tell of the months just past, and a January follows a December."""
    ahead = int(date[:2]) - int(around[5:7] or date[:2])
    return int(around[:4]) - (ahead >= 9) + (ahead == -11)
