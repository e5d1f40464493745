"""The numbers that a browser shows before the items of an ordered list."""

import re
from collections.abc import Iterator

from lxml import etree

_STYLE = re.compile(r"(lower|upper)-?(alpha|latin|roman)|list-style(?:-type)?:\s*(none|disc)")
_ROMAN = [
    *zip((1000, 900, 500, 400, 100, 90, 50), ("m", "cm", "d", "cd", "c", "xc", "l"), strict=True),
    *zip((40, 10, 9, 5, 4, 1), ("xl", "x", "ix", "v", "iv", "i"), strict=True),
]


def counted(ordered: etree._Element) -> Iterator[tuple[etree._Element, str]]:
    """Each item of an <ol> with its number, such as "3" or "iv"."""
    kind = ordered.get("type", "1")
    if style := _STYLE.search(f"{ordered.get('style', '')} {ordered.get('class', '')}"):
        if style[3]:
            return
        kind = "i" if style[2] == "roman" else "a"
        kind = kind.upper() if style[1] == "upper" else kind
    items = ordered.findall("li")
    step = 1 if ordered.get("reversed") is None else -1
    number = _whole(ordered.get("start"), 1 if step > 0 else len(items))
    for item in items:
        number = _whole(item.get("value"), number)
        yield item, shown(number, item.get("type", kind))
        number += step


def _whole(text: str | None, default: int) -> int:
    return int(found[0]) if text and (found := re.match(r"\s*-?\d{1,9}", text)) else default


def shown(number: int, kind: str) -> str:
    text = ""
    if kind in ("a", "A"):
        left = number
        while left > 0:
            left, letter = divmod(left - 1, 26)
            text = chr(ord("a") + letter) + text
    elif kind in ("i", "I") and 0 < number < 4_000:
        left = number
        for value, letters in _ROMAN:
            times, left = divmod(left, value)
            text += letters * times
    return (text.upper() if kind.isupper() else text) or str(number)
