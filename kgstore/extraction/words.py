"""A parsed sentence as plain objects. Rules read them several times as fast as spaCy's tokens."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy.tokens import Doc

from kgstore.language import english

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_BE = english.words("am is are was were be been being 's 're 'm")


@dataclass(slots=True, eq=False, repr=False)
class Word:
    i: int
    text: str
    lower: str
    space: bool
    tag: str
    dep: str
    sentence: list["Word"]
    head: "Word" = field(init=False)
    """The root is its own head."""
    children: list["Word"] = field(default_factory=list)

    def nbor(self, step: int = 1) -> "Word":
        return self.sentence[self.i + step]

    @property
    def previous(self) -> str:
        """The word before it in lower case, or ""."""
        return self.sentence[self.i - 1].lower if self.i else ""

    @property
    def lefts(self) -> list["Word"]:
        return [child for child in self.children if child.i < self.i]

    @property
    def left_edge(self) -> "Word":
        word = self
        while word.children and word.children[0].i < word.i:
            word = word.children[0]
        return word

    @property
    def right_edge(self) -> "Word":
        word = self
        while word.children and word.children[-1].i > word.i:
            word = word.children[-1]
        return word

    @property
    def subtree(self) -> list["Word"]:
        """Itself and all below it, in no order."""
        found = [self]
        for word in found:
            found += word.children
        return found

    @property
    def ancestors(self) -> Iterator["Word"]:
        word = self
        while word.head is not word:
            word = word.head
            yield word

    def is_ancestor(self, other: "Word") -> bool:
        return self in other.ancestors

    def move(self, head: "Word") -> None:
        if head is not self and not self.is_ancestor(head):
            self.head.children.remove(self)
            head.children = sorted([*head.children, self], key=lambda word: word.i)
            self.head = head


def words_of(doc: Doc) -> list[Word]:
    words: list[Word] = []
    strings = doc.vocab.strings
    rows = doc.to_array(["ORTH", "TAG", "DEP", "SPACY", "HEAD"])
    for i, (form, tag, dep, space) in enumerate(rows[:, :4].tolist()):
        text = strings[form]
        words.append(Word(i, text, text.lower(), bool(space), strings[tag], strings[dep], words))
    for word, offset in zip(words, rows[:, 4].astype("int64").tolist(), strict=True):
        word.head = words[word.i + offset]
        if offset:
            word.head.children.append(word)
    return words


def children(word: Word, *dependencies: str) -> list[Word]:
    return [child for child in word.children if child.dep in dependencies] if word.children else []


def lemma(word: Word, part: str = "VERB") -> str:
    if part == "VERB" and word.lower in _BE:
        return "be"
    known = english.lemmas(word.lower).get(part, (word.lower,))
    return word.lower if word.lower in known and word.tag not in ("VBD", "VBN") else known[0]


def is_full_verb(word: Word) -> bool:
    return word.tag.startswith("VB") and word.lower not in _BE


def is_bare_name(word: Word) -> bool:
    """A proper name with no article, owner or "of"."""
    return word.tag.startswith("NNP") and not children(word, "det", "poss", "prep", "nummod")


def conjuncts(head: Word) -> list[Word]:
    """`head` and the words coordinated after it: "roots, stems and leaves"."""
    found = [head]
    for word in found:
        found += children(word, "conj")
    return sorted(found, key=lambda word: word.i) if len(found) > 2 else found


def joiner(conjunct: Word) -> str:
    """The conjunction before it, or "" after a mere comma."""
    before = [word for word in children(conjunct.head, "cc", "conj") if word.i < conjunct.i]
    if before and before[-1].dep == "cc":
        return before[-1].lower
    first = conjunct.left_edge
    return first.lower if first.dep in ("cc", "neg") else ""
