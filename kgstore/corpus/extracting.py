"""Building the graph of a corpus: tuples, entities and vectors, for what lacks them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from kgstore.core.background import Background, alongside
from kgstore.core.progress import bar, log
from kgstore.core.streams import batched
from kgstore.corpus.encoders import with_encoder
from kgstore.corpus.index import open_index
from kgstore.corpus.passage_reading import Parsed, facts_of, parse_passages, tuples_of
from kgstore.corpus.relating import relate
from kgstore.corpus.settling import settle
from kgstore.extraction import syntax
from kgstore.extraction.entities import finder
from kgstore.extraction.extractor import versioned
from kgstore.language.words import spaced, stems
from kgstore.models import source
from kgstore.store import extracted, passage_search
from kgstore.store.corpus import Corpus, Document, documents, require_corpus
from kgstore.store.database import Database
from kgstore.store.extracted import ExtractionVersions, Indexed, Needs, PassageFacts
from kgstore.store.sections import outline_stored
from kgstore.store.tuples import Extractions, unextracted
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.layout import body
from kgstore.values.options import CorpusOptions

_PASSAGES_AT_ONCE = 128
_PASSAGES_A_REPORT = 16
_FEW_SENTENCES = 300
_TUPLES_AT_ONCE = 1000

OnProgress = Callable[[int, int], object]
"""Is told the sentences that are done, and their total."""
PassageBatch = list[tuple[str, StoredPassage, Needs]]
"""Passages that are read together, each with its document's key and what it lacks."""


class BatchResult(NamedTuple):
    readings: dict[str, PassageFacts]
    vectors: dict[str, Indexed]


Reader = Callable[[Iterator[PassageBatch]], Iterable[tuple[PassageBatch, BatchResult]]]
"""Runs `read_batch` on each, anywhere and in any order."""


def read_batch(options: CorpusOptions, batch: PassageBatch) -> BatchResult:
    """All the models' work. It needs no store."""
    unread = {key for *_, need in batch for key in need.sentences}
    to_read = [(document, passage) for document, passage, need in batch if need.entities]
    texts = {
        passage.key: "\n".join(filter(None, (passage.title, passage.heading, body(passage))))
        for _, passage, need in batch
        if need.vector
    }

    def parse() -> list[Parsed]:
        return parse_passages(options.extractor, to_read, unread) if to_read else []

    if not texts:
        return BatchResult(facts_of(options, parse()), {})
    from kgstore.models.encoder import using_encoder

    with using_encoder(options, options.encoder) as encoder:
        embed = partial(encoder.encode_whole, list(map(spaced, texts.values())))
        parsed, vectors = alongside(parse, embed)
    read = facts_of(options, parsed) if parsed else {}
    indexed = map(Indexed, vectors.tolist(), map(stems, texts.values()))
    return BatchResult(read, dict(zip(texts, indexed, strict=True)))


def extract_corpus(
    database: Database,
    options: CorpusOptions,
    *,
    tuple_vectors: bool = False,
    on_progress: OnProgress | None = None,
    reader: Reader | None = None,
) -> int:
    """Give each passage what it lacks. Returns how many sentences the extractor read."""
    corpus = require_corpus(database, options.corpus)
    waiting = unextracted_documents(database, corpus, options)
    _prepare(database, corpus, options)
    read = _extract(database, corpus, options, waiting, on_progress, reader) if waiting else 0
    _finish(database, corpus, options)
    if tuple_vectors:
        _embed_tuples(database, options, documents(database, corpus))
    return read


def extract_few(
    database: Database, options: CorpusOptions, *, on_progress: OnProgress | None = None
) -> None:
    """Only the shortest documents, which take seconds."""
    corpus = require_corpus(database, options.corpus)
    waiting = sorted(unextracted_documents(database, corpus, options), key=lambda d: d.sentences)
    few = sum(total <= _FEW_SENTENCES for total in accumulate(d.sentences for d in waiting))
    if few:
        _prepare(database, corpus, options)
        _extract(database, corpus, options, waiting[:few], on_progress, None)
    if left := len(waiting) - few:
        log.warning("%d document(s) are not indexed in full yet. Ask again later.", left)
    else:
        _finish(database, corpus, options)


