"""What a passage's pronouns, and words such as "the company", stand for, where that is clear.

A word that only the whole document can settle, such as "we", gets a form of that document's own.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kgstore.language import english, vocabulary
from kgstore.language.matching import scoped
from kgstore.values.entities import LOOSE, ORGANISATION, PERSON, Mention

if TYPE_CHECKING:
    from kgstore.extraction.entities.mentions import Text
    from kgstore.extraction.words import Word

WE = "we"
COMPANIES = english.words("company firm corporation organisation organization")
_BODIES = COMPANIES | english.words(
    """council committee board commission foundation association society university institute
    agency bank club band group team"""
)
_PARTIES = english.words(
    """client customer supplier vendor contractor consultant employer recipient discloser licensor
    licensee landlord tenant buyer seller provider lender borrower"""
)
_GENDERS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}
_OURS, _THINGS = english.words("we us our"), english.words("it its they them their")
_ANY = re.compile(rf"\b(?:{'|'.join([*_GENDERS, *_OURS, *_THINGS, *_BODIES, *_PARTIES])})\b", re.I)
_OWN_TITLE = (
    r"(?:^|\W){0}(?:['’]s)? (?:[\w-]+ )?(?i:update|minute|meeting|handbook|report|polic|term)"
)
_SPEAKS_AS = r"(?:(?i:here|everyone|we|us) at|[Ww]e,(?: the)?) {0}(?!\w)|^At {0}, (?:we|our)\b"
_EMPTY_IT = re.compile(
    r"it (?:\w+ ){0,2}?(?:is|was|be|been|['’]s|seems?|seemed) "
    r"(?!\w+ed (?:to|by)\b)(?:[\w-]+ ){1,4}(?:to|that|if|whether)\b"
)


def worded(name: str, word: str) -> str:
    """The name as it would stand in place of "we" or "our"."""
    name = name.removesuffix("'s")
    return f"{name}'s" if word.lower() == "our" else name


def with_references(
    title: str, scope: str, texts: Sequence["Text"], mentions: Sequence[list[Mention]]
) -> list[list[Mention]]:
    """Each sentence's mentions, which have their types by now, and its references after them."""
    reader, before = _Reader(scope, title, mentions), None
    found = []
    for text, own in zip(texts, mentions, strict=True):
        here = _Sentence(text, own)
        references = reader.read(here, before) if text.doc and _ANY.search(text.text) else []
        found.append([_defining(mention, title, text.text, scope) for mention in own] + references)
        reader.seen += own
        before = here if text.doc else None
    return found


def _defining(mention: Mention, title: str, text: str, scope: str) -> Mention:
    """An organisation is "we" in its own document, and "the council" if it is one."""
    if mention.type != ORGANISATION or mention.defines or mention.score <= LOOSE:
        return mention
    name, noun = re.escape(mention.text), mention.form.rpartition(" ")[2]
    if re.search(_OWN_TITLE.format(name), title) or re.search(_SPEAKS_AS.format(name), text):
        return mention._replace(defines=scoped(WE, scope))
    is_body = noun in _BODIES - {"group", "team", "company"} and " " in mention.form
    is_body = is_body and " of the " not in mention.form
    return mention._replace(defines=scoped(noun, scope)) if is_body else mention


class _Sentence:
    def __init__(self, text: "Text", mentions: Sequence[Mention]) -> None:
        self.text, self._doc, self.mentions = text.text, text.doc, mentions

    @cached_property
    def words(self) -> "list[Word]":
        from kgstore.extraction.mending import mended
        from kgstore.extraction.words import words_of

        return mended(words_of(self._doc)) if self._doc else []

    @cached_property
    def named(self) -> dict[int, Mention]:
        """By the place of its head word, each name that is a noun phrase; later, each reference."""
        found: dict[int, Mention] = {}
        for mention in sorted(self.mentions, key=lambda m: (m.score, len(m.text))):
            for place in re.finditer(rf"(?<!\w){re.escape(mention.text)}(?!\w)", self.text):
                span = self._doc and self._doc.char_span(*place.span(), alignment_mode="expand")
                if span and (mention.score > LOOSE or mention.type is not None):
                    found[span.root.i] = mention
        return {i: m for i, m in found.items() if self.words[i].dep not in ("compound", "amod")}

    @property
    def subject(self) -> "Word | None":
        roots = [word for word in self.words if word.dep == "ROOT"]
        return _subject(roots[-1]) if roots else None


