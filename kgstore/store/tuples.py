"""Storing Open IE tuples, and the sentences that state them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from kgstore.core.errors import ChangedError
from kgstore.core.keys import content_key
from kgstore.store.corpus import Corpus, sentence_properties
from kgstore.store.database import Database, Transaction
from kgstore.store.passages import hold_sentences
from kgstore.values.documents import Sentence
from kgstore.values.tuples import Argument, Extraction

Extractions = Mapping[str, Sequence[Extraction] | None]
"""By the key of the sentence or hypothesis that states them. None: the extractor timed out."""


def unextracted(
    database: Database, sentences: Iterable[Sentence], extractor: str
) -> list[Sentence]:
    by_key = {sentence.key: sentence for sentence in sentences}
    done = {
        r["key"] for r in database.read("read/extracted", keys=list(by_key), extractor=extractor)
    }
    return [sentence for key, sentence in by_key.items() if key not in done]


def add_sentences(
    transaction: Transaction,
    corpus: Corpus,
    extractor: str,
    sentences: Iterable[Sentence],
    extractions: Extractions,
) -> None:
    """Store the sentences, and the tuples of those that have none by this extractor yet."""
    distinct = sorted({s.key: s for s in sentences}.values(), key=lambda s: s.key)
    rows = [sentence_properties(sentence, corpus) for sentence in distinct]
    fresh = [
        row["key"]
        for row in transaction.run(
            "write/sentences",
            rows=rows,
            extractor=extractor,
            unread=[k for k, found in extractions.items() if found is None],
        )
    ]
    hold_sentences(transaction, corpus, distinct)
    if not extractions.keys() >= set(fresh):
        raise ChangedError("Another command deleted sentences meanwhile. Run this one again.")
    add_predicates(transaction, extractor, {key: extractions[key] for key in fresh})


def term_key(term: str) -> str:
    return content_key("term", term)


def add_predicates(transaction: Transaction, extractor: str, extractions: Extractions) -> None:
    tuples = [
        (owner, n, e) for owner, found in extractions.items() for n, e in enumerate(found or ())
    ]
    terms = {argument.term for *_, extraction in tuples for argument in extraction.arguments}
    term_keys = {term: term_key(term) for term in sorted(terms)}
    rows = [
        {
            "owner": owner,
            "key": content_key(owner, extractor, number),
            "text": extraction.predicate,
            "tuple": extraction.text,
            "confidence": extraction.confidence,
            "arguments": [(a.role, a.text, term_keys[a.term]) for a in extraction.arguments],
        }
        for owner, number, extraction in tuples
    ]
    transaction.run("write/terms", rows=[(key, term) for term, key in term_keys.items()])
    transaction.run("write/predicates", rows=rows, extractor=extractor)


def restate(transaction: Transaction, sentences: Collection[str]) -> None:
    """Word these sentences' tuples again, with the names that their references now stand for."""
    if not sentences:
        return
    rows = []
    for row in transaction.run("entities/references", keys=list(sentences)):
        names = {text.lower(): name for text, name in sorted(row["references"])}
        arguments = tuple(Argument("", _with_names(text, names), "") for text in row["arguments"])
        rows.append((row["key"], Extraction(row["predicate"], arguments, 0).text))
    transaction.run("entities/restate", rows=rows)


def _with_names(text: str, names: Mapping[str, str]) -> str:
    if not names:
        return text
    words = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = rf"(?<![\w-])(?i:{words})(?![\w-])"
    return re.sub(
        pattern, lambda w: w[0] if w[0].isupper() else names.get(w[0].lower(), w[0]), text
    )
