"""Cutting argument phrases out of a dependency tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgstore.extraction import arguments
from kgstore.extraction.words import Word, children, conjuncts, is_bare_name, is_full_verb, joiner
from kgstore.values.tuples import Argument

RELATIVE_PRONOUNS = ("which", "who", "whom", "that")
DENYING_JOINERS = ("nor", "not", "than", "of")
_BOUND = ("of", "per")
_CLAUSES = ("relcl", "acl")
_EDGE_PUNCTUATION = frozenset(",;:.!?-–—") | {"--"}


def is_set_off(word: Word) -> bool:
    """Whether a comma, dash or bracket opens its phrase."""
    edge = word.left_edge
    opening = edge if edge.dep == "punct" or edge.i == 0 else edge.nbor(-1)
    return opening.text in (",", "(", "--", "—", ";", ":")


def joined(words: Sequence[Word]) -> str:
    kept = sorted((word for word in words if not word.text.isspace()), key=lambda word: word.i)
    while kept and (kept[-1].text in _EDGE_PUNCTUATION or kept[-1].dep == "cc"):
        kept.pop()
    while kept and kept[0].text in _EDGE_PUNCTUATION:
        kept.pop(0)
    pieces = []
    for word, following in zip(kept, [*kept[1:], None], strict=False):
        gap = following is not None and following.i != word.i + 1
        pieces.append(word.text + (" " if gap or word.space else ""))
    return "".join(pieces).strip()


def is_place_of(word: Word) -> bool:
    """As "Ohio" is in "Dayton, Ohio". It narrows the name before it, and is not another for it."""
    after_comma = word.left_edge.previous == ","
    return word.dep == "appos" and after_comma and is_bare_name(word) and is_bare_name(word.head)


class Cut(NamedTuple):
    """What to leave out of a phrase."""

    clause: Word | None = None
    """The verb of the tuple itself, which may hang from the phrase's noun."""
    alone: bool = False
    """What is coordinated with the phrase gets a tuple of its own."""
    hidden: frozenset[int] = frozenset()
    """The places of words that are in the predicate, or in another tuple."""


def _texts(head: Word, cut: Cut, *, keep_modifiers: bool) -> tuple[str, str]:
    """A phrase as written, and its core."""
    modifiers = set() if keep_modifiers else {prep.i for prep in _modifiers(head, cut)}
    clause = cut.clause if cut.clause is not None and cut.clause.sentence is head.sentence else None

    def apart(word: Word, role: str, under_head: bool) -> bool:
        if under_head and clause is not None and (word == clause or word.is_ancestor(clause)):
            return True
        if cut.alone and under_head and role in ("conj", "cc", "preconj"):
            return True
        if cut.alone and role == "dep" and word.lower == "neither":
            return True
        if role in (*_CLAUSES, "appos") and is_set_off(word):
            return not is_place_of(word)
        if role == "punct" and word.text in "()" and word.head.dep != "appos":
            return any(is_set_off(sibling) for sibling in children(word.head, "appos"))
        return word.i in modifiers

    whole: list[Word] = []
    core: list[Word] = []
    waiting = [(head, True)]
    while waiting:
        parent, in_core = waiting.pop()
        if parent.i not in cut.hidden:
            whole.append(parent)
            if in_core:
                core.append(parent)
        for word in parent.children:
            role, under_head = word.dep, parent is head
            if not apart(word, role, under_head):
                loose = role == "prep" and word.lower not in _BOUND and not is_full_verb(parent)
                opens = role in ("mark", "aux") and under_head
                aside = role in _CLAUSES or (role == "appos" and is_place_of(word))
                waiting.append((word, in_core and not (loose or opens or aside)))
    text = joined(whole)
    return text, text if len(core) == len(whole) else joined(core)


def _modifiers(head: Word, cut: Cut) -> list[Word]:
    """Prepositional phrases that become arguments of their own: "pressure | at sea level"."""
    preps = [p for p in children(head, "prep") if p.lower not in _BOUND and p.i > head.i]
    # In "between the pole in the north and the equator" it is inside the phrase, as
    # it is in "sons-in-law".
    last = head.i if cut.alone or not preps else conjuncts(head)[-1].i
    return [prep for prep in preps if prep.i > last and prep.nbor(-1).space]


def as_subject(head: Word, cut: Cut) -> Argument:
    return arguments.subject(*_texts(head, cut, keep_modifiers=True))


def as_objects(head: Word, cut: Cut, opener: str = "") -> Iterator[Argument]:
    text, core = _texts(head, cut, keep_modifiers=False)
    if text:
        yield arguments.complement(text, core, opener)
    for prep in _modifiers(head, cut):
        yield from as_prepositional(prep, Cut(hidden=cut.hidden))


def as_prepositional(prep: Word, cut: Cut) -> Iterator[Argument]:
    target = next(iter(children(prep, "pobj", "pcomp")), None)
    found = list(as_objects(target, cut, prep.text)) if target else []
    if not found:
        yield from as_clause(prep, cut)
        return
    denied = prep.dep == "conj" and joiner(prep) in DENYING_JOINERS and not children(prep, "neg")
    # "not in", "instead of", "two days after"
    opening = [word for left in prep.lefts if left.dep != "dep" for word in left.subtree]
    words = "not " * denied + joined([*opening, prep])
    yield found[0]._replace(text=f"{words} {found[0].text}")
    yield from found[1:]
    for further in children(prep, "prep", "conj"):  # "from ice | to water"
        yield from as_prepositional(further, cut)


def as_clause(head: Word, cut: Cut) -> Iterator[Argument]:
    text, core = _texts(head, cut, keep_modifiers=True)
    if text:
        is_time = head.dep == "npadvmod"
        yield arguments.complement(text, core, "at" if is_time else head.left_edge.text)
