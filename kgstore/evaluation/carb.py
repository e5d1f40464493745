"""Scoring an extractor by CaRB's default metric (Bhardwaj, Aggarwal and Mausam, 2019)."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from kgstore.core.errors import InputError
from kgstore.core.files import TextFile
from kgstore.core.progress import tracked
from kgstore.core.streams import Counted
from kgstore.corpus.tuples import with_tuples
from kgstore.values.options import EXTRACTORS
from kgstore.values.tuples import Extraction

_BE = frozenset({"be", "is", "am", "are", "was", "were", "been", "being"})
_SAYING = ("said", "told", "added", "adds", "says")


class Fact(NamedTuple):
    relation: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class ExtractionScore:
    """In percent, at the confidence threshold with the best F1."""

    n: int
    precision: float
    recall: float
    f1: float
    threshold: float


def evaluate_extractor(
    gold: str | PathLike[str],
    extractor: str = EXTRACTORS[0],
    *,
    limit: int | None = None,
    encoding: str = "utf-8",
) -> ExtractionScore:
    """Score an extractor against a file of CaRB's gold tuples."""
    facts = dict(list(read_gold(TextFile(Path(gold), encoding)).items())[:limit])
    found = Counted(with_tuples((("", sentence) for sentence in facts), extractor), like=facts)
    return score(facts, [tuples for _, tuples in tracked(found, "Extracting", "sentence")])


def read_gold(file: TextFile) -> dict[str, list[Fact]]:
    gold = defaultdict(list)
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            sentence, *fields = (field.strip() for field in line.strip().split("\t"))
            if len(fields) < 2:
                raise InputError(
                    f"{file}:{number}: expected a sentence, a relation and arguments, between tabs."
                )
            gold[sentence].append(Fact(fields[0], tuple(f for f in fields[1:] if "C: " not in f)))
    if not gold:
        raise InputError(f"{file} holds no gold tuples.")
    return dict(gold)


def match(gold: Fact, predicted: Fact) -> tuple[float, float]:
    """Precision and recall of one tuple against another."""
    gold_slots, slots = _binary(gold.arguments), _binary(predicted.arguments)
    orders = [slots, slots[::-1]] if any(verb in gold.relation for verb in _SAYING) else [slots]
    relations = Counter(gold.relation.split()), Counter(predicted.relation.split())
    shared = (relations[0] & relations[1]).total()
    shared += relations[1]["be"] > relations[0]["be"] and not _BE.isdisjoint(relations[0])
    if not shared or len(slots) < len(gold_slots):
        return 0.0, 0.0
    scores = []
    for order in orders:
        pairs = list(zip(gold_slots, order, strict=False))
        overlap = shared + sum((wanted & got).total() for wanted, got in pairs)
        gold_words, words = (sum(pair[n].total() for pair in [relations, *pairs]) for n in (0, 1))
        scores.append((overlap / words, overlap / gold_words))
    return max(scores)


def score(
    gold: Mapping[str, Sequence[Fact]], predicted: Sequence[Sequence[Extraction]]
) -> ExtractionScore:
    """`predicted` has each gold sentence's tuples, in order."""
    # What lowering the threshold to a confidence adds to: precision's sum, recall's, predictions.
    gains: dict[float, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    for facts, extractions in zip(gold.values(), predicted, strict=True):
        guesses = [Fact(e.predicate, tuple(a.text for a in e.arguments)) for e in extractions]
        table = [[match(fact, guess) for guess in guesses] for fact in facts]
        before = (0.0, 0.0, 0.0)
        for threshold in sorted({e.confidence for e in extractions}, reverse=True):
            kept = [n for n, e in enumerate(extractions) if e.confidence >= threshold]
            recall = sum(max(row[n][1] for n in kept) for row in table)
            now = (_greedy_precision(table, kept), recall, float(len(kept)))
            gains[threshold] = [
                g + a - b for g, a, b in zip(gains[threshold], now, before, strict=True)
            ]
            before = now
    best, totals = ExtractionScore(len(gold), 0, 0, 0, 0), [0.0, 0.0, 0.0]
    for threshold in sorted(gains, reverse=True):
        totals = [total + gain for total, gain in zip(totals, gains[threshold], strict=True)]
        precision = 100 * totals[0] / totals[2]
        recall = 100 * totals[1] / sum(map(len, gold.values()))
        f1 = 2 * precision * recall / (precision + recall or 1)
        if f1 >= best.f1:
            best = ExtractionScore(len(gold), precision, recall, f1, threshold)
    return best


def _binary(arguments: Sequence[str]) -> list[Counter[str]]:
    slots = [arguments[0], " ".join(arguments[1:])] if len(arguments) > 1 else arguments
    return [Counter(slot.split()) for slot in slots]


def _greedy_precision(table: list[list[tuple[float, float]]], kept: list[int]) -> float:
    pairs = sorted((-row[n][0], fact, n) for fact, row in enumerate(table) for n in kept)
    total, facts, guesses = 0.0, set(), set()
    for negated, fact, guess in pairs:
        if fact not in facts and guess not in guesses:
            total -= negated
            facts.add(fact)
            guesses.add(guess)
    return total
