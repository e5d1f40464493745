"""Running the walk. No score is computed here: rows only become values."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from kgstore.language.dates import checked_date
from kgstore.store.corpus import Corpus
from kgstore.store.database import Database, Row
from kgstore.store.entities import Home
from kgstore.store.extracted import padded
from kgstore.values.documents import Sentence, StoredPassage
from kgstore.values.fields import property_name
from kgstore.values.filters import Filters, plain_pattern
from kgstore.values.walk import (
    DIRECT,
    MARGINAL,
    MAX,
    OWN,
    Candidate,
    Excerpt,
    Focus,
    RankWeights,
    Route,
    Shortlist,
    Stride,
    Walk,
    WalkWeights,
)

_ROOT_LETTERS = 5  # "directed" and "director" have different stems
_DIRECT_PASSAGES, _ROUTES = 30, 60
_REACH = 2
EDGES = ("section", "link", "version")
_GLOB = {"*": ".*", "?": "."}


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


def query_name(method: str, parameters: Row) -> str:
    """The usual one has no step to spare, since each adds seconds to its compiling."""
    if method == DIRECT:
        return "reason/walk/direct"
    is_usual = len(parameters["beta"]) <= len(WalkWeights().beta)
    return "reason/walk/paths" if is_usual else "reason/walk/long-paths"


def query_parameters(
    corpus: Corpus,
    extractor: str,
    wording: Wording,
    weights: WalkWeights,
    top: int,
    shortlist: Shortlist,
    focus: Focus = Focus(),  # noqa: B008 (immutable)
) -> Row:
    home, places = Home(corpus.name, corpus.backend), {s: n for n, s in enumerate(wording.stems)}
    names = [
        {
            "key": home.key(form),
            "joined": home.name_key(form),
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
        "standing": {key: list(scores) for key, scores in focus.standing.items()},
        "stated": {"dates": list(focus.dates)},
        **filter_parameters(focus.filters),
        "shortlist": shortlist.keys,
        "statistics": {**shortlist.statistics._asdict(), "best": shortlist.best},
    }


def filter_parameters(filters: Filters) -> Row:
    """A pattern matches whole parts of a name. A field may list values between commas.
    They are one map, since Neo4j compiles a query anew when a parameter changes its type."""
    globs = (
        f"{_literal(p)}|{''.join(_GLOB.get(c) or _literal(c) for c in re.sub(r'[*]+', '*', p))}"
        for p in map(plain_pattern, filters.source)
    )
    given = {
        "source": f"(?ius)(?:.*/)?(?:{'|'.join(globs)})(?:/.*)?" if filters.source else None,
        "where": [
            [property_name(name), rf"(?ius)(?:.*,)?\s*{_literal(value)}\s*(?:,.*)?"]
            for name, value in filters.where
        ],
        "since": checked_date("since", filters.since),
        "until": checked_date("until", filters.until),
    }
    return {"filters": given}


def _literal(text: str) -> str:
    """For Java's regular expressions."""
    return "".join(c if c.isalnum() else f"\\x{{{ord(c):x}}}" for c in text)


def phrase(stem: str) -> str:
    """For Lucene, in which it is then no syntax."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", stem) + '"'


def run_walk(database: Database, method: str, parameters: Row) -> Walk:
    if not parameters["shortlist"]:
        return Walk({method: {} for method in (DIRECT, MARGINAL, MAX)}, [], {}, [])
    (row,) = database.read(query_name(method, parameters), **parameters)
    scores = {
        DIRECT: {found["key"]: found["score"] for found in row["direct"]},
        **_walked(row["walked"]),
    }
    routes = [
        Route(path["share"], tuple(Stride(**step) for step in path["steps"]), path["onward"])
        for path in row["paths"]
    ]
    if method == DIRECT:
        routes = [Route(d["score"], (Stride(d["key"], d["scores"]),)) for d in row["direct"]]
    stems = list(map(str.strip, parameters["words"]))
    starts = {start["key"]: _candidate(start, direct=False) for start in row["starts"]}
    candidates = [
        _candidate(starts.pop(found["key"])._asdict() if found["key"] in starts else found)
        for found in row["direct"]
    ]
    return Walk(
        scores,
        routes,
        dict(zip(stems, parameters["statistics"]["idf"], strict=True)),
        [(start, end) for start, end in row["names"]],
        frozenset(stems[place] for place in parameters["statistics"]["absent"]),
        [*candidates, *starts.values()],
    )


def run_structure(
    database: Database, parameters: Row, anchors: Sequence[Row], stored: bool
) -> list[Candidate]:
    """The likeliest first. An anchor has its `key`, its `share`, and the keys that it `leads_to`.
    With `stored`, it also leads along the graph's edges."""
    rows = database.read(
        "reason/walk/structure",
        **parameters,
        anchors=anchors,
        edges=[*EDGES * stored, "given"],
        reach=_REACH,
    )
    return [_candidate(row, direct=False) for row in rows]


