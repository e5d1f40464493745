"""Choices that speak of other choices: "all of the above", "none of these", "both A and B"."""

import re
from collections.abc import Sequence

_THESE = r"(?:of )?(?:the |these |those )?(?:above|these|those|them|below|following|others?)?"
_ANSWERS = r"(?: ?(?:answers|choices|options|statements))?(?: (?:listed|given))?(?: above)?"
_VERDICT = r"(?: (?:are|is) (?:correct|true|right))?"
_EVERY = re.compile(rf"(all|both|any|either|none|neither) ?({_THESE}{_ANSWERS}){_VERDICT}")
_LISTED = re.compile(
    rf"(?:(both|all of|only|neither|either) )?(?:(?:answers|choices|options) )?(.+?)"
    rf"(?: only| both)?{_VERDICT}"
)
_SEPARATOR = re.compile(r" ?(?:,(?: and| or| nor)?|&|\+|\b(?:and|or|nor)\b) ?")


def covered(labels: Sequence[str], choices: Sequence[str]) -> list[tuple[str, ...] | None]:
    """For each choice, the labels of those that it says are right; None for a plain choice."""
    texts = [re.sub(r"[().]", "", choice).casefold().strip() for choice in choices]
    sweeping = [_sweeping(text, texts) for text in texts]
    listed = [
        None if word else _listed(place, texts, labels) for place, word in enumerate(sweeping)
    ]
    plain = tuple(
        label
        for label, word, named in zip(labels, sweeping, listed, strict=True)
        if not word and named is None
    )
    if len(plain) < 2:
        return [None] * len(choices)
    return [
        named if not word else () if word in ("none", "neither") else plain
        for word, named in zip(sweeping, listed, strict=True)
    ]


def _sweeping(text: str, texts: Sequence[str]) -> str | None:
    """Its first word, if it speaks of all the other choices."""
    match = _EVERY.fullmatch(text)
    if not match:
        return None
    pointed = re.search(r"above|these|those|below|answers|choices|options|statements", match[2])
    if pointed or match[1] in ("both", "neither"):
        return match[1]
    # A bare "none" or "all of them" beside "some" or "two" is an amount.
    amounts = r"(?:\d+|one|two|three|four|half|some|most|few|a few|many)\b"
    return match[1] if match[2] and not any(re.match(amounts, other) for other in texts) else None


def _listed(place: int, texts: Sequence[str], labels: Sequence[str]) -> tuple[str, ...] | None:
    match = _LISTED.fullmatch(texts[place])
    parts = _SEPARATOR.split(match[2]) if match else []
    if not match or len(set(parts)) < 2:
        return None
    # Where the choices are letters or numbers themselves, as blood groups are, their text counts.
    by_text = dict(zip(texts, labels, strict=True))
    by_label = {label.casefold(): label for label in labels}
    if not by_text.keys().isdisjoint(by_label) or re.fullmatch(r"[\d\W]+", match[2]):
        by_label = {}
    if all(part in by_label for part in parts) and not _all_are_lists(texts, by_label):
        named = [by_label[part] for part in parts]
    elif all(part in by_text for part in parts) and match[1] in ("both", "neither"):
        named = [by_text[part] for part in parts]
    else:
        return None
    if labels[place] in named:
        return None
    return () if match[1] == "neither" else tuple(label for label in labels if label in named)


def _all_are_lists(texts: Sequence[str], by_label: dict[str, str]) -> bool:
    """As for "Which points on the map ...?", whose choices are "A and B", "A and C" and so on."""
    return all(
        set(_SEPARATOR.split(text.removesuffix(" only"))) <= by_label.keys() for text in texts
    )
