"""Searching a corpus along paths through its graph."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kgstore.core.errors import ChangedError
from kgstore.corpus.encoders import with_encoder
from kgstore.corpus.index import open_index
from kgstore.corpus.shortlisting import shortlist
from kgstore.extraction.extractor import versioned
from kgstore.language import english
from kgstore.language.forms import form_of
from kgstore.language.words import spaced, stems
from kgstore.store import walk as queries
from kgstore.store.corpus import require_corpus
from kgstore.store.database import Database, Row
from kgstore.store.walk import Name, Wording
from kgstore.values.options import CorpusOptions
from kgstore.values.walk import MARGINAL, Excerpt, Focus, Walk, WalkWeights

_EARLIER = 0.25
_MOST_STEMS = 64
_MOST_WORDS, _NAME_WORDS = 120, 12
_WORD = re.compile(r"[^\s,?\"“”()`]+")


class Walker:
    """For the corpus as it is now. It only reads: what is not extracted cannot be found."""

    def __init__(self, database: Database, options: CorpusOptions) -> None:
        self.corpus = corpus = require_corpus(database, options.corpus)
        self.database = database
        self.index = open_index(database, corpus)
        self.options = with_encoder(database, corpus, options)
        self._extractor = versioned(options.extractor)

    def parameters(
        self,
        question: str,
        weights: WalkWeights,
        top: int,
        focus: Focus | None = None,
        *,
        earlier: str = "",
        among: Sequence[str] | None = None,
    ) -> Row:
        """The question leans a little towards an `earlier` one, and is asked `among` these."""
        from kgstore.models.encoder import using_encoder

        focus = focus or Focus()
        with using_encoder(self.options, self.options.encoder) as encoder:
            vector, *before = encoder.encode([spaced(t) for t in (question, earlier) if t])
        asked = wording(question, (vector + _EARLIER * sum(before)).tolist())
        found = shortlist(self.database, self.corpus, asked, focus, weights, among)
        return queries.query_parameters(
            self.corpus, self._extractor, asked, weights, top, found, focus
        )

    def walk(
        self,
        question: str,
        method: str = MARGINAL,
        weights: WalkWeights | None = None,
        top: int = 10,
        focus: Focus | None = None,
    ) -> Walk:
        parameters = self.parameters(question, weights or WalkWeights(), top, focus)
        return queries.run_walk(self.database, method, parameters)

    def excerpts(self, keys: Iterable[str]) -> dict[str, Excerpt]:
        wanted = set(keys)
        found = queries.read_excerpts(self.database, self._extractor, wanted)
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
