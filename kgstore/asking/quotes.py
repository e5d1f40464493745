"""Scoring the sentences of the best passages, of which a few are quoted."""

from collections.abc import Iterable, Mapping
from math import exp, log

from kgstore.asking.library import Library
from kgstore.asking.reading import Asked
from kgstore.language.words import spaced
from kgstore.values.asking import AnswerPath, QuoteWeights
from kgstore.values.documents import CODE, NESTED, Sentence, StoredPassage

_RERANKED = 14
_UNREAD = 3.0
"""How far below the worst of the reranked sentences the others are put."""

Scores = dict[str, dict[str, dict[str, float]]]
"""By passage and sentence."""


def scored(
    asked: Asked, shares: Mapping[str, float], spans: Iterable[AnswerPath], library: Library
) -> Scores:
    """`spans` are the answers that the reader has marked."""
    passages = [excerpt.passage for excerpt in library.excerpts(shares)]
    marked: dict[str, float] = {}
    for span in spans:
        key = span.hops[-1].sentence.key
        marked[key] = max(marked.get(key, 0.0), 1 / (1 + exp(-0.2 * span.scores["margin"] - 1)))
    scores: Scores = {
        passage.key: {
            s.key: {
                "overlap": 1 - asked.lacking(s.text),
                "marked": marked.get(s.key, 0.0),
                "length": log(min(len(s.text), 200) / 100),
                "code": float(s.form == CODE),
            }
            for s in passage.sentences
        }
        for passage in passages
    }

    def promise(pair: tuple[StoredPassage, Sentence]) -> float:
        own = scores[pair[0].key][pair[1].key]
        return 0.1 * log(shares[pair[0].key] + 1e-9) + own["overlap"] + own["marked"]

    read = sorted(((p, s) for p in passages for s in p.sentences), key=promise)[-_RERANKED:]
    logits = library.rank(spaced(asked.text), [_in_context(*pair) for pair in read])
    relevance = {s.key: logit for (_, s), logit in zip(read, logits, strict=True)}
    unread = min(logits, default=0.0) - _UNREAD * library.reranks
    for own in scores.values():
        for key, each in own.items():
            each["relevance"] = relevance.get(key, unread)
    return scores


def likeliest_sentences(scores: Scores, shares: Mapping[str, float]) -> dict[str, float]:
    """As cypher/reason/quotes.cypher will weigh them. This only chooses what is read further."""
    weights = QuoteWeights().quote
    found = {
        key: shares[passage] ** weights["share"]
        * exp(sum(weight * own.get(name, 0.0) for name, weight in weights.items()))
        for passage, sentences in scores.items()
        for key, own in sentences.items()
    }
    total = sum(found.values()) or 1.0
    return {key: found[key] / total for key in sorted(found, key=lambda key: -found[key])}


def _in_context(passage: StoredPassage, sentence: Sentence) -> str:
    subject = passage.heading.rpartition(NESTED)[2] or passage.title
    return spaced(f"{subject}: " * bool(subject) + sentence.text)
