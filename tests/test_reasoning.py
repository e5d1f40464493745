"""The commonsense query, on a real Neo4j, against the paper's formulas in plain Python."""

import math
import uuid
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgstore import Question, Reasoning
from kgstore.commonsense.graph import CommonsenseGraph, Inference
from kgstore.commonsense.relations import RELATIONS
from kgstore.evaluation.accuracy import credit, wilson_interval
from kgstore.settings import Settings
from kgstore.store.commonsense import write_graphs

LOGP = st.floats(-12, 0) | st.floats(-2000, -800)  # the second would underflow a plain exp
WEIGHT = st.floats(0, 2)


@st.composite
def graphs(draw):
    row = st.tuples(*[LOGP] * draw(st.integers(2, 4)))
    inferences = []
    for place in range(draw(st.integers(0, 12))):
        parent = draw(st.integers(0, place))
        level = inferences[parent - 1].level + 1 if parent else 1
        relation = draw(st.sampled_from(list(RELATIONS)))
        inferences.append(Inference(parent, level, relation, "t", f"{place}", draw(LOGP)))
    logps = tuple(draw(row) for _ in range(len(inferences) + 1))
    return CommonsenseGraph("c", "Ana", "xReact", tuple(inferences), logps, draw(row))


def reference(graph, choice, reasoning):
    fits = [row[choice] - reasoning.pmi * graph.priors[choice] for row in graph.logps]
    if reasoning.method == "direct":
        return fits[0]
    generation, levels = [0.0], defaultdict(list, {0: [reasoning.gamma_a * fits[0]]})
    for node, fit in zip(graph.inferences, fits[1:], strict=True):
        generation.append(generation[node.parent] + node.score)
        levels[node.level].append(reasoning.gamma_g * generation[-1] + reasoning.gamma_a * fit)
    aggregate = {
        "mean": lambda xs: sum(xs) / len(xs),
        "max": max,
        "marginal": lambda xs: max(xs) + math.log(sum(math.exp(x - max(xs)) for x in xs)),
    }[reasoning.method]
    beta = reasoning.beta
    return sum(beta[min(level, len(beta) - 1)] * aggregate(xs) for level, xs in levels.items())


def explained(store, database, graph, reasoning, gold=None):
    choices = ["same"] * len(graph.priors)
    question = Question(id=uuid.uuid4().hex, context="c", question="q", choices=choices, gold=gold)
    write_graphs(database, Settings("commonsense", "random", {}), [question], [graph])
    return store.explain(question.id, reasoning)


@pytest.mark.parametrize("method", ["direct", "mean", "max", "marginal"])
@given(graphs(), WEIGHT, WEIGHT, st.lists(WEIGHT, min_size=1, max_size=3), WEIGHT)
def test_cypher_equals_the_formula(store, database, method, graph, gamma_g, gamma_a, beta, pmi):
    reasoning = Reasoning(method=method, gamma_g=gamma_g, gamma_a=gamma_a, beta=beta, pmi=pmi)
    explanation = explained(store, database, graph, reasoning)
    result = explanation.result
    expected = [reference(graph, choice, reasoning) for choice in range(len(graph.priors))]
    assert [choice.score for choice in result.choices] == pytest.approx(expected, abs=1e-7)
    assert expected["ABCD".index(result.answer)] == pytest.approx(max(expected), abs=1e-7)
    for choice in result.choices:
        paths = [p for lv in explanation.levels if lv.choice == choice.label for p in lv.paths]
        assert sum(path.share for path in paths) == pytest.approx(choice.score, abs=1e-7)
    leads = sum(difference.lead for difference in explanation.differences)
    assert leads == pytest.approx(explanation.margin, abs=1e-7)


def test_an_empty_level_adds_nothing_and_a_tie_goes_to_the_first(store, database):
    graph = CommonsenseGraph("c", "Ana", None, (), ((-3.0, -1.0, -1.0),), (0.0, 0.0, 0.0))
    result = explained(store, database, graph, Reasoning(method="marginal"), gold="C").result
    assert [choice.score for choice in result.choices] == [-3, -1, -1]
    assert (result.answer, result.tied, credit(result)) == ("B", ("B", "C"), 0.5)
    assert [path.steps for path in result.paths] == [()]


def test_wilson_interval():
    assert wilson_interval(50, 100) == pytest.approx((40.383, 59.617), abs=0.001)
    assert wilson_interval(0, 10) == pytest.approx((0, 27.753), abs=0.001)
