"""Finding the verb that the tagger took for a noun, as in "Hydrogen and oxygen form water"."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Token

from kgstore.extraction.words import SUBJECTS
from kgstore.language import english

# Words that can only be verbs: with an object, without one, and for a second try.
_STAND_INS = {
    "VBZ": ("contains", "occurs", "has"),
    "VBP": ("contain", "occur", "have"),
    "VB": ("contain", "occur", "have"),
    "VBD": ("took", "came", "had"),
}
# Nouns too, but seldom before another noun as "paper" is in "paper towels".
_RATHER_VERBS = english.words(
    """address aid alert anchor approach arrest attack balance bend bind bite blend block
    boost bore break broadcast build burn capture cast catch cause change charge chase check
    chew clean collect combat compress conduct conserve construct contract control convert
    cool copy count cover crack crush curb cure cut damage decrease delay deposit digest
    discharge disguise dislike display drain draw drink drive dump ease escape exchange
    exploit export extract feed fight fill filter finance fix flag fold force form gain
    gather grade graze grind grip guard guide handle harm harvest heat help hide hire hit
    hold host hunt hurt import increase influence insert issue join judge keep kill lack
    launch lay leak lick lift limit link load lock lure make mark measure melt mend mimic mix
    monitor mount move need offer orbit pack pay permit pick plan polish print process
    produce prune pull pump purchase push quote raise reach read recall record recruit reject
    relay release repair repeat report request rescue return review rinse run save scan scare
    scatter scrape seal serve shade shape share shed shelter shield shift shrink snap sort
    spark spin split spoil spray spread stain start steal steer stir stop store stretch
    strike supplement supply support survey sweep tackle take tear throw track transfer
    transport trap treat trigger trim update upgrade use visit warm wash watch wear weave
    welcome whip win wipe wrap wreck yield"""
)
_OPENS_OBJECT = ("DT", "PRP$", "PRP")
_CLAUSES = ("ROOT", "conj", "ccomp", "advcl", "relcl", "csubj")
_NOUNS = ("NN", "JJ")
_LISTING = english.words("are be have include contain comprise involve")
_LIKELY, _POSSIBLE = 0.05, 0.003
_SHORT = 10


class MissedVerb(NamedTuple):
    place: int
    stand_in: str


def missed_verb(nlp: Language, doc: Doc, preceded_by: Sequence[str]) -> MissedVerb | None:
    """`preceded_by` has the sentence's own word before each token, which may be a hidden one."""
    if len(doc) < 3:
        return None
    found = _main_verb(nlp, doc, preceded_by) or next(_second_verbs(nlp, doc, preceded_by), None)
    if found is None:
        return None
    token, tag = found
    following = doc[token.i + 1 : token.i + 2]
    no_object = not following or following[0].tag_ in ("IN", "TO", "RB", ".", ",", "CC", "WRB")
    stand_in = _STAND_INS[tag][no_object]
    return MissedVerb(token.i, stand_in if stand_in != token.text else _STAND_INS[tag][2])


def is_verb_now(token: Token) -> bool:
    """Whether the parser took the stand-in as it was meant."""
    return token.tag_.startswith("VB") and token.dep_ in _CLAUSES


def _below(token: Token, *dependencies: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in dependencies]


def _main_verb(nlp: Language, doc: Doc, preceded_by: Sequence[str]) -> tuple[Token, str] | None:
    roots = [token for token in doc if token.dep_ == "ROOT"]
    clauses = [r for r in roots if r.tag_[:2] in ("VB", "MD") and _below(r, *SUBJECTS, "expl")]
    end = len(doc)
    if clauses and doc[0] in _below(clauses[0], "mark"):
        end = clauses[0].i  # "If the battery overheats, it stops" has a verb before that one
    elif clauses:
        return _earlier_verb(clauses[0])
    elif _is_command(doc) or any(_below(root, "aux", "auxpass") for root in roots):
        return None
    candidates = [(t, tag) for t in doc[1:end] if (tag := _agreeing_form(t))]
    if not candidates:
        return None
    chances = _verb_chances(nlp, doc)

    def promise(token: Token) -> float:
        likelier = _rather_verb(token) or preceded_by[token.i] == "neither"
        inside = token.i + 1 < len(doc) and token.nbor().tag_ != "."
        subordinate = token.tag_.startswith("VB") and token.dep_ in ("relcl", "advcl", "ccomp")
        subordinate |= any(a.dep_ == "advcl" and _below(a, "mark") for a in token.ancestors)
        subordinate |= token.tag_ == "VBN" and inside and token.nbor().tag_ == "IN"
        weight = (20 if likelier else 1) * (1 if inside else 0.05) * (0.001 if subordinate else 1)
        weight *= 0.01 if token.nbor(-1).tag_ == "JJ" else 1
        return float(chances[token.i]) * weight

    best = max(candidates, key=lambda candidate: promise(candidate[0]))
    # With no full stop it may well be a title, and in a long text some word can always be a verb.
    least = _LIKELY if doc[-1].text != "." else _POSSIBLE if len(doc) > _SHORT else 0
    return best if promise(best[0]) > least else None


def _is_command(doc: Doc) -> bool:
    verb = next((root for root in doc if root.dep_ == "ROOT" and root.tag_ == "VB"), None)
    if verb is None or verb.i + 1 == len(doc):
        return english.is_base_verb(doc[0].text) and doc[1].tag_ in _OPENS_OBJECT
    return verb.nbor().tag_ not in ("NNS", "VBZ", "CC") or "NOUN" not in english.lemmas(verb.text)


