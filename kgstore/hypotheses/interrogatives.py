"""Finding the wh-phrase of a question, and undoing its inversion."""

from dataclasses import dataclass
from itertools import takewhile

from spacy.tokens import Doc, Span, Token

from kgstore.language import english

_WH = english.words("what which who whom where when why how")
_ADVERBS = english.words("best most least likely probably also always usually only not mainly")
_DO = {"do": "VBP", "does": "VBZ", "did": "VBD"}
_FINITE = ("VBZ", "VBP", "VBD", "MD")


@dataclass(frozen=True)
class Interrogative:
    """As in: [In winter,] [in] [which] [season] [do] [trees] [lose] [leaves]?"""

    before: str
    preposition: str
    wh: str
    nominal: str
    rest: str
    """All that follows the wh-phrase, as written."""
    auxiliary: str = ""
    subject: str = ""
    """Empty when the wh-phrase is itself the subject."""
    verb: str = ""
    """With its adverbs. Empty when the auxiliary is the only verb."""
    after: str = ""

    @property
    def verb_group(self) -> str:
        """The verbs in the order of a statement: "does ... measure" becomes "measures"."""
        if self.auxiliary not in _DO or not self.verb or "not" in self.verb.split():
            return f"{self.auxiliary} {self.verb}".strip()
        *adverbs, verb = self.verb.split()
        finite = verb if self.auxiliary == "do" else english.inflect(verb, _DO[self.auxiliary])
        return " ".join([*adverbs, finite])


def find_interrogative(doc: Doc) -> Interrogative | None:
    words = doc[: len(doc) - (doc[-1].text in "?.:")]
    wh = _wh_word(words)
    if wh is None:
        return None
    start = wh.i - (wh.i > 0 and _is_preposition(wh.nbor(-1)))
    fronted = start == 0 or doc[start - 1].text in ",:;" or doc[start - 1].lower_ == "about"
    end = _phrase_end(words, wh) if fronted else _in_place_end(words, wh)
    nominal = words[wh.i + 1 : end].text
    if not fronted or end == len(words):
        return Interrogative(words[: wh.i].text, "", wh.lower_, nominal, words[end:].text)
    opening = words[:start].text, words[start : wh.i].text.lower(), wh.lower_, nominal
    never_subject = start < wh.i or wh.lower_ in ("why", "where", "when")
    return Interrogative(*opening, words[end:].text, *_inverted(words[end:], never_subject))


def _is_preposition(token: Token) -> bool:
    return token.tag_ in ("IN", "TO")


def _wh_word(words: Span) -> Token | None:
    found = [token for token in words if token.lower_ in _WH]
    opening = [
        token
        for token in found
        if (place := token.i - (token.i > 0 and _is_preposition(token.nbor(-1)))) == 0
        or words[place - 1].text in ",:;"
    ]
    # "When ice melts, what ...": an opening "when" or "where" asks only before an auxiliary.
    asking = [
        token
        for token in opening
        if token.lower_ not in ("when", "where") or _follower(token) in english.AUXILIARIES
    ]
    if asking:
        return asking[0] if asking[0].i <= 1 else asking[-1]
    return next((t for t in reversed(found) if t.lower_ in ("what", "which", "how")), None)


def _follower(token: Token) -> str:
    return token.nbor().lower_ if token.i + 1 < len(token.doc) else ""


def _in_place_end(words: Span, wh: Token) -> int:
    stops = (t.i for t in words[wh.i + 2 :] if t.tag_ in ("IN", "TO", ",") and t.lower_ != "of")
    return wh.i + 1 if _follower(wh) in ("in", "to", "when") else next(stops, len(words))


def _phrase_end(words: Span, wh: Token) -> int:
    """Where the first finite verb's group begins. Taggers are poor at questions, so the
    dictionary has a say."""
    skip = 0
    for token in words[wh.i + 1 :]:
        previous = token.nbor(-1).lower_
        if token.lower_ == "that":
            skip += 1
        elif token.lower_ in english.AUXILIARIES or _is_finite(token, previous):
            if not skip:
                return _before_adverbs(words, token.i, wh.i + 1)
            skip -= 1
    verbs = (t.i for t in words[wh.i + 2 :] if english.can_be_verb(t.text) and t.text[-1] in "sd")
    return _before_adverbs(words, next(verbs, len(words)), wh.i + 1)


