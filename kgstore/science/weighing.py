"""Adding the reader's and the judge's scores to science graphs."""

from collections.abc import Sequence
from dataclasses import replace

from kgstore.lm.judge import Judge
from kgstore.questions.question import Question
from kgstore.science.graph import Hypothesis, ScienceGraph, Support
from kgstore.science.kg2.encoder import TextEncoder
from kgstore.science.reader import Reader
from kgstore.science.stems import stem_of

_EVIDENCE = 2


def with_evidence(graphs: Sequence[ScienceGraph], encoder: TextEncoder) -> list[ScienceGraph]:
    """Mark the supports nearest in meaning to each hypothesis. BM25's own order picks worse."""
    hypotheses = [hypothesis for graph in graphs for hypothesis in graph.hypotheses]
    texts = [t for h in hypotheses for t in (h.text, *(s.sentence.text for s in h.supports))]
    vectors = dict(zip(texts, encoder.encode(texts), strict=True))

    def marked(hypothesis: Hypothesis) -> Hypothesis:
        supports = [
            s._replace(similarity=float(vectors[hypothesis.text] @ vectors[s.sentence.text]))
            for s in hypothesis.supports
        ]
        nearest = _nearest(supports)[:_EVIDENCE]
        return replace(
            hypothesis, supports=tuple(s._replace(evidence=s in nearest) for s in supports)
        )

    return [replace(graph, hypotheses=tuple(map(marked, graph.hypotheses))) for graph in graphs]


def read(
    questions: Sequence[Question], graphs: Sequence[ScienceGraph], reader: Reader
) -> list[ScienceGraph]:
    pairs = [(stem, c) for q in questions for stem in [stem_of(q).text] for c in q.choices]
    readings = iter(reader.read(pairs))
    return [
        replace(g, hypotheses=tuple(replace(h, reading=next(readings)) for h in g.hypotheses))
        for g in graphs
    ]


def judged(
    questions: Sequence[Question], graphs: Sequence[ScienceGraph], judge: Judge
) -> list[ScienceGraph]:
    # The sentences that set the scene are given, not claimed, so they join the premise.
    pairs = [
        (" ".join([*_evidence(h), lead]).strip(), h.text.removeprefix(lead).strip())
        for question, graph in zip(questions, graphs, strict=True)
        for lead in [stem_of(question).lead]
        for h in graph.hypotheses
    ]
    scores = iter(judge.score(pairs))
    return [
        replace(g, hypotheses=tuple(replace(h, entailment=next(scores)) for h in g.hypotheses))
        for g in graphs
    ]


def _nearest(supports: Sequence[Support]) -> list[Support]:
    return sorted(supports, key=lambda support: -(support.similarity or 0))


def _evidence(hypothesis: Hypothesis) -> list[str]:
    return [support.sentence.text for support in _nearest(hypothesis.supports) if support.evidence]
