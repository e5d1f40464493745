"""The date that a sentence states."""

import re
from collections.abc import Sequence

from kgstore.language.dates import dates_in, yearless_in
from kgstore.values.entities import Mention

_WHEN = re.compile(
    r"\b(?:in|on|by|since|until|from|during|of|before|after|born|died) $|: $|\($", re.I
)
_MONTH = re.compile(r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")


def stated_date(text: str, mentions: Sequence[Mention]) -> tuple[str | None, str | None]:
    """Its first date; or else its first day that has no year, as "03-06". A year alone counts
    only where it says when, and not within a name: "the 2021 report", "Expo 2020"."""
    for date, start, end in dates_in(text):
        in_name = any(text[start:end] in m.text for m in mentions if m.type)
        if len(date) > 4 or (_WHEN.search(text, max(0, start - 8), start) and not in_name):
            return date, None
    days = yearless_in(text) if _MONTH.search(text) else ()
    return None, next((day for day, *_ in days if len(day) > 2), None)
