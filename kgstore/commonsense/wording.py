"""Working out from its wording which relation a question asks about, and of whom."""

import re
from dataclasses import dataclass
from functools import lru_cache

from kgstore.commonsense.names import find_people, mentions
from kgstore.commonsense.people import NARRATOR
from kgstore.commonsense.phrasing import BETWEEN
from kgstore.hypotheses.polarity import stated_positively
from kgstore.language import english
from kgstore.values.relations import OTHERS, RELATIONS, Relation

# The first that matches wins.
_CUES = [
    (dimension, re.compile(pattern, re.IGNORECASE))
    for dimension, pattern in (
        ("Intent", r"^\W*why\b|\b(intent\w*|intend\w*|motiv\w+|reason|purpose|goal)\b"),
        ("Attr", r"\b(describ\w+|(kind|type|sort) of (a )?person|personality|seen as)\b"),
        ("Attr", r"^\W*what (is|was) .* like\W*$"),
        ("React", r"\b(feel\w*|felt|emotion\w*|react\w*|mood)\b"),
        ("Need", r"\b(need\w*|ha(ve|s|d) to|beforehand|do before|do first)\b"),
        ("Want", r"\b(want\w*|like to|wish\w*)\b"),
        ("Effect", r"\b(happen\w*|effect|affect\w*|become of)\b"),
        ("Want", r"\b(will|would|going to|might|should)\b.*\bdo\b|\bdo (next|now|after\w*)\b"),
    )
]
_AFTER_CUE = re.compile(
    r"\b(?:happen\w* (?:next )?to|describe|person (?:is|was)|become of|effect on|affect) (.+)",
    re.IGNORECASE,
)
_AFTER_AUXILIARY = re.compile(rf"\b(?:{'|'.join(english.AUXILIARIES)}) (.+)", re.IGNORECASE)
_ENDS_SUBJECT = english.AUXILIARIES | english.words(
    """after afterwards before next now as when if because in at to for with about like likely
    probably most going be feel feeling want need"""
)
_UNNAMED = "the person"


@dataclass(frozen=True)
class Cast:
    """The people that prompts speak of."""

    agent: str
    """ATOMIC's PersonX: the subject of the x relations."""
    other: str
    """The subject of the o relations."""
    named: tuple[str, ...]
    """Everyone the story names."""

    def subject_of(self, relation: Relation) -> str:
        return self.other if relation.about_others else self.agent

    def swapped(self) -> "Cast":
        """The cast of an inference about the other person, who is its PersonX."""
        return Cast(self.other, self.agent, self.named)

    @property
    def people(self) -> tuple[str, ...]:
        """In ATOMIC's order: PersonX, PersonY, PersonZ."""
        everyone = dict.fromkeys((self.agent, self.other, *self.named))
        return tuple(person for person in everyone if person == self.agent or person != OTHERS)


@dataclass(frozen=True)
class Asked:
    relation: Relation | None
    """None when the wording fits no relation."""
    cast: Cast
    question: str = ""
    """In the positive."""
    negated: bool = False
    """It asks for the odd one out."""
    follows: tuple[str, ...] = ()
    """The relations that bear on it, the nearest first."""

    @property
    def subject(self) -> str:
        return self.cast.subject_of(self.relation) if self.relation else self.cast.agent

    @property
    def is_between(self) -> bool:
        """It asks what happened between the context's beginning and its last sentence."""
        return self.relation is not None and self.relation.phrase == BETWEEN


@lru_cache(1024)
def read_question(context: str, question: str) -> Asked:
    positive = stated_positively(question)
    asking = positive or question
    return Asked(*_relation_and_cast(context, asking), asking, positive is not None)


def _relation_and_cast(context: str, question: str) -> tuple[Relation | None, Cast]:
    named = find_people(context, question)
    protagonist = _protagonist(context, named)
    subject = _subject(question, named) or protagonist
    dimension = next((name for name, cue in _CUES if cue.search(question)), None)
    if subject in ("he", "she") or subject.split()[-1].lower() == protagonist.split()[-1].lower():
        subject = protagonist
    if subject != protagonist and f"o{dimension}" in RELATIONS:
        return RELATIONS[f"o{dimension}"], Cast(protagonist, subject, named)
    # ATOMIC has no oIntent, oNeed or oAttr: whoever is asked about becomes PersonX.
    agent = subject if dimension or subject in named else protagonist
    return RELATIONS.get(f"x{dimension}"), Cast(agent, OTHERS, named)


def _protagonist(context: str, named: tuple[str, ...]) -> str:
    opening = context.split()
    first = opening[0].lower() if opening else ""
    if first in ("i", "we"):
        return NARRATOR
    if named and mentions(context, named[0]):
        return named[0]
    if first in ("he", "she", "they"):
        return first
    if first in english.DETERMINERS:
        return _noun_phrase(context, named) or _UNNAMED
    return named[0] if named else _UNNAMED


def _subject(question: str, named: tuple[str, ...]) -> str | None:
    match = _AFTER_CUE.search(question) or _AFTER_AUXILIARY.search(question)
    phrase = _noun_phrase(match[1], named) if match else ""
    if phrase.lower() in ("others", "the others", "other people"):
        return OTHERS
    if phrase.lower() in ("i", "me", "we", "us"):
        return NARRATOR
    phrase = re.sub(r"['’]s (personality|character|mood|goal|reason|intent\w*)$", "", phrase)
    by_lower_case = {name.lower(): name for name in named}
    phrase = {"him": "he", "her": "she", "them": "they"}.get(phrase, phrase)
    if phrase.lower() in ("", "it", "this", "that", "you"):
        return next((name for name in named if mentions(question, name)), None)
    return by_lower_case.get(phrase.split()[0].lower(), phrase) if " and " not in phrase else phrase


def _noun_phrase(text: str, named: tuple[str, ...]) -> str:
    """The words of `text` up to its verb."""
    taken: list[str] = []
    for word in re.findall(r"[\w'’-]+", _without_titles(text))[:6]:
        awaits_noun = not taken or taken[-1].endswith(("'s", "’s"))
        awaits_noun = awaits_noun or taken[-1] in english.DETERMINERS | {"other", "and", "of"}
        ends = word.lower() in _ENDS_SUBJECT or (not awaits_noun and english.can_be_verb(word))
        if ends and word not in named:
            break
        taken.append(word.lower() if word.lower() in english.FUNCTION_WORDS else word)
    return " ".join(taken)


def _without_titles(text: str) -> str:
    return re.sub(r"\b(?:Mr|Mrs|Ms|Dr|Prof)\.? ", "", text)
