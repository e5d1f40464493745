"""Turning a question and one of its choices into a statement."""

import re
from dataclasses import replace
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from spacy.tokens import Doc

from kgstore.extraction.syntax import parser
from kgstore.hypotheses.interrogatives import Interrogative, find_interrogative
from kgstore.hypotheses.stems import BLANK, Stem
from kgstore.language import english

_PREPOSITIONS = english.words(
    "in on at by as to for from with through into near under over during after before between when"
)
_PARTICLES = english.words("off up out")
_STRANDED = (_PREPOSITIONS - {"when"}) | _PARTICLES | english.words("of about upon against")
_CONJUNCTIONS = english.words("while if because so until once whenever")
_ADVERBS = english.words("most mostly mainly best primarily directly chiefly")
_COMPOUNDS = ("from under", "from near", "from between", "up to", "out into", "as to")
# These verbs' prepositions never open a phrase of their own.
_BOUND = {
    **dict.fromkeys(("depend", "rely", "feed", "prey"), ("on", "upon")),
    **dict.fromkeys(("consist", "compose"), ("of",)),
    "give": ("off",),
}
_ADVERBIAL = {"why": "because of", "how": "by", "where": "in", "when": "during"}


class _Form(Enum):
    NOUN = auto()
    ADJECTIVE = auto()
    VERB = auto()
    PHRASE = auto()
    """Opens with a preposition or a conjunction."""
    CLAUSE = auto()


class _Choice(NamedTuple):
    text: str
    form: _Form
    plural: bool = False
    lacks_article: bool = False


def statements(stem: Stem, choices: list[str]) -> list[str]:
    """One statement for each choice."""
    with parser() as nlp:
        asking, *parsed = nlp.pipe([stem.asking, *choices])
    fitted = [_read_choice(doc) for doc in parsed]
    if BLANK.search(stem.asking):
        texts = [_fill_blanks(stem.asking, choice.text) for choice in fitted]
    elif _is_question(asking) and (question := find_interrogative(asking)):
        texts = [f"{question.before} {_state(question, choice)}" for choice in fitted]
    elif stem.asking[-1] in ".?!":
        texts = [f"{stem.asking} {_capitalized(choice.text)}" for choice in fitted]
    else:
        texts = [f"{stem.asking.rstrip(':… -–—')} {choice.text}" for choice in fitted]
    tidied = (re.sub(r" (?=[,;.](?: |$))", "", " ".join(text.split())) for text in texts)
    return [_capitalized(text.rstrip(".?,")) + "." for text in tidied]


def _is_question(asking: Doc) -> bool:
    opens_with_wh = asking[0].lower_ in ("what", "which", "who", "why", "how")
    return "?" in asking.text or opens_with_wh


def _capitalized(text: str) -> str:
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]  # leaves "pH"


def _read_choice(doc: Doc) -> _Choice:
    first, text = doc[0], doc.text.rstrip(".") or doc.text
    common = first.lower_ in english.FUNCTION_WORDS or bool(english.lemmas(first.text))
    if common and first.is_title and len(doc) > 1 and first.pos_ != "PROPN" and first.text != "I":
        text = text[0].lower() + text[1:]
    is_sentence = first.is_title and doc.text.endswith(".") and len(doc) > 2
    has_subject = any(t.dep_.startswith(("nsubj", "expl")) and t.head.dep_ == "ROOT" for t in doc)
    has_finite = any(t.tag_ in ("VBZ", "VBP", "VBD", "MD") and t.dep_ != "relcl" for t in doc)
    if first.lower_ in _PREPOSITIONS | {"because", "whether", "if"} and not is_sentence:
        return _Choice(text, _Form.PHRASE)
    orders = first.tag_ in ("VB", "VBP") or (is_sentence and not has_finite)
    orders |= len(doc) > 2 and doc[1].lower_ in ("a", "an", "the")
    if orders and english.is_base_verb(first.text) and len(doc) > 1:
        return _Choice(text, _Form.VERB)
    if is_sentence or (has_subject and has_finite and len(doc) > 2):
        return _Choice(text, _Form.CLAUSE)
    known = english.lemmas(first.text)
    adjective = len(doc) == 1 and ("ADJ" in known if known else first.pos_ == "ADJ")
    adjective &= "NOUN" not in known or first.lower_.endswith(("al", "ory", "ive", "ic", "ar"))
    form = _Form.ADJECTIVE if adjective else _Form.NOUN
    return _Choice(text, form, _is_plural(doc), _lacks_article(text))


def _lacks_article(text: str) -> bool:
    words = text.replace("-", " ").split()
    content = (w.isalpha() and w.islower() and w not in english.FUNCTION_WORDS for w in words)
    return 0 < len(words) <= 3 and all(content) and english.is_count_noun(words[-1])


def _is_plural(doc: Doc) -> bool:
    """By the last word of its first noun phrase: "claws for digging", but "cutting trees"."""
    ends = ("IN", "TO", "WDT", "-LRB-", "VBG", "VBN")
    head = [doc[0], *takewhile(lambda t: t.tag_ not in ends, doc[1:])]
    if doc[0].tag_ == "VBG" or doc[0].lower_ in ("a", "an"):
        return False
    last = head[-1].lower_
    inflected = last not in english.lemmas(last).get("NOUN", (last,))
    return inflected or head[-1].tag_ == "NNS" or any(t.lower_ == "and" for t in head)


def _agreeing(predicate: str, choice: _Choice) -> str:
    """The predicate, with its verb agreeing with the choice as its subject."""
    match = re.match(r"((?:(?:best|most|least|also|\w+ly) )*)(\w+)(.*)", predicate, re.IGNORECASE)
    if not match or choice.form == _Form.ADJECTIVE:
        return predicate
    verb = match[2]
    for singular, plural in (("is", "are"), ("was", "were"), ("has", "have"), ("does", "do")):
        if verb in (singular, plural):
            return match[1] + (plural if choice.plural else singular) + match[3]
    if choice.plural and verb.endswith("s") and english.can_be_verb(verb):
        verb = english.inflect(verb, "VB")
    return match[1] + verb + match[3]


