"""Who is in a story, whom each sentence speaks of, and which pronouns they go by."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kgstore.commonsense.names import GREETINGS, find_people, mentions
from kgstore.language import english
from kgstore.values.tuples import Extraction

NARRATOR = "the narrator"
PRONOUNS = {
    "he": ("he", "him", "his", "himself"),
    "she": ("she", "her", "her", "herself"),
    "they": ("they", "them", "their", "themselves"),
    "I": ("I", "me", "my", "myself"),
    "we": ("we", "us", "our", "ourselves"),
}
"""As subject, as object, possessive and reflexive."""
KIN = dict.fromkeys(
    english.words("man boy father dad son brother husband boyfriend uncle grandfather mr"), "he"
) | dict.fromkeys(
    english.words(
        "woman girl mother mom daughter sister wife girlfriend aunt grandmother mrs ms miss"
    ),
    "she",
)
_ROLES = KIN.keys() | english.words(
    """customer client user caller guest tenant landlord neighbour neighbor patient doctor nurse
    teacher student child kid baby driver pilot passenger manager boss colleague employee worker
    engineer agent officer owner cook chef waiter farmer author lawyer judge player coach friend
    cousin flatmate roommate partner buyer seller visitor operator thief person"""
)
_GROUPS = {form: pronoun for pronoun in ("he", "she", "I", "we") for form in PRONOUNS[pronoun]}
_BEFORE_A_PERSON = _ROLES | GREETINGS | english.words("with for and dr prof")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')


class People(NamedTuple):
    pronouns: dict[str, str | None]
    """For each of them, in order of first mention. The narrator is called I or we."""
    present: list[dict[str, str]]
    """For each sentence, the words that stand for a person, and for whom."""


def people_in(
    sentences: Sequence[str], tuples: Sequence[Sequence[Extraction]], named: Sequence[str] = ()
) -> People:
    """`named` are people whatever the text suggests."""
    text, found = " ".join(sentences), [each for some in tuples for each in some]
    names = [name for name in find_people(text) if _is_person(name, text, found)]
    subjects = (each.arguments[0].text.split() for each in found if each.arguments)
    roles = [
        f"the {words[-1]}"
        for words in subjects
        if words and words[0].lower() in ("the", "a", "an") and is_role(words[-1])
    ]
    tracker = _Tracker(list(dict.fromkeys([*names, *roles, *named])))
    present = [tracker.read(_QUOTED.sub("", sentence) or sentence) for sentence in sentences]
    everyone = dict.fromkeys(person for words in present for person in words.values())
    return People({person: tracker.pronouns.get(person) for person in everyone}, present)


def is_role(word: str) -> bool:
    return word in _ROLES or (word.endswith(("ist", "cian")) and len(word) > 6)


def _is_person(name: str, text: str, tuples: Sequence[Extraction]) -> bool:
    """One who does or owns something, or is spoken of as people are; and not "to Delhi"."""
    own = re.escape(name)
    befores = re.findall(rf"(\w+)[.,]? {own}\b", text)
    if re.search(rf"(?:^|[.!?] ){own}\b|\b{own}['’]s", text):
        return True
    if any(word.lower() in _BEFORE_A_PERSON for word in befores):
        return True
    return any(
        mentions(argument.text, name)
        and argument.role in ("SUBJ", "OBJ")
        and not re.search(r"(?:ese|ish)$", name)
        and not re.search(
            rf"\b(?:(?:mov|went|go|fl|dr|trav|return)\w*(?: \w+)? to|in|at) {own}", text
        )
        for each in tuples
        for argument in each.arguments
    )


class _Tracker:
    """Reads a story from left to right. A pronoun stands for the nearest one that it can."""

    def __init__(self, people: Sequence[str]) -> None:
        self.pronouns: dict[str, str | None] = {}
        self._people = people
        self._by_word = {
            person.split()[-1 if person[0].islower() else 0]: person for person in people
        }
        self._nearest: list[str] = []

    def read(self, sentence: str) -> dict[str, str]:
        present: dict[str, str] = {}
        words = _WORD.findall(sentence)
        for doer, before, word, after in zip(
            ["", "", *words], ["", *words], words, [*words[1:], "the"], strict=False
        ):
            group = _GROUPS.get(word if word in ("I", "US") else word.lower())
            if person := self._by_word.get(word):
                self._meet(person, KIN.get(before.lower()) or KIN.get(word), first=not present)
            elif group in ("I", "we"):
                person = next((p for p in ("I", "we") if p in self.pronouns), group)
                self.pronouns[person] = person
            elif group:
                is_object = word == "him" or (word == "her" and after in english.FUNCTION_WORDS)
                person = self._bearer(group, self._by_word.get(doer) if is_object else None)
            elif word in KIN:  # no one to infer about, but a pronoun may mean them
                self._meet(word, KIN[word], first=not present)
            if person and (person in self._people or person in PRONOUNS):
                present.setdefault(word.lower(), person)
        return present

    def _meet(self, person: str, pronoun: str | None, *, first: bool) -> None:
        self.pronouns[person] = self.pronouns.get(person) or pronoun
        rest = [other for other in self._nearest if other != person]
        self._nearest = [person, *rest] if first else [*rest[:1], person, *rest[1:]]

    def _bearer(self, pronoun: str, doer: str | None) -> str | None:
        """In "Lena thanked her" it is not the `doer`, who would be "herself"."""
        others = [person for person in self._nearest if person != doer]
        known = [person for person in others if self.pronouns[person] == pronoun]
        unknown = [person for person in others if self.pronouns[person] is None]
        if cast := [person for person in known if person in self._people or person in PRONOUNS]:
            return cast[0]
        if known:
            return known[0]
        if not self._people:
            self._meet(pronoun, pronoun, first=True)
            return pronoun
        if len(unknown) == 1:  # of two it could be either, and a name tells nothing
            self.pronouns[unknown[0]] = pronoun
            return unknown[0]
        return None
