"""Questions about two things: which is older or larger, and whether they have something alike."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from kgstore.asking.answers import date_in, form_of, number_in
from kgstore.asking.bridges import ANSWER, is_person
from kgstore.asking.library import Chain, Library
from kgstore.extraction.question_names import NAME, Masked
from kgstore.language.words import stems
from kgstore.values.asking import COMPARISON, NO, YES, AnswerPath
from kgstore.values.walk import MARGINAL, MAX

_THING = rf"(?:[Tt]he )?{NAME}(?:, {NAME}(?! (?:or|and)\b))?"
_BETWEEN = r"(?:[a-z]+ ){0,4}"
_PAIRS = {
    "or": (
        re.compile(rf"({_THING}),? or {_BETWEEN}?({_THING})"),
        re.compile(rf"^(?:Between|Of|Out of) {_BETWEEN}?({_THING}) and {_BETWEEN}?({_THING}),"),
        re.compile(rf"^Wh.*er,? (?:between|out of) ({_THING}) and ({_THING})\??$"),
        re.compile(r"[,:] ([^,:]{1,40}?) or ([^,:?]{1,40})\??$"),
    ),
    "and": (
        re.compile(rf"({_THING}),? (?:and|&) {_BETWEEN}?({_THING})"),
        re.compile(rf"({_THING}) .*\bsame .* as {_BETWEEN}?({_THING})"),
        re.compile(r"^\w+ (?:both )?(\S+) and (\S+) "),
    ),
}
_EARLIER = re.compile(r"\b(?:first|earl(?:ier|iest)|old(?:er|est)|before|sooner)\b")
_LATER = re.compile(r"\b(?:last|lat(?:er|est)|young(?:er|est)|new(?:er|est)|recent(?:ly)?|after)\b")
_LIVED = re.compile(r"\blived? (?:the )?long")
_MORE = "more|most|(?:larg|bigg|great|high|tall|long|heavi|wid|deep|fast|strong)(?:er|est)"
_LESS = "less|least|(?:few|small|low|short|light|narrow|slow|cheap)(?:er|est)"
_AMOUNT = re.compile(rf"\b(?:(?P<more>{_MORE})|{_LESS})\b(?P<of>(?: (?!than\b)[a-z-]+){{0,3}})")
_ADJECTIVES = {"heavi": "heavy", "bigg": "big", "larg": "large", "wid": "wide", "light": "heavy"}
_EVENT = re.compile(r"\b(?:(?!locat)[a-z]{3,}ed|built|made|written|begun)\b")
_ROLE = re.compile(
    rf"\b(?:whose|(?:has|have|had)(?: the| an?| their)?) ([a-z]+)\b"
    rf"|\b([a-z]+) of (?:both )?(?:the )?(?:[a-z]+:? )?{NAME}"
)
_SAME = re.compile(r"\bsame ((?:(?:type|kind|sort) of )?[a-z]+)")
_PLACES = ("country", "state", "city", "county", "province", "continent", "region", "town")


class Pair(NamedTuple):
    things: tuple[str, str]
    place: tuple[int, int]
    """In the masked question."""


def pair_in(question: Masked, joiner: str) -> Pair | None:
    """The two things that "or" or "and" joins."""
    for pattern in _PAIRS[joiner]:
        if found := pattern.search(question.text):
            first, second = (question.shown(found[n]).strip('"“”`') for n in (1, 2))
            return Pair((first, second), (found.start(1), found.end(2)))
    return None


def ordering(question: Masked, pair: Pair, library: Library) -> list[AnswerPath]:
    """Which comes first, or has more: each one's date or number is looked up, and they compared."""
    text = question.text.lower()
    value: Callable[[str], Any] = date_in
    if _LIVED.search(text):
        steps, greater = [f"When was {ANSWER} born?", f"When did {ANSWER} die?"], True
    elif (later := _LATER.search(text)) or _EARLIER.search(text):
        steps, greater = [_when(text)], bool(later)
    elif amount := _AMOUNT.search(text):
        steps, greater, value = [_how_much(amount)], bool(amount["more"]), number_in
    else:
        return []
    sides = [_looked_up(question, thing, steps, value, library) for thing in pair.things]
    if not all(sides):
        return []
    first, second = (value(side[0].answer) if len(side) == 1 else _years(*side) for side in sides)
    if first == second:
        return []
    return [_reading(pair.things[(second > first) == greater], sides)]


