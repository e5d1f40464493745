"""Questions about two things: which is older or larger, and whether they have something alike."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kgstore.asking.answers import Date, amount_in, date_in, form_of
from kgstore.asking.bridges import ANSWER, is_person
from kgstore.asking.library import Chain, Library
from kgstore.extraction.question_names import NAME, Masked
from kgstore.extraction.statements import wants_verdict
from kgstore.language import english
from kgstore.language.quantities import Figure, in_one_unit
from kgstore.language.words import stems
from kgstore.values.asking import COMPARISON, NO, YES, AnswerPath
from kgstore.values.walk import MARGINAL, MAX

_THING = rf"(?:[Tt]he )?{NAME}(?:, {NAME}(?! (?:or|and)\b))?"
_BETWEEN = r"(?:[a-z]+ ){0,4}"
_EARLIER = "first|earl(?:ier|iest)|old(?:er|est)|before|sooner"
_LATER = "last(?! long)|lat(?:er|est)|(?:young|new)(?:er|est)|(?:mo(?:re|st) )?recent(?:ly)?|after"
_MORE = (
    "more|most|(?:larg|bigg|great|high|tall|long|heavi|wid|deep|fast|strong|hott|warm|thick|dear)"
    "(?:er|est)"
)
_LESS = "less|least|(?:few|small|low|short|light|narrow|slow|cheap|cold|cool|thinn)(?:er|est)"
_ORDER = re.compile(
    rf"\b(?:(?P<time>(?P<later>{_LATER})|{_EARLIER})|(?P<word>(?P<more>{_MORE})|{_LESS}))\b"
    r"(?P<of>(?: (?!than\b)[a-z-]+){0,3})"
)
_COMPARED = rf"(?:{_LATER}|{_EARLIER}|{_MORE}|{_LESS})\b"
_VERB = r"^(?i:is|was|are|were|does|did|do) "
_PAIRS = {
    "or": (
        re.compile(rf"({_THING}),? or {_BETWEEN}?({_THING})"),
        re.compile(rf"^(?i:Between|Of|Out of) {_BETWEEN}?({_THING}) and {_BETWEEN}?({_THING}),"),
        re.compile(rf"^(?i:between|out of) ([^,]{{1,40}}?) and ([^,]{{1,40}}), .*\b{_COMPARED}"),
        re.compile(r"^[Ww]h.*er,? (?:between|out of) (.{1,40}?) and ([^?]{1,40}?)[?.]?$"),
        re.compile(r"[,:] ([^,:]{1,40}?),? or ([^,:?]{1,40}?)[?.]?$"),
        # With neither capitals nor a comma, "the" or the comparative shows where the first begins.
        re.compile(rf"\b{_COMPARED}.* (the .{{1,40}}?) or (the [^?]{{1,40}}?)[?.]?$"),
        re.compile(rf"\b{_COMPARED}.*? (\S+) or (\S+?)[?.]?$"),
        re.compile(rf"\b{_COMPARED}.*? (\S+ \S+) or (\S+ \S+?)[?.]?$"),
        re.compile(rf"{_VERB}(.{{1,40}}?) or (.{{1,40}}?) (?:the |[a-z]+ed |born )?{_COMPARED}"),
    ),
    "and": (
        re.compile(rf"({_THING}),? (?:and|&) {_BETWEEN}?({_THING})"),
        re.compile(rf"({_THING}) .*\bsame .* as {_BETWEEN}?({_THING})"),
        re.compile(
            rf"{_VERB}(?:both )?(.+?) and (.+?) (?:both )?(?:[a-z]+ed )?"
            r"(?:in|from|of|at|by|have|share) the same\b"
        ),
        re.compile(r"^\w+ (?:both )?(\S+) and (\S+) "),
    ),
    "than": (
        re.compile(
            rf"{_VERB}(.{{1,40}}?) (?:[a-z]+ed |born |built |have an? |have |weigh |cost )?"
            rf"{_COMPARED}[a-z ]* than (?!an? |\W?\d)([^?]{{1,40}}?)[?.]?$"
        ),
    ),
}
_LIVED = re.compile(r"\blived? (?:the )?long")
_ADJECTIVES = {"heavi": "heavy", "bigg": "big", "larg": "large", "wid": "wide", "light": "heavy"}
_ADJECTIVES |= {"hott": "hot", "thinn": "thick"}
_PRICED = re.compile(r"\b(?:cheap|dear|expensive|cost(?:s|ly)?\b|price)")
_DURATION = re.compile(r"[mµn]?s|h|hrs?|(?:milli)?(?:sec|min|hour|day|week|month|year)[a-z]*")
_EVENT = re.compile(r"\b(?:(?!locat)[a-z]{3,}ed|built|made|written|begun)\b")
_ROLE = re.compile(
    rf"\b(?:whose|(?:has|have|had)(?: the| an?| their)?) ([a-z]+)\b"
    rf"|\b([a-z]+) of (?:both )?(?:the )?(?:[a-z]+:? )?{NAME}"
)
_SAME = re.compile(r"\bsame ((?:(?:type|kind|sort) of )?[a-z]+)")
_PLACES = ("country", "state", "city", "county", "province", "continent", "region", "town")
_ENTAILS = 2.0
_WORDS_BEFORE = 8


class Pair(NamedTuple):
    things: tuple[str, str]
    place: tuple[int, int]
    """In the masked question."""


def pair_in(question: Masked, joiner: str) -> Pair | None:
    """The two things that "or", "and" or "than" joins."""
    for pattern in _PAIRS[joiner]:
        if found := pattern.search(question.text):
            # Far into a yes or no question, "or" belongs to a clause and offers no choice.
            is_far = question.text.count(" ", 0, found.start(1)) > _WORDS_BEFORE
            if joiner == "or" and is_far and wants_verdict(question):
                continue
            first, second = (question.shown(found[n]).strip('"“”`') for n in (1, 2))
            return Pair((first, second), (found.start(1), found.end(2)))
    return None


def wants_order(question: Masked) -> bool:
    """Whether it asks which of two things is the earlier or the greater, or whether one is."""
    pair = pair_in(question, "or") or pair_in(question, "than")
    return bool(pair and _ORDER.search(question.text.lower()))


def ordering(question: Masked, pair: Pair, library: Library) -> list[AnswerPath]:
    """Which comes first, or has more: each one's date or amount is looked up, and they compared."""
    text, (start, end) = question.text.lower(), pair.place
    without_things = f"{text[:start]}, {text[end:]}"
    order = _ORDER.search(without_things) or _ORDER.search(text)
    if not order or re.search(r"\brank", text):  # a higher rank has a lower number
        return []
    greater = bool(order["later"] or order["more"])
    if _LIVED.search(text):
        steps, greater = [f"When was {ANSWER} born?", f"When did {ANSWER} die?"], True
    else:
        steps = [_when(text) if order["time"] else _how_much(order)]
    is_dated = steps[0].startswith("When")
    value = _date if is_dated else _amount
    sides = [_looked_up(question, thing, steps, value, library) for thing in pair.things]
    if not all(sides):
        return []
    values = _times(sides) if is_dated else _sizes(sides[0][0], sides[1][0], steps[0])
    if not values or values[0] == values[1]:
        return []
    return [_reading(pair.things[(values[1] > values[0]) == greater], sides)]