class _Reader:
    def __init__(self, scope: str, title: str, mentions: Sequence[Sequence[Mention]]) -> None:
        self._scope = scope
        self.seen: list[Mention] = []
        self._genders: dict[str, str] = {}
        first = (m for own in mentions for m in own if m.type == PERSON and " " in m.form)
        self._hero = next((m for m in first if m.form.split()[-1] in title.casefold()), None)

    def read(self, here: _Sentence, before: _Sentence | None) -> list[Mention]:
        """One for each word, unless it stands for two things in this sentence."""
        found: dict[str, set[Mention | None]] = {}
        for word in here.words:
            if text := _phrase(word, here):
                found.setdefault(text.lower(), set()).add(self._reference(text, word, here, before))
        alike = ({m and m._replace(text="") for m in own} for own in found.values())
        clear = (own for own, same in zip(found.values(), alike, strict=True) if len(same) == 1)
        return [min(filter(None, own)) for own in clear if None not in own]

    def _reference(
        self, text: str, word: "Word", here: _Sentence, before: _Sentence | None
    ) -> Mention | None:
        form = scoped(WE if word.lower in _OURS else word.lower, self._scope)
        if word.lower in _GENDERS:
            meant = self._person(word, here, before)
        elif word.lower in _THINGS:
            meant = _thing(word, here, before)
        elif word.previous in ('"', "“"):
            party = _party(word, here)
            return party and Mention(text, party.form, 1.0, defines=form, stands_for=party.text)
        elif not (meant := _body(word, before)):
            is_quoted = word.lower in _OURS and re.search('["“”]', here.text)
            return None if is_quoted else Mention(text, form, 1.0, stands_for="")
        if not meant:
            return None
        here.named[word.i] = meant
        return Mention(text, meant.form, 1.0, stands_for=meant.text + "'s" * (word.tag == "PRP$"))

    def _person(self, word: "Word", here: _Sentence, before: _Sentence | None) -> Mention | None:
        from kgstore.extraction.pronouns import is_person

        gender, is_object = _GENDERS[word.lower], word.tag == "PRP" and "subj" not in word.dep
        doer = _subject(word.head) if is_object else None

        def may_be(mention: Mention | None) -> bool:
            return bool(
                mention
                and mention.type == PERSON
                and self._genders.get(mention.form, gender) == gender
                and not (doer and doer.i in here.named and here.named[doer.i].form == mention.form)
            )

        subjects = [w for w in here.words[: word.i] if "subj" in w.dep and w.head.dep != "relcl"]
        leads = [(w, here.named.get(w.i)) for w in subjects[:1] if w is not doer]
        if before and (earlier := before.subject):
            leads.append((earlier, before.named.get(earlier.i)))
        lead = next(((w, m) for w, m in leads if may_be(m) or (not m and is_person(w))), None)
        near = [m for i, m in here.named.items() if i < word.i]
        if not (lead and lead[0].sentence is here.words):
            near += before.named.values() if before else ()
        people = {m.form: m for m in (near if any(map(may_be, near)) else self.seen) if may_be(m)}
        hero = self._hero if may_be(self._hero) else None
        if (
            lead
            and lead[1]
            and (
                len(people) == 1
                or lead[1].form in self._genders
                or (hero and lead[1].form == hero.form)
            )
        ):
            meant = lead[1]
        elif lead or len(people) != 1 or (hero and hero.form not in people):
            return None
        else:
            (meant,) = people.values()
        self._genders[meant.form] = gender
        return meant


def _phrase(word: "Word", here: _Sentence) -> str | None:
    """The words that a name would replace, if it is a reference."""
    if word.lower in _GENDERS or word.lower in _OURS or word.lower in _THINGS:
        is_either = re.search(r"\b(?:he|him|his)(?:/| or )(?:she|her)\b", here.text, re.I)
        is_pronoun = word.text[1:].islower() and word.tag.startswith("PRP")
        return word.text if is_pronoun and not (is_either and word.lower in _GENDERS) else None
    is_term = word.text.istitle() and word.lower in _BODIES | _PARTIES
    if not (is_term or word.lower in _BODIES) or word.dep in ("compound", "amod"):
        return None
    if any(
        child.dep in ("compound", "amod", "relcl") or child.lower == "of" for child in word.children
    ):
        return None
    if word.previous == "the":
        return f"{word.nbor(-1).text} {word.text}"
    is_bare = "subj" in word.dep and word.lower in COMPANIES | _PARTIES
    return word.text if is_term and (word.previous in ('"', "“") or is_bare) else None


