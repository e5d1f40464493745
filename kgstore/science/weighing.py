"""Adding the reader's and the scorers' scores to science graphs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kgstore.hypotheses.stems import stem_of
from kgstore.models.encoder import TextEncoder
from kgstore.models.scorers import Scorer
from kgstore.science.plain_facts import DENIAL, verdict_claims
from kgstore.science.reader import Reader
from kgstore.values.question import Question
from kgstore.values.science import Hypothesis, ScienceGraph

_EVIDENCE = 2


def similarities(
    claims: Sequence[tuple[str, Sequence[str]]], encoder: TextEncoder
) -> list[list[float]]:
    """For each hypothesis and its supports, how near in meaning each support is to it."""
    groups = [(claim, *supports) for claim, supports in claims]
    vectors = encoder.encode([text for group in groups for text in group])
    parts = np.split(vectors, np.cumsum(list(map(len, groups))))[:-1]
    return [(rows[1:] @ rows[0]).tolist() for rows in parts]


def evidence(nearness: Sequence[float]) -> list[int]:
    """The places of the supports that the judge reads, nearest first."""
    return sorted(range(len(nearness)), key=lambda place: -nearness[place])[:_EVIDENCE]


def judge_pair(lead: str, hypothesis: str, sentences: Sequence[str]) -> tuple[str, str]:
    """The sentences that set the scene are given, not claimed, so they join the premise."""
    return " ".join([*sentences, lead]).strip(), hypothesis.removeprefix(lead).strip()


def with_evidence(
    questions: Sequence[Question], graphs: Sequence[ScienceGraph], encoder: TextEncoder
) -> list[ScienceGraph]:
    """Mark the supports nearest in meaning to each hypothesis, and those on a reading's path."""
    claims = [(h.text, [s.sentence.text for s in h.supports]) for g in graphs for h in g.hypotheses]
    found = iter(similarities(claims, encoder))

    def marked(question: Question, graph: ScienceGraph) -> ScienceGraph:
        rows = [next(found) for _ in graph.hypotheses]
        if verdict_claims(question):  # yes and no have the same supports, and each speaks of both
            rows = [list(map(max, zip(*rows, strict=True)))] * len(rows)
        return replace(graph, hypotheses=tuple(map(_marked, graph.hypotheses, rows)))

    return list(map(marked, questions, graphs))


def _marked(hypothesis: Hypothesis, nearness: Sequence[float]) -> Hypothesis:
    chosen = evidence(nearness)
    supports = tuple(
        support._replace(similarity=nearness[place], evidence=place in chosen or bool(support.hop))
        for place, support in enumerate(hypothesis.supports)
    )
    return replace(hypothesis, supports=supports)


def read(
    questions: Sequence[Question], graphs: Sequence[ScienceGraph], reader: Reader
) -> list[ScienceGraph]:
    readings = iter(reader.read(questions))
    return [
        replace(g, hypotheses=tuple(replace(h, reading=next(readings)) for h in g.hypotheses))
        for g in graphs
    ]


def judged(
    questions: Sequence[Question], graphs: Sequence[ScienceGraph], scorer: Scorer
) -> list[ScienceGraph]:
    pairs = [
        judge_pair(lead, h.text.removeprefix(DENIAL), sentences)
        for question, graph in zip(questions, graphs, strict=True)
        for lead in [stem_of(question).lead]
        for h in graph.hypotheses
        for sentences in (_evidence_of(h), [])
    ]
    scores = iter(scorer.score(pairs))

    def scored(hypothesis: Hypothesis) -> Hypothesis:
        sign = -1 if hypothesis.text.startswith(DENIAL) else 1
        verdict = sign * next(scores), sign * next(scores)
        return replace(hypothesis, verdicts={**hypothesis.verdicts, scorer.name: verdict})

    return [replace(graph, hypotheses=tuple(map(scored, graph.hypotheses))) for graph in graphs]


def _evidence_of(hypothesis: Hypothesis) -> list[str]:
    shown = [support for support in hypothesis.supports if support.evidence]
    return [s.sentence.text for s in sorted(shown, key=lambda s: -(s.similarity or 0))]