def likeness(question: Masked, library: Library) -> list[AnswerPath]:
    """Yes or no: whether two things have "the same" country or maker, or one exceeds the other."""
    if pair := pair_in(question, "than"):
        found = ordering(question, pair, library)
        return [r._replace(answer=YES if r.answer == pair.things[0] else NO) for r in found]
    same, pair = _SAME.search(question.text), pair_in(question, "and")
    if not same or not pair:
        return []
    aspect = "country" if same[1] == "nationality" else same[1]
    step = (
        f"What {aspect} is {ANSWER} from?"
        if aspect in _PLACES
        else f"What is the {aspect} of {ANSWER}?"
    )
    sides = [_looked_up(question, thing, [step], bool, library) for thing in pair.things]
    alike = _alike(sides[0][0], sides[1][0], aspect, library) if all(sides) else None
    return [] if alike is None else [_reading(YES if alike else NO, sides)]


def _alike(one: Chain, other: Chain, aspect: str, library: Library) -> bool | None:
    """None if there is no telling."""
    first, second = sorted((one.answer, other.answer), key=len)
    if form_of(first) == form_of(second):
        return True
    if aspect in ("year", "date", "day") and (a := _date(one)) and (b := _date(other)):
        shared = 1 if aspect == "year" else min(len(a), len(b))
        return a[:shared] == b[:shared] and (aspect == "year" or shared == 3 or None)
    if aspect not in _PLACES and _amount(one) and _amount(other):
        sizes = _sizes(one, other, aspect)
        if not sizes or sizes[0] != sizes[1] or not first[0].isalpha():  # "Pier 4" is a name
            return sizes and sizes[0] == sizes[1]
    is_part = aspect in _PLACES and re.search(rf"[A-Z]\w+ {re.escape(first)}", second)
    own, others = set(stems(first)), set(stems(second))
    if own and others and (own <= others or others <= own) and not is_part:  # "South Sudan"
        return True
    if library.judge and aspect in _PLACES:  # "Dutch" and "the Netherlands"
        claims = [f"It is from the {aspect}: {answer}." for answer in (first, second)]
        odds = library.odds([(claims[0], claims[1]), (claims[1], claims[0])])
        return any(entails > _ENTAILS for entails, _ in odds)
    # Spelling alone cannot tell "Austria" and "Australia" from "Italy" and "Italian".
    return None if {stem[:4] for stem in own} <= {stem[:4] for stem in others} else False


