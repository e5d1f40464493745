"""What a question asks for, and so which relations are worth following."""

import re
from dataclasses import replace
from functools import lru_cache

from kgstore.commonsense import phrasing
from kgstore.commonsense.names import mentions
from kgstore.commonsense.people import NARRATOR
from kgstore.commonsense.wording import Asked, Cast, read_question
from kgstore.values.relations import RELATIONS

# These ask about the event itself. Their choices go on from a connective.
_ABOUT_EVENTS = [
    (re.compile(pattern, re.IGNORECASE), replace(RELATIONS[follows[0]], phrase=phrase), follows)
    for pattern, phrase, follows in (
        (r"\b(between|meantime|meanwhile)\b", phrasing.BETWEEN, ("isBefore", "isAfter")),
        (
            r"\b(caused?|led to|brought (this|it|that) about|happened (before|earlier))\b"
            r"|\bwhy did (this|that|it) happen",
            phrasing.CAUSE,
            ("isAfter", "xIntent"),
        ),
        (
            r"\b(result|consequence|outcome|effect|happen\w*)\b(?!.* (to|on) )",
            phrasing.EFFECT,
            ("isBefore", "Causes"),
        ),
    )
]
# The first that matches wins.
_ABOUT_THINGS = [
    (re.compile(pattern, re.IGNORECASE), follows)
    for pattern, follows in (
        (r"^\W*(how (do|to|can|should|would|could)|to)\b", ("HasPrerequisite", "HasSubEvent")),
        (r"\b(where|what (place|room|building|area))\b", ("AtLocation",)),
        (r"\b(made (of|from|out)|consists?|contains?)\b", ("MadeUpOf",)),
        (r"\b(used?|using|for\W*$)", ("ObjectUse",)),
        (r"\b(prevent\w*|hinder\w*|stop)\b", ("HinderedBy",)),
        (r"\b(why|goal|reason|purpose|hop\w+ (to|for))\b", ("xReason",)),
        (r"\b(lead to|result|cause[sd]?|happen\w*|feel\w*)\b", ("Causes",)),
        (r"\b(need\w*|must|ha(ve|s) to|before|requir\w+)\b", ("HasPrerequisite",)),
        (r"\b(avoid|not want|hate|dislike)\b", ("NotDesires",)),
        (r"\b(want\w*|desire\w*|like to)\b", ("Desires",)),
        (r"\bwhat can\b.*\bdo\b|\bable to\b", ("CapableOf",)),
        (r"\b(kind|type|sort) of\b|\bcalled\b", ("IsA",)),
        (r"\b(usually|often|like\W*$)", ("HasProperty",)),
        (r"\bwhile\b", ("HasSubEvent",)),
    )
]
_OPENS_ASKING = re.compile(r"\W*(how|what|why)\b", re.IGNORECASE)
_GOAL, _ANYTHING = ("HasPrerequisite", "HasSubEvent"), ("isAfter", "isBefore")
_COMPANIONS = {
    "Intent": "Want",
    "Need": "Intent",
    "Attr": "React",
    "Effect": "React",
    "React": "Effect",
    "Want": "React",
}


@lru_cache(1024)
def frame(context: str, question: str) -> Asked:
    """`read_question`, which knows only people, widened to events, goals and things."""
    asked = read_question(context, question)
    wording, cast = asked.question, asked.cast
    told = context or re.sub(r"[^.!?]*[.!?]?\W*$", "", wording)
    asking = wording.removeprefix(told)
    personal = any(mentions(asking, name) for name in cast.named)
    personal |= bool(re.search(r"\b(others|he|she|they|him|her|them)\b", asking, re.IGNORECASE))
    of_happenings = not asked.relation or "happen" in asking or "Effect" in asked.relation.name
    if context and of_happenings and not personal:
        for cue, relation, follows in _ABOUT_EVENTS:
            if cue.search(wording):
                return replace(asked, relation=relation, follows=follows)
    if asked.relation and (context or (told and personal and _OPENS_ASKING.match(asking))):
        side, dimension = asked.relation.name[0], asked.relation.name[1:]
        companion = _COMPANIONS[dimension]
        second = side + companion if side + companion in RELATIONS else f"x{companion}"
        return replace(asked, cast=_in_own_voice(cast, told), follows=(asked.relation.name, second))
    otherwise = _ANYTHING if context else ("HasProperty",) if "what" in asking.lower() else _GOAL
    cued = (names for cue, names in _ABOUT_THINGS if cue.search(wording))
    return replace(asked, relation=None, follows=next(cued, otherwise))


def _in_own_voice(cast: Cast, story: str) -> Cast:
    """Neither model takes "the narrator" for the story's I."""
    own = "we" if mentions(story, "we") and not mentions(story, "I") else "I"
    agent, other = (own if person == NARRATOR else person for person in (cast.agent, cast.other))
    return Cast(agent, other, cast.named)
