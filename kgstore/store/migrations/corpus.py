"""The steps that give documents their passages. They need no file and no Elasticsearch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import PurePath

from kgstore.core.keys import content_key
from kgstore.store.corpus import Corpus
from kgstore.store.database import Transaction
from kgstore.store.migrations.step import batches, schema
from kgstore.store.passages import hold_sentences, write_passages
from kgstore.values.documents import Passage, Sentence, StoredPassage

_SENTENCES_AT_ONCE = 10_000
_DOCUMENTS_AT_ONCE = 200
_GRAPHS_AT_ONCE = 100
_STRETCH_LINES = 100  # no passage spans two stretches, so that a batch may end between them
_PASSAGE_CHARACTERS = 800
_MOST_ON_A_LINE = 200  # that are looked for when only a sentence's key is known


def into_passages(
    document: str, sentences: Iterable[Sentence], position: int
) -> Iterator[StoredPassage]:
    """Neighbouring sentences of format 1, which kept neither paragraphs nor headings."""
    lines = groupby(sorted(sentences, key=lambda s: s.line), key=lambda s: s.line)
    ordered = (s for _, on_line in lines for s in _in_order(document, list(on_line)))
    members: list[Sentence] = []
    for sentence in ordered:
        if members and (
            _stretch(sentence.line) != _stretch(members[0].line)
            or sum(len(s.text) for s in (*members, sentence)) > _PASSAGE_CHARACTERS
        ):
            yield StoredPassage.of(Passage(()), position, members)
            members, position = [], position + 1
        members.append(sentence)
    if members:
        yield StoredPassage.of(Passage(()), position, members)


def _stretch(line: int) -> int:
    return (line - 1) // _STRETCH_LINES


def _in_order(document: str, on_line: list[Sentence]) -> list[Sentence]:
    if not 1 < len(on_line) <= _MOST_ON_A_LINE:
        return sorted(on_line)
    return sorted(on_line, key=lambda s: (_place_on_line(document, s, len(on_line)) or 0, s.key))


def _place_on_line(document: str, sentence: Sentence, most: int) -> int | None:
    """Format 1 recorded it only in the sentence's key."""
    key, text, _, line = sentence[:4]
    return next((n for n in range(most) if content_key(document, line, n, text) == key), None)


def _corpus(transaction: Transaction, key: str) -> Corpus:
    return Corpus(**transaction.run("read/corpora", keys=[key])[0])


def _describe_corpora(transaction: Transaction, cursor: str) -> str | None:
    for row in transaction.run("migrate/next_corpus"):
        version = content_key(row["backend"], row["documents"])[:12]  # as its graphs recorded it
        files = len(row["documents"])
        transaction.run("migrate/corpus", corpus=row["key"], version=version, files=files)
        return str(row["key"])
    return None


def _make_passages(transaction: Transaction, cursor: str) -> str | None:
    """The cursor is a document, the last line done in it, and its count of passages."""
    first, line, count = cursor.split() if cursor else ("", "0", "0")
    documents = transaction.run("migrate/next_documents", first=first, limit=_DOCUMENTS_AT_ONCE)
    room = _SENTENCES_AT_ONCE
    for document in (row for row in documents if row["due"]):
        key = document["key"]
        after, position = (int(line), int(count)) if key == first else (0, 0)
        rows = transaction.run(
            "migrate/next_sentences", document=key, after=after, limit=room, stretch=_STRETCH_LINES
        )
        sentences = (Sentence(**row, edition=key) for row in rows)
        passages = list(into_passages(key, sentences, position))
        write_passages(transaction, _corpus(transaction, document["corpus"]), passages, draft=False)
        room -= len(rows)
        if room <= 0:
            return f"{key} {passages[-1].sentences[-1].line} {position + len(passages)}"
    return f"{documents[-1]['key']}. 0 0" if documents else None  # just past the last key


def _link_cited(transaction: Transaction, cursor: str) -> str | None:
    """Format 1 stored what it retrieved from Elasticsearch without saying whose it was."""
    graphs = transaction.run("migrate/next_cited", after=cursor, limit=_GRAPHS_AT_ONCE)
    cited: dict[str, set[Sentence]] = defaultdict(set)
    for graph in (graph for graph in graphs if graph["sentences"]):
        cited[graph["corpus"]].update(Sentence(*fields) for fields in graph["sentences"])
    for corpus, sentences in cited.items():
        by_name = defaultdict(list)
        for row in transaction.run("read/documents", corpus=corpus, unless=None):
            by_name[PurePath(row["document"]["path"]).name].append(row["document"])
        held = [
            sentence._replace(edition=document["kg_key"])
            for sentence in sorted(sentences)
            for document in by_name[PurePath(sentence.source).name]
            if PurePath(document["path"]).as_posix().endswith(sentence.source)
            and _place_on_line(document["kg_key"], sentence, _MOST_ON_A_LINE) is not None
        ]
        hold_sentences(transaction, _corpus(transaction, corpus), held)
    return graphs[-1]["key"] if graphs else None


STEPS = [
    schema("passages"),
    batches("describe-corpora", _describe_corpora),
    batches("link-cited-sentences", _link_cited),
    batches("make-passages", _make_passages),
]
