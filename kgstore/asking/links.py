"""A fact in short, for a path: "Velm pump → was built by → Harn Works"."""

import re

from kgstore.language.words import stems
from kgstore.values.documents import Sentence
from kgstore.values.walk import Excerpt

_LONGEST = 60
_DATED = re.compile(r"[A-Z][a-z]+ (\d\d?, )?\d{4}\b")


def link_of(excerpt: Excerpt, sentence: Sentence, target: str, question: str) -> str:
    """The sentence's tuple that has `target` and most of the question, if it has one."""
    asked, links = set(stems(question)), []
    for found in excerpt.tuples.get(sentence.key, ()):
        subject, predicate, *others = found[1:-1].split("; ")
        holding = [other for other in others if target in other]
        if _DATED.search(subject):  # "(1910-1993)" after a name is no statement
            continue
        if holding:
            links.append(_shortened(subject, predicate, holding[0], target))
        elif others and target in subject:
            links.append((subject, predicate, others[0]))
    best = max(links, key=lambda link: len(asked.intersection(stems(" ".join(link)))), default=())
    return " → ".join(map(_short, best))


def _shortened(subject: str, predicate: str, rest: str, target: str) -> tuple[str, str, str]:
    """Of "is; a pump that was built by Harn Works", the part that leads to the target."""
    before = rest[: rest.index(target)].split()
    if len(before) > 2 and before[-1] in ("by", "of", "in", "at", "on", "for", "from", "to", "as"):
        return subject, " ".join(before[-2:]), target
    return subject, predicate, rest if len(rest) <= _LONGEST else f"… {target}"


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST else text[:_LONGEST].rsplit(" ", 1)[0] + "…"