def likeness(question: Masked, library: Library) -> list[AnswerPath]:
    """Whether two things have "the same" country, maker or whatever."""
    same, pair = _SAME.search(question.text), pair_in(question, "and")
    if not same or not pair:
        return []
    aspect = "country" if same[1] == "nationality" else same[1]
    step = (
        f"What {aspect} is {ANSWER} from?"
        if aspect in _PLACES
        else f"What is the {aspect} of {ANSWER}?"
    )
    sides = [_looked_up(question, thing, [step], str, library) for thing in pair.things]
    if not all(sides):
        return []
    first, second = (side[0].answer for side in sides)
    alike = form_of(first) == form_of(second) or (
        number_in(first) is None and _overlap(first, second)
    )
    if not alike and library.judge and aspect in _PLACES:  # "Dutch" and "the Netherlands"
        claims = [f"It is from the {aspect}: {answer}." for answer in (first, second)]
        odds = library.odds([(claims[0], claims[1]), (claims[1], claims[0])])
        alike = any(entails > 0 for entails, _ in odds)
    return [_reading(YES if alike else NO, sides)]


def _overlap(first: str, second: str) -> bool:
    smaller, larger = sorted(({s[:4] for s in stems(text)} for text in (first, second)), key=len)
    return bool(smaller) and smaller <= larger


def _when(question: str) -> str:
    if re.search(r"\bdie[ds]?\b", question):
        return f"When did {ANSWER} die?"
    if re.search(r"\bborn\b|\byoung|^who\b.*\bold", question):
        return f"When was {ANSWER} born?"
    event = _EVENT.search(question)
    otherwise = "born or made" if "old" in question else "released"
    return f"When was {ANSWER} {event[0] if event else otherwise}?"


def _how_much(amount: re.Match[str]) -> str:
    word, what = amount[0].split()[0], amount["of"].strip()
    if what and word in ("more", "most", "less", "least", "fewer", "fewest"):
        return f"How many {what} does {ANSWER} have?"
    if what:
        return f"What is the {what} of {ANSWER}?"
    root = re.sub("e(r|st)$", "", word)
    return f"How {_ADJECTIVES.get(root, root)} is {ANSWER}?"


def _looked_up(
    question: Masked,
    thing: str,
    steps: Sequence[str],
    value: Callable[[str], Any],
    library: Library,
) -> list[Chain]:
    """The answer to each of these about the thing, or about its director or the like."""
    roles = (found[1] or found[2] for found in _ROLE.finditer(question.text))
    subject = Chain(thing, (), {}, 1.0, 0.0)
    if role := next((role for role in roles if is_person(role) and "same" not in role), None):
        if not (people := library.follow([f"Who is the {role.removesuffix('s')} of {thing}?"])):
            return []
        subject = people[0]
    found = [
        next((c for c in library.further(subject, step) if value(c.answer) is not None), None)
        for step in steps
    ]
    return [chain for chain in found if chain] if all(found) else []


def _years(born: Chain, died: Chain) -> float:
    dates = (date_in(chain.answer) or (0, 0, 0) for chain in (born, died))
    first, last = (year + month / 12 + day / 365 for year, month, day in dates)
    return last - first


def _reading(answer: str, sides: Sequence[Sequence[Chain]]) -> AnswerPath:
    chains = [chain for side in sides for chain in side]
    hops = {hop.sentence.key: hop for chain in chains for hop in chain.hops}
    scores = {
        "bridge": min(chain.confidence for chain in chains),
        "stranger": max(chain.scores["stranger"] for chain in chains),
    }
    return AnswerPath(answer, COMPARISON, tuple(hops.values()), scores, {MARGINAL: 1.0, MAX: 1.0})
