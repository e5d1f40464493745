"""Searching a corpus along paths through its graph."""

import re
from collections.abc import Iterable, Iterator

from kgstore.core.errors import ChangedError
from kgstore.corpus.encoders import with_encoder
from kgstore.corpus.index import open_index
from kgstore.extraction.entities.forms import form_of
from kgstore.extraction.extractor import versioned
from kgstore.language import english
from kgstore.language.words import stems
from kgstore.store import walk as queries
from kgstore.store.corpus import require_corpus
from kgstore.store.database import Database, Row
from kgstore.store.walk import Name, Wording
from kgstore.values.options import CorpusOptions
from kgstore.values.walk import MARGINAL, Excerpt, Walk, WalkWeights

CANDIDATES = 500
_MOST_STEMS = 64
_MOST_WORDS, _NAME_WORDS = 120, 12
_WORD = re.compile(r"[^\s,?\"“”()`]+")


class Walker:
    """For the corpus as it is now. It only reads: what is not extracted cannot be found."""

    def __init__(self, database: Database, options: CorpusOptions) -> None:
        self.corpus = corpus = require_corpus(database, options.corpus)
        self._database = database
        self._index = open_index(database, corpus)
        self._options = with_encoder(database, corpus, options)
        self._extractor = versioned(options.extractor)

    def parameters(self, question: str, weights: WalkWeights, top: int) -> Row:
        from kgstore.models.encoder import using_encoder

        with using_encoder(self._options, self._options.encoder) as encoder:
            vector = encoder.encode([question])[0].tolist()
        asked = wording(question, vector)
        found = self._index.candidates(asked.stems, vector, max(CANDIDATES, top))
        return queries.query_parameters(self.corpus, self._extractor, asked, weights, top, found)

    def walk(
        self,
        question: str,
        method: str = MARGINAL,
        weights: WalkWeights | None = None,
        top: int = 10,
    ) -> Walk:
        parameters = self.parameters(question, weights or WalkWeights(), top)
        return queries.run_walk(self._database, method, parameters)

    def excerpts(self, keys: Iterable[str]) -> dict[str, Excerpt]:
        wanted = set(keys)
        found = queries.read_excerpts(self._database, self._extractor, wanted)
        if found.keys() < wanted:
            raise ChangedError(f"The corpus {self.corpus.name!r} keeps changing. Ask again.")
        return found


def wording(question: str, vector: list[float]) -> Wording:
    distinct = list(dict.fromkeys(reversed(stems(question))))[:_MOST_STEMS]
    return Wording(distinct[::-1], list(_names(question)), vector)


def _names(question: str) -> Iterator[Name]:
    """Every run of words. The corpus's entities decide which are names."""
    words = list(_WORD.finditer(question))[-_MOST_WORDS:]
    for place, first in enumerate(words):
        if first[0] in english.FUNCTION_WORDS:
            continue
        for last in words[place : place + _NAME_WORDS]:
            if last[0] not in english.FUNCTION_WORDS:
                text = question[first.start() : last.end()].rstrip(".:;")
                # People often type names in lower case.
                for form in {form_of(text), form_of(text.title() if text.islower() else text)}:
                    yield Name(form, first.start(), first.start() + len(text), stems(text))
