"""Cutting argument phrases out of a dependency tree."""

from collections.abc import Callable, Iterator, Sequence

from spacy.tokens import Token

from kgstore.science.graph import Argument
from kgstore.science.openie import arguments

RELATIVE_PRONOUNS = ("which", "who", "whom", "that")
_CLAUSES = ("relcl", "acl")
_EDGE_PUNCTUATION = frozenset(",;:.!?-–—") | {"--"}


def children(token: Token, *dependencies: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in dependencies]


def is_set_off(token: Token) -> bool:
    """Whether a comma, dash or bracket opens its phrase."""
    edge = token.left_edge
    opening = edge if edge.is_punct or edge.i == 0 else edge.nbor(-1)
    return opening.text in (",", "(", "--", "—", ";", ":")


def joined(tokens: Sequence[Token]) -> str:
    kept = sorted((token for token in tokens if not token.is_space), key=lambda token: token.i)
    while kept and (kept[-1].text in _EDGE_PUNCTUATION or kept[-1].dep_ == "cc"):
        kept.pop()
    while kept and kept[0].text in _EDGE_PUNCTUATION:
        kept.pop(0)
    pieces = []
    for token, following in zip(kept, [*kept[1:], None], strict=False):
        gap = following is not None and following.i != token.i + 1
        pieces.append(token.text + (" " if gap else token.whitespace_))
    return "".join(pieces).strip()


def subtree(head: Token, cut: Callable[[Token], bool]) -> list[Token]:
    found, waiting = [], [head]
    while waiting:
        found.append(token := waiting.pop())
        waiting += [child for child in token.children if not cut(child)]
    return found


def conjuncts(head: Token) -> list[Token]:
    """`head` and the words coordinated after it: "roots, stems and leaves"."""
    return sorted(subtree(head, lambda child: child.dep_ != "conj"), key=lambda token: token.i)


def _texts(head: Token, without: Token | None, *, keep_modifiers: bool) -> tuple[str, str]:
    """A phrase as written, and its core.

    `without` is the predicate's own head. Given that, the phrase is one of the tuple's main
    arguments, and what is coordinated with it gets a tuple of its own.
    """
    modifiers = [] if keep_modifiers else _modifiers(head)

    def apart(token: Token) -> bool:
        if without is not None and token.head == head:
            own_clause = token == without or token.is_ancestor(without)
            if own_clause or (token.dep_ in ("conj", "cc", "preconj") and head.pos_ != "VERB"):
                return True
        if token.dep_ in (*_CLAUSES, "appos") and is_set_off(token):
            return True
        if token.text in "()" and token.head.dep_ != "appos":
            return any(is_set_off(sibling) for sibling in children(token.head, "appos"))
        return token in modifiers

    def outside_core(token: Token) -> bool:
        loose = token.dep_ == "prep" and token.lower_ != "of" and token.head.pos_ != "VERB"
        opens = token.dep_ in ("mark", "aux") and token.head == head
        return apart(token) or loose or opens or token.dep_ in _CLAUSES

    return joined(subtree(head, apart)), joined(subtree(head, outside_core))


def _modifiers(head: Token) -> list[Token]:
    """Prepositional phrases that become arguments of their own: "pressure | at sea level"."""
    return [prep for prep in children(head, "prep") if prep.lower_ != "of" and prep.i > head.i]


def as_subject(head: Token, *, without: Token) -> Argument:
    return arguments.subject(*_texts(head, without, keep_modifiers=True))


def as_objects(
    head: Token, *, without: Token | None = None, opener: str = ""
) -> Iterator[Argument]:
    text, core = _texts(head, without, keep_modifiers=False)
    if text:
        yield arguments.complement(text, core, opener)
    for prep in _modifiers(head):
        yield from as_prepositional(prep)


def as_prepositional(prep: Token) -> Iterator[Argument]:
    target = next(iter(children(prep, "pobj", "pcomp")), None)
    found = list(as_objects(target, opener=prep.text)) if target else []
    if not found:
        yield from as_clause(prep)
        return
    yield found[0]._replace(text=f"{prep.text} {found[0].text}")
    yield from found[1:]
    for further in children(prep, "prep", "conj"):  # "from ice | to water"
        yield from as_prepositional(further)


def as_clause(head: Token) -> Iterator[Argument]:
    text, core = _texts(head, None, keep_modifiers=True)
    if text:
        is_time = head.dep_ == "npadvmod"
        yield arguments.complement(text, core, "at" if is_time else head.left_edge.text)
