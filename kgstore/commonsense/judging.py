"""Adding a scorer's verdicts to commonsense graphs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean

from kgstore.commonsense import critic, phrasing
from kgstore.commonsense.events import beginning_and_end
from kgstore.commonsense.wording import Asked
from kgstore.hypotheses.stems import read_stem
from kgstore.models.scorers import Scorer
from kgstore.values.commonsense import CommonsenseGraph
from kgstore.values.question import Question

_INFERENCES_JUDGED = 12
_Pairs = list[tuple[str, str]]


def judged(
    questions: Sequence[Question],
    askeds: Sequence[Asked],
    graphs: Sequence[CommonsenseGraph],
    scorer: Scorer,
) -> list[CommonsenseGraph]:
    readings = [_readings(*each) for each in zip(questions, askeds, graphs, strict=True)]
    pairs = [p for by_node in readings for each in by_node.values() for some in each for p in some]
    scores = iter(scorer.score(pairs))
    verdicts = (
        {
            place: tuple(fmean(islice(scores, len(some))) for some in by_choice)
            for place, by_choice in by_node.items()
        }
        for by_node in readings
    )
    return [replace(g, verdicts={**g.verdicts, scorer.name: next(verdicts)}) for g in graphs]


def _readings(question: Question, asked: Asked, graph: CommonsenseGraph) -> dict[int, list[_Pairs]]:
    """By node and choice, the (premise, statement) pairs whose mean score is the verdict."""
    context, statements = _stated(question, asked, graph)
    firsts = {place: i for place, i in enumerate(graph.inferences, 1) if i.level == 1}
    if asked.follows:  # no context, so that what a path adds to a choice is its inference's doing
        sound = ((place, critic.claim(i)) for place, i in firsts.items() if not i.flaw)
        premises = dict(islice(sound, _INFERENCES_JUDGED))
    else:
        premises = {
            n: f"{context} {i.text}" for n, i in firsts.items() if i.relation == graph.relation
        }
    readings = {
        place: [[(premise, statement)] for statement in statements]
        for place, premise in ({0: context} | premises).items()
    }
    if asked.is_between:
        # What happened in between must also lead to the end.
        beginning, end = beginning_and_end(context)
        for pairs, choice in zip(readings[0], question.choices, strict=True):
            pairs.append((f"{beginning} {phrasing.as_sentence(choice)}".lstrip(), end))
    return readings


def _stated(question: Question, asked: Asked, graph: CommonsenseGraph) -> tuple[str, list[str]]:
    """The direct path's premise, and each choice as a statement."""
    if relation := asked.relation:
        named, subject = asked.cast.named, asked.subject
        tails = (phrasing.fit_tail(choice, relation, subject, named) for choice in question.choices)
        claims = [phrasing.claim(tail, relation, subject) for tail in tails]
        return phrasing.as_sentence(graph.context), claims
    from kgstore.hypotheses.statements import statements

    stem = read_stem(asked.question)
    lead = f"{phrasing.as_sentence(question.context)} {stem.lead}".strip()
    return lead, statements(stem, list(question.choices))
