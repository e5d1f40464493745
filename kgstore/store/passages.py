"""Passages and sentences in Neo4j, under the documents or drafts that hold them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, repeat

from kgstore.core.streams import batched
from kgstore.language.words import indexed_words
from kgstore.store.corpus import Corpus, Document, sentence_properties
from kgstore.store.database import Database, Row, Transaction
from kgstore.values.documents import Layout, Sentence, StoredPassage

_READ_AT_ONCE = 500
_FIXED = ("kg_key", "corpus", "text", "before")  # what a sentence's key stands for


def read_passages(database: Database, document: Document) -> Iterator[StoredPassage]:
    keys = database.read("read/passage_keys", document=document.key, edition=document.edition)
    for batch in batched(keys, _READ_AT_ONCE):
        for row in database.read("read/passages", rows=batch, edition=document.edition):
            row["sentences"] = tuple(map(Sentence.of, row["sentences"]))
            if row["sentences"]:  # or it is being deleted
                yield StoredPassage(**row)


def attach_passages(
    transaction: Transaction, corpus: Corpus, passages: Sequence[StoredPassage]
) -> None:
    """Bring passages from Elasticsearch into Neo4j, unless their document has changed since."""
    if corpus.backend != "neo4j":
        write_passages(transaction, corpus, passages, draft=False)


def hold_sentences(transaction: Transaction, corpus: Corpus, sentences: Iterable[Sentence]) -> None:
    """The same for sentences that a search returned. It brings their places up to date."""
    if corpus.backend != "neo4j":
        distinct = {sentence.key: sentence for sentence in sentences}
        rows = [_sentence_row(corpus, s, None, draft=False) for s in distinct.values()]
        transaction.run("corpus/link_sentences", rows=rows)


def write_passages(
    transaction: Transaction, corpus: Corpus, passages: Sequence[StoredPassage], *, draft: bool
) -> None:
    """Give each passage to its edition. What is stored under the same key is shared."""
    stored = _stored_keys(transaction, passages, ())
    new: list[StoredPassage] = []
    known: list[StoredPassage] = []
    for passage in passages:
        (known if any(s.key in stored for s in passage.sentences) else new).append(passage)
    if new:
        editions = groupby(new, key=lambda passage: passage.edition)
        parts = [_part(corpus, list(group), draft) for _, group in editions]
        transaction.run(
            "corpus/new_passages", {"index": corpus.index}, parts=parts, corpus=corpus.name
        )
    if known:
        rows = [
            _sentence_row(corpus, sentence, words, draft)
            for passage in known
            for sentence, words in zip(passage.sentences, _words(corpus, passage), strict=False)
        ]
        transaction.run("corpus/link_sentences", rows=rows)
        transaction.run("corpus/link_passages", rows=[_row(corpus, p, draft) for p in known])


def keep_attached(
    transaction: Transaction, corpus: Corpus, passages: Sequence[StoredPassage]
) -> None:
    """Give drafts of an Elasticsearch corpus those parts that Neo4j has, and no others."""
    stored = _stored_keys(transaction, passages, passages)
    sentences = [s for passage in passages for s in passage.sentences if s.key in stored]
    rows = [_sentence_row(corpus, sentence, None, draft=True) for sentence in sentences]
    transaction.run("corpus/link_sentences", rows=rows)
    rows = [_row(corpus, passage, draft=True) for passage in passages if passage.key in stored]
    transaction.run("corpus/link_passages", rows=rows)


def _stored_keys(
    transaction: Transaction, inside: Iterable[StoredPassage], whole: Iterable[StoredPassage]
) -> set[str]:
    sentences = [sentence.key for passage in inside for sentence in passage.sentences]
    passages = [passage.key for passage in whole]
    rows = transaction.run("corpus/stored_keys", sentences=sentences, passages=passages)
    return {row["key"] for row in rows}


def _words(corpus: Corpus, passage: StoredPassage) -> Iterable[str | None]:
    return map(" ".join, indexed_words(passage)) if corpus.backend == "neo4j" else repeat(None)


def _holder(edition: str, draft: bool) -> Row:
    return {"holder": edition if draft else edition.partition(".")[0], "edition": edition}


def _part(corpus: Corpus, passages: Sequence[StoredPassage], draft: bool) -> Row:
    def rows(passage: StoredPassage) -> list[tuple[object, ...]]:
        pairs = zip(passage.sentences, _words(corpus, passage), strict=False)
        return [
            (n, *s[:2], s.line, s.page, s.before or None, s.original, s.form, words, layout)
            for n, (s, words) in enumerate(pairs)
            for layout in [s.layout and s.layout.properties()]
        ]

    return {
        **_holder(passages[0].edition, draft),
        "source": passages[0].sentences[0].source,
        "passages": [(*p[:6], rows(p), p.wording, p.extras) for p in passages],
    }


def _sentence_row(corpus: Corpus, sentence: Sentence, words: str | None, draft: bool) -> Row:
    place = {**sentence_properties(sentence, corpus), corpus.search_property: words}
    place |= dict.fromkeys(Layout._fields) | (
        sentence.layout.properties() if sentence.layout else {}
    )
    fixed = {name: place.pop(name) for name in _FIXED}
    return {**_holder(sentence.edition, draft), "key": sentence.key, "fixed": fixed, "place": place}


def _row(corpus: Corpus, passage: StoredPassage, draft: bool) -> Row:
    names = ("title", "heading", "page", "record", "wording")
    properties = {**passage.extras, **{name: getattr(passage, name) for name in names}}
    return {
        **_holder(passage.edition, draft),
        "key": passage.key,
        "position": passage.position,
        "properties": {**properties, "corpus": corpus.name},
        "sentences": [sentence.key for sentence in passage.sentences],
    }
