"""What a subject pronoun stands for, where that is clear."""

from kgstore.extraction.claims import is_question
from kgstore.extraction.predicates import is_denied_conjunct, negative_determiner
from kgstore.extraction.words import Word, children, conjuncts, is_bare_name, lemma
from kgstore.language import english

_PEOPLE = english.words(
    """man woman boy girl child king queen prince princess president mother father son daughter
    brother sister wife husband author doctor nurse teacher student farmer engineer manager mayor
    pilot judge chef captain senator professor minister actor actress singer writer painter poet
    lawyer officer owner worker driver researcher inventor director patient user coach soldier"""
)
_TITLES = english.words("mr. mrs. ms. dr. prof. mr mrs ms dr sir") | _PEOPLE
_PLURAL = english.words("they them their")
_WEATHER = english.words("rain snow hail drizzle")
_IMPERSONAL = english.words("be seem appear take turn happen follow become remain help make matter")
_CONDITIONS = english.words("cold hot warm dark late early sunny cloudy windy time noon midnight")
_LOCATING = english.words("in at on near from to into across through during")


def antecedent(pronoun: Word, before: list[Word]) -> Word | None:
    """The subject of the clause before, unless that clause offers another that fits as well."""
    if pronoun.text.lower() not in ("it", "he", "she", "they") or pronoun.text == "IT":
        return None
    if is_empty(pronoun):
        return None
    earlier = [
        word
        for word in pronoun.sentence[: pronoun.i]
        if word.dep in ("nsubj", "nsubjpass") and word.head.dep != "relcl"
    ]
    if earlier and earlier[0].lower == pronoun.lower:
        return antecedent(earlier[0], before)
    if earlier:
        return _chosen(pronoun, earlier, pronoun.sentence[: pronoun.i])
    # "Because it floats, ice …" looks ahead, and "As for the otter, it …" does not look far.
    if not before or pronoun.head.dep != "ROOT":
        return None
    if any(fits(pronoun, n) and children(n, "det") for n in pronoun.sentence[: pronoun.i]):
        return None
    roots = [word for word in before if word.dep == "ROOT"]
    if not roots or is_question(roots[-1]):
        return None
    verbs = conjuncts(roots[-1])
    subjects = [noun for verb in verbs for noun in children(verb, "nsubj", "nsubjpass")]
    return _chosen(pronoun, subjects, before)


def is_empty(pronoun: Word) -> bool:
    """The "it" of "it rains" and "it is wise to wait"."""
    verb = pronoun.head
    if pronoun.lower != "it":
        return False
    qualities = children(verb, "acomp", "attr")
    if lemma(verb) in _WEATHER or any(word.lower in _CONDITIONS for word in qualities):
        return True
    clauses = [c for word in (verb, *qualities) for c in children(word, "ccomp", "xcomp")]
    if lemma(verb) not in _IMPERSONAL:
        return pronoun.dep == "nsubjpass" and bool(children(verb, "ccomp"))
    purposes = [c for c in children(verb, "advcl") if c.left_edge.lower in ("to", "for")]
    return any(clause.i > verb.i for clause in clauses + purposes)


def _chosen(pronoun: Word, subjects: list[Word], words: list[Word]) -> Word | None:
    fitting = [noun for noun in subjects if fits(pronoun, noun)]
    others = [w for w in words if w.dep in ("dobj", "pobj", "dative") and fits(pronoun, w)]
    if len(fitting) == 1:
        (chosen,) = fitting
        if any(_rivals(pronoun, chosen, other) for other in others):
            return None
    elif not fitting and len(others) == 1 and others[0].dep == "dobj":
        (chosen,) = others
        if any(noun.lower in (pronoun.lower, "this", "that", "these") for noun in subjects):
            return None
    else:
        return None
    return None if negative_determiner(chosen) or is_denied_conjunct(chosen) else chosen


def fits(pronoun: Word, noun: Word) -> bool:
    if not noun.tag.startswith("NN"):
        return False
    plural = noun.tag.endswith("S") or len(conjuncts(noun)) > 1
    if noun.dep.startswith("nsubj") and noun.head.tag in ("VBZ", "VBP"):
        plural = noun.head.tag == "VBP"
    if pronoun.lower in _PLURAL or plural:
        return pronoun.lower in _PLURAL and plural
    if pronoun.lower in ("it", "its"):
        return not is_person(noun)
    return is_person(noun) or is_bare_name(noun)


def is_person(noun: Word) -> bool:
    titled = noun.left_edge.lower in _TITLES and noun.tag == "NNP"
    return titled or noun.lower in _PEOPLE or noun.lower.endswith(("ist", "cian"))


def _rivals(pronoun: Word, subject: Word, other: Word) -> bool:
    if subject.is_ancestor(other):
        return False
    if pronoun.lower in ("he", "she"):
        return other.dep != "pobj" or other.head.lower not in _LOCATING or is_person(other)
    if pronoun.lower == "it" and is_bare_name(subject) and children(subject, "compound"):
        return other.dep == "dobj"  # the subject may be a person
    if other.dep == "pobj":
        return False
    # A bare object ("pumps blood") seldom becomes the topic, but to be described.
    described = pronoun.dep == "nsubjpass" or lemma(pronoun.head) == "be"
    return described or bool(children(other, "det")) or other.tag.startswith("NNP")
