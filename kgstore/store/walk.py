"""Running the walk. No score is computed here: rows only become values."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgstore.core.errors import MissingError
from kgstore.store.corpus import Corpus
from kgstore.store.database import Database, Row
from kgstore.store.entities import Home
from kgstore.store.extracted import padded
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.walk import DIRECT, MARGINAL, MAX, Excerpt, Route, Stride, Walk, WalkWeights

_ROOT_LETTERS = 5  # "directed" and "director" have different stems
_DIRECT_PASSAGES = _ROUTES = 20
SAMPLED_SENTENCES = 6000
_SAMPLE_DIGITS = 8


class Name(NamedTuple):
    """A run of the question's words that may be an entity."""

    form: str
    start: int
    end: int
    stems: Sequence[str]


class Wording(NamedTuple):
    stems: Sequence[str]
    names: Sequence[Name]
    vector: list[float]


def query_name(method: str) -> str:
    return "reason/walk/direct" if method == DIRECT else "reason/walk/paths"


def query_parameters(
    corpus: Corpus,
    extractor: str,
    wording: Wording,
    weights: WalkWeights,
    top: int,
    candidates: Sequence[str] = (),
) -> Row:
    """With no `candidates`, every passage competes."""
    home, places = Home(corpus.name, corpus.backend), {s: n for n, s in enumerate(wording.stems)}
    names = [
        {
            "key": home.key(form),
            "start": start,
            "end": end,
            "words": sorted({places[stem] for stem in stems if stem in places}),
        }
        for form, start, end, stems in wording.names
    ]
    return {
        **weights._asdict(),
        "beta": list(map(float, weights.beta)),
        "first": max(weights.first, top),
        "direct_passages": max(_DIRECT_PASSAGES, top),
        "paths": _ROUTES,
        "corpus": corpus.key,
        "extractor": extractor,
        "words": list(map(padded, wording.stems)),
        "roots": list(dict.fromkeys(f" {stem[:_ROOT_LETTERS]}" for stem in wording.stems)),
        "names": names,
        "vector": wording.vector,
        "candidates": sorted(set(candidates)) or None,
        "sample": _sample(corpus) if candidates else {"below": "", "share": 1.0},
    }


def _sample(corpus: Corpus) -> Row:
    """The passages whose keys are `below` this are that `share` of them all."""
    keys = 16**_SAMPLE_DIGITS
    taken = keys * SAMPLED_SENTENCES // max(1, corpus.sentences)
    if taken >= keys:
        return {"below": "g", "share": 1.0}
    return {"below": f"{taken:0{_SAMPLE_DIGITS}x}", "share": taken / keys}


def run_walk(database: Database, method: str, parameters: Row) -> Walk:
    row = next(iter(database.read(query_name(method), **parameters)), None)
    if row is None:
        raise MissingError("The corpus has no indexed passage. Run `kgstore corpus extract`.")
    scores = {DIRECT: {found["key"]: found["score"] for found in row["direct"]}}
    for name in (MARGINAL, MAX):
        ranked = sorted(row["walked"], key=lambda found: -found[name])
        scores[name] = {found["key"]: found[name] for found in ranked}
    routes = [Route(p["share"], tuple(Stride(**s) for s in p["steps"])) for p in row["paths"]]
    if method == DIRECT:
        routes = [Route(d["score"], (Stride(d["key"], d["scores"]),)) for d in row["direct"]]
    idf = dict(zip(map(str.strip, parameters["words"]), row["idf"], strict=True))
    return Walk(scores, routes, idf, [(start, end) for start, end in row["names"]])


def read_excerpts(database: Database, extractor: str, keys: Iterable[str]) -> dict[str, Excerpt]:
    """Without those that have left their corpus."""
    excerpts = {}
    for row in database.read("read/excerpts", keys=list(set(keys)), extractor=extractor):
        parts = row.pop("sentences")
        passage = StoredPassage(**row, sentences=tuple(Sentence.of(fields) for fields, _ in parts))
        if parts:
            excerpts[passage.key] = Excerpt(passage, {s[0]: sorted(found) for s, found in parts})
    return excerpts
