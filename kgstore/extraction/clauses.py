"""The tuples of one clause."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from kgstore.extraction import claims, coordination, phrases, predicates, pronouns
from kgstore.extraction.phrases import RELATIVE_PRONOUNS, Cut
from kgstore.extraction.predicates import is_denied_conjunct, negative_determiner, same_form
from kgstore.extraction.words import SUBJECTS, Word, children, conjuncts, is_full_verb, joiner
from kgstore.values.tuples import Argument, Extraction

_OBJECTS = ("dobj", "attr", "acomp", "oprd", "dative")
_MAX_COMBINATIONS = 12  # past that, the lists stay whole
# How often each construction is right, roughly. They rank tuples and are not probabilities.
_CONFIDENCE = {"ROOT": 0.95, "conj": 0.85, "relcl": 0.85, "ccomp": 0.8, "advcl": 0.75, "acl": 0.7}
_OTHER_CLAUSE = 0.6
_LATER_CONJUNCT = 0.85


class _Clause(NamedTuple):
    chain: list[Word]
    """The verbs that make one predicate: "begins to melt"."""
    subject: Word
    first: Word | None
    """The first object, or the preposition that leads to it: "is measured with | a barometer"."""
    rest: list[Word]


class _Phrase(NamedTuple):
    head: Word
    alone: bool
    prep: Word | None = None


def clause_tuples(verb: Word, before: list[Word]) -> Iterator[Extraction]:
    if verb.dep in ("aux", "auxpass", "amod", "prep") or _continues_verb(verb):
        return
    chain = _chain(verb)
    subject = _subject(chain[0])
    if subject is None or not claims.is_stated(chain[0]):
        return
    clause = _read(chain, subject)
    clause = clause._replace(subject=pronouns.antecedent(subject, before) or subject)
    confidence = _CONFIDENCE.get("ROOT" if claims.is_aside(verb) else verb.dep, _OTHER_CLAUSE)
    for number, (who, what, hidden) in enumerate(_readings(clause)):
        predicate, found = _tuple(clause, who, what, hidden)
        weight = (_LATER_CONJUNCT if number else 1) * (1 if len(found) > 1 else 0.5)
        if found[0].text:
            yield Extraction(predicate, tuple(found), round(confidence * weight, 3))


def _chain(verb: Word) -> list[Word]:
    chain, first = [verb], verb
    while more := [c for c in children(chain[-1], "xcomp") if _continues_verb(c)]:
        chain.append(more[0])
    # "plans to close mines and [plans to] cut jobs"
    while first.dep == "conj" and not children(first, *SUBJECTS) and same_form(first):
        first = first.head
    while _continues_verb(first):
        first = first.head
        chain.insert(0, first)
    return chain


def _read(chain: list[Word], subject: Word) -> _Clause:
    verb = chain[0]
    last, in_predicate = chain[-1], {word.i for word in predicates.verb_group(chain)}
    below = [c for link in chain for c in link.children if c.i not in in_predicate]
    parts = [_resolved(child) for child in below if not _continues_verb(child)]
    parts += [(part, part.dep) for part in _shared_parts(verb)]
    objects = [part for part, role in parts if role in _OBJECTS and part != subject]
    preps = [p for p, role in parts if role in ("prep", "agent")]
    others = [p for p, role in parts if role in ("ccomp", "xcomp", "advcl", "npadvmod")]
    others += [p for p, role in parts if role == "advmod" and p.i > last.i]

    first = objects.pop(0) if objects else None
    leading = next((prep for prep in preps if prep.i > last.i), None)
    if first is None and leading and _leads_to_object(leading):
        first, preps = leading, [p for p in preps if p != leading] + children(leading, "prep")
    preps = [prep for prep in preps if not _holds_relative_pronoun(prep)]
    others = [word for word in others if not predicates.is_correlative(word)]
    others = [word for word in others if word.dep != "ccomp" or not claims.runs_on(word)]
    rest = sorted([*objects, *preps, *others], key=lambda p: (p.i < verb.i, p.i))
    return _Clause(chain, subject, first, rest)


def _leads_to_object(prep: Word) -> bool:
    return bool(children(prep, "pobj")) and not children(prep, "npadvmod", "neg", "advmod")


def _shared_parts(verb: Word) -> list[Word]:
    """What coordinated verbs have in common: a condition, or the object of "buys or sells"."""
    shared, first = [], verb
    while first.dep == "conj":
        first = first.head
        shared += [c for c in first.lefts if c.dep != "mark" and claims.is_condition(c)]
    for later in children(verb, "conj"):
        if (
            later.i == verb.i + 2
            and joiner(later) in ("or", "nor")
            and not children(later, *SUBJECTS)
        ):
            shared += children(later, "dobj")
    return shared


def _readings(clause: _Clause) -> Iterator[tuple[_Phrase, _Phrase | None, frozenset[int]]]:
    """Each subject with each first object, and the places of words to leave out."""
    verb, subject, first = clause.chain[-1], clause.subject, clause.first
    is_prep = first is not None and first.dep in ("prep", "agent") and children(first, "pobj")
    targets: list[tuple[Word, Word | None]] = [] if first is None else [(first, None)]
    if first is not None and is_prep:
        preps = [(children(prep, "pobj"), prep) for prep in conjuncts(first)]
        targets = [(_resolved(heads[0])[0], prep) for heads, prep in preps if heads]

    if coordination.has_respectively(clause.chain[0]):
        for hidden in coordination.respective_readings(clause.chain[0], subject):
            kept = [_Phrase(h, False, p) for h, p in targets if p is None or p.i not in hidden]
            yield _Phrase(subject, False), next(iter(kept), None), hidden
        return
    subjects = [_Phrase(who, True) for who in coordination.subjects_of(verb, subject)]
    objects: list[_Phrase | None] = []
    for head, prep in targets:
        denied = bool(children(head, "conj")) and predicates.is_negated(clause.chain[0])
        items = coordination.objects_of(verb, head, prep.text if prep else "", denied=denied)
        objects += [_Phrase(item, True, prep) for item in items] or [_Phrase(head, False, prep)]
    if len(subjects or [None]) * len(objects) > _MAX_COMBINATIONS:
        subjects, objects = [], [_Phrase(head, False, prep) for head, prep in targets]
    for who, what in product(subjects or [_Phrase(subject, False)], objects or [None]):
        yield who, what, frozenset()


def _tuple(
    clause: _Clause, who: _Phrase, what: _Phrase | None, hidden: frozenset[int]
) -> tuple[str, list[Argument]]:
    verb = clause.chain[0]
    sides = [phrase.head for phrase in (who, what) if phrase and phrase.alone]
    sides += [what.prep] if what and what.prep else []
    denied = any(map(is_denied_conjunct, [*clause.chain, *sides]))
    # "are not fish but mammals"
    affirmed = any(side.dep == "conj" and joiner(side) == "but" for side in sides)
    words = predicates.verb_group(clause.chain, affirmed=affirmed)

    negation, no = "not" * denied, _negative_words(who.head)
    if no:
        negation = "not necessarily" if no[0].lower == "not" else "not"
    if no and any(word.lower in predicates.NEGATIONS for word in words):
        no = []  # two negations stay as they were written
    predicate = predicates.wording(words, verb, negation=negation)
    own = hidden if who.head.sentence is verb.sentence else frozenset()
    found = [phrases.as_subject(who.head, Cut(verb, who.alone, own.union(w.i for w in no)))]

    if what is not None:
        opener, no = what.prep.text if what.prep else "", _negative_words(what.head)
        predicate = " ".join(filter(None, [predicate, opener, *(word.lower for word in no)]))
        cut = Cut(verb, what.alone, hidden.union(word.i for word in no))
        found += phrases.as_objects(what.head, cut, opener)
    for part in clause.rest:
        if part.dep in ("prep", "agent"):
            found += phrases.as_prepositional(part, Cut(hidden=hidden))
        elif part.dep in ("ccomp", "xcomp", "advcl", "npadvmod", "advmod"):
            found += phrases.as_clause(part, Cut(hidden=hidden))
        else:
            found += phrases.as_objects(part, Cut(hidden=hidden))
    if claims.is_aside(verb):
        aside = frozenset(word.i for word in verb.subtree)
        found += phrases.as_clause(verb.head, Cut(hidden=aside))
    return predicate, found


def _negative_words(noun: Word) -> list[Word]:
    """Its own "no", or that of "no cats or dogs"."""
    own = negative_determiner(noun)
    if own or noun.dep != "conj" or children(noun, "det", "nummod"):
        return own
    reached = joiner(conjuncts(noun)[-1]) == "or" or joiner(noun) == "or"
    return _negative_words(noun.head) if reached else []


def _continues_verb(verb: Word) -> bool:
    """As "melt" does in "begins to melt": the two make one predicate."""
    if verb.dep != "xcomp":
        return False
    head = verb.head
    busy = children(head, "dobj", "attr", "acomp", "prep", "ccomp") or children(verb, *SUBJECTS)
    return not busy and is_full_verb(head) and verb.i > head.i


def _subject(verb: Word) -> Word | None:
    if own := children(verb, *SUBJECTS):
        return _resolved(own[-1])[0]
    if children(verb, "expl"):  # "There are three states."
        return next(iter(children(verb, "attr", "dobj")), None)
    if verb.dep in ("acl", "relcl") and verb.tag != "VB":
        return verb.head
    if verb.dep == "conj" or (verb.dep == "advcl" and verb.tag in ("VBG", "VBN")):
        return _subject(verb.head)
    return None


def _resolved(word: Word) -> tuple[Word, str]:
    """The word and its role; for a relative pronoun, the noun that it stands for."""
    clause = word.head
    if word.lower in RELATIVE_PRONOUNS and clause.dep == "relcl" and word.dep != "mark":
        return clause.head, word.dep
    return word, word.dep


def _holds_relative_pronoun(prep: Word) -> bool:
    return any(target.lower in RELATIVE_PRONOUNS for target in children(prep, "pobj"))
