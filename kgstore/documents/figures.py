"""Telling a table's figures, signs, periods and units from its words."""

import re

_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹₩₽]|(?-i:USD|EUR|GBP|CHF|JPY|RMB|CNY|INR|SEK|NOK|DKK|AUD|CAD))"
_FIGURE = re.compile(
    rf"(?:[-+−–(<>~± ]|{_CURRENCY}){{0,6}}\.?\d(?:[\d.,']| (?=\d{{3}})){{0,30}}"
    r"(?:[)%*x€£ ]|pts?|bps|[mkp]|bn|million|billion){0,5}(?:\(\w\)){0,3}"
    rf"|(?:{_CURRENCY} ?)?(?:[-–—−]{{1,3}}|n/?[am]|nil) ?%?",
    re.IGNORECASE,
)
_YEAR = r"(?:19|20)\d\d"
_BARE_YEAR = re.compile(rf"{_YEAR} ?(?:\*|\(\w\)){{0,3}}(?: ?[€£](?:m|bn|k))?")
_PERIOD = re.compile(rf"(?<![\d,.$]){_YEAR}(?![\d%]|[.,]\d)|\b(?:FY ?|F|Q)\d\d?\b")
_SCALE = r"(?:thousand|million|billion|crore|lakh)s?\b"
_MONEY = rf"(?:(?:U\.?S\.? |[a-z]+ian )?(?:dollars|euros?|pounds|yen|francs|rupees)\b|{_CURRENCY})"
_UNIT = re.compile(
    rf"(?:(?:{_MONEY}|\bshares) )?\bin (?:{_MONEY} ?)?{_SCALE}(?: of (?:{_MONEY}|shares)|(?! of ))"
    r"(?:,? except [^().:;]{1,80})?"
    rf"|(?<!\w){_CURRENCY} ?['’‘]?(?:000['’]?s?\b|(?:m|mn|bn|k)\b|{_SCALE})"
    rf"|(?:^|(?<=\())(?:{_SCALE}(?: of {_MONEY})?|['’]000s?|000['’]?s)(?=$|\)|, except)",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"\(([^()]{1,120})\)")
_HINT = re.compile(r"thousand|illion|000|crore|lakh|[mnk]\b", re.IGNORECASE)
_SYMBOLS = [*"$€£¥₹₩₽", "US$", "A$", "C$", "HK$", "R$", "S$"]
OPENING = frozenset(
    {"(", *(form.format(sign) for sign in _SYMBOLS for form in ("{}", "{}(", "{} (", "({}"))}
)
CLOSING = frozenset({")", "%", ")%", ") %", "%)", "% )", "‰", "€", "pts", "bps"})
SIGNS = OPENING | CLOSING


def is_figure(cell: str) -> bool:
    """An amount, or what stands for none. A year is not one."""
    return bool(_FIGURE.fullmatch(cell)) and not _BARE_YEAR.fullmatch(cell) and "'000" not in cell


def is_period(cell: str) -> bool:
    return bool(_PERIOD.search(cell))


def unit_in(text: str) -> str:
    """The last scale that it states, such as "in thousands, except per share data"."""
    if not _HINT.search(text) or not (found := list(_UNIT.finditer(text))):
        return ""
    around = (b[1] for b in _BRACKETED.finditer(text) if b.start() < found[-1].start() < b.end())
    return next(around, found[-1][0]).strip()


def is_unit(cell: str) -> bool:
    """Whether it states a scale and next to nothing else."""
    return bool(unit := unit_in(cell)) and bool(
        re.fullmatch(
            r"\W*((all )?(amounts|figures|values)( are)?\W*)?", cell.replace(unit, ""), re.I
        )
    )
