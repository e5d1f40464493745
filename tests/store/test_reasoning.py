"""The commonsense query, on a real Neo4j, against the paper's formulas in plain Python."""

import math
import uuid
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgstore import Question, Reasoning
from kgstore.evaluation.accuracy import calibration_error, credit, paired_interval, wilson_interval
from kgstore.store.commonsense import Made, write_graphs
from kgstore.store.settings import Settings
from kgstore.values.commonsense import CommonsenseGraph, Inference
from kgstore.values.relations import RELATIONS

SETTINGS = Settings("commonsense", "random", {"events": "made up"})
LOGP = st.floats(-12, 0) | st.floats(-2000, -800)  # the second would underflow a plain exp
WEIGHT = st.floats(0, 2)
WEIGHTS = st.fixed_dictionaries(
    dict.fromkeys(("gamma_g", "gamma_a", "gamma_j", "pmi"), WEIGHT)
    | {"critic": st.floats(0, 1)}
    | {"beta": st.lists(WEIGHT, min_size=1, max_size=3), "focus": st.floats(0.1, 20)}
)


@st.composite
def graphs(draw):
    row = st.tuples(*[LOGP] * draw(st.integers(2, 4)))
    inferences = []
    for place in range(draw(st.integers(0, 12))):
        parent = draw(st.integers(0, place))
        level = inferences[parent - 1].level + 1 if parent else 1
        relation = draw(st.sampled_from(list(RELATIONS)))
        score, critic = draw(LOGP), draw(st.none() | st.floats(0, 1))
        inferences.append(Inference(parent, level, relation, "t", f"{place}", score, critic=critic))
    logps = tuple(draw(row) for _ in range(len(inferences) + 1))
    judged = draw(st.sets(st.integers(0, len(inferences))))
    margins = st.tuples(*[st.floats(-12, 12)] * len(logps[0]))
    entailments = {place: draw(margins) for place in sorted(judged)}
    return CommonsenseGraph(
        "c",
        "Ana",
        "xReact",
        tuple(inferences),
        logps,
        draw(row),
        {"judge": entailments},
        draw(st.booleans()),
        draw(st.tuples(*[st.integers(1, 30)] * len(logps[0]))),
    )


def reference(graph, choice, reasoning, length):
    generation, followed, levels = [0.0], [True], defaultdict(list)
    for place, node in enumerate((None, *graph.inferences)):
        if node:
            generation.append(generation[node.parent] + node.score)
            sound = node.critic is None or node.critic >= reasoning.critic
            followed.append(followed[node.parent] and sound)
        fit = graph.logps[place][choice] - reasoning.pmi * graph.priors[choice]
        fit *= graph.lengths[choice] ** length
        judged = graph.verdicts["judge"].get(place) or graph.verdicts["judge"].get(0)
        score = reasoning.gamma_g * generation[place] + reasoning.gamma_a * fit
        score += reasoning.gamma_j * judged[choice] if judged else 0
        weight = reasoning.focus if node and node.relation == graph.relation else 1
        if not node or (reasoning.method != "direct" and followed[place]):
            levels[node.level if node else 0].append((score, weight))

    def aggregate(paths):
        top = max(score for score, _ in paths)
        if reasoning.method == "mean":
            return sum(score * weight for score, weight in paths) / sum(w for _, w in paths)
        if reasoning.method == "marginal":
            return top + math.log(sum(weight * math.exp(score - top) for score, weight in paths))
        return top

    beta = [-weight if graph.negated else weight for weight in reasoning.beta]
    return sum(beta[min(level, len(beta) - 1)] * aggregate(xs) for level, xs in levels.items())


def explained(store, database, graph, reasoning, gold=None):
    choices = ["same"] * len(graph.priors)
    question = Question(id=uuid.uuid4().hex, context="c", question="q", choices=choices, gold=gold)
    write_graphs(database, SETTINGS, [question], [Made(graph)])
    return store.explain(question.id, reasoning)