def _thing(word: "Word", here: _Sentence, before: _Sentence | None) -> Mention | None:
    from kgstore.extraction.pronouns import antecedent, fits, is_empty
    from kgstore.extraction.words import conjuncts

    earlier = before.words if before else []
    if "subj" in word.dep:
        if word.lower == "it" and _EMPTY_IT.match(" ".join(w.lower for w in here.words[word.i :])):
            return None
        noun = antecedent(word, earlier)
        goes_on = before and not word.i and word.head.dep == "ROOT" and not is_empty(word)
        if (
            not noun
            and goes_on
            and before
            and (last := before.subject)
            and last.lower == word.lower
        ):
            noun = last
    elif word.tag == "PRP$":
        noun = word.head.head if word.head.dep == "conj" else _subject(word.head)
        between = here.words[noun.i + 1 : word.i] if noun and noun.i < word.i else None
        rivals = (w for w in between or () if w.dep in ("dobj", "pobj") and fits(word, w))
        if between is None or any(noun and not noun.is_ancestor(w) for w in rivals):
            return None
    else:
        doer = _subject(word.head)
        nouns = (
            w for w in (*earlier, *here.words[: word.i]) if w.dep != "compound" and w is not doer
        )
        fitting = [w for w in nouns if fits(word, w)]
        is_clear = len(fitting) == 1 and not (
            fitting[0].sentence is here.words and "subj" in fitting[0].dep
        )
        noun = fitting[0] if is_clear else None
    if not noun or len(conjuncts(noun)) > 1:
        return None
    meant = (here if noun.sentence is here.words or not before else before).named.get(noun.i)
    if not meant or meant.type == PERSON:
        return None
    is_plural = noun.tag.endswith("S") or meant.type == ORGANISATION
    return meant if (is_plural if word.lower.startswith("t") else noun.tag != "NNS") else None


def _body(word: "Word", before: _Sentence | None) -> Mention | None:
    """ "The company", after a sentence about one."""
    subject = before.subject if before and word.text in _BODIES and "subj" in word.dep else None
    meant = before.named.get(subject.i) if before and subject else None
    if not meant or not meant.type:
        return None
    if meant.type != ORGANISATION:  # of a word that it has never seen, the recogniser is unsure
        is_new = " " not in meant.form and not english.is_known(meant.form)
        return meant if is_new and word.text in COMPANIES else None
    kinds = _BODIES.intersection(meant.form.split()) - COMPANIES
    is_one = (
        word.text in kinds if kinds else word.text in COMPANIES or word.text in ("band", "club")
    )
    return (
        meant
        if is_one or (word.text == "group" and "subj" in word.dep and not word.i > 1)
        else None
    )


def _party(word: "Word", here: _Sentence) -> Mention | None:
    """As in 'Harn Works Ltd, of Oslo (the "Supplier")'."""
    opening = "".join(w.text + " " * w.space for w in here.words[: word.i])
    clause = re.search(r"([^()]*(?:\((?i:pty|proprietary)\)[^()]*)?)\([^()]*$", opening)
    part = re.split(r"\bbetween\b", clause[1])[-1] if clause else ""
    bodies = [m for m in here.mentions if m.text in part and m.score > LOOSE and m.type]
    firms = (m for m in bodies if m.text.split()[-1].lower().strip(".") in vocabulary.LEGAL_FORMS)
    found = [*firms] or [m for m in bodies if m.type == ORGANISATION]
    is_blank = (
        re.search(r"__|\[|\band\b", part[part.find(found[0].text) + len(found[0].text) :])
        if found
        else None
    )
    return found[0] if len({m.form for m in found}) == 1 and not is_blank else None


def _subject(word: "Word") -> "Word | None":
    """Of the nearest clause that has one."""
    for above in (word, *word.ancestors):
        for child in above.children:
            if child.dep in ("nsubj", "nsubjpass"):
                return child
        if above.dep in ("acl", "relcl") or (above.dep == "xcomp" and _has_object(above.head)):
            return None
    return None


def _has_object(verb: "Word") -> bool:
    return any(child.dep == "dobj" for child in verb.children)
