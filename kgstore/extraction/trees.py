"""Parsing sentences, and again those in which the parser missed a verb."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from threadpoolctl import ThreadpoolController

from kgstore.extraction.missed_verbs import is_verb_now, missed_verb
from kgstore.extraction.syntax import parser
from kgstore.extraction.tokens import Wording, wording_of

_REPAIRS = 3
_COLUMNS: list[int | str] = ["TAG", "DEP", "HEAD"]


def parse(sentences: Sequence[str]) -> list[Doc]:
    """The Docs have `tag_`, `dep_` and `head`, but no `pos_`, lemmas or entities."""
    # Between the parser's small products, further threads would only spin.
    with parser() as nlp, _numpy_threads().limit(limits=1):
        wordings = [wording_of(sentence, nlp) for sentence in sentences]
        docs = dict(enumerate(_parsed(nlp, wordings)))
        tried = dict(docs)
        for _ in range(_REPAIRS):
            verbs = {n: _show_missed_verb(nlp, doc, wordings[n]) for n, doc in tried.items()}
            places = {n: place for n, place in verbs.items() if place is not None}
            tried = dict(zip(places, _parsed(nlp, [wordings[n] for n in places]), strict=True))
            docs.update((n, doc) for n, doc in tried.items() if is_verb_now(doc[places[n]]))
    return [_in_own_words(docs[n], wording) for n, wording in enumerate(wordings)]


@cache
def _numpy_threads() -> Any:
    return ThreadpoolController().select(internal_api="openblas")


def _parsed(nlp: Language, wordings: Sequence[Wording]) -> list[Doc]:
    docs = []
    for wording in wordings:
        places = _shown_places(wording)
        # Each keeps the space that comes before the next word shown.
        spaces = [wording.spaces[n - 1] for n in [*places, len(wording.words)][1:]]
        words = [wording.shown[n] for n in places]
        # Or the parser may cut a sentence in two, and lose what joins the halves.
        starts: list[bool | int | None] = [True] if words else []
        starts += [None if before in (".", "?", "!") else False for before in words[:-1]]
        docs.append(Doc(nlp.vocab, words, spaces, sent_starts=starts))
    # The ruler takes a quarter of the time, and the fine tags say all that is needed.
    return list(nlp.pipe(docs, batch_size=128, disable=["attribute_ruler"]))


def _shown_places(wording: Wording) -> list[int]:
    return [n for n, word in enumerate(wording.shown) if word]


def _show_missed_verb(nlp: Language, doc: Doc, wording: Wording) -> int | None:
    """Changes the wording, and returns the verb's place in `doc`."""
    places = _shown_places(wording)
    found = missed_verb(nlp, doc, [wording.words[n - 1].lower() if n else "" for n in places])
    if found is None:
        return None
    wording.shown[places[found.place]] = found.stand_in
    return found.place


def _in_own_words(parsed: Doc, wording: Wording) -> Doc:
    if wording.shown == wording.words:
        return parsed
    strings, places = parsed.vocab.strings, _shown_places(wording)
    rows: Any = np.zeros((len(wording.words), 3), np.uint64)
    rows[places] = parsed.to_array(_COLUMNS)
    heads = {place: places[token.head.i] for place, token in zip(places, parsed, strict=True)}
    for n, word in enumerate(wording.words):
        if not wording.shown[n]:
            heads[n] = min(
                places, key=lambda p: (p < n if n in wording.opening else p > n, abs(p - n))
            )
            tag, role = ("RB", "dep") if any(map(str.isalpha, word)) else (",", "punct")
            rows[n, :2] = strings.add(tag), strings.add(role)
    rows[:, 2] = np.array([heads[n] - n for n in range(len(rows))]).astype(np.uint64)
    return Doc(parsed.vocab, wording.words, wording.spaces).from_array(_COLUMNS, rows)
