"""Telling a question that asks for the odd one out from one that merely holds a negation.

Only a negation of the very clause that asks counts: "Which is NOT a metal?", but not "Why does oil
NOT mix with water?" or "Animals which do not have a backbone are called". It runs no parser, since
stored answers need none.
"""

import re

from kgstore.language import english

_EXCEPT = re.compile(
    r",? ?\bexcept(?=(?: for| that| to)?(?: one)?(?: which\b.*|[\W_]*)$)(?: for)?", re.IGNORECASE
)
_ALL_OF = re.compile(r"\b(?:all|each) (?:of )?(?:the following|these)", re.IGNORECASE)
_NEGATION = re.compile(
    r" (?:not|never)\b(?![ -](?:only|gate|operat|function|circuit|logic))", re.IGNORECASE
)
_CONTRACTIONS = {"cannot": "can not", "can't": "can not", "won't": "will not"}
_ASIDE = re.compile(r", [^,]*,|\([^)]*\)")
_ASKING = re.compile(
    r"(?:^\W*|[,:;] )(?:(?:in|on|at|to|for|from|with|of|by|during|through|under) )?"
    r"(which|what|whom?|why|how|(?:where|when)(?= (?:" + "|".join(english.AUXILIARIES) + r")\b))\b",
    re.IGNORECASE,
)
_BE = english.words("am is are was were")
_ADVERBS = english.words("most likely probably usually also typically normally generally always")
_RELATIVES = english.words("that which who")
_OPENERS = _RELATIVES | english.words(
    "why how what if when where whether because since unless although while so whose reason"
)
_JOINERS = english.words("to of for by from in with about and but or")
_REPORTS = re.compile(
    r"show|suggest|indicat|prov|mean|explain|demonstrat|state|say|evidence|fact|idea|claim|conclu"
)
# "Which is a trait that a dog does NOT inherit?" With no capitals, it may just describe the kind.
_NAMES_A_KIND = re.compile(
    r"which (?:one )?(?:of the following |of these )?is an? \w+ that(?: \w+){1,4}"
)
_CONDITIONS = english.words("without unless until")
_MANNERS = english.words("feel react describe be")


def stated_positively(asking: str) -> str | None:
    """The asking sentence without its NOT or EXCEPT; None unless it asks for the odd one out."""
    if match := _EXCEPT.search(asking):
        rest = asking[: match.start()]
        if _ALL_OF.search(rest):
            return _ALL_OF.sub("which of these", rest, count=1) + "?"
        return re.sub(r"\b(?:everything|all)$", "", rest).strip()
    text = re.sub(
        r"\bcannot\b|\b(\w+)n't\b",
        lambda m: _CONTRACTIONS.get(m[0].lower(), f"{m[1]} not"),
        asking.replace("’", "'"),
        flags=re.IGNORECASE,
    )
    for negation in _NEGATION.finditer(text):
        if _negates_what_is_asked(text, negation):
            return text[: negation.start()] + text[negation.end() :]
    return None


def _negates_what_is_asked(text: str, negation: re.Match[str]) -> bool:
    after = _words(text[negation.end() :])
    if _CONDITIONS.intersection(after):  # "What can plants not live without?"
        return False
    wh = _asking_word(text)
    if wh is None:
        return negation[0].isupper() and _ends_in_the_choice(
            _words(text[: negation.start()]), after
        )
    word = wh[1].lower()
    if wh.end() > negation.start() or word == "why":
        return False
    between = _words(_ASIDE.sub("", text[wh.end() : negation.start()]))
    if word == "how" and not _MANNERS.intersection(after[:2]) and between[:1] != ["many"]:
        return False
    if negation[0].isupper() and _NAMES_A_KIND.fullmatch(" ".join([word, *between])):
        return True
    return _is_main_verb(word, _without_relative(between), after)


def _asking_word(text: str) -> re.Match[str] | None:
    found = list(_ASKING.finditer(text))
    if found and found[0].start() == 0:
        return found[0]
    # In "Sponges, which do not move, are what?" the comma that closes it marks a relative clause.
    asks = found and "?" in text and "," not in text[found[-1].end() :].partition("?")[0]
    return found[-1] if asks else None


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[\w']+", text.lower()) if word not in _ADVERBS]


def _without_relative(between: list[str]) -> list[str]:
    """Less a clause that is over before the main verb: "[animal] that lives here [is NOT]"."""
    start = next((n for n, word in enumerate(between) if n and word in _RELATIVES), None)
    if start is None or _REPORTS.match(between[start - 1]):
        return between
    clause = between[start + 1 : -1]
    whole = any(map(english.can_be_verb, clause)) and len(clause) > 1
    return [*between[:start], between[-1]] if whole and _OPENERS.isdisjoint(clause) else between


def _is_main_verb(wh: str, between: list[str], after: list[str]) -> bool:
    places = [n for n, word in enumerate(between) if word in english.AUXILIARIES]
    if len(places) != 1 or not _OPENERS.isdisjoint(between):
        return False
    auxiliary, *subject = between[places[0] :]
    if not subject:  # "Which gas is NOT ..."
        return True
    if subject[-1] in _JOINERS or not after or after[0] == "to":
        return False
    if auxiliary in _BE:  # "Where is water NOT found?", but "What is a cell not dividing called?"
        return wh not in ("what", "which") or subject[0] not in ("a", "an", "the", "one")
    return after[0] == "be" or english.is_base_verb(after[0])  # "What do plants NOT need?"


def _ends_in_the_choice(before: list[str], after: list[str]) -> bool:
    """As "Plants do NOT need", and not as "Oil does NOT mix with water because"."""
    if not before or before[-1] not in english.AUXILIARIES or not _OPENERS.isdisjoint(before):
        return False
    further = (_OPENERS - {"which", "what"}) | english.words("due as and but called")
    later_verbs = english.AUXILIARIES.intersection(after[1:])
    return further.isdisjoint(after) and not later_verbs