def _is_finite(token: Token, previous: str) -> bool:
    if previous in ("the", "of", "a", "an") or not english.can_be_verb(token.text):
        return False
    if previous in ("best", "likely"):
        return token.tag_ != "NN" or token.text.endswith("s")
    if previous in ("which", "what", "these", "following"):
        # "Which plants grow ...", but "Which describes ...".
        follower = token.nbor() if _follower(token) else token
        noun = follower.lower_ in english.AUXILIARIES | _ADVERBS | {"of"}
        noun |= follower.tag_ in _FINITE and english.can_be_verb(follower.text)
        only_verb = "NOUN" not in english.lemmas(token.text)
        verb_like = token.tag_ in _FINITE or only_verb or follower.tag_ == "DT"
        return verb_like and token.text[-1] in "sd" and (only_verb or not noun)
    return token.tag_ in _FINITE or (token.text.endswith("s") and _follower(token) in ("a", "the"))


def _before_adverbs(words: Span, place: int, first: int) -> int:
    while place > first and (words[place - 1].lower_ in _ADVERBS or words[place - 1].tag_ == "RB"):
        place -= 1
    return place


def _inverted(rest: Span, surely: bool) -> tuple[str, ...]:
    """Auxiliary, subject, verb and what follows; or nothing, when the order is a statement's."""
    auxiliary, tail = rest[0].lower_, rest[1:]
    first = next((t for t in tail if t.lower_ not in _ADVERBS and t.tag_ != "RB"), None)
    if auxiliary not in english.AUXILIARIES or first is None:
        return ()
    is_be = auxiliary in ("is", "are", "was", "were", "am")
    takes_participle = is_be or auxiliary in ("has", "have", "had")
    verbal = first.pos_ in ("VERB", "AUX") or first.i > tail.start
    subjectless = (_fits(first, takes_participle) and verbal) or first.lower_ == "be"
    subjectless |= first.tag_ == "IN" or (is_be and _is_predicative(first))
    if subjectless and not surely:
        return ()
    clause = takewhile(lambda t: t.lower_ not in ("that", "when", "if", "because", "why"), tail[1:])
    fitting = [
        token
        for token in clause
        if _fits(token, takes_participle)
        and token.nbor(-1).tag_ not in ("DT", "IN", "TO", "POS", "PRP$", "CC", "HYPH")
    ]
    tagged = [t for t in fitting if t.pos_ in ("VERB", "AUX") and t.dep_ not in ("acl", "amod")]
    if takes_participle:
        # In "What is the force needed to ...", the participle describes the noun.
        bare_wh = rest[0].nbor(-1).lower_ in ("what", "which")
        defines = bare_wh and first.lower_ in ("a", "an", "the")
        verbs = [t for t in tagged if (t.dep_ == "ROOT" and not defines) or t.i == rest.end - 1]
        if not verbs and not defines:
            verbs = [t for t in fitting if _lacks_object(t) or (surely and t.tag_ == "VBN")]
    else:
        verbs = tagged or [t for t in fitting if t.nbor(-1).pos_ != "ADJ"][-1:] or fitting
    if not verbs:
        return (auxiliary, tail.text) if is_be else ()
    doc, verb = rest.doc, verbs[0].i
    start = _before_adverbs(doc[:], verb, tail.start + 1)
    end = verb + 1
    if doc[verb].lower_ in ("be", "been"):
        end = next((t.i + 1 for t in doc[end : end + 3] if t.tag_ == "VBN"), end)
    return auxiliary, doc[tail.start : start].text, doc[start:end].text, doc[end : rest.end].text


def _lacks_object(token: Token) -> bool:
    """As "using" in "Which sense is a bat using to hunt?"."""
    return token.tag_ == "VBG" and _follower(token) in ("to", "when", "if", "while", "?")


def _fits(token: Token, participle: bool) -> bool:
    return token.tag_ in ("VBN", "VBG") if participle else english.is_base_verb(token.text)


def _is_predicative(token: Token) -> bool:
    """As "true" in "Which is true of ...", and not as "dark" in "Why are dark surfaces ..."."""
    return token.pos_ == "ADJ" and token.dep_ != "amod"
