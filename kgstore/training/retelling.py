"""Retelling a tuple's head as stories are told: with names, pronouns, a past and a lead-up."""

import random
import re
from typing import NamedTuple

from kgstore.commonsense import names, phrasing
from kgstore.language import english
from kgstore.training.atomic import FILLERS
from kgstore.values.relations import EVENT, Relation

_NAMES = {
    "she": "Ada Ana Carmen Dana Emma Hana Jo Kim Lina Maya Mia Nina Priya Rosa Sara Val Wren Zoe",
    "he": "Amir Ben Cal Chris Dev Drew Eli Finn Ivan Leo Max Noah Omar Pat Rowan Sam Theo Tom",
}
_PRONOUNS = {name: pronoun for pronoun, given in _NAMES.items() for name in given.split()}
_OWN = {"she": "her", "he": "his"}
_NO_ARTICLE = english.FUNCTION_WORDS | english.words("people")


class Telling(NamedTuple):
    situation: str
    people: tuple[str, ...]

    def worded(self, tail: str) -> str:
        """A crowd worker's tail, with the story's names and its agent's pronoun."""
        tail = names.restore(tail.lower(), self.people)
        if len(self.people) > 1:
            return tail
        own = _OWN[_PRONOUNS[self.people[0]]]
        return re.sub(rf"\b(his/her|his or her|his|her(?= \w)|{self.people[0]}'s)\b", own, tail)

    def fits(self, tail: str) -> bool:
        """Whether it speaks only of people who are in the story."""
        return self.worded(tail).count("someone") == tail.lower().count("someone")


def retold(event: str, known: dict[str, list[str]], rng: random.Random) -> Telling:
    """ATOMIC is in the present tense and repeats names; stories are mostly not and do not."""
    count = 3 if "PersonZ" in event else 1 + ("PersonY" in event)
    people = tuple(rng.sample(list(_PRONOUNS), count))
    pronoun = _PRONOUNS[people[0]]
    event = event.replace("___", rng.choice(known.get(FILLERS, ["something"])).rstrip("."))
    event = re.sub(r"(?<=.)PersonX's", _OWN[pronoun], event)
    if rng.random() < 0.7:
        event = re.sub(r"(?<=^PersonX )[a-z]+s\b", lambda m: english.inflect(m[0], "VBD"), event)
    telling = Telling(names.restore(event, people), people)
    needs = [need.lower().removeprefix("to ") for need in known.get("xNeed", [])]
    needs = [
        n for n in needs if " " in n and english.is_base_verb(n.split()[0]) and telling.fits(n)
    ]
    if not needs or rng.random() > 0.4:
        return telling
    verb, rest = telling.worded(rng.choice(needs)).split(" ", 1)
    lead_up = phrasing.as_sentence(f"{people[0]} {english.inflect(verb, 'VBD')} {rest}")
    then = re.sub(rf"^{people[0]} ", pronoun.capitalize() + " ", telling.situation)
    return Telling(f"{lead_up} {then}", people)


def staged(head: str, relation: Relation, rng: random.Random) -> tuple[Telling, str]:
    """A story around one of ConceptNet's heads, and the head as a noun phrase."""
    person = rng.choice(list(_PRONOUNS))
    first, _, rest = head.partition(" ")
    is_noun = "NOUN" in english.lemmas(first)
    names_things = relation.about != EVENT or (relation.name == "Causes" and not rest)
    if english.is_base_verb(first) and not (is_noun and names_things):
        rest = re.sub(r"\byour\b", _OWN[_PRONOUNS[person]], rest)
        did, doing = (f"{english.inflect(first, tag)} {rest}".strip() for tag in ("VBD", "VBG"))
        return Telling(f"{person} {did}", (person,)), doing
    thing = head if first in _NO_ARTICLE or first.endswith("ing") else f"the {head}"
    opening = "There was" if relation.about == EVENT else f"{person} thought of"
    return Telling(f"{opening} {thing}", (person,)), thing
