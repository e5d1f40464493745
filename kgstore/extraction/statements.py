"""Questions that want yes or no, and the statements that they put in doubt."""

import re

from kgstore.extraction.question_names import NAME, Masked
from kgstore.language import english

_AUXILIARY = "|".join(sorted(english.AUXILIARIES))
_OPENING = re.compile(rf"(?:^|[,:;.] )({_AUXILIARY})(?:n['’]t)? (?=[^,]|$)", re.IGNORECASE)
_ASKING = re.compile(r"\b(?:what|which|whom?|whose|where|when|why|how)\b", re.IGNORECASE)
_POLITE = re.compile(
    r"(?:can|could|would|will|do) you (?:please )?(?:tell|know|say|name|list)", re.I
)
EACH = "Name9999"  # stands for each of two things in turn
_PRONOUN = rf"(?:I|you|we|it|they|he|she|there|{EACH})\b"
_SUBJECT = re.compile(
    rf"{_PRONOUN}|.*?(?= (?:an?|the|also|still|always|ever|be|in|from|[a-z]+(?:ed|able|ing))\b)"
    rf"|.*{NAME}|\S+"
)


def wants_verdict(question: Masked) -> bool:
    opening = _OPENING.search(question.text)
    if not opening or _POLITE.match(question.text):
        return False
    return opening.start() == 0 or not _ASKING.search(question.text)


def statement_of(question: Masked) -> str:
    """ "Is the pump sealed?" gives "the pump is sealed."."""
    text = question.text.rstrip("? ")
    opening = _OPENING.search(text)
    if not opening or not (subject := _SUBJECT.match(text, opening.end())):
        return f"{text}."
    verb, lead = opening[1].lower(), text[: opening.start(1)]
    moved = "" if verb in ("do", "does", "did") else f" {verb}"
    return f"{lead}{subject[0]}{moved}{text[subject.end() :]}."
