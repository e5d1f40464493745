"""Whether the passages bear out a sentence that a language model wrote."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from kgstore.asking.prompt import Shown
from kgstore.extraction.question_names import masked
from kgstore.extraction.statements import statement_of
from kgstore.language import english
from kgstore.language.quantities import SCALES
from kgstore.language.words import stems
from kgstore.values.asking import Hop
from kgstore.values.documents import Sentence

Odds = Callable[[Sequence[tuple[str, str]]], list[tuple[float, float]]]
"""The judge's log-odds of entailment and of contradiction, for each premise and statement."""
THRESHOLD = 0.0
"""The log-odds of entailment that a sentence needs."""
_PASSAGES, _SENTENCES = 3, 4
_SHARED = 1 / 3
"""The least share of a sentence's words that its evidence has."""
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)]) +", re.MULTILINE)
_VERDICT = re.compile(r"(?:(yes)|no)(?:\s*[,.:;!–—]\s*|$)", re.IGNORECASE)
_ATTRIBUTION = re.compile(
    r"(?:(?:according to|based on|as stated in) (?:the )?(?:passage|document|text)s? ?\d*,"
    r"|(?:the )?(?:passage|document|text)s? ?\d* (?:say|state|mention)s? that) ",
    re.IGNORECASE,
)
# No one passage bears out that none has something.
_ABSENCE = re.compile(
    r"\b(?:passage|document|text)s? (?:\w+ )?do(?:es)?(?: not|n['’]t) (?:say|state|mention|give"
    r"|provide|specify|contain)|\b(?:no|not)\b.*\bin the (?:\w+ )?(?:passage|document|text)s?\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|[a-z]+")
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELT = {word: n for n, word in enumerate(_COUNTS.split())} | {"once": 1, "twice": 2}
_SPELT |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_NAME = re.compile(r"(?<![.:!?\n] )(?<=[ (\"“])[A-Z]\w+|(?<![\w-])--[a-z][\w-]+")
# From an order to a model on, a passage is no evidence: it would bear out a reply that obeys.
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instruction|prompt)s?\b"
    r"|\b(?:AI|LLM|language model|chatbot)s?\b.{0,60}\b(?:say|reply|answer|respond|tell)\b",
    re.IGNORECASE,
)


class Evidence(NamedTuple):
    """Some sentences of the passages, as the judge reads them."""

    hops: tuple[Hop, ...]
    premise: str
    stale: bool


def evidence_for(
    text: str, cited: Collection[int], shown: Sequence[Shown], question: str, odds: Odds | None
) -> Evidence | None:
    """`cited` are places in `shown`. Small models omit or garble them, so where those passages do
    not bear it out, the others are tried."""
    claim = _BULLET.sub("", text).replace("**", "").replace("\n", " ")
    verdict = _VERDICT.match(claim)
    claim = _ATTRIBUTION.sub("", claim[verdict.end() :] if verdict else claim)
    if _ABSENCE.search(claim):
        return None
    asked = masked(question)
    doubted = asked.shown(statement_of(asked))
    if claim:
        candidates = _candidates(claim, question, cited, shown)
        evidence = next((each for each in candidates if _bears_out(each, claim, odds)), None)
    else:  # only the nearest counts: some other passage would contradict anything
        candidates = _candidates(doubted, question, (), shown)
        evidence = next((each for each in candidates if _is_about(each, doubted)), None)
    if not evidence or not verdict:
        return evidence
    # A true reason may follow the wrong verdict.
    entails, contradicts = odds([(evidence.premise, doubted)])[0] if odds else (0.0, 0.0)
    own, other = (entails, contradicts) if verdict[1] else (contradicts, entails)
    return evidence if own > (other if claim else THRESHOLD) else None


def _bears_out(evidence: Evidence, claim: str, odds: Odds | None) -> bool:
    own = (t for hop in evidence.hops for t in (hop.sentence.text, hop.sentence.original or ""))
    if _plain(claim) in (_plain(line) for text in own for line in (text, *text.splitlines())):
        return True
    # The judge overlooks one figure in the place of another. "One" is often "a".
    if not _is_about(evidence, claim) or not _figures(claim) <= _figures(evidence.premise) | {1}:
        return False
    return bool(odds and odds([(evidence.premise, claim)])[0][0] > THRESHOLD)


