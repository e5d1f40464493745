"""Splitting a question at its descriptions: "the company that built the Velm pump".

By patterns, since the parser learnt from statements and misreads a third of such questions.
"""

import re

from kgstore.extraction.question_names import NAME, Masked
from kgstore.language import english
from kgstore.language.words import search_words

ANSWER = "\ue000"
"""Stands for the answer to the step before."""
_MOST_DESCRIPTIONS = 3
_LONGEST = 400
_KIN = english.words(
    """father mother parent child son daughter wife husband spouse sibling brother sister uncle
    aunt cousin person man woman individual head chair chief boss host"""
)
# These only say what is asked for: "the date of birth of …" is no step of its own.
_ASPECTS = english.words(
    """name date place kind type sort part year time number one birth death citizenship charge
    origin birthday nationality population size value purpose meaning cause end start result"""
)

_WORD = rf"(?!(?:{'|'.join(sorted(english.FUNCTION_WORDS))}|same)\b)[a-z][\w-]*\b"
_PREPOSITION = r"(?:in|to|of|from|for|at|by|with|into|on)\b"
_HEAD = rf"\b(?:[Tt]he|[Tt]his|an?) (?:(?:{_WORD}|{NAME}|\d+) ){{0,3}}?(?P<head>{_WORD})"
_KIND = rf"(?:(?:the|an?) )?(?:(?:{_WORD}|\d+) ){{0,3}}"
_BE = r"(?:is|was|are|were|has|had)\b"
_PARTICIPLE = r"(?:\w+ed|born|held|found|built|made|set|written|sold|run|based)\b"
_VERB = rf"(?: also)?(?: (?:{_BE}|will be)(?: an? {_WORD}| part| {_PARTICIPLE})?| {_WORD})"
_STRANDED = rf"(?: {_PREPOSITION}(?! (?:the|an?|what|which|{NAME}|\d+)\b))"
_SHAPES = (
    rf"(?:[Tt]he )?@ ?['’]s? (?:(?:alma|[mp]aternal|first|own|parent) )?(?P<head>{_WORD})"
    r"(?: of (?:birth|death|origin))?",
    rf"(?!an? ){_HEAD} (?:of|for|behind) {_KIND}@",
    rf"\b(?P<head>{_WORD}(?:(?<=[eo]r)|(?<=ist))) of {_KIND}@",
    rf"{_HEAD},? (?:{_PREPOSITION} )?(?:where|which|that|whom) {_KIND}@{_VERB}{_STRANDED}?",
    rf"{_HEAD},? (?:who|that|which|whose) (?:[\w-]+ ){{1,6}}?@"
    rf"(?: (?:in|of) {_KIND}(?:{NAME}|\d+))*",
    rf"{_HEAD} (?:{_PARTICIPLE}|\w+ing) (?:{_PREPOSITION} )?{_KIND}@",
    rf"{_HEAD} (?:the )?@{_VERB}{_STRANDED}",
    rf"\b[Tt]he @ (?P<head>{_WORD}(?:(?<=[eo]r)|(?<=ist)))",
)
_ABOUT_NAME, _ABOUT_ANSWER = (
    [re.compile(f"(?=({shape.replace('@', anchor)}))") for shape in _SHAPES]
    for anchor in (rf"{NAME}\b(?:, {NAME}\b)?", ANSWER)
)


def is_person(noun: str) -> bool:
    kinds = english.lemmas(noun)
    lemma = kinds.get("NOUN", (noun,))[0]
    comparative = kinds.get("ADJ", (noun,))[0] != noun or noun in ("other", "major", "former")
    return lemma in _KIN or (lemma.endswith(("er", "or", "ist", "dent")) and not comparative)


def steps_of(question: Masked) -> list[str]:
    """Simple questions, from the innermost description to the question itself. One with no
    description has no steps."""
    text, steps = question.text, list[str]()
    while len(steps) < _MOST_DESCRIPTIONS and len(text) <= _LONGEST:
        shapes = _ABOUT_ANSWER if steps else _ABOUT_NAME
        found = [m for shape in shapes for m in shape.finditer(text) if _is_step(m)]
        if not found:
            break
        # The one that starts last lies innermost.
        inner = max(found, key=lambda m: (m.start("head"), -m.start(1), -m.end(1)))
        steps.append(f"{'Who' if is_person(inner['head']) else 'What'} is {inner[1]}?")
        text = text[: inner.start(1)] + ANSWER + text[inner.end(1) :]
    return [question.shown(step) for step in (*steps, text)] if steps else []


def _is_step(found: re.Match[str]) -> bool:
    head, text = found["head"], found.string
    kinds = english.lemmas(head)
    rest = text[: found.start(1)] + text[found.end(1) :]
    return bool(
        ("NOUN" in kinds or not kinds)
        and (head not in _ASPECTS or re.search(r"\b(where|when)\b", found[1]))
        and not re.match(r" ?['’]s", text[found.end(1) :] if not is_person(head) else "")
        and not re.search(r"\b(what|which) (?!\w+ed\b)$", text[: found.start(1)], re.IGNORECASE)
        and set(search_words(rest)) - {"name", "called"}
    )
