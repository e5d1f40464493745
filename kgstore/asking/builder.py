"""From an open question to its readings: find, walk, rerank and read. It holds no Cypher, and keeps
nothing between calls."""

from collections.abc import Iterator, Mapping, Sequence

from kgstore.asking import comparisons, quotes, verdicts
from kgstore.asking.answers import form_of
from kgstore.asking.blocks import whole_blocks
from kgstore.asking.doubts import with_doubts
from kgstore.asking.figures import figures
from kgstore.asking.finding import find
from kgstore.asking.library import Library, likeliest
from kgstore.asking.older import older_wordings
from kgstore.asking.query import nothing_matches, query_for
from kgstore.asking.reading import Asked, context_of
from kgstore.asking.sections import inner_headings, section_dates
from kgstore.asking.spans import Shares, spans
from kgstore.asking.spelling import corrected, missing_words
from kgstore.asking.surveys import surveyed
from kgstore.asking.wording import (
    COUNT,
    FACT,
    ITEMS,
    KEYWORDS,
    is_personal,
    is_twofold,
    kind_of,
    recased,
)
from kgstore.core.progress import log
from kgstore.corpus.walking import Walker
from kgstore.extraction.statements import wants_verdict
from kgstore.values.asking import (
    NO,
    VERDICT,
    YES,
    AnswerPath,
    OpenGraph,
    OpenQuestion,
    Retrieved,
)
from kgstore.values.options import BuildOptions
from kgstore.values.walk import DIRECT, MARGINAL, OWN, WALK_METHODS, WalkWeights

PASSAGES_SHOWN = 5
_PASSAGES_READ, _FAINT = 3, 0.1
_PASSAGES_QUOTED, _FAINT_QUOTED = 4, 0.03


def build(question: OpenQuestion, walker: Walker, options: BuildOptions) -> OpenGraph:
    query = query_for(question, walker)
    if query.remarks.note:
        return OpenGraph([], [], query.remarks)
    if surveyed(question, corrected(question.question, query.remarks.corrected), walker):
        return OpenGraph([], [], query.remarks._replace(survey=True))
    library = Library(walker, options, query.focus)
    walk = find(query, library, WalkWeights(), top=PASSAGES_SHOWN)
    if not walk.candidates:
        return OpenGraph([], [], query.remarks._replace(note=nothing_matches(query)))
    best = library.excerpts(list(walk.scores[MARGINAL])[:PASSAGES_SHOWN])
    text = recased(query.text, (excerpt.passage.text for excerpt in best))
    asked, kind = Asked.of(text, walk), kind_of(query.question)
    if kind == KEYWORDS:
        asked = asked._replace(text=f"What is the {text}?")
    marked, weighed = _first_readings(asked, kind, library)
    quoted = _to_read(asked, (OWN, DIRECT), _PASSAGES_QUOTED, _FAINT_QUOTED)
    own = {key: walk.scores[OWN].get(key) or shares[DIRECT] for key, shares in quoted.items()}
    scores = quotes.scored(asked, own, marked, library)
    likely = quotes.likeliest_sentences(scores, own)
    others = _further_readings(asked, kind, quoted, likely, library, bool(weighed))
    found = [*marked, *weighed, *others]
    if is_twofold(query.question):  # a bare yes or no would not say which half it is for
        found = [reading for reading in found if reading.way != VERDICT]
    remarks = query.remarks._replace(missing=missing_words(query.question, walk.absent))
    query = query._replace(remarks=remarks)
    readings = _pooled(with_doubts(asked, query, kind, found, scores, likely, library))
    topic = {
        "filtered": float(bool(query.focus.filters.source)),
        "unnamed": float(remarks.lacks_name),
        "informal": float(kind == KEYWORDS or is_personal(query.question)),
    }
    return OpenGraph(_retrieved(asked, readings, quoted, scores, topic, library), readings, remarks)


def _first_readings(
    asked: Asked, kind: str, library: Library
) -> tuple[list[AnswerPath], list[AnswerPath]]:
    """The spans; and the answers of a question about two things, which has its own searches."""
    question, shares = asked.masked, _to_read(asked, (MARGINAL, DIRECT), _PASSAGES_READ, _FAINT)
    pair, yes_or_no = comparisons.pair_in(question, "or"), wants_verdict(question)
    weighed: list[AnswerPath] = []
    if pair:
        weighed = comparisons.ordering(question, pair, library)
        if not weighed and library.judge and (yes_or_no or pair.place[1] >= len(question.text) - 2):
            weighed = verdicts.either(question, pair, library)
    elif yes_or_no:
        weighed = comparisons.likeness(question, library)
        if not weighed and library.judge:
            weighed = verdicts.both(question, library)
        return [], weighed
    if weighed:  # no one passage answers such a question, so only `direct` still tries
        shares = _only_direct(shares)
    return list(
        spans(asked, shares, library, far=not weighed and kind in (FACT, COUNT, ITEMS))
    ), weighed


