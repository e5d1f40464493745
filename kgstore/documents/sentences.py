"""Splitting text into sentences, in constant memory."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import sentencex

from kgstore.documents import cleaning
from kgstore.language import english

SENTENCE_CHARACTERS = 2_000
BULLETS = "-*+•◦▪‣●■–"
_BULLET = re.compile(rf"(?:[{BULLETS}]|\d{{1,3}}[.)])\s+")
_REVISION = 3
_RUN_LINES = 200
_WRAPPED_WIDTHS = range(55, 200)
_STOP = re.compile(r"[.!?:][\"'”’)\]*_]*(?:\[\w{1,3}\])*$")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_INNER_STOP = re.compile(r"[.!?…。！？].")
# Stops that end nothing. Each pattern starts at the stop, which is far quicker to search for.
_BEFORE_NUMBER = """approx appr ca c est no nos nr fig figs eq eqs eqn ref refs vol vols p pp ch
    chap sec sect art para tab max min avg ver rev ext tel pt op ed resp incl excl abt wt temp
    jan feb mar apr jun jul aug sep sept oct nov dec rs stat reg"""
_NEVER_LAST = "approx cf viz vs e.g i.e incl excl esp"


def _after(words: str) -> str:
    return "|".join(rf"(?<=\b{re.escape(word)}\.)" for word in words.split())


_FALSE_STOP = re.compile(
    rf"\.(?= [\d$€£~<>±§#\[(]| [IVX]+\b)(?:(?i:{_after(_BEFORE_NUMBER)})(?! [\[(]\D|\sI\s)"
    r"|(?<=\bal\.)(?= [\[(]\d| \d{4}))"
    rf"|\.(?<=[xfzsgelp]\.)(?i:{_after(_NEVER_LAST)})"
)

Line = tuple[int, str]
Found = tuple[int, str, str | None]
"""The line that a sentence starts on, its text, and its wording if cleaning changed that."""


def version() -> str:
    """Changes whenever the same text would be split or cleaned otherwise."""
    from importlib import metadata

    return f"{_REVISION} " + " ".join(
        f"{name}-{metadata.version(name)}" for name in ("sentencex", "lemminflect")
    )


def split(text: str) -> list[str]:
    return [sentence for _, sentence in _cut(text)]


def sentences(lines: Iterable[str]) -> Iterator[Line]:
    """Each sentence, with the number of the line that it starts on."""
    for paragraph, _ in paragraphs(enumerate(lines, 1)):
        for number, text, _ in in_paragraph(paragraph):
            if any(map(str.isalpha, text)):
                yield number, text


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", text).strip()
    if text.isprintable() and "  " not in text:
        return text
    return " ".join(_COLOUR_CODE.sub("", text).split())


def paragraphs(lines: Iterable[Line]) -> Iterator[tuple[list[Line], str]]:
    """Plain text's lines, grouped where hard wrapping broke them; and any bullet or number."""
    paragraph: list[Line] = []
    marker = ""
    for run in _runs(lines):
        listed = len(run) > 1 and is_list(run)
        for number, text in run:
            bullet = _BULLET.match(text)
            if paragraph and (
                bullet or len(paragraph) >= _RUN_LINES or not _runs_on(paragraph, text, listed)
            ):
                yield paragraph, marker
                paragraph = []
            if not paragraph:
                marker = bullet[0].strip() if bullet else ""
            if text:
                paragraph.append((number, text[bullet.end() :] if bullet else text))
    if paragraph:
        yield paragraph, marker


def is_list(run: Sequence[Line]) -> bool:
    """Whether these lines hold a fact each and leave out the full stops, or are wrapped prose."""
    texts = [text for _, text in run if text]
    starts = [
        following[0].islower()
        for line, following in pairwise(texts)
        if not ends_sentence(line) and not stops_half_way(line)
    ]
    if not starts:
        return False
    if not any(ends_sentence(text) or ". " in text for text in texts):
        return texts[0][0].islower() or 2 * sum(starts) < len(starts)
    return len(starts) > 2 and 4 * sum(starts) < len(starts)


def ends_sentence(line: str) -> bool:
    return line[-1] == "." or bool(_STOP.search(line[-24:]))


def stops_half_way(line: str) -> bool:
    return line[-1] in ",-\u00ad" or line.rpartition(" ")[2] in english.FUNCTION_WORDS


def in_paragraph(lines: Sequence[Line]) -> list[Found]:
    """The sentences of one paragraph, whose lines are tidy and not empty."""
    if len(lines) == 1:
        number, joined = lines[0]
        found = [(number, sentence) for _, sentence in _cut(joined)]
    else:
        joined = cleaning.join_lines(text for _, text in lines)
        starts = list(accumulate((len(text) + 1 for _, text in lines), initial=0))
        found = [(lines[bisect_right(starts, at) - 1][0], text) for at, text in _cut(joined)]
    if cleaning.is_clean(joined):
        return [(number, text, None) for number, text in found]
    return [(number, *cleaning.clean(text)) for number, text in found]


def bounded(text: str, limit: int = SENTENCE_CHARACTERS) -> Iterator[tuple[int, str]]:
    """Pieces within the limit, with their offsets, cut at the best break in each second half."""
    start = 0
    while len(text) - start > limit:
        breaks = (text.rfind(mark, start + limit // 2, start + limit) for mark in ("; ", ", ", " "))
        end = next((at + 1 for at in breaks if at > 0), start + limit)
        yield start, text[start:end].strip()
        start = end
    if rest := text[start:].strip():
        yield start, rest


def _cut(text: str) -> list[tuple[int, str]]:
    starts = [0]
    if _INNER_STOP.search(text):
        masked = _FALSE_STOP.sub("x", cleaning.with_marks_blanked(text))
        starts, offset = [], 0
        for sentence in sentencex.segment("en", masked):
            if sentence := sentence.strip():
                offset = max(offset, masked.find(sentence, offset))
                starts.append(offset if starts else 0)
                offset += len(sentence)
    elif len(text) <= SENTENCE_CHARACTERS:
        return [(0, text)] if (text := text.strip()) else []
    found = [(start, text[start:end].strip()) for start, end in pairwise([*starts, len(text)])]
    if len(text) > SENTENCE_CHARACTERS:
        return [(start + at, piece) for start, whole in found for at, piece in bounded(whole)]
    return found


def _runs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Tidy lines up to and with an empty one, or as many as are enough to judge by."""
    run: list[Line] = []
    size = 0
    for number, line in lines:
        run.append((number, text := tidy(line)))
        size += len(text)
        if not text or len(run) >= _RUN_LINES or size > 100_000:
            yield run
            run, size = [], 0
    yield run


def _runs_on(paragraph: list[Line], following: str, listed: bool) -> bool:
    line = paragraph[-1][1]
    if not following or len(line) > 10 * SENTENCE_CHARACTERS:
        return False
    if ends_sentence(line):
        if following[0].islower():
            return line[-1] != ":"
        return not following[0].isalpha() and bool(
            _FALSE_STOP.match(f"{line} {following}", len(line) - 1)
        )
    if listed:
        # A fact may end in "on" or "for", but the next one does not then start in lower case.
        opener = following.partition(" ")[0]
        return stops_half_way(line) and not (
            opener.istitle() and opener.lower() in english.FUNCTION_WORDS
        )
    # A short line before a capital is a title, unless it plainly stops half-way.
    return stops_half_way(line) or following[0].islower() or len(line) in _WRAPPED_WIDTHS
