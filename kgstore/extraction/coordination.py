"""When "A and B" is two facts, and when it is one."""

from kgstore.extraction.phrases import DENYING_JOINERS
from kgstore.extraction.words import Word, children, conjuncts, is_full_verb, joiner, lemma
from kgstore.language import english

# What A and B do together, neither does alone.
_JOINT_VERBS = english.words(
    "form make combine meet merge collide react differ mix marry interact overlap share alternate"
)
_JOINT_WORDS = english.words("together alike similar different equal identical apart")
_PAIRING_VERBS = english.words("connect link separate combine compare mix join merge unite swap")
_PAIRING_PREPOSITIONS = english.words("between among amongst")


def subjects_of(verb: Word, subject: Word) -> list[Word]:
    """The subjects that get a tuple each; empty if the phrase stays whole."""
    nearby = children(verb, "advmod", "acomp", "dobj")
    joint = lemma(verb) in _JOINT_VERBS or any(
        word.lower in _JOINT_WORDS or (word.lower, word.left_edge.lower) == ("other", "each")
        for word in nearby
    )
    return _separable(subject, verb, joint=joint, denied=False)


def objects_of(verb: Word, head: Word, opener: str, *, denied: bool) -> list[Word]:
    """Likewise for the first object. `denied` says that the verb is negated."""
    joint = opener.lower() in _PAIRING_PREPOSITIONS if opener else lemma(verb) in _PAIRING_VERBS
    return _separable(head, verb, joint=joint, denied=denied)


def _separable(head: Word, verb: Word, *, joint: bool, denied: bool) -> list[Word]:
    items = [head] if is_full_verb(head) and head.dep.startswith("csubj") else conjuncts(head)
    if len(items) == 1:
        return items
    links = {joiner(item) for item in items[1:]}
    if links & {*DENYING_JOINERS, "but"}:
        return items
    # "is A or B" says neither; "is not A or B" and "can be A or B" say both.
    either = "or" in links and not denied and all(a.lower != "can" for a in children(verb, "aux"))
    return [] if joint or either else items


def has_respectively(verb: Word) -> bool:
    return any(word.lower == "respectively" for word in verb.subtree)


def respective_readings(verb: Word, subject: Word) -> list[frozenset[int]]:
    """For each pairing, the places of the words that are no part of it."""
    words = {*verb.subtree, *(subject.subtree if subject.sentence is verb.sentence else ())}
    marks = frozenset(word.i for word in words if word.lower == "respectively")
    lists = [
        conjuncts(word)
        for word in sorted(words, key=lambda word: word.i)
        if word.dep != "conj" and word != verb and children(word, "conj")
    ]
    lists = [items for items in lists if len(items) == len(lists[-1])]
    if len(lists) < 2:
        return [frozenset()]
    return [
        marks.union(*(_places(items[0]) - _own_places(items[n]) for items in lists))
        for n in range(len(lists[0]))
    ]


def _places(head: Word) -> set[int]:
    return {word.i for word in head.subtree}


def _own_places(item: Word) -> set[int]:
    others = children(item, "conj", "cc", "preconj", "punct")
    return _places(item).difference(*(_places(o) for o in others if o.text != "-"))