def _earlier_verb(root: Token) -> tuple[Token, str] | None:
    """The verb of "Metals conduct heat", where that was read as a "metals conduct" that heats."""
    if root.tag_ == "MD" or "NOUN" not in english.lemmas(root.text) or _below(root, "aux"):
        return None
    suspects = []
    for subject in _below(root, "nsubj"):
        # A plural seldom stands before another noun.
        for plural in _below(subject, "compound"):
            suspects += [plural.nbor(), plural] if plural.tag_ == "NNS" else []
    if root.i and not _below(root, "dobj", "ccomp", "xcomp", "acomp", "attr"):
        previous = root.nbor(-1)
        likely = _rather_verb(previous) or previous.dep_ == "appos"
        if previous.tag_.startswith("NN") and likely and root.tag_ != "VBD":
            suspects.append(previous)
    return next(((t, tag) for t in suspects if t.i and (tag := _agreeing_form(t))), None)


def _agreeing_form(token: Token) -> str | None:
    """The tag that it would have as the verb of the words before it."""
    previous = token.nbor(-1)
    while previous.i and (previous.tag_ == "RB" or previous.text in (",", ")")):
        previous = previous.nbor(-1)
    if not token.is_lower or token.lower_ in english.FUNCTION_WORDS:
        return None
    if previous.lower_ in english.FUNCTION_WORDS and previous.tag_ != "PRP":
        return None
    tag = _form(token)
    plural = previous.tag_ in ("NNS", "NNPS", "VBZ") or previous.lower_ in ("they", "we", "you")
    if tag == "VBP":
        joined = any(word.tag_ == "CC" or word.lower_ == "of" for word in token.doc[: token.i])
        # The tagger misses such plurals as "fungi" and "salmon".
        only_verb = "NOUN" not in english.lemmas(token.text)
        plural |= only_verb or previous.lower_.endswith(("s", "i", "ae"))
        return tag if plural or joined else None
    return tag if tag == "VBD" or not plural or token.i > 2 else None


def _form(token: Token) -> str | None:
    word = token.lower_
    if english.is_base_verb(word):
        return "VBP"
    if "VERB" not in english.lemmas(word) or word.endswith("ing"):
        return None
    if word.endswith("s"):
        return "VBZ"
    return "VBD" if word.endswith("ed") or english.inflect(word, "VBD") == word else None


def _second_verbs(
    nlp: Language, doc: Doc, preceded_by: Sequence[str]
) -> Iterator[tuple[Token, str]]:
    """As "pollinate" in "Bees collect nectar and pollinate flowers"."""
    for joiner in doc[1:-2]:
        if joiner.text not in ("and", "or", "but", ","):
            continue
        token, following = joiner.nbor(), joiner.nbor(2)
        if token.tag_.startswith("VB") and token.dep_ == "conj" and token.head.tag_[:2] == "VB":
            continue
        if not token.is_lower or token.dep_ in SUBJECTS or token.head.dep_ in SUBJECTS:
            continue
        verb = next((a for a in token.ancestors if a.i < joiner.i and a.tag_ in _STAND_INS), None)
        if verb is None or token.lower_ in english.FUNCTION_WORDS:
            continue
        if token.tag_ == "JJ" == joiner.nbor(-1).tag_:  # "open and dry places"
            continue
        form = _form(token)
        if form != ("VBP" if verb.tag_ == "VB" else verb.tag_):
            continue
        if joiner.text == "," and not any(word.tag_ == "CC" for word in doc[token.i :]):
            continue
        only_verb = english.lemmas(token.text).keys() == {"VERB"} and form != "VBD"
        if only_verb or preceded_by[verb.i] == "neither" or following.tag_ in _OPENS_OBJECT:
            yield token, verb.tag_
        elif following.tag_.startswith(_NOUNS) and _below(verb, "dobj", "prep"):
            # A plural seldom stands before another noun, but a participle often does.
            likely = form == "VBZ" or (form == "VBP" and _rather_verb(token))
            if likely or (form == "VBP" and _reads_as_verb(nlp, token, verb)):
                yield token, verb.tag_


def _reads_as_verb(nlp: Language, token: Token, first: Token) -> bool:
    """Whether the tagger would allow it as a verb where no noun before it misleads."""
    if first.lower_ in _LISTING or token.nbor(-2).head != first or token.nbor(-1).tag_ != "CC":
        return False
    trial = Doc(nlp.vocab, ["He", "ran", "and", token.text, token.nbor().text, "."])
    return bool(_verb_chances(nlp, nlp.get_pipe("tok2vec")(trial))[3] > _POSSIBLE)


def _rather_verb(token: Token) -> bool:
    known = english.lemmas(token.text)
    return "NOUN" not in known or not _RATHER_VERBS.isdisjoint(known.get("VERB", ()))


def _verb_chances(nlp: Language, doc: Doc) -> np.ndarray:
    """How likely the tagger thought each word to be a verb."""
    tagger: Any = nlp.get_pipe("tagger")
    (scores,) = tagger.model.predict([doc])
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    verbs = [n for n, tag in enumerate(tagger.labels) if tag.startswith("VB")]
    return np.asarray(odds[:, verbs].sum(axis=1) / odds.sum(axis=1))