def run_ranking(
    database: Database, passages: Sequence[Candidate], routes: Sequence[Route]
) -> tuple[dict[str, dict[str, float]], list[Route]]:
    """The shares by method and as `own`, which is without steps; and the routes, ranked anew."""
    weights, longer = RankWeights(), [route for route in routes if len(route.strides) > 1]
    walked, direct = database.read(
        "reason/rank",
        **weights._asdict(),
        passages=[passage._asdict() for passage in passages],
        routes=[{"passages": [s.passage for s in r.strides], "onward": r.onward} for r in longer],
    )
    own = {found["key"]: found["own"] for found in walked["passages"] if found["own"]}
    scores = _walked(walked["passages"]) | {
        DIRECT: {found["key"]: found["own"] for found in direct["passages"]},
        OWN: dict(sorted(own.items(), key=lambda pair: -pair[1])),
    }
    first = {p.key: Stride(p.key, p.scores) for p in passages if p.key in own}
    shorter = [Route(0.0, (stride,)) for stride in first.values()]
    longer = [route._replace(onward=weights.steps * route.onward) for route in longer]
    ranked = [
        Route(own[key] * onward / walked["total"], (first[key], *strides[1:]), onward)
        for _, strides, onward in (*shorter, *longer)
        if (key := strides[0].passage) in own and all(s.passage in scores[MAX] for s in strides)
    ]
    return scores, sorted(ranked, key=lambda route: -route.share)


def _walked(rows: Sequence[Row]) -> dict[str, dict[str, float]]:
    return {
        name: {found["key"]: found[name] for found in sorted(rows, key=lambda row: -row[name])}
        for name in (MARGINAL, MAX)
    }


def _candidate(row: Mapping[str, Any], *, direct: bool = True) -> Candidate:
    return Candidate(row["key"], row["wording"] or row["key"], row["scores"], direct)


def named_documents(
    database: Database, corpus: Corpus, words: Collection[str], names: Collection[str]
) -> list[Row]:
    """Each has the stems that are in its `name`, and those of the names in its `opening`."""
    stems = {"words": list(map(padded, words)), "names": list(map(padded, names))}
    sought = [*(f"words:{phrase(w)}" for w in words), *(f"opening:{phrase(n)}" for n in names)]
    query = " ".join(sought) or phrase("")
    (row,) = database.read("read/named_documents", corpus=corpus.key, query=query, **stems)
    return list(row["documents"])


def block_passages(database: Database, block: str, limit: int) -> list[str]:
    return [row["key"] for row in database.read("read/block_passages", block=block, limit=limit)]


def subsections(database: Database, passage: str, limit: int) -> list[tuple[str, str]]:
    """Their headings, and the keys of their first passages."""
    rows = database.read("read/subsections", key=passage, limit=limit)
    return [(row["heading"], row["first"]) for row in rows]


def older_passages(database: Database, keys: Iterable[str]) -> dict[str, str]:
    return {r["key"]: r["older"] for r in database.read("read/older_passages", keys=list(keys))}


def read_excerpts(database: Database, extractor: str, keys: Iterable[str]) -> dict[str, Excerpt]:
    """Without those that have left their corpus."""
    excerpts = {}
    for row in database.read("read/excerpts", keys=list(set(keys)), extractor=extractor):
        parts, date = row.pop("sentences"), row.pop("date")
        passage = StoredPassage(**row, sentences=tuple(Sentence.of(fields) for fields, _ in parts))
        if parts:
            excerpts[passage.key] = Excerpt(
                passage, {s[0]: sorted(found) for s, found in parts}, date
            )
    return excerpts