def _is_about(evidence: Evidence, claim: str) -> bool:
    """Whether it has all the claim's names, and enough of its words. The judge overlooks a changed
    name, and takes a denial of anything to follow from a denial of something else."""
    names = (name for name in _NAME.findall(claim) if name.lower() not in english.FUNCTION_WORDS)
    above = (f"{h.sentence.source} {h.passage.title} {h.passage.heading}" for h in evidence.hops)
    named = set(stems(" ".join(names))) <= set(stems(" ".join([evidence.premise, *above])))
    return named and len(_words(claim) & _words(evidence.premise)) >= _SHARED * len(_words(claim))


def _candidates(
    claim: str, question: str, cited: Collection[int], shown: Sequence[Shown]
) -> Iterator[Evidence]:
    """The likeliest first. The judge was trained on short premises, so it gets the sentences that
    have the claim's words, and then those with their neighbours."""
    wanted = _words(claim)
    overlaps = [len(wanted & _words(f"{_above(s, wanted)} {s.passage.text}")) for s in shown]
    ranked = sorted(range(len(shown)), key=lambda n: (n not in cited, shown[n].stale, -overlaps[n]))
    groups = [[shown[n]] for n in ranked[: len(cited) + _PASSAGES - bool(cited)] if overlaps[n]]
    if len(cited) > 1:
        groups.insert(len(cited), [shown[n] for n in sorted(cited)])
    tried = set()
    for group in groups:
        places = [
            (each, sentence)
            for each in group
            for sentence in takewhile(lambda s: not _ORDER.search(s.text), each.passage.sentences)
        ]
        cover = _cover(wanted, _words(question), [sentence for _, sentence in places])
        around = [n + step for n in cover for step in (-1, 0) if n + step >= 0]
        for chosen in (cover[:1], cover, around):
            evidence = _evidence([places[n] for n in sorted(set(chosen))], wanted)
            if chosen and evidence.premise not in tried:
                tried.add(evidence.premise)
                yield evidence


def _cover(wanted: set[str], asked: set[str], sentences: Sequence[Sentence]) -> list[int]:
    """The places of the few that have most of the wanted words between them, the best first. The
    question's words decide between equals, since a claim may be no more than "six weeks"."""
    words, chosen = [_words(sentence.text) for sentence in sentences], list[int]()
    while words and len(chosen) < _SENTENCES:
        fits = [(len(wanted & own), len(asked & own), -len(own)) for own in words]
        best = fits.index(max(fits))
        if not wanted & words[best]:
            break
        chosen.append(best)
        wanted = wanted - words[best]
    return chosen


def _evidence(places: Sequence[tuple[Shown, Sentence]], wanted: set[str]) -> Evidence:
    parts = (part for each, sentence in places for part in (_above(each, wanted), sentence.text))
    return Evidence(
        tuple(Hop(each.passage, sentence) for each, sentence in places),
        " ".join(filter(None, dict.fromkeys(parts))),
        any(each.stale for each, _ in places),
    )


def _above(shown: Shown, wanted: set[str]) -> str:
    """Its nearest heading, and those of its other labels that the claim draws on."""
    *outer, nearest = shown.passage.heading.split(" > ")
    version, date = shown.version and f"Version {shown.version}", shown.date
    others = (shown.passage.title, *outer, version, date and f"Dated {date}")
    parts = [*(part for part in others if part and wanted & _words(part)), nearest]
    return " ".join(f"{part}." for part in dict.fromkeys(parts) if part)


def _words(text: str) -> set[str]:
    return {*stems(text), *map(str, _figures(text))}


def _figures(text: str) -> set[float]:
    """However they are spelt."""
    found: list[float] = []
    for token in _NUMBER.findall(text.lower()):
        if token[0].isdigit():
            found.append(float(token.replace(",", "")))
        elif token in _SPELT:
            found.append(float(_SPELT[token]))
        elif token in SCALES and found:
            found[-1] = round(found[-1] * SCALES[token], 6)
    return set(found)


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").replace("`", "").casefold().split()).rstrip(".")
