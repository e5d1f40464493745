"""The words of a predicate. Every negation and hedge of a clause ends up among them."""

from kgstore.extraction.phrases import DENYING_JOINERS, joined
from kgstore.extraction.words import SUBJECTS, Word, children, conjuncts, joiner, lemma
from kgstore.language import english

NEGATIONS = english.words("not n't n’t never no")
_LIMITING = english.words(
    """never rarely seldom hardly barely scarcely nowhere allegedly reportedly supposedly
    purportedly apparently perhaps maybe possibly probably"""
)
_AUXILIARY = ("aux", "auxpass")
_DO = {"VBZ": "does", "VBD": "did", "VBN": "did"}


def limiters(verb: Word) -> list[Word]:
    """Its negations and hedges, wherever in the clause they stand."""
    found = []
    for word in verb.children:
        if word.dep == "neg":
            if not _is_not_only(word):
                found.append(word)
        elif word.dep == "advmod":
            denied = [w for w in word.lefts if w.lower in NEGATIONS and not _is_not_only(w)]
            if word.lower in _LIMITING or (denied and word.right_edge is word):
                found.append(word)
        elif word.dep in _AUXILIARY:
            found += children(word, "neg")
    return found


def is_negated(verb: Word) -> bool:
    if limiters(verb) or is_denied_conjunct(verb):
        return True
    return any(negative_determiner(noun) for noun in children(verb, *SUBJECTS, "dobj", "attr"))


def is_denied_conjunct(word: Word) -> bool:
    """Either side of "neither … nor", or the second of "X, not Y" or "X rather than Y"."""
    if word.dep == "conj" and joiner(word) in DENYING_JOINERS:
        return True
    if not word.children:
        return False
    if any(left.lower in ("neither", "nor") for left in word.lefts if left.dep != "det"):
        return True
    # "neither A, B nor C"
    later = conjuncts(word)[1:]
    return any(joiner(item) == "nor" and not children(item, *SUBJECTS) for item in later)


def negative_determiner(noun: Word) -> list[Word]:
    """The "no" of "no bird", the "none of" of "none of the birds", or "not all"."""
    if noun.lower in ("none", "neither"):
        partitive = [of for of in children(noun, "prep") if of.lower == "of"]
        return [noun, *partitive[:1]] if partitive and children(partitive[0], "pobj") else []
    first = noun.left_edge
    if first.i == noun.i:
        return []
    if first.lower in ("no", "neither") and first.dep == "det" and noun.lower != "one":
        return [first]
    if first.lower == "not" and first.nbor().lower in ("all", "every"):
        return [first, first.nbor()]
    return []


def verb_group(chain: list[Word], *, affirmed: bool = False) -> list[Word]:
    """The words of a predicate of these verbs. `affirmed` leaves out the negation."""
    words = list(chain)
    for link in chain:
        words += children(link, *_AUXILIARY, "prt")
        words += [word for limiter in limiters(link) for word in limiter.subtree]
        words += [
            word
            for word in children(link, "advmod")
            if word.i == link.i - 1 and word.tag != "WRB" and not is_correlative(word)
        ]
        words += _shared(link) + _alternative(link)
    return sorted({w for w in words if not (affirmed and w.lower in NEGATIONS)}, key=lambda w: w.i)


def wording(words: list[Word], verb: Word, *, negation: str = "") -> str:
    """The predicate's text. With `negation` it is denied, unless it is already."""
    auxiliaries = [word for word in words if word.dep in _AUXILIARY and word.i < verb.i]
    reduced = verb.dep in ("acl", "advcl") and verb.tag in ("VBN", "VBG") and not auxiliaries
    if not negation or any(word.lower in NEGATIONS for word in words):
        return "is " * reduced + joined(words)
    if reduced:
        return f"is {negation} {joined(words)}"
    if words == [verb] and children(verb, "expl"):  # "There is no cure."
        return f"{_DO.get(verb.tag, 'do')} {negation} exist"
    if auxiliaries or lemma(verb) == "be":
        cut = words.index((auxiliaries or [verb])[0]) + 1
        return f"{joined(words[:cut])} {negation} {joined(words[cut:])}".strip()
    cut = words.index(verb)
    does = _DO.get(verb.tag, "does" if verb.lower != lemma(verb) else "do")
    pieces = does, negation, joined(words[:cut]), lemma(verb), joined(words[cut + 1 :])
    return " ".join(filter(None, pieces))


def is_correlative(word: Word) -> bool:
    """The "only" of "not only", or the "also" of "but also"."""
    return (word.previous, word.lower) in (("not", "only"), ("but", "also"))


def same_form(conjunct: Word) -> bool:
    """As the verb before it. The tagger takes the "cut" of "to close and cut" for a participle."""
    tag = conjunct.head.tag
    return conjunct.tag == tag or (tag in ("VB", "VBP") and english.is_base_verb(conjunct.text))


def _is_not_only(word: Word) -> bool:
    return word.i + 1 < len(word.sentence) and is_correlative(word.nbor())


def _alternative(verb: Word) -> list[Word]:
    """The "either" or the "or" of "either passes or fails", which says neither alone."""
    first = verb.head if verb.dep == "conj" else verb
    either = [word for word in first.lefts if word.lower == "either" and word.dep != "det"]
    return children(first, "cc")[:1] if either and first is not verb else either


def _shared(verb: Word) -> list[Word]:
    """What a second verb takes from the first: "is not heated or [is not] cooled"."""
    first = verb.head
    if verb.dep != "conj" or children(verb, *SUBJECTS, *_AUXILIARY):
        return []
    earlier = [*children(first, *_AUXILIARY), *_shared(first)]
    auxiliaries = [word for word in earlier if word.dep in _AUXILIARY]
    if not same_form(verb):
        passive_too = first.tag == "VBN" and verb.tag == "VBD" and not children(verb, "dobj")
        auxiliaries = auxiliaries if passive_too else []
    limits = [word for limiter in limiters(first) for word in limiter.subtree]
    limits += [word for word in earlier if word.dep not in _AUXILIARY]
    link = joiner(verb)
    reaches = link in ("or", "nor") or (link != "but" and bool(auxiliaries))
    return auxiliaries + (limits if reaches and not limiters(verb) else [])
