"""Elasticsearch as the search back end, for corpora too large to keep in Neo4j."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import Stemmer

from kgstore.core.errors import StoreError
from kgstore.core.progress import log
from kgstore.core.streams import batched
from kgstore.corpus.elastic_client import (
    EDITIONS_AT_ONCE,
    ForbiddenError,
    Json,
    Requests,
    connect,
    errors,
)
from kgstore.language.words import Clauses, can_support, identifiers, indexed_words, search_words
from kgstore.store.connections import Connections
from kgstore.store.corpus import Corpus, Document, current_editions, mark_reindexed
from kgstore.store.database import Database
from kgstore.store.drafts import drafts
from kgstore.store.migrations.corpus import into_passages
from kgstore.values.documents import Layout, Sentence, StoredPassage
from kgstore.values.science import Support

_SENTENCES_A_PASSAGE = 2**20
_PROPERTIES: dict[str, Json] = {
    "document": {"type": "keyword"},  # its edition
    "order": {"type": "long", "index": False},
    # Stemmed here, since not every distribution of the server has a stemmer.
    "stems": {"type": "text", "analyzer": "whitespace", "index_options": "freqs"},
}


class ElasticIndex:
    """Holds drafts beside published editions. Neo4j alone knows which is which."""

    def __init__(self, database: Database, corpus: Corpus) -> None:
        self.database = database
        self.corpus = corpus
        name, connections = f"kgstore-{corpus.index}", database.login.connections
        lost = (
            f"This Elasticsearch has no index for the corpus {corpus.name!r}. Check "
            f"ELASTICSEARCH_URL; or run `kgstore corpus remove --all --corpus {corpus.name}`, and "
            "add the corpus again."
        )
        client = connect(connections)
        self._sentences = Requests(client, connections, name, lost)
        # Format 2 kept a copy of the passages' words, which no removal may leave behind.
        self._passages = Requests(client, connections, f"{name}-passages", lost)
        self._outdated = corpus.outdated

    def create(self) -> None:
        sentences = self._sentences
        if sentences.exists():
            with sentences.errors():
                sentences.client.indices.put_mapping(index=sentences.name, properties=_PROPERTIES)
        elif self.corpus.sentences:
            raise StoreError(sentences.lost)
        else:
            sentences.create(_PROPERTIES, unstored=["stems"])

    def drop(self) -> None:
        self._passages.drop()
        self._sentences.drop()

    def add(self, passages: Sequence[StoredPassage]) -> None:
        stemmer = _stemmer()
        self._sentences.bulk(
            action for passage in passages for action in _actions(passage, stemmer)
        )

    def remove(self, editions: Sequence[str]) -> None:
        self._passages.drop()
        self._sentences.remove(editions)

    def commit(self) -> None:
        self._sentences.refresh()

    def search(self, queries: Sequence[Clauses], limit: int) -> list[list[Support]]:
        if self._outdated:
            self._reindex()
        hidden: set[str] = set()
        while True:
            found = self._search(queries, limit, hidden)
            editions = {hit.sentence.edition for hits in found for hit in hits}
            names = current_editions(self.database, editions)
            if not (strangers := editions - names.keys()):
                return [
                    [Support(_named(h.sentence, names), h.score) for h in hits] for hits in found
                ]
            hidden = {*hidden, *strangers, *drafts(self.database, self.corpus).values()}
            hidden -= current_editions(self.database, hidden).keys()

    def passages(self, document: Document) -> Iterator[StoredPassage]:
        query = {"query": {"term": {"document": document.edition}}}

        def sentence(hit: Json) -> Sentence:
            return _named(_sentence(hit), {document.edition: document.source})

        if document.edition == document.key:  # format 1 stored neither passages nor an order
            yield from into_passages(document.key, map(sentence, self._sentences.scan(query)), 0)
            return
        hits = self._sentences.scan({**query, "sort": "order"}, preserve_order=True)
        for position, group in groupby(hits, lambda hit: hit["sort"][0] // _SENTENCES_A_PASSAGE):
            members = list(group)
            if opening := members[0]["_source"].get("opens"):  # or it is being deleted
                sentences = tuple(map(sentence, members))
                yield StoredPassage(position=position, sentences=sentences, **opening)

    def _search(
        self, queries: Sequence[Clauses], limit: int, hidden: set[str]
    ) -> list[list[Support]]:
        stemmer = _stemmer()
        without = [{"terms": {"document": some}} for some in batched(hidden, EDITIONS_AT_ONCE)]
        musts = ([_any_of(clause, stemmer) for clause in query] for query in queries)
        found = self._sentences.search(
            {"query": {"bool": {"must": must, "must_not": without}}, "size": limit}
            for must in musts
        )
        return [[Support(_sentence(hit), hit["_score"]) for hit in hits] for hits in found]

    def _reindex(self) -> None:
        """The part of the migration from format 1 that has to wait for this server."""
        stemmer = _stemmer()

        def updates() -> Iterator[Json]:
            for hit in self._sentences.scan(
                {"query": {"bool": {"must_not": {"exists": {"field": "order"}}}}}
            ):
                text = hit["_source"]["text"]
                if identifiers(text) or not can_support(text):
                    stems = " ".join(stemmer.stemWords(search_words(text) + identifiers(text)))
                    yield {"_op_type": "update", "_id": hit["_id"], "doc": {"stems": stems}}

        log.info("Bringing the index of the corpus %r up to date.", self.corpus.name)
        try:
            # 409: another process was quicker.
            self._sentences.bulk(updates(), ignore_status=(404, 409))
            self.commit()
            mark_reindexed(self.database, self.corpus)
        except ForbiddenError:
            log.warning(
                "This login cannot update the index of the corpus %r, so its long and negated "
                "sentences are not searched. One search with write access mends that.",
                self.corpus.name,
            )
        self._outdated = False


def health(connections: Connections | None = None) -> str:
    connections = connections or Connections().completed()
    with errors(connections):
        return str(connect(connections).cluster.health()["status"])


def _stemmer() -> Stemmer.Stemmer:
    """Porter's, as Lucene's English analyzer has. Threads cannot share one."""
    return Stemmer.Stemmer("porter")


def _actions(passage: StoredPassage, stemmer: Stemmer.Stemmer) -> Iterator[Json]:
    pairs = zip(passage.sentences, indexed_words(passage), strict=True)
    for number, (sentence, words) in enumerate(pairs):
        fields = {name: value for name, value in sentence._asdict().items() if value}
        fields["document"] = fields.pop("edition")
        if sentence.layout:
            fields["layout"] = sentence.layout.properties()
        fields["order"] = passage.position * _SENTENCES_A_PASSAGE + number
        fields["stems"] = " ".join(stemmer.stemWords(words))
        if number == 0:
            names = ("key", "title", "heading", "page", "record", "extras")
            fields["opens"] = {name: getattr(passage, name) for name in names}
        yield {"_id": f"{sentence.edition}.{sentence.key}", "_source": fields}


def _sentence(hit: Json) -> Sentence:
    stored = {"key": hit["_id"], "line": 0, **hit["_source"]}
    fields = {name: stored[name] for name in Sentence._fields if name in stored}
    fields["layout"] = Layout.of(fields.get("layout", {}))
    return Sentence(**fields, edition=stored["document"])


def _named(sentence: Sentence, names: Mapping[str, str]) -> Sentence:
    """Neo4j has its document's name, which an upgrade may have changed."""
    return sentence._replace(source=names[sentence.edition])


def _any_of(clause: Sequence[tuple[str, float]], stemmer: Stemmer.Stemmer) -> Json:
    stems: dict[float, list[str]] = {}
    for word, weight in clause:
        stems.setdefault(weight, []).append(stemmer.stemWord(word))
    matches = [{"query": " ".join(some), "boost": weight} for weight, some in stems.items()]
    return {"bool": {"should": [{"match": {"stems": match}} for match in matches]}}