def _date(chain: Chain) -> Date | None:
    return date_in(chain.answer, chain.hops[-1].sentence.text)


def _amount(chain: Chain) -> Figure | None:
    return amount_in(chain.answer)


def _times(sides: Sequence[Sequence[Chain]]) -> tuple[float, float] | None:
    """Two dates, or the lengths of two lives, in years. None if what they may be overlaps."""
    spans = []
    for side in sides:
        (first, last), *died = (_extent(_date(chain) or (0,)) for chain in side)
        spans.append((died[0][0] - last, died[0][1] - first) if died else (first, last))
    (first, last), (other_first, other_last) = spans
    return (first, other_first) if last < other_first or other_last < first else None


def _extent(date: Date) -> tuple[float, float]:
    """Its first and its last day."""
    ends = ((*date, *rest[len(date) :]) for rest in ((0, 1, 1), (0, 12, 31)))
    first, last = (year + (month + day / 32) / 12 for year, month, day in ends)
    return first, last


def _sizes(one: Chain, other: Chain, step: str) -> tuple[float, float] | None:
    """In one unit, if they have one."""
    amounts = []
    for chain in (one, other):
        if not (amount := _amount(chain)):
            return None
        # A weight or a price has a unit, even if it is a rare one: "3 stone", "40 pesos".
        word = re.match(r" ([a-z]+)", chain.answer[amount.end :])
        if word and word[1] not in english.FUNCTION_WORDS and re.search("heavy|weight|cost", step):
            amount = amount if amount.unit or amount.currency else amount._replace(unit=word[1])
        amounts.append(amount)
    sizes = in_one_unit(*amounts)
    if sizes and re.match("How (?:fast|slow)", step) and _DURATION.fullmatch(amounts[0].unit):
        return -sizes[0], -sizes[1]  # the faster takes less time
    return sizes


def _when(question: str) -> str:
    if re.search(r"\bdie[ds]?\b", question):
        return f"When did {ANSWER} die?"
    if re.search(r"\bborn\b|\byoung|^who\b.*\bold", question):
        return f"When was {ANSWER} born?"
    event = _EVENT.search(question)
    otherwise = "born or made" if "old" in question else "released"
    return f"When was {ANSWER} {event[0] if event else otherwise}?"


def _how_much(amount: re.Match[str]) -> str:
    word, what = amount["word"], amount["of"].strip()
    if _PRICED.search(amount.string) and (not what or _PRICED.search(what)):
        return f"How much does {ANSWER} cost?"
    if not what and re.search(r"\bweighs?\b", amount.string):
        return f"How heavy is {ANSWER}?"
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
    value: Callable[[Chain], object],
    library: Library,
) -> list[Chain]:
    """The answer to each of these about the thing, or about its director or the like."""
    roles = (found[1] or found[2] for found in _ROLE.finditer(question.text))
    subject = Chain(thing, (), {}, 1.0, 0.0)
    if role := next((role for role in roles if is_person(role) and "same" not in role), None):
        if not (people := library.follow([f"Who is the {role.removesuffix('s')} of {thing}?"])):
            return []
        subject = people[0]
    found = [next((c for c in library.further(subject, step) if value(c)), None) for step in steps]
    chains = [chain for chain in found if chain and _speaks_of(chain, thing)]
    return chains if len(chains) == len(steps) else []


def _speaks_of(chain: Chain, thing: str) -> bool:
    """A missing name is doubted later. Words in lower case may be no thing at all: "than usual"."""
    passage = chain.hops[0].passage
    held = stems(f"{passage.title} {passage.heading} {passage.text}")
    return not thing.islower() or set(held) >= set(stems(thing))


def _reading(answer: str, sides: Sequence[Sequence[Chain]]) -> AnswerPath:
    chains = [chain for side in sides for chain in side]
    hops = {hop.sentence.key: hop for chain in chains for hop in chain.hops}
    scores = {
        "bridge": min(chain.confidence for chain in chains),
        "stranger": max(chain.scores["stranger"] for chain in chains),
    }
    return AnswerPath(answer, COMPARISON, tuple(hops.values()), scores, {MARGINAL: 1.0, MAX: 1.0})
