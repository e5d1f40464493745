"""Figures in text, with their sign, currency, scale and unit. Pint converts between units."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

CURRENCY = r"(?:\b[A-Z]{1,2})?[$€£¥₹]|\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|RMB|CNY|INR|SEK|NOK|DKK)"
SCALES = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9}
SCALES["trillion"] = 10**12
SHORT_SCALES = {"k": "thousand", "m": "million", "mn": "million", "b": "billion", "bn": "billion"}
_MONEY = {"dollar": "$", "USD": "$", "US$": "$", "euro": "€", "EUR": "€", "GBP": "£", "yen": "¥"}
# Pint takes too long to start for every question, and to it "in", "a" and "at" are units.
_MEASURE = (
    r"(?:(?:sq\.?|square|cubic|nautical) )?"
    r"(?:(?:kilo|mega|giga|tera|centi|milli|micro)?"
    r"(?:gram|met(?:re|er)|lit(?:re|er)|watt|volt|byte|second)s?"
    r"|(?:tonne|ton|pound|ounce|mile|yard|acre|hectare|gallon|knot|minute|hour|day|week|month|year"
    r"|dollar|euro|lb|hr|min|sec)s?|feet|foot|inch(?:es)?|yen|USD|EUR|GBP|[kKMGT]i?B|[kMG]?bps"
    r"|[kMGm]?(?:Wh?|Hz|V|Pa|Ah|J|N)|[kcmµn]?m|[kmµ]?g|[mc]?[lL]|[mµn]?s|mA|[htK]|m?bar|psi|rpm|mph"
    r"|ft|oz|mi|ha|hp|dB)(?:[²³]|(?<=m)[23])?"
)
UNIT = (
    r"%|per ?cent\b|(?:[°º] ?|degrees? )(?:Celsius|Fahrenheit|[CF])\b|°|degrees?\b"
    rf"|{_MEASURE}(?:(?:/| per ){_MEASURE})?(?![\w'’])"
)
_FIGURE = re.compile(
    rf"(?P<sign>(?<![\w%)°/+−–-])(?<![\d%] )[-−–+]|\bminus )?(?:(?P<currency>{CURRENCY}) ?)?"
    r"(?P<inner>(?(currency)[-−]?|(?<![^\W_])))(?<!\d)(?<!\d[.,])"
    r"(?P<digits>(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|(?<![\w.])\.\d+)(?![.,]?\d)"
    rf"(?: ?(?P<scale>{'|'.join(SCALES)}|bn|(?(currency)(?i:mn|[kmb])|(?!)))\b)?"
    rf"(?:[ \xa0-]?(?P<unit>{UNIT}))?"
)
_BRACKETED = re.compile(rf"((?:{CURRENCY})?) ?\( ?((?:{CURRENCY})? ?[\d,.]+ ?%?) ?\)(.*)")
_TEMPERATURE = re.compile(r"(?:[°º] ?|degrees? )([CF]).*")


class Figure(NamedTuple):
    value: Decimal
    """With its sign, but not its scale."""
    currency: str = ""
    scale: str = ""
    unit: str = ""
    start: int = 0
    end: int = 0

    @property
    def size(self) -> Decimal:
        return self.value * SCALES.get(self.scale, 1)

    def written(self, number: str) -> str:
        """Another number, in this one's currency, scale and unit."""
        text = " ".join(filter(None, (number, self.scale, self.unit))).replace(" %", "%")
        return self.currency + " " * self.currency.isalpha() + text


def figures_in(text: str) -> list[Figure]:
    figures = []
    for found in _FIGURE.finditer(text):
        sign = -1 if found["inner"] or found["sign"] not in (None, "+") else 1
        scale = SHORT_SCALES.get(word := (found["scale"] or "").lower(), word)
        value = sign * Decimal(found["digits"].replace(",", ""))
        unit = re.sub("per ?cent", "%", found["unit"] or "")
        figures.append(Figure(value, found["currency"] or "", scale, unit, *found.span()))
    return figures


def figure_of(cell: str) -> Figure | None:
    """If the whole text is one. In brackets it is negative, as in accounts."""
    if bracketed := _BRACKETED.fullmatch(cell):
        cell = bracketed.expand(r"-\1\2\3")
    found = figures_in(cell)
    return found[0] if found and (found[0].start, found[0].end) == (0, len(cell)) else None


def in_one_unit(first: Figure, second: Figure) -> tuple[float, float] | None:
    """None if they are of different currencies or dimensions, or only one has any."""
    one, other = map(_measure, (first, second))
    if one == other:
        return float(first.size), float(second.size)
    if not one or not other or first.currency or second.currency:
        return None
    from pint import PintError

    with suppress(PintError):
        a, b = (_registry().Quantity(float(f.size), _measure(f)) for f in (first, second))
        a, b = a.to_root_units(), b.to_root_units()
        if a.units == b.units:  # dimensions would not tell bytes from per cent
            return float(f"{a.magnitude:.12g}"), float(f"{b.magnitude:.12g}")
    return None


def _measure(figure: Figure) -> str:
    unit = _MONEY.get(figure.unit.removesuffix("s"), figure.unit)
    unit = _TEMPERATURE.sub(r"deg\1", re.sub(r"^sq\.? ", "square ", unit))
    unit = (
        re.sub(r"(?<=m)([23])", r"**\1", unit).replace("KB", "kB").replace("nautical ", "nautical_")
    )
    return _MONEY.get(figure.currency, figure.currency) + unit


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()