@pytest.mark.parametrize("method", ["direct", "mean", "max", "marginal"])
@given(graphs(), WEIGHTS)
def test_cypher_equals_the_formula(store, database, method, graph, weights):
    reasoning = Reasoning(method=method, **weights)
    explanation = explained(store, database, graph, reasoning)
    result = explanation.result
    length = explanation.parameters["length"]
    expected = [reference(graph, n, reasoning, length) for n in range(len(graph.priors))]
    assert [choice.score for choice in result.choices] == pytest.approx(expected, abs=1e-7)
    assert expected["ABCD".index(result.answer)] == pytest.approx(max(expected), abs=1e-7)
    for choice in result.choices:
        paths = [p for lv in explanation.levels if lv.choice == choice.label for p in lv.paths]
        assert sum(path.share for path in paths) == pytest.approx(choice.score, abs=1e-7)
    leads = sum(difference.lead for difference in explanation.differences)
    assert leads == pytest.approx(explanation.margin, abs=1e-7)
    assert sum(explanation.scorer_leads.values()) == pytest.approx(explanation.margin, abs=1e-7)
    sharpness = explanation.parameters["sharpness"]
    odds = [math.exp(sharpness * (score - max(expected))) for score in expected]
    assert [c.probability for c in result.choices] == pytest.approx(
        [value / sum(odds) for value in odds], abs=1e-6
    )


@pytest.mark.parametrize(
    ("verdicts", "answer"),
    [((9, 9, 9), "E"), ((9, 9, -9), "D"), ((9, -9, -9), "A"), ((-9, -9, -9), "F")],
)
def test_choices_that_cover_others_add_their_log_odds(store, database, verdicts, answer):
    choices = ["x", "y", "z", "both A and B", "all of the above", "none of the above"]
    question = Question(id="covering", context="c", question="q", choices=choices)
    judged = {"judge": {0: (*map(float, verdicts), 0.0, 0.0, 0.0)}}
    graph = CommonsenseGraph("c", "Ana", None, (), ((-1.0,) * 6,), (0.0,) * 6, judged)
    write_graphs(database, SETTINGS, [question], [Made(graph)])
    explanation = store.explain("covering")
    weights, scores = explanation.parameters, [c.score for c in explanation.result.choices]
    odds = [weights["certainty"] * (verdict - weights["threshold"]) for verdict in verdicts]
    leads = [(sum(odds[:count]) - max(odds)) / weights["sharpness"] for count in (2, 3, 0)]
    assert scores[3:] == pytest.approx([max(scores[:3]) + lead for lead in leads])
    assert explanation.result.answer == answer


def test_an_empty_level_adds_nothing_and_a_tie_goes_to_the_first(store, database):
    graph = CommonsenseGraph("c", "Ana", None, (), ((-3.0, -1.0, -1.0),), (0.0, 0.0, 0.0))
    result = explained(store, database, graph, Reasoning(method="marginal"), gold="C").result
    assert [choice.score for choice in result.choices] == [-3, -1, -1]
    assert (result.answer, result.tied, credit(result)) == ("B", ("B", "C"), 0.5)
    assert [path.steps for path in result.paths] == [()]


@pytest.mark.parametrize(
    ("direct", "by_inference", "shown", "direct_decided"),
    [
        ((-1, -2), [(-1, -1), (-9, -9.5), (-3, -1), (-7, -8)], ["3", "1"], True),
        ((-1.5, -1), [(-1, -1), (-1, -9)], ["1"], False),
        ((-1, -5), [(-2, -1)], [], True),
    ],
)
def test_the_reasons_shown_are_those_that_beat_the_runner_up(
    store, database, direct, by_inference, shown, direct_decided
):
    nodes = tuple(Inference(0, 1, "xWant", "t", f"{n}", -1.0) for n in range(len(by_inference)))
    logps = tuple((*map(float, row), -99.0) for row in (direct, *by_inference))
    graph = CommonsenseGraph("c", "Ana", None, nodes, logps, (0.0,) * 3)
    result = explained(store, database, graph, Reasoning(beta=(1, 1))).result
    assert (result.answer, result.direct_decided) == ("A", direct_decided)
    assert [step.text for path in result.paths for step in path.steps] == shown and result.paths


def test_wilson_interval():
    assert wilson_interval(50, 100) == pytest.approx((40.383, 59.617), abs=0.001)
    assert wilson_interval(0, 10) == pytest.approx((0, 27.753), abs=0.001)


def test_paired_interval():
    assert paired_interval([1] * 30 + [-1] * 10 + [0] * 60) == pytest.approx(
        (8.18, 31.82), abs=0.01
    )


def test_calibration_error():
    assert calibration_error([0.75] * 4 + [1.0], [1, 1, 1, 0, 1]) == 0
    assert calibration_error([0.95, 0.95, 0.35, 0.35], [1, 0, 1, 0]) == pytest.approx(0.3)
