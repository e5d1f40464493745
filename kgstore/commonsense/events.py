"""A context as a story: its people, and the events that Open IE finds in its sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice, takewhile

from kgstore.commonsense import phrasing
from kgstore.commonsense.people import NARRATOR, PRONOUNS, is_role, people_in
from kgstore.documents.sentences import split
from kgstore.extraction.extractor import extract_distinct
from kgstore.language import english
from kgstore.values.tuples import Extraction

EXTRACTOR = "parse"
_SENTENCES_BEFORE = 5
_STATE = re.compile(r"(?:am|is|are|was|were|(?:has|have|had)(?: no)?$|.*(?:\bnot|n't|never))\b")
_THING_WORDS = 3
_ARTICLES = english.DETERMINERS - {"that"}


@dataclass(frozen=True)
class Event:
    place: int
    """Of its sentence, from 0."""
    text: str
    """As a tuple; or the sentence, if that has none."""
    agents: tuple[str, ...]
    """The people who do it."""
    others: tuple[str, ...]
    """The people whom it befalls."""
    things: tuple[str, ...]
    deliberate: bool
    """It is no mere state, so that it can have had a motive."""


@dataclass(frozen=True)
class Story:
    text: str
    sentences: tuple[str, ...]
    pronouns: dict[str, str | None]
    """For each of its people. The narrator is called I or we."""
    events: tuple[Event, ...]

    def until(self, place: int) -> str:
        """What the knowledge model sees when it infers from this sentence."""
        return " ".join(self.sentences[max(0, place - _SENTENCES_BEFORE) : place + 1])

    def called(self, name: str) -> str | None:
        """The one of its people whom a user or a question calls so."""
        if name.lower() in (NARRATOR, "i", "me", "we", "i (myself)"):
            return next((person for person in ("I", "we") if person in self.pronouns), None)
        words = name.lower().split()
        return next(
            (p for p in self.pronouns if p.lower() in words or p.lower() == f"the {words[-1]}"),
            None,
        )


def read_stories(texts: Sequence[str], named: str | None = None) -> list[Story]:
    """`named` is a person wherever a text mentions them."""
    return stories_of([split(text) or [text] for text in texts], named)


def beginning_and_end(context: str) -> tuple[str, str]:
    """All before its last sentence, and that sentence."""
    *beginning, end = split(context) or [context]
    return " ".join(beginning), end


def stories_of(texts: Sequence[Sequence[str]], named: str | None = None) -> list[Story]:
    found = iter(extract_distinct(EXTRACTOR, [sentence for text in texts for sentence in text]))
    return [
        _story(sentences, [tuples or [] for tuples in islice(found, len(sentences))], named)
        for sentences in texts
    ]


def _story(sentences: Sequence[str], tuples: list[list[Extraction]], named: str | None) -> Story:
    text = " ".join(sentences)
    people = people_in(sentences, tuples, _as_written(named, text))
    events: list[Event] = []
    affected: tuple[str, ...] = ()
    for place, (sentence, found) in enumerate(zip(sentences, tuples, strict=True)):
        present = people.present[place]
        by_agents: dict[tuple[str, ...], list[Extraction]] = {}
        for each in found:
            by_agents.setdefault(_agents(each, sentence, present, affected), []).append(each)
        acting = {agent for agents in by_agents for agent in agents}
        # "It was stolen" befalls those of the sentence before.
        affected = tuple(dict.fromkeys(present.values())) or tuple(acting) or affected
        others = tuple(person for person in affected if person not in acting)
        phrases = [a.text for each in found for a in each.arguments if a.role != "TIME"]
        # A question has no tuples.
        phrases = phrases or re.split(r"[,;?.]| (?=(?:an?|the|some) )", sentence.lower())[1:]
        things = tuple(dict.fromkeys(_things(phrases, present)))
        told = [(agents, some) for agents, some in by_agents.items() if agents] or [((), found)]
        for agents, some in told:
            deeds = [each for each in some if not _STATE.match(each.predicate)]
            wording = (deeds or some)[0].text if some else sentence
            events.append(Event(place, wording, agents, others, things, bool(deeds)))
            others, things = (), ()
    return Story(text, tuple(sentences), people.pronouns, tuple(events))


def _as_written(name: str | None, text: str) -> list[str]:
    words = [word for word in (name or "").split() if word.lower() not in english.FUNCTION_WORDS]
    found = [re.search(rf"\b{re.escape(word)}\b", text, re.IGNORECASE) for word in words]
    if not found or not found[0] or not found[-1]:
        return []
    return [found[0][0] if found[0][0][0].isupper() else f"the {found[-1][0]}"]


def _agents(
    found: Extraction, sentence: str, present: dict[str, str], before: tuple[str, ...]
) -> tuple[str, ...]:
    subject = found.arguments[0].text if found.arguments else ""
    if subject.lower() == "they":
        return before if len(before) > 1 else ()
    # In "His manager, Irene, called" the name stands beside the subject, and "Helen's" is none.
    beside = re.search(rf"{re.escape(subject)},? ([A-Z]\w+)\b(?!['’])", sentence)
    words = re.findall(r"\b\w[\w-]*\b(?!['’]s|[\w-])", f"{subject} {beside[1] if beside else ''}")
    owners = {forms[2] for forms in PRONOUNS.values()}
    doers = (present.get(word.lower()) for word in words if word.lower() not in owners)
    return tuple(dict.fromkeys(filter(None, doers)))


def _things(phrases: list[str], present: dict[str, str]) -> Iterator[str]:
    """The noun phrase of each argument, as "the ladder" of "up her old ladder to the roof"."""
    for phrase in phrases:
        words = re.sub(r"^.*['’]s ", "the ", phrase).split()
        # What follows "to buy" is the thing.
        start = next((n + 1 for n, word in enumerate(words) if word.lower() in _ARTICLES), 0)
        rest = dropwhile(_is_function_word, words[start:])
        name = [word.strip(",;") for word in takewhile(lambda w: not _is_function_word(w), rest)]
        is_person = any(word.lower() in present or is_role(word) for word in name)
        if is_person or not 0 < len(name) <= _THING_WORDS:
            continue
        if "NOUN" in (english.lemmas(name[-1]) or ("NOUN",)):
            is_name = not start and name[-1][0].isupper() and not english.lemmas(name[-1])
            yield " ".join(name) if is_name else f"the {phrasing.continuing(' '.join(name), ())}"


def _is_function_word(word: str) -> bool:
    return word.lower() in english.FUNCTION_WORDS
