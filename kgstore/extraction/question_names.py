"""The names in a question. Rules see a plain word in place of each."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kgstore.language import english
from kgstore.language.forms import is_ordinary

NAME = r"Name\d+"
_CAPITAL = r"[^\W\da-z_][\w'’&.-]*"
_RUN = re.compile(rf"{_CAPITAL}(?: (?:(?:of|the|de|van|von|&) )*(?:{_CAPITAL}|\d[\w-]*))*")
_QUOTED = re.compile(r"[\"“][^\"“”]+[\"”]|`[^`]+`")
_IDENTIFIER = re.compile(r"(?<![\w-])(?:--?[A-Za-z][\w-]*|[A-Za-z]\w*(?:[_.]\w+|\d\w*)+)")
_QUALIFIER = re.compile(r" ?\([^()]*\)|\)")
# A question's first word has its capital anyway.
_OPENERS = "|".join(sorted(english.FUNCTION_WORDS | {"will", "may", "between", "out", "name"}))
_OPENING = re.compile(rf"(?i:{_OPENERS})(?:n?['’]\w+)?(?: (?:(?:of|the) )*|$)")
_POSSESSIVE = re.compile(r"['’]s?$|\.$")


class Masked(NamedTuple):
    text: str
    names: tuple[str, ...]

    def shown(self, part: str) -> str:
        """A part of `text`, with its names back in."""
        return re.sub(NAME, lambda found: self.names[int(found[0][4:])], part)


def masked(question: str, entities: Iterable[tuple[int, int]] = ()) -> Masked:
    """`entities` are the places of those that the corpus knows."""
    places = [(start, end) for start, end in entities if not question[start].islower()]
    for pattern in (_RUN, _QUOTED, _IDENTIFIER):
        places += [found.span() for found in pattern.finditer(question)]
    joined: list[tuple[int, int]] = []
    for start, end in sorted(filter(None, (_trimmed(question, *place) for place in places))):
        if joined and not question[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    text, done = "", 0
    for number, (start, end) in enumerate(joined):
        text, done = f"{text}{question[done:start]}Name{number}", end
    return Masked(text + question[done:], tuple(question[start:end] for start, end in joined))


def unknown_words(question: Masked) -> list[str]:
    """Those that no dictionary has. Many products are written in lower case."""
    words = re.findall(r"(?<![\w'’-])[a-z]{2,}(?![\w-]|['’]t)", question.text)
    return [word for word in words if not is_ordinary(word)]


def _trimmed(question: str, start: int, end: int) -> tuple[int, int] | None:
    if start == 0 and (opening := _OPENING.match(question, 0, end)):
        start = opening.end()
    name = question[start:end]
    if name in ("", "I") or (start == 0 and " " not in name and is_ordinary(name)):
        return None
    if qualifier := _QUALIFIER.match(question, end):
        return start, qualifier.end()
    return start, start + len(_POSSESSIVE.sub("", question[start:end]))
