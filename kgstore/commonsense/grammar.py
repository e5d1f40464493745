"""Making a sentence of an inference that reads as if the story's writer had written it."""

import re

from kgstore.commonsense import phrasing
from kgstore.commonsense.events import Story
from kgstore.commonsense.people import PRONOUNS
from kgstore.language import english
from kgstore.values.relations import PERSON, Relation

_VERBS = {"Intent": "wanted", "Need": "needed"}
_OWN = re.compile(
    r"\b(?:(his/her|his or her|his|her|their)(?= (\w+))|(him|her|them)sel(?:f|ves))\b"
)
_GROUP = {"his": "he", "him": "he", "her": "she", "their": "they", "them": "they"}


def with_own_pronouns(tail: str, subject: str, story: Story) -> str:
    """A model that learnt from PersonX says "his" of anyone."""
    person = story.called(subject)
    own = story.pronouns.get(person or subject) or ("they" if phrasing.is_plural(subject) else None)
    others = {pronoun for other, pronoun in story.pronouns.items() if other != person}

    def mend(match: re.Match[str]) -> str:
        group = _GROUP.get(match[1] or match[3])
        if match[3]:
            return PRONOUNS[own or "they"][3]
        if match[2] in english.FUNCTION_WORDS:  # "give her a hug"
            return match[0]
        if told := re.search(rf"\b(his|her|their|my|our) {match[2]}\b", story.text, re.IGNORECASE):
            return told[1].lower()
        return match[0] if group in others - {None} else PRONOUNS[own or "they"][2]

    return _OWN.sub(mend, tail)


def sentence(tail: str, relation: Relation, subject: str) -> str:
    """Unlike the paper's Table 6, it keeps motives in the past, and feelings are felt."""
    verbs = _VERBS | {"React": "feel" if phrasing.is_plural(subject) else "feels"}
    if relation.about == PERSON and (verb := verbs.get(relation.name[1:])):
        return phrasing.as_sentence(phrasing.capitalized(f"{subject} {verb} {tail}"))
    return phrasing.statement(tail, relation, subject)


def agreeing(tail: str, relation: Relation, subject: str) -> str:
    """ATOMIC's effects come with and without the third person's -s, and "get" anything."""
    if relation.about != PERSON or relation.verb:
        return tail
    first, _, rest = re.sub(r"^gets? (?=(late|early|alone)\b)", "is ", tail).partition(" ")
    tail = f"{first} {rest}".strip()
    if subject == "I" and first in ("is", "are"):
        return f"am {rest}".strip()
    if phrasing.is_plural(subject) or not english.is_base_verb(first):
        return tail
    unmarked = (
        first in english.AUXILIARIES - {"do", "have"} or english.inflect(first, "VBD") == first
    )
    return tail if unmarked else f"{english.inflect(first, 'VBZ')} {rest}".strip()
