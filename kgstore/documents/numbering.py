"""The numbers that Word and PowerPoint show before paragraphs, which their files do not hold."""

import re
from collections import defaultdict

from kgstore.documents import counters
from kgstore.documents.elements import Element

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
Settings = dict[str, str]
_LEVELS = range(9)


def whole(text: str | None, default: int = 0) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def settings(properties: Element | None) -> Settings:
    """The value of each of Word's properties. One with no value is switched on."""
    if properties is None:
        return {}
    return {
        child.tag[len(WORD) :]: child.get(f"{WORD}val") or child.get(f"{WORD}ascii") or "1"
        for child in properties.iterchildren(f"{WORD}*")
    }


def numeral(number: int, form: str) -> str:
    """In a form that Word names "upperRoman" or PowerPoint "romanUcPeriod". Others are digits."""
    form, text = form.lower(), str(number)
    if "roman" in form:
        text = counters.shown(number, "i")
    elif ("letter" in form or "alpha" in form) and 0 < number < 800:
        times, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (times + 1)
    elif form == "decimalzero":
        text = text.zfill(2)
    elif form.startswith("ordinal"):
        text += (
            "th" if number // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        )
    elif form == "none":
        text = ""
    return text.upper() if re.match("upper|romanuc|alphauc", form) else text


class Lists:
    """A Word document's lists, counted as its paragraphs go by."""

    def __init__(self, numbering: Element | None) -> None:
        self.levels: dict[str, dict[int, Settings]] = {}
        self.restarts: dict[str, list[int]] = {}
        self.counts: dict[str, dict[int, int]] = {}
        if numbering is None:
            return
        designs = {d.get(f"{WORD}abstractNumId"): d for d in numbering.iter(f"{WORD}abstractNum")}
        styled = {settings(d).get("styleLink", ""): key for key, d in designs.items()}
        shared: dict[str | None, dict[int, int]] = defaultdict(dict)  # one design, one count
        for listed in numbering.iter(f"{WORD}num"):
            name = settings(listed).get("abstractNumId")
            name = styled.get(settings(designs.get(name)).get("numStyleLink", "?"), name)
            if name not in designs:
                continue
            key = listed.get(f"{WORD}numId", "")
            found = [*designs[name].iter(f"{WORD}lvl"), *listed.iter(f"{WORD}lvl")]
            self.levels[key] = {whole(v.get(f"{WORD}ilvl")): _level(v) for v in found}
            self.counts[key], self.restarts[key] = shared[name], []
            for override in listed.iter(f"{WORD}lvlOverride"):
                if start := settings(override).get("startOverride"):
                    self.restarts[key].append(level := whole(override.get(f"{WORD}ilvl")))
                    self.levels[key].setdefault(level, {})["start"] = start

    def count(self, paragraph: Settings) -> tuple[int, str] | None:
        """If it is in a list, its level from 0 and its number, which for a bullet is empty."""
        if not (levels := self.levels.get(key := paragraph.get("numId", ""))):
            return None
        own = (n for n, level in levels.items() if level.get("pStyle", "?") == paragraph["pStyle"])
        depth = min(whole(paragraph.get("ilvl"), next(own, 0)), _LEVELS[-1])
        counts, level = self.counts[key], levels.get(depth, {})
        for restarted in self.restarts.pop(key, ()):
            counts.pop(restarted, None)
        for n in _LEVELS:
            other = levels.get(n, {})
            if n == depth and n in counts:
                counts[n] += 1
            elif n <= depth:
                counts.setdefault(n, whole(other.get("start")))
            elif depth < whole(other.get("lvlRestart"), n):
                counts.pop(n, None)

        def shown(mark: re.Match[str]) -> str:
            n = int(mark[1]) - 1
            form = levels.get(n, {}).get("numFmt", "")
            legal = level.get("isLgl") in ("1", "true") and form != "decimalZero"
            return numeral(counts[n], "" if legal else form) if n in counts else ""

        pattern = "" if level.get("numFmt") == "bullet" else level.get("lvlText", "")
        return depth, re.sub("%([1-9])", shown, pattern[:100]).strip()


def _level(level: Element) -> Settings:
    # Its text may be empty, which is not "switched on".
    pattern = "".join(text.get(f"{WORD}val", "") for text in level.iterfind(f"{WORD}lvlText"))
    return settings(level) | {"lvlText": pattern}
