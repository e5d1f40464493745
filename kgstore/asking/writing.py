"""Letting a language model write the answer, and checking each sentence as it comes."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict

from kgstore.asking import chat, drafts
from kgstore.asking.answers import form_of
from kgstore.asking.checking import Evidence, Odds, evidence_for
from kgstore.asking.library import Library
from kgstore.asking.prompt import DECLINED, Prompt, Shown, prompt
from kgstore.asking.quotes import likeliest_sentences
from kgstore.asking.wording import tidied
from kgstore.core.progress import log
from kgstore.corpus.walking import Walker
from kgstore.store.relations import dates_and_versions
from kgstore.values.asking import WRITTEN, AnswerPath, Hop, OpenGraph, OpenQuestion, QuoteWeights
from kgstore.values.layout import quoted
from kgstore.values.options import BuildOptions
from kgstore.values.replies import PROSE, Citation, Draft, Written
from kgstore.values.request import Request
from kgstore.values.walk import DIRECT, MARGINAL, MAX, OWN, Focus

_PASSAGES, _REPLY_CHARACTERS, _REPEATS = 8, 4000, 3
_ENDINGS = {
    "length": "it ran out of tokens. Give the model a larger context, or lower --llm-budget",
    "content_filter": "the server's content filter stopped it",
    "loop": "it kept repeating itself",
    "time": "it took too long",
    "size": f"it ran past {_REPLY_CHARACTERS:,} characters",
    None: "the server broke off",
}


def written(request: Request, graph: OpenGraph, walker: Walker, options: BuildOptions) -> OpenGraph:
    """With the model's sentences. They replace the other answers if they are sure, or if the model
    finds that the passages have no answer."""
    if not graph.retrieved:
        return graph
    library = Library(walker, options, Focus())
    if not library.judge:
        log.warning("With no judge, a written sentence is supported only if it is a quote.")
    model, odds = options.llm or "", library.odds if library.judge else None
    writer = _Writer(model, request.question, odds, request.on_draft)
    try:
        writer.write(_passages(graph, walker), options.llm_budget)
    except chat.UnusableError as error:
        log.warning("The reply of %s was not used: %s.", model, error)
        return graph._replace(provisional=True)
    if writer.finish != chat.STOP:
        log.warning("The reply of %s is unfinished: %s.", model, _ending(writer.finish))
    remarks = graph.remarks._replace(written=[asdict(each) for each in writer.sentences])
    graph = graph._replace(remarks=remarks, provisional=writer.finish != chat.STOP)
    evidence = [each for each in writer.evidence if each and not each.stale]
    hops = tuple({hop.sentence.key: hop for each in evidence for hop in each.hops}.values())
    doubtful = graph.provisional or len(evidence) < len(writer.sentences)
    if doubtful or (hops and (writer.declined or not _is_to_the_point(hops, graph))):
        return graph
    readings = [
        r._replace(shares={DIRECT: r.shares[DIRECT]}) for r in graph.readings if DIRECT in r.shares
    ]
    if hops:
        answer, shares = "\n".join(s.text for s in writer.sentences), {MARGINAL: 1.0, MAX: 1.0}
        readings.insert(0, AnswerPath(answer, WRITTEN, hops, {}, shares, form_of(answer), PROSE))
    return graph._replace(readings=readings)


def _is_to_the_point(hops: Sequence[Hop], graph: OpenGraph) -> bool:
    """What the documents say of something else is supported too, and is no answer."""
    read = [r for r in graph.retrieved if r.scores.get(OWN)]
    scores = {
        r.passage.key: {
            key: {name: score for name, score in own.items() if not isinstance(score, str)}
            for key, own in r.sentences.items()
            if "overlap" in own
        }
        for r in read
    }
    likely = likeliest_sentences(scores, {r.passage.key: r.scores[OWN] for r in read})
    share = sum(likely.get(hop.sentence.key, 0.0) for hop in hops)
    missing = {word.lower() for word in graph.remarks.missing} - {"summary", "overview"}
    return share >= QuoteWeights().notable and not missing


class _Writer:
    def __init__(
        self,
        model: str,
        question: OpenQuestion,
        odds: Odds | None,
        on_draft: Callable[[Draft], object] | None,
    ) -> None:
        self._model, self._question, self._odds, self._on_draft = model, question, odds, on_draft
        self._checked: dict[drafts.Claim, Evidence | None] = {}
        self._draft = Draft((), "")
        self.sentences: tuple[Written, ...] = ()
        self.evidence: list[Evidence | None] = []
        self.declined = False
        self.finish: str | None = None

    def write(self, passages: Sequence[Shown], budget: int) -> None:
        while True:
            asked = prompt(self._question, passages, budget)
            try:
                return self._read(asked)
            except chat.TooLongError:
                if not (passages := asked.shown[: len(asked.shown) // 2]):
                    raise
                self._checked.clear()
                log.warning(
                    "The prompt was too long for %s, so it got fewer passages.", self._model
                )

    def _read(self, asked: Prompt) -> None:
        reply = ""
        with closing(chat.chat(self._model, asked.messages)) as pieces:
            for piece in pieces:
                reply, self.finish = reply + piece.text, piece.finish or self.finish
                # Ollama cuts a long prompt and says nothing. Each word is a token at least.
                if 0 < (piece.prompt_tokens or 0) < len(asked.text.split()):
                    log.warning(
                        "The server read only %d tokens of the prompt. Give the model a larger "
                        "context, or lower --llm-budget.",
                        piece.prompt_tokens,
                    )
                text = drafts.without_thoughts(reply)
                claims = drafts.claims(drafts.settled(text))
                looping = len(claims) - len(set(claims)) > _REPEATS
                if looping or len(text) > _REPLY_CHARACTERS:
                    self.finish = "loop" if looping else "size"
                    break
                if claims:
                    self._show(claims[:-1], claims[-1].text, asked.shown)
        claims = drafts.claims(drafts.without_thoughts(reply))
        if not claims:
            cause = "it has no answer" + " after its reasoning" * ("<think>" in reply)
            ending = "" if self.finish == chat.STOP else f", and {_ending(self.finish)}"
            raise chat.UnusableError(cause + ending)
        if self.finish != chat.STOP:  # half a sentence may say the opposite of the whole
            self._checked[claims[-1]] = None
        self._show(claims, "", asked.shown)

    def _show(self, claims: Sequence[drafts.Claim], pending: str, shown: Sequence[Shown]) -> None:
        self.declined = any(_declines(claim.text) for claim in claims)
        claims = [claim for claim in claims if not _declines(claim.text)]
        for claim in claims:
            if claim not in self._checked:
                cited = [number - 1 for number in claim.cited if 0 < number <= len(shown)]
                question = tidied(self._question.question)
                self._checked[claim] = evidence_for(claim.text, cited, shown, question, self._odds)
        self.evidence = [self._checked[claim] for claim in claims]
        self.sentences = tuple(
            Written(claim.text, bool(found), _citations(found.hops if found else ()))
            for claim, found in zip(claims, self.evidence, strict=True)
        )
        draft = Draft(self.sentences, "" if _declines(pending) else pending)
        if self._on_draft and draft != self._draft:
            self._on_draft(draft)
        self._draft = draft


def _declines(text: str) -> bool:
    """Or has begun to."""
    return f"{DECLINED} ".startswith(f"{text.upper().strip('.*')} ")


def _ending(finish: str | None) -> str:
    return _ENDINGS.get(finish, f"it ended with {finish!r:.40}")


def _passages(graph: OpenGraph, walker: Walker) -> list[Shown]:
    """The best, and those on the way to an answer."""
    on_paths = {hop.passage.key for r in graph.readings if MARGINAL in r.shares for hop in r.hops}
    found = [r for r in graph.retrieved if MARGINAL in r.ranks or r.passage.key in on_paths]
    found = sorted(found, key=lambda r: -r.scores[MARGINAL])[:_PASSAGES]
    labels = dates_and_versions(walker.database, [r.passage.key for r in found])
    return [
        Shown(r.passage, *labels.get(r.passage.key, (None, None)), bool(r.scores.get("stale")))
        for r in found
    ]


def _citations(hops: Sequence[Hop]) -> tuple[Citation, ...]:
    """One for each sentence."""
    return tuple(Citation(quoted([s]), s.source, s.page, s.line, p.heading) for p, s, _ in hops)
