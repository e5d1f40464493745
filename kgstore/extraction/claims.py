"""Which clauses the text states as facts, and which it only reports, supposes or asks."""

import re

from kgstore.extraction.phrases import is_set_off
from kgstore.extraction.predicates import is_negated, negative_determiner
from kgstore.extraction.words import SUBJECTS, Word, children, lemma
from kgstore.language import english

# What is known or regretted is so, even where it is not known or not regretted.
_FACTIVE = english.words("know realize realise regret notice note remember forget recall learn")
# What is shown is so, unless it is not shown or only may be.
_ESTABLISHING = english.words(
    """show prove find discover confirm reveal demonstrate establish observe recognize recognise
    mean ensure cause make force help keep let see hear watch"""
)
_CERTAIN = english.words(
    """true clear evident obvious certain aware glad sorry surprising surprised amazing remarkable
    odd strange lucky fortunate unfortunate fact problem reason result difference advantage drawback
    trouble truth point"""
)
_REPORTING = english.words(
    """say claim allege argue assert believe think report suggest insist contend maintain suspect
    warn deny tell write add state predict fear hope suppose estimate explain announce seem appear
    ask wonder reckon complain testify speculate"""
)
_OPINIONS = english.words(
    """claim rumor rumour idea belief hypothesis theory allegation suggestion notion myth report
    possibility hope fear assumption accusation view doubt chance risk evidence proof suspicion"""
)
_CONDITIONS = english.words("if unless whether provided providing assuming supposing lest until")
_CONDITION_PHRASE = re.compile(
    r"\b(?:as (?:if|though)|in case|so that|[as][so] long as|in the event|on condition|in order"
    r"|(?:even|only) if|provid(?:ed|ing) that)\b"
)
_ENDS_AND_QUOTES = frozenset('.?"“”')
_AROUND_FACTS = english.words("after since because despite with as due by")


def is_stated(verb: Word) -> bool:
    """Whether the clause of this verb may stand alone as a fact."""
    role, head = verb.dep, verb.head
    if is_condition(verb) or _is_attributed(verb):
        return False
    if role == "ROOT" or is_aside(verb):
        return not is_question(verb)
    if role in ("relcl", "acl", "appos"):
        return _describes_something_real(verb)
    if role == "ccomp" or (role == "conj" and _marked_by(verb, "that") and head.dep != "ccomp"):
        if role == "conj" and not children(head, "ccomp"):
            return is_stated(head)
        return (runs_on(verb) or _is_vouched_for(verb)) and is_stated(head)
    if role in ("csubj", "csubjpass") or (role == "xcomp" and children(verb, *SUBJECTS)):
        return False
    if role == "pcomp":
        return head.lower in _AROUND_FACTS and is_stated(head)
    if role == "advcl" and (_marked_by(verb, "that") or _marked_by(verb, "for")):
        return _is_result(verb) and is_stated(head)
    if role == "conj" and children(verb, *SUBJECTS) and _is_attributed(head):
        return not is_question(verb)
    return is_stated(head)


def is_question(word: Word) -> bool:
    """Whether a question mark closes its sentence, and not just a quotation after it."""
    after = [w.text for w in word.sentence[word.i :] if w.text in _ENDS_AND_QUOTES]
    return after[:1] == ["?"] or (after[-1:] == ["?"] and "." not in after)


def is_condition(verb: Word) -> bool:
    if any(word.lower in _CONDITIONS for word in children(verb, "mark")):
        return True
    if verb.dep in ("ROOT", "conj") or not verb.tag.startswith(("VB", "MD")):
        return False
    first = verb.left_edge
    if first.lower in _CONDITIONS and (first != verb or verb.dep != "acl"):
        return True
    # "Had it rained", "Should the disk fill"
    if first.lower in ("had", "should", "were") and verb.dep in ("advcl", "ccomp", "csubj"):
        return True
    # The parser often leaves the opening words outside the clause.
    nearby = verb.sentence[max(0, first.i - 3) : first.i + 3]
    outside = "".join(f"{word.lower} " for word in nearby if word.i < first.i)
    opening = " ".join(word.lower for word in nearby)
    edge = len(outside)
    return any(m.start() <= edge <= m.end() + 1 for m in _CONDITION_PHRASE.finditer(opening))


def is_aside(verb: Word) -> bool:
    """As "say" is in "The plant, critics say, leaks"."""
    return verb.dep == "parataxis" and lemma(verb) in _REPORTING and bool(children(verb, *SUBJECTS))


def _marked_by(verb: Word, word: str) -> bool:
    return any(mark.lower == word for mark in children(verb, "mark"))


def _is_result(verb: Word) -> bool:
    """ "It was so cold that the lake froze."""
    earlier = verb.sentence[max(0, verb.left_edge.i - 5) : verb.left_edge.i]
    degree = any(w.lower in ("so", "such") and w.head.tag[:2] != "VB" for w in earlier)
    return degree and _marked_by(verb, "that")


def _is_attributed(verb: Word) -> bool:
    return any(map(is_aside, verb.children))


def runs_on(verb: Word) -> bool:
    """The parser hangs the first of two main clauses from the second."""
    head = verb.head
    if is_condition(verb):
        return False
    if verb.i > head.i:
        gap = [word.text for word in verb.sentence[head.i : verb.left_edge.i + 1]]
        spliced = gap[-2:-1] == [","] and gap[-1].isalnum() and lemma(head) not in _REPORTING
        return ";" in gap or (spliced and not children(verb, "mark"))
    if any(word.text in (";", ":") for word in verb.sentence[verb.right_edge.i : head.i]):
        return True
    # With nothing after it, as in "It leaks, the mayor charged", the first clause is its object.
    complete = children(head, "dobj", "attr", "acomp", "prep", "auxpass", "xcomp")
    return bool(complete) and lemma(head) not in _REPORTING and not _marked_by(verb, "that")


def _is_vouched_for(verb: Word) -> bool:
    head = verb.head
    if verb.left_edge.tag in ("WP", "WDT"):
        return False
    word = lemma(head)
    if word in _FACTIVE:
        return True
    if word == "be":
        said = children(head, "acomp", "attr", "nsubj")
        sure = any(quality.lower in _CERTAIN for quality in said)
    elif head.tag.startswith("JJ"):
        sure, head = head.lower in _CERTAIN, head.head
    else:
        sure = word in _ESTABLISHING and bool(children(head, *SUBJECTS) or head.dep == "conj")
    hedged = any(aux.tag in ("MD", "TO") for aux in children(head, "aux"))
    return (sure or _is_result(verb)) and not hedged and not is_negated(head)


def _describes_something_real(verb: Word) -> bool:
    noun = verb.head
    if negative_determiner(noun) or noun.lower in ("nobody", "nothing", "anyone", "anything"):
        return False
    has_that = verb.left_edge.lower == "that" and verb.left_edge.dep not in SUBJECTS
    if _marked_by(verb, "that") or (has_that and lemma(noun, "NOUN") in _OPINIONS):
        return noun.lower in ("fact", "discovery") and is_stated(noun)
    if is_set_off(verb):
        return True
    if noun.tag.startswith("NNP") or any(map(_is_definite, noun.lefts)):
        return not is_question(verb)
    # "It does not sell a drug that cures colds" names no such drug.
    if noun.dep in ("dobj", "attr") and is_negated(noun.head):
        return False
    return is_stated(noun)


def _is_definite(word: Word) -> bool:
    return word.dep == "poss" or (word.dep == "det" and word.lower.startswith("th"))