def _fill_blanks(asking: str, choice: str) -> str:
    pieces = re.split(r"\s*(?:[;,]|\.\.\.|…)\s*", choice)
    fills = iter(pieces if len(pieces) == len(BLANK.findall(asking)) > 1 else [choice])
    return BLANK.sub(lambda _: next(fills, "something"), asking)


def _state(question: Interrogative, choice: _Choice) -> str:
    noun = _noun_phrase(question, choice)
    if not question.subject:
        if (
            re.search(r"\b(happens?|occurs?|will .*\bresult)\b", question.rest)
            and choice.form != _Form.NOUN
        ):
            return f"what {question.rest} is {_complement(choice, noun)}"
        return f"{question.preposition} {noun} {_agreeing(question.rest, choice)}"
    clause = f"{question.subject} {question.verb_group}"
    if question.wh in _ADVERBIAL and not question.nominal:
        if not question.verb:  # "Why is the sky blue?": `subject` holds the predicate too
            clause = _copular(question)
        return f"{clause} {question.after} {_adverbial(question, choice)}"
    if question.preposition:
        return f"{clause} {question.after} {question.preposition} {noun}"
    if not question.verb:
        if question.wh == "which" and choice.form in (_Form.NOUN, _Form.ADJECTIVE):
            return f"{noun} {_agreeing(question.rest, choice)}"
        return f"{clause} {_complement(choice, noun)}"
    *adverbs, verb = question.verb.split()
    if verb == "do" and choice.form == _Form.VERB:
        first, _, rest = choice.text.partition(" ")
        verbs = replace(question, verb=" ".join([*adverbs, first])).verb_group
        return f"{question.subject} {verbs} {rest} {question.after}"
    if choice.form == _Form.CLAUSE or verb == "do":
        return f"what {clause} {question.after} is {_complement(choice, noun)}"
    words = question.after.split()
    gap = _object_place(verb, words)
    return " ".join([clause, *words[:gap], noun, *words[gap:]])


def _object_place(verb: str, after: list[str]) -> int:
    """How many of the words after the verb come before the choice: "depend on ___ for energy"."""
    words = [word.lower().rstrip(",") for word in after]
    for place, word in enumerate(words):
        rest = [other for other in words[place + 1 :] if other not in _ADVERBS]
        no_object = not rest or rest[0] in _PREPOSITIONS | _CONJUNCTIONS or after[place][-1] == ","
        if word in _STRANDED and no_object and " ".join([word, *rest[:1]]) not in _COMPOUNDS:
            return place + 1
    return int(bool(words) and words[0] in _BOUND.get(english.inflect(verb, "VB"), ()))


def _noun_phrase(question: Interrogative, choice: _Choice) -> str:
    """The choice, made fit to stand where the wh-phrase stood."""
    nominal = re.sub(r"^(?:one )?of (?:the following|these|the)\s*", "", question.nominal)
    head = nominal.partition(" of ")[0].rpartition(" ")[2]
    if choice.form == _Form.CLAUSE:
        return f"the {'statement' if 'statement' in nominal else 'fact'} that {choice.text}"
    if choice.form == _Form.VERB:
        verb, _, rest = choice.text.partition(" ")
        return f"{english.inflect(verb, 'VBG')} {rest}"
    if choice.form == _Form.ADJECTIVE and head and question.wh != "how":
        if head in ("type", "types", "form", "kind") and " of " in nominal:
            return f"{choice.text} {nominal.partition(' of ')[2]}"  # "which form of energy"
        return f"the {choice.text} {head}"
    if question.nominal.startswith("many ") and re.fullmatch(r"[\w.,]+", choice.text):
        return f"{choice.text} {question.nominal.removeprefix('many ')}"
    if choice.lacks_article and question.before.rpartition(" ")[2] not in english.DETERMINERS:
        return f"the {choice.text}"
    return choice.text


def _complement(choice: _Choice, noun: str) -> str:
    """The choice, made fit to follow "is"."""
    opener = {_Form.CLAUSE: "that", _Form.VERB: "to"}.get(choice.form)
    return f"{opener} {choice.text}" if opener else noun


def _adverbial(question: Interrogative, choice: _Choice) -> str:
    if choice.form in (_Form.PHRASE, _Form.ADJECTIVE) or re.fullmatch(r"\w+(ly|ward)", choice.text):
        return f"by {choice.text}" if choice.text.startswith("whether") else choice.text
    if choice.form == _Form.CLAUSE:
        opener = {"why": "because", "how": "in that"}.get(question.wh, question.wh)
        return f"{opener} {choice.text}"
    if choice.form == _Form.VERB and question.wh == "why":
        return f"to {choice.text}"
    described = re.search(r"\b(classif|describ|categoriz)", question.verb)
    return f"{'as' if described else _ADVERBIAL[question.wh]} {_noun_phrase(question, choice)}"


def _copular(question: Interrogative) -> str:
    with parser() as nlp:
        words = nlp(question.subject)
    if question.wh in ("where", "when") or len(words) < 2:
        return f"{question.subject} {question.auxiliary}"
    starts = (
        word.i
        for word in words[1:]
        if word.nbor(-1).pos_ in ("NOUN", "PROPN", "PRON")
        and word.pos_ in ("ADJ", "ADV", "VERB", "DET")
    )
    split = next(starts, len(words) - 1)
    return f"{words[:split].text} {question.auxiliary} {words[split:].text}"