def _further_readings(
    asked: Asked,
    kind: str,
    shares: Shares,
    likely: Mapping[str, float],
    library: Library,
    is_weighed: bool,
) -> Iterator[AnswerPath]:
    """Those that begin at the likeliest sentences."""
    shares = _only_direct(shares) if is_weighed else shares
    if wants_verdict(asked.masked) and not comparisons.pair_in(asked.masked, "or"):
        if library.judge:
            yield from verdicts.yes_or_no(asked, shares, likely, library)
        elif not is_weighed:
            log.warning("It takes a judge to answer yes or no. Leave out --judge none.")
        return
    yield from whole_blocks(asked, kind, shares, likely, library)
    yield from inner_headings(asked, kind, shares, likely, library)
    yield from section_dates(asked, shares, likely, library)
    excerpts = {excerpt.passage.key: excerpt for excerpt in library.excerpts(shares)}
    for reading in figures(asked.text, [excerpt.passage for excerpt in excerpts.values()]):
        last = reading.hops[-1].passage.key
        context = context_of(excerpts[last], excerpts[last].passage.sentences)
        scores = {"stranger": asked.strangers(context), **reading.scores}
        yield reading._replace(scores=scores, shares=shares[last])


def _only_direct(shares: Shares) -> Shares:
    return {key: {DIRECT: found[DIRECT]} for key, found in shares.items() if DIRECT in found}


def _to_read(asked: Asked, methods: tuple[str, str], most: int, faint: float) -> Shares:
    """The best passages by each of two methods, of which the second is `direct`. Only that one
    reads a superseded passage when a current one is better."""
    scores = asked.walk.scores
    stale = {passage.key for passage in asked.walk.candidates if passage.scores["stale"]}
    stale = set() if next(iter(scores[methods[0]])) in stale else stale
    current = {key: share for key, share in scores[methods[0]].items() if key not in stale}
    walked, direct = likeliest(current, most, faint), likeliest(scores[DIRECT], most, faint)
    return {
        key: {
            method: scores[method][key]
            for method in WALK_METHODS
            if key in (direct if method == DIRECT else scores[method].keys() - stale)
        }
        for key in walked | direct
    }


def _retrieved(
    asked: Asked,
    readings: Sequence[AnswerPath],
    quoted: Shares,
    sentences: quotes.Scores,
    topic: dict[str, float],
    library: Library,
) -> list[Retrieved]:
    """Each method's best passages, those that may be cited, and their older versions."""
    scores = asked.walk.scores
    best = {method: list(scores[method])[:PASSAGES_SHOWN] for method in WALK_METHODS}
    cited = [*sentences, *(hop.passage.key for reading in readings for hop in reading.hops)]
    older = older_wordings(dict.fromkeys(cited), library)
    keys = [key for method in WALK_METHODS for key in best[method]] + cited
    raw = {passage.key: passage.scores for passage in asked.walk.candidates}
    retrieved = []
    for excerpt in library.excerpts(
        dict.fromkeys([*keys, *(hop.passage.key for hop in older.values())])
    ):
        key, own = excerpt.passage.key, excerpt.passage.sentences
        shares = {method: scores[method].get(key, 0.0) for method in (*WALK_METHODS, OWN)}
        shares[OWN] *= MARGINAL in quoted.get(key, ())  # one that only `direct` read is not quoted
        each: dict[str, dict[str, float | str]] = {
            s.key: {**sentences.get(key, {}).get(s.key, {})}
            | ({"older": older[s.key].sentence.key} if s.key in older else {})
            for s in own
        }
        ranks = {m: best[m].index(key) + 1 for m in WALK_METHODS if key in best[m]}
        shares |= raw.get(key, {}) | topic
        retrieved.append(Retrieved(excerpt.passage, shares, ranks, each))
    return retrieved


def _pooled(readings: Sequence[AnswerPath]) -> list[AnswerPath]:
    """With their forms. "Okafor" joins "Mira Okafor", if no other answer ends so."""
    names = {form_of(r.answer) for r in readings if r.answer.istitle() and r.answer.count(" ") < 3}

    def form(answer: str) -> str:
        own = form_of(answer)
        fuller = [name for name in names if name.endswith(f" {own}")]
        return fuller[0] if len(fuller) == 1 and own in names and "," not in answer else own

    return [
        r._replace(form=form(r.answer), outcome=VERDICT if r.answer in (YES, NO) else r.outcome)
        for r in readings
    ]
