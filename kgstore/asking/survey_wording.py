"""Which questions are over a whole corpus, and their parts, by their words alone."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from kgstore.language import english
from kgstore.language.dates import dates_in
from kgstore.language.vocabulary import CALENDAR
from kgstore.values.entities import ORGANISATION, PERSON, PLACE, PRODUCT
from kgstore.values.surveys import DATES, DOCUMENTS, ENTITIES

FIRST, LAST, COUNT, ALL = "first", "last", "count", "all"
_TYPES = {
    **dict.fromkeys(english.words("who whom people persons individuals"), PERSON),
    **dict.fromkeys(
        english.words("organisations organizations orgs companies firms bodies institutions"),
        ORGANISATION,
    ),
    **dict.fromkeys(english.words("places locations cities countries states towns"), PLACE),
    **dict.fromkeys(english.words("products tools apps platforms software systems"), PRODUCT),
}
_DOCUMENTS = english.words(
    """documents docs files contracts agreements ndas reports updates papers policies runbooks
    filings emails tickets"""
)
_DATES = english.words("meetings dates sessions minutes")
_TEXTS = _DOCUMENTS | _DATES | {word[:-1] for word in _DOCUMENTS | _DATES} | {"corpus", "handbook"}
_PLAINLY = (
    r"mention(?:s|ed|ing)?|discuss(?:es|ed|ion|ions|ing)?|referenced|on the agenda"
    r"|(?:comes?|came|brought|bring) up|(?:talk(?:s|ed)?|spoken?|speak) (?:about|of)"
)
# These may be said of the world too: a film is named after a book, and an error appears.
_PERHAPS = r"named(?! (?:after|as|for))|appear(?:s|ed)?|refer(?:s|red|ences?)? to|raised"
_TALK = re.compile(rf"(?i)\b(?:(?P<plainly>{_PLAINLY})|{_PERHAPS})\b")
DEEDS = [
    ("accept", "approve", "adopt"),
    ("reject", "decline"),
    ("defer", "postpone"),
    ("meet", "talk", "speak"),
    ("govern", "construe"),
    ("appoint", "elect"),
    *((verb,) for verb in ("attend", "hire", "propose", "promote", "resign", "withdraw")),
]
"""What minutes and contracts record, each in the words that count as one."""
_HOLDS = re.compile(r"(?i)\b(?:ha(?:s|ve)|with|contains?|includes?|covers?|governed)\b")
_UNCOUNTABLE = re.compile(
    r"(?i)[?;] \w|\b(?:not|never|no|without|or|i|my|you|can|should|must|will|would)\b|n['’]t"
)
_PERIODS = english.words("year years quarter half q1 q2 q3 q4 week today yesterday")
_FILLER = english.words(
    """ever time times date day month meeting often total altogether different distinct other
    anywhere across throughout please me all list show give tell get got contain contains include
    includes including provision provisions clause clauses section sections language topic
    find reference anything
    subject issue related regarding concerning involving involved connection relation
    together alongside earliest latest first last recent recently"""
)
_LIST = re.compile(
    r"(?:(?:in|at|on|during) )?"
    r"(?:(?P<count>how many|number of|count(?: of)?)|which|what|list(?: of)?|name|all"
    r"|(?:show|give|tell)(?: me)?)(?: (?:all|of|the|these|our|are|were))* (?P<rest>.+)",
    re.IGNORECASE,
)
_WHEN = re.compile(
    r"\b(?P<asks>when|(?:what|which) (?:date|day|month|meeting))\b"
    r"|^(?:what (?:is|was) |show (?:me )?|find )?(?:the )?"
    r"(?:first|last|earliest|latest|most recent)\b",
    re.IGNORECASE,
)
_OCCASION = re.compile(r"(?i) (?:time|mention|reference|discussion|meeting)\b")
_END = re.compile(r"(?i)\b(?:(?P<first>first|earliest)|last|latest|most recent(?:ly)?)\b")
_BEFORE_DATE = re.compile(
    r"\b(in|during|on|of|for|from|since|after|before|until|to|between|and|by)(?: the)? $", re.I
)
_IN_TEXT = re.compile(
    rf"\b(?:in|of|from|to) (?:the|our) ((?:[\w&.-]+ ){{1,3}})(?:{'|'.join(_TEXTS)})\b", re.I
)
_SPEAKER = re.compile(  # "When did the board discuss …"
    r"\b(?:did|has|does) (?P<who>(?:(?!\b(?:been|get)\b).)+?) (?:(?:first|last|ever) )?"
    r"(?:discuss|mention|talk|speak|spoke|bring|brought|raise|accept|approve|adopt|reject|defer)"
)
_FILE = re.compile(r"\w\.[a-z]{2,4}$")
_MOST_WORDS = 25


class Wanted(NamedTuple):
    rows: str
    part: str
    """Which of them: FIRST, LAST, ALL or their COUNT."""
    noun: str
    """What the question calls them."""
    runs: list[list[str]]
    """Its other words that matter, in runs."""
    is_of_mentions: bool
    """It asks what the documents mention, and not what is so."""
    speaker: list[str]
    """Who is said to mention it."""
    since: str | None = None
    until: str | None = None
    document: str = ""
    """The words by which it names one."""

    @property
    def types(self) -> list[str]:
        return [_TYPES[self.noun]] if self.noun in _TYPES else []


def wanted_by(question: str) -> Wanted | None:
    if len(question.split()) > _MOST_WORDS or _UNCOUNTABLE.search(question):
        return None
    text, since, until = _without_dates(question.rstrip("?.! "))
    is_of_texts = bool(since or until or _TEXTS.intersection(text.lower().split()) - {"files"})
    named = _IN_TEXT.search(text)
    text = text.replace(named[0], "") if named else text
    if not (shape := _shape_of(text)):
        return None
    rows, part, noun, rest = shape
    speaker = _SPEAKER.search(rest)
    runs = _runs(_TALK.sub(",", rest.replace(speaker["who"], ",", 1) if speaker else rest))
    words = [word.lower() for run in runs for word in run]
    if _PERIODS.intersection(words) or CALENDAR.intersection(map(str.title, words)):
        return None  # a time that it cannot place

    talk = _TALK.search(text)
    is_bare = not words or any(_FILE.search(word) for word in words)
    is_of_mentions = bool(talk and (talk["plainly"] or is_of_texts or is_bare))
    if noun == "who" and not re.match(r"(?i)(?:is|are|was|were|gets?|got|has been|did) ", rest):
        is_of_mentions = False  # "who raised it?" wants the speaker
    is_of_deeds = any(lemma in group for group in DEEDS for w in words for lemma in _verbs(w))
    is_countable = {
        DOCUMENTS: bool(_HOLDS.search(rest)),
        DATES: part in (FIRST, LAST) and not {"meet", "met"}.isdisjoint(words),
        ENTITIES: is_of_deeds or not {"party", "parties"}.isdisjoint(words),
    }
    # With no period, "who approved it?" wants one person.
    if not (is_of_mentions or (is_countable[rows] and (noun != "who" or since or until))):
        return None
    speaking = [word for run in _runs(speaker["who"]) for word in run] if speaker else []
    document = named[1].strip() if named else ""
    return Wanted(rows, part, noun, runs, is_of_mentions, speaking, since, until, document)


def _verbs(word: str) -> tuple[str, ...]:
    return () if word.endswith("ing") else english.lemmas(word).get("VERB", ())


def _shape_of(text: str) -> tuple[str, str, str, str] | None:
    """Its rows, which of them it wants, their noun, and the rest of it."""
    if end := _END.search(text):
        when = _WHEN.search(text)
        # "What was the first topic discussed?" wants no date.
        is_date = when and (when["asks"] or _OCCASION.match(text, end.end()))
        return (DATES, FIRST if end["first"] else LAST, "dates", text) if is_date else None
    if found := re.match(r"(?i)(?:who|whom)(?: all| else)? (.+)", text):
        return ENTITIES, ALL, "who", found[1]
    if found := re.match(r"(?i)how (?:often|many times) (.+)", text):
        return DATES, COUNT, "dates", found[1]
    if not ((found := _LIST.match(text)) and (split := _noun_in(found["rest"]))):
        return None
    rows = DOCUMENTS if split[0] in _DOCUMENTS else DATES if split[0] in _DATES else ENTITIES
    return rows, COUNT if found["count"] else ALL, *split


def _noun_in(text: str) -> tuple[str, str] | None:
    """The plural that it asks for, and the rest, with the words before that."""
    words = text.split()
    for place, word in enumerate(words[:4]):
        lower = word.lower()
        if lower in english.FUNCTION_WORDS:
            return None
        nouns = english.lemmas(lower).get("NOUN", ())
        is_plural = lower.endswith("s") and (
            lower not in nouns if nouns else len(words) > place + 1
        )
        is_plural = is_plural or bool(re.fullmatch(r"[A-Z]{2,}s", word))
        if lower in _TYPES or lower in _DOCUMENTS | _DATES:
            return lower, " ".join([*words[:place], ",", *words[place + 1 :]])
        if is_plural and len(lower) > 3:
            return " ".join(words[: place + 1]), " ".join(words[place + 1 :])
    return None


def _runs(text: str) -> list[list[str]]:
    runs: list[list[str]] = [[]]
    for word in re.findall(r"[^\s,\"“”()]+|,", re.sub(r"['’]s\b", " ,", text)):
        lower = word.lower()
        is_grammar = lower in english.FUNCTION_WORDS and not (word.isupper() and len(word) > 1)
        joins = word in ("of", "in") and runs[-1] and not runs[-1][-1].islower()
        if joins or not (word == "," or is_grammar or lower in _FILLER or lower in _TEXTS):
            runs[-1].append(word)
        elif runs[-1]:
            runs.append([])
    return [run[:-1] if run[-1] in ("of", "in") else run for run in runs if run]


def _without_dates(text: str) -> tuple[str, str | None, str | None]:
    since = until = None
    for dated, start, end in reversed(dates_in(text)):
        if not (before := _BEFORE_DATE.search(text, 0, start)):
            continue
        word = before[1].lower()
        if word in ("until", "to", "and", "by", "before"):
            until = _beside(dated, -1) if word == "before" else dated
        elif word in ("since", "after"):
            since = _beside(dated, 1) if word == "after" else dated
        else:
            since, until = dated, until or dated
        text = f"{text[: before.start()]}{text[end:]}"
    return " ".join(text.split()), since, until


def _beside(dated: str, step: int) -> str:
    """The year, month or day before or after it."""
    year, month, day = (*map(int, dated.split("-")), 0, 0)[:3]
    if day:
        return (date(year, month, day) + timedelta(step)).isoformat()
    months = 12 * year + month - 1 + step
    return f"{months // 12}-{months % 12 + 1:02}" if month else str(year + step)