def extraction_versions(options: CorpusOptions) -> ExtractionVersions:
    extractor, encoder = versioned(options.extractor), source.encoder(options.encoder)
    return ExtractionVersions(
        extractor,
        f"entities@{finder.VERSION}+{syntax.identity()}, {extractor}",
        f"{encoder.name}@{encoder.digest[:12]}, whole, words@2",
    )


def new_tuples(database: Database, extractor: str, sentences: Sequence[Sentence]) -> Extractions:
    """The tuples of those sentences that this extractor has not read yet."""
    return tuples_of(extractor, unextracted(database, sentences, versioned(extractor)))


def unextracted_documents(
    database: Database, corpus: Corpus, options: CorpusOptions
) -> list[Document]:
    versions = extraction_versions(with_encoder(database, corpus, options))
    return documents(database, corpus, unless_read_by=list(versions))


def _prepare(database: Database, corpus: Corpus, options: CorpusOptions) -> None:
    """A large corpus gets its indexes first, so that it can be asked meanwhile."""
    if passage_search.is_large(corpus) and not corpus.indexed:
        from kgstore.models.encoder import using_encoder

        with using_encoder(options, with_encoder(database, corpus, options).encoder) as encoder:
            (vector,) = encoder.encode([""])
        passage_search.make_indexes(database, corpus, len(vector))


def _finish(database: Database, corpus: Corpus, options: CorpusOptions) -> None:
    versions = extraction_versions(with_encoder(database, corpus, options))
    if corpus.extracted_by != list(versions):
        extracted.mark_corpus(database, corpus, versions)


def _extract(
    database: Database,
    corpus: Corpus,
    options: CorpusOptions,
    waiting: Sequence[Document],
    on_progress: OnProgress | None,
    reader: Reader | None,
) -> int:
    options = with_encoder(database, corpus, options, record=True)
    index, versions, read, done = open_index(database, corpus), extraction_versions(options), 0, 0
    total = sum(document.sentences for document in waiting)

    def count(passages: Iterable[StoredPassage]) -> None:
        nonlocal done
        done += sum(len(passage.sentences) for passage in passages)
        progress.update(done - progress.n)
        if on_progress:
            on_progress(done, total)

    def batches() -> Iterator[PassageBatch]:
        passages = ((d.key, passage) for d in waiting for passage in index.passages(d))
        for some in batched(passages, _PASSAGES_A_REPORT if on_progress else _PASSAGES_AT_ONCE):
            needs = extracted.needs_of(database, [passage for _, passage in some], versions)
            rows = [(*placed, need) for placed, need in zip(some, needs, strict=True)]
            if whole := [p for _, p, need in rows if not (need.entities or need.vector)]:
                count(whole)
            if lacking := [(d, p, need) for d, p, need in rows if need.entities or need.vector]:
                yield lacking

    def write(passages: list[StoredPassage], found: BatchResult) -> None:
        nonlocal read
        read += extracted.write_passages(database, corpus, versions, passages, *found)

    with bar("Extracting", total, "sentence") as progress, Background() as writer:
        results = (
            reader(batches())
            if reader
            else ((batch, read_batch(options, batch)) for batch in batches())
        )
        for batch, found in results:
            passages = [passage for _, passage, _ in batch]
            writer.run(partial(write, passages, found))
            count(passages)
    if corpus.backend != "neo4j":  # its passages have only now come to Neo4j
        for some in batched(waiting, _PASSAGES_AT_ONCE):
            database.transact(partial(outline_stored, keys=[d.key for d in some]))
        database.transact(partial(relate, corpus=corpus))
    settle(database, corpus)
    for some in batched(waiting, _PASSAGES_AT_ONCE):
        extracted.mark_documents(database, corpus, some, versions)
    return read


def _embed_tuples(database: Database, options: CorpusOptions, stored: Sequence[Document]) -> None:
    from kgstore.models.encoder import using_encoder

    lacking = (row for d in stored for row in extracted.tuples_without_vectors(database, d.key))
    with bar("Embedding", None, "tuple") as progress, Background() as writer:
        for batch in batched(lacking, _TUPLES_AT_ONCE):
            with using_encoder(options) as encoder:
                vectors = encoder.encode_tuples([text for _, text in batch]).tolist()
            rows = [(key, vector) for (key, _), vector in zip(batch, vectors, strict=True)]
            writer.run(partial(extracted.write_tuple_vectors, database, rows))
            progress.update(len(batch))
