"""Fitting situations, inferences and choices into sentences, alike in training and in use."""

import re

from kgstore.language import english
from kgstore.values.relations import OTHERS, PERSON, Relation

CAUSE, EFFECT, BETWEEN = "That happened because", "Because of that,", "In between,"
_PRONOUNS = "he|she|they"
_SUBJECTS = english.words("I he she it we they there")
_LEAD_INS = {
    "wants": r"(?:will |would )?want(?:s|ed)?",
    "needs": r"(?:will )?need(?:s|ed)?",
    "is": r"(?:will |would )?(?:feels?|felt|is|was|are|were|be)|as",
    "": r"will|would",
}
_PLURAL = {"is": "are", "wants": "want", "needs": "need", "does": "do"}
_IRREGULAR_PLURALS = {"is": "are", "was": "were", "has": "have", "does": "do"}
_BEFORE_A_VERB = english.words("also then now never always still just often later soon no longer")
_OBJECT_OPENERS = english.DETERMINERS | english.words("him them it me us up out off away")


def as_sentence(text: str) -> str:
    text = " ".join(text.split())
    return text if not text or text.rstrip("\"')”’")[-1:] in ".!?" else text + "."


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def prompt(situation: str, relation: Relation, person: str) -> str:
    """As in "Kai wins. As a result, Kai felt". No situation gives the prompt for a prior."""
    phrase = re.sub(r"(?<={} )\w+", lambda verb: _agreeing(verb[0], person), relation.phrase)
    phrase = phrase.format(person)
    return f"{as_sentence(situation)} {capitalized(phrase)}".lstrip()


def fit_tail(text: str, relation: Relation, person: str, names: tuple[str, ...]) -> str:
    """Make `text` continue the relation's prompt: "She wanted to Leave." becomes "to leave"."""
    text = " ".join(text.split()).rstrip(" .!,;") or text.strip()
    lead_in = (
        rf"(?:because )?(?:(?:{_PRONOUNS}|{re.escape(person)}) )?"
        rf"(?:(?:{_LEAD_INS[relation.verb]}) )?(?=\S)"
    )
    if relation.about == PERSON:
        text = re.sub(f"^{lead_in}", "", text, flags=re.IGNORECASE)
    return _in_form(continuing(text, names), relation.form)


def continuing(text: str, names: tuple[str, ...]) -> str:
    """As it is written in the middle of a sentence."""
    first = re.split(r"[\s'’]", text)[0]
    return text if first == "I" or first in names else first.lower() + text[len(first) :]


def _in_form(tail: str, form: str) -> str:
    first = re.split(r"[\s'’]", tail)[0]
    acts = english.is_base_verb(first)
    if form == "to":
        return f"to {tail}" if acts else tail
    # A lone word that could be either is taken for a noun: "is used for work".
    acts = acts and (first != tail or _only_a_verb(first))
    if form == "ing" and acts:
        return english.inflect(first, "VBG") + tail[len(first) :]
    if form == "purpose" and first not in ("to", "for"):
        return f"to {tail}" if acts else f"for {tail}"
    return tail


def statement(tail: str, relation: Relation, person: str) -> str:
    """An inference as a sentence, by the paper's Table 6: "Kai wants to leave."."""
    if relation.about != PERSON:
        return as_sentence(f"{prompt('', relation, person)} {tail}")
    if not relation.verb and is_plural(person):
        tail = _with_plural_verbs(tail)
    return as_sentence(capitalized(f"{person} {_agreeing(relation.verb, person)} {tail}"))


def claim(tail: str, relation: Relation, person: str) -> str:
    """As the judge reads it. Unlike Table 6's wording, it tells a motive from a wish."""
    first, *rest = tail.split() or [""]
    connective, _, verb = relation.phrase.partition("{}")
    finite = first in english.AUXILIARIES - {"do", "have"} or first.endswith(("n't", "n’t"))
    if relation.form == "to" and not first.endswith("ing"):
        finite |= english.can_be_verb(first) and not english.is_base_verb(first)
    opens_clause = first in _SUBJECTS or first in english.DETERMINERS or first[:1].isupper()
    if relation.about != PERSON:
        opening = prompt("", relation, person)
    elif opens_clause and (first in _SUBJECTS or english.AUXILIARIES.intersection(rest[:3])):
        opening = connective  # "This is because it was fun"
    elif finite or first == "and":
        opening = f"{connective}{person}"
    elif verb == " then" and english.is_base_verb(first):
        opening = f"{connective}{person} will"
    elif verb == " then" and english.lemmas(first).keys() == {"ADJ"}:
        opening = f"{connective}{person} will be"
    else:
        opening = prompt("", relation, person)
    return as_sentence(capitalized(f"{opening} {tail}".strip()))


def _agreeing(verb: str, person: str) -> str:
    if (person, verb) == ("I", "is"):
        return "am"
    return _PLURAL.get(verb, verb) if is_plural(person) else verb


def is_plural(person: str) -> bool:
    last = person.rpartition(" ")[2]
    if last.lower() in ("i", "they", "we", "you", "people", OTHERS) or " and " in person:
        return True
    return last.islower() and last not in english.lemmas(last).get("NOUN", (last,))


def _with_plural_verbs(tail: str) -> str:
    """ATOMIC's effects are mostly written of one person: "smiles and takes the ladder"."""
    words = tail.split()
    verb_at = None
    expecting = True
    for place, word in enumerate(words):
        bare = word.rstrip(",")
        if expecting and (bare in _BEFORE_A_VERB or bare.endswith("ly")):
            continue
        if expecting and (plural := _plural_verb(bare)):
            following = words[place + 1] if place + 1 < len(words) else ""
            if verb_at is None:  # but not a subject of its own: "eyes widen"
                is_verb = _only_a_verb(bare) or not (
                    _only_a_verb(following) and english.is_base_verb(following)
                )
            else:  # but not a second object: "gets hugs and kisses"
                is_verb = _only_a_verb(bare) or place - verb_at <= 2
                is_verb |= following in _OBJECT_OPENERS or following[:1].isupper()
            if is_verb:
                words[place], verb_at = plural + word[len(bare) :], place
        expecting = verb_at is not None and (word in ("and", "but", "or", "then") or word != bare)
    return " ".join(words)


def _plural_verb(word: str) -> str | None:
    """Of a verb in the third person singular."""
    verb = re.sub("n['’]t$", "", word)
    if verb in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[verb] + word[len(verb) :]
    if word.endswith("s") and word.islower() and not english.is_base_verb(word):
        return next(iter(english.lemmas(word).get("VERB", ())), None)
    return None


def _only_a_verb(word: str) -> bool:
    return english.lemmas(word).keys() <= {"VERB", "AUX"}
