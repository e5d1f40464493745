"""Putting right-to-left writing, such as Hebrew and Arabic, in the order of reading."""

import re
from collections.abc import Iterator
from itertools import groupby

from kgstore.documents.pdf.shapes import Word

_SCRIPTS = (  # without Arabic's digits, which run from the left, and its punctuation
    "\u0590-\u05ff\u0610-\u061a\u0620-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdcf\ufe70-\ufefc"
)
LEFTWARD = re.compile(f"[{_SCRIPTS}]")
RUN = re.compile(rf"[{_SCRIPTS}]+|[^\W{_SCRIPTS}]+(?:[-.,:/'@][^\W{_SCRIPTS}]+)*%?|\S")
"""What is written in one direction. PDFium orders the letters of a run, but not always the runs."""


def is_leftward(words: list[Word]) -> bool:
    letters = [bool(LEFTWARD.match(word.text)) for word in words if word.text[0].isalpha()]
    return 2 * sum(letters) >= len(letters) > 0


def in_logical_order(words: list[Word], mirrored: bool) -> Iterator[Word]:
    """Moves the words of each phrase so that they are read as x grows. On a `mirrored` page, that
    is from the right."""
    rows: list[list[Word]] = []
    for word in words:
        if not rows or abs(rows[-1][-1].y - word.y) > 0.55 * word.style.size:
            rows.append([])
        rows[-1].append(word)
    for row in rows:
        phrases: list[list[Word]] = []
        for word in sorted(row, key=lambda word: word.left):
            if not phrases or word.left - phrases[-1][-1].right > 0.9 * word.style.size:
                phrases.append([])
            phrases[-1].append(word)
        for phrase in phrases:
            has_leftward = any(LEFTWARD.match(word.text) for word in phrase)
            leftward = has_leftward and (mirrored or is_leftward(phrase))
            yield from _embedded(phrase if leftward == mirrored else _reflected(phrase), leftward)


def _embedded(phrase: list[Word], leftward: bool) -> Iterator[Word]:
    """Turns each stretch that runs against the phrase, from its first word to its last."""

    def is_along(word: Word) -> bool:
        return word.text[0].isalpha() and bool(LEFTWARD.match(word.text)) == leftward

    for along, run in groupby(phrase, is_along):
        words = list(run)
        against = [n for n, word in enumerate(words) if word.text[0].isalpha() and not along]
        if against:
            start, end = against[0], against[-1] + 1
            start -= leftward and start > 0 and words[start - 1].text[0].isdigit()  # "Windows 11"
            words[start:end] = _reflected(words[start:end])
        yield from words


def _reflected(words: list[Word]) -> list[Word]:
    ends = words[0].left + words[-1].right
    return [word._replace(left=ends - word.right, right=ends - word.left) for word in words[::-1]]
