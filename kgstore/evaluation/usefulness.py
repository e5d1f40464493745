"""Whether a reply would serve its reader, by a record's `needs`, or `sources` and `evidence`.

It only matches words, so it is rough.
"""

import re
from collections import Counter
from collections.abc import Sequence

from kgstore.values.asking import NO, YES, OpenQuestion
from kgstore.values.replies import Citation, Hit, Reply

Places = Sequence[Hit | Citation]

_READ, _READ_OF_A_LIST, _READ_OF_A_PASSAGE, _READ_OF_A_HEADING = 1000, 2000, 4000, 200
_LONG_TYPES = ("list", "how-to")
_CITATIONS_READ = 3
_NEARLY_ALL, _MOST, _SOME, _SAME = 0.8, 0.5, 0.3, 0.9
_FEWEST_TRIPLES, _ENOUGH_TRIPLES = 2, 20
_TYPOGRAPHY = str.maketrans("\N{RIGHT SINGLE QUOTATION MARK}\N{MINUS SIGN}", "'-", "*`_\\")
_TOKEN = re.compile(
    r"""(?<![\w-]) (?: -? \d [\d,.]* \d | - \d )  # a figure keeps its sign and its point
      | \w+""",
    re.VERBOSE,
)
_SPELT = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_VERDICT = re.compile(rf"({YES}|{NO})(?:[,.:;]|\W*$)")


def can_judge(question: OpenQuestion) -> bool:
    return not question.gold.keys().isdisjoint(("needs", "sources", "evidence"))


def is_useful(question: OpenQuestion, reply: Reply) -> bool:
    """What the reader sees settles the question, and any answer is right by itself."""
    claim = _is_right(question, reply.answer) if reply.answer is not None else None
    if claim is False:
        return False
    first = reply.citations[:_CITATIONS_READ]
    # A citation does not name its record, but the passage that it quotes does.
    records = [
        hit
        for hit in reply.passages
        if hit.record and any(_part_in(cited.quote, hit.text) > _SAME for cited in first)
    ]
    if claim and "needs" not in question.gold and _expected(question, [*reply.citations, *records]):
        return True
    answer = reply.answer or ""
    quotes = (c.quote for c in reply.citations if _folded(c.quote) not in _folded(answer))
    read = _READ_OF_A_LIST if question.type in _LONG_TYPES else _READ
    return _settles(question, " ".join((answer, *quotes))[:read], [*first, *records])


def is_found(question: OpenQuestion, hits: Sequence[Hit]) -> bool:
    """One of these passages holds the answer or its evidence."""
    return any(_settles(question, hit.text[:_READ_OF_A_PASSAGE], [hit]) for hit in hits)


def _is_right(question: OpenQuestion, answer: str) -> bool | None:
    """None for a yes or no, if the record has no verdict to hold it against."""
    gold, said = question.gold, _folded(answer)
    if any(_folded(wrong) in said for wrong in gold.get("must_not", ())):
        return False
    answers = list(question.answers or ())
    if verdict := _VERDICT.match(said):
        stated = (gold.get("verdict"), *_tokens(gold.get("answer", ""))[:1], *answers)
        return verdict[1] in stated if YES in stated or NO in stated else None
    answers += [wording for group in gold.get("needs", ()) for wording in group]
    if "count" in gold:
        whole = any(_part_in(right, answer) == 1 for right in answers)
        return whole or str(gold["count"]) in _tokens(answer)
    return any(
        _part_in(right, answer) >= _NEARLY_ALL or _part_in(answer, right) > _MOST
        for right in answers
    )


def _settles(question: OpenQuestion, text: str, places: Places) -> bool:
    gold = question.gold
    if "needs" in gold:
        labels = (f"{place.source} {place.heading[-_READ_OF_A_HEADING:]}" for place in places)
        seen = _folded(" ".join((text, *labels)))
        return all(any(_folded(wording) in seen for wording in group) for group in gold["needs"])
    if not (expected := _expected(question, places)):
        return False
    evidence = gold.get("evidence", ())
    if pages := gold.get("pages"):
        on_page = any(place.page in pages for place in expected)
        return on_page and _part_in(text, " ".join(evidence)) > _SOME
    answers = {*(question.answers or ()), gold.get("explanation", "")} - {YES, NO}
    return any(_part_in(answer, text) >= _NEARLY_ALL for answer in answers) or any(
        _run_together(text, passage) for passage in evidence
    )


def _expected(question: OpenQuestion, places: Places) -> Places:
    """Those that are in the record's `sources`, if it names any."""
    if "sources" not in question.gold:
        return places
    names = tuple(question.gold["sources"])
    return [
        place
        for place in places
        if place.source.endswith(names) or (isinstance(place, Hit) and place.record in names)
    ]


def _run_together(one: str, other: str) -> bool:
    """They share half of the shorter one's runs of three words, or a good many."""
    ours, theirs = _triples(one), _triples(other)
    shared, shorter = len(ours & theirs), min(len(ours), len(theirs))
    return shared >= _ENOUGH_TRIPLES or (shared >= _FEWEST_TRIPLES and 2 * shared >= shorter)


def _triples(text: str) -> set[tuple[str, str, str]]:
    tokens = _tokens(text)
    return set(zip(tokens, tokens[1:], tokens[2:], strict=False))


def _part_in(text: str, other: str) -> float:
    """From 0 to 1, how many of its words the other has."""
    own = Counter(_tokens(text))
    return (own & Counter(_tokens(other))).total() / own.total() if own else 0.0


def _tokens(text: str) -> list[str]:
    return [
        str(_SPELT.index(token)) if token in _SPELT else token.replace(",", "")
        for token in _TOKEN.findall(_folded(text))
        if token not in ("a", "an", "the")
    ]


def _folded(text: str) -> str:
    return " ".join(text.translate(_TYPOGRAPHY).lower().split())
