"""Choosing the part of a graph that explains its answer, and laying it out in pixels."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, TypeAlias

import networkx

from kgstore.analysis.explanation import Explanation
from kgstore.store.subgraphs import Node, Subgraph
from kgstore.values.options import OPEN, SCIENCE
from kgstore.values.results import Step

WIDTH = 1100
_INFERENCES = 20
_READINGS = 6
_PATHS_PER_CHOICE = 3
_TUPLES_PER_SENTENCE = 3
_INDENT, _GAP = 44, 10
# These follow the page's style sheet. A character's width errs on the wide side.
_LINE, _CHARACTER, _PADDING, _MOST_LINES = 18, 7.6, 8, 5
_Graph: TypeAlias = "networkx.DiGraph[str]"


@dataclass(eq=False)
class Box:
    node: Node
    heading: str
    text: str
    x: int
    width: int
    y: int = 0
    chosen: bool = False
    """It stands for the answer."""

    @property
    def lines(self) -> int:
        characters = int((self.width - 2 * _PADDING) / _CHARACTER)
        return min(_MOST_LINES, max(1, len(textwrap.wrap(self.text, characters))))

    @property
    def height(self) -> int:
        return (self.lines + 1) * _LINE + _PADDING

    @property
    def middle(self) -> int:
        return self.y + self.height // 2


class Link(NamedTuple):
    start: Box
    end: Box
    width: float = 1.5
    chosen: bool = False
    """It speaks for the answer."""

    @property
    def path(self) -> str:
        """In SVG's notation."""
        start, end = self.start, self.end
        left = start.x + start.width
        if end.x < left:  # an outline's elbow
            return f"M{start.x + _INDENT // 2} {start.y + start.height}V{end.middle}H{end.x}"
        bend, y0, y1 = (left + end.x) // 2, start.middle, end.middle
        return f"M{left} {y0}C{bend} {y0} {bend} {y1} {end.x} {y1}"


@dataclass
class Drawing:
    caption: str
    boxes: list[Box]
    links: list[Link]

    @property
    def height(self) -> int:
        return max((box.y + box.height for box in self.boxes), default=0)


def draw(explanation: Explanation, subgraph: Subgraph) -> Drawing:
    """A whole graph is too dense to read."""
    graph: _Graph = networkx.DiGraph()
    graph.add_nodes_from((node.key, {"node": node}) for node in subgraph.nodes)
    graph.add_edges_from((edge.start, edge.end, edge.properties) for edge in subgraph.edges)
    layout = {SCIENCE: _science, OPEN: _open}.get(explanation.result.kind, _commonsense)
    return layout(explanation, graph)


def _commonsense(explanation: Explanation, graph: _Graph) -> Drawing:
    """An outline of inferences under the context, so that each has a clear way to the choices."""
    result = explanation.result
    (context,) = _labelled(graph, graph, "Context")
    inferences = {node.key: node for node in _labelled(graph, graph, "Inference")}
    tree = graph.subgraph([context.key, *inferences])
    routes = networkx.single_source_shortest_path(tree, context.key)
    by_steps = {
        tuple((s.relation, s.text) for s in d.steps): d.lead for d in explanation.differences
    }
    leads = {
        key: by_steps.get(tuple(_step(inferences[step]) for step in route[1:]), 0.0)
        for key, route in routes.items()
    }
    weightiest = sorted(inferences, key=lambda key: -abs(leads[key]))[:_INFERENCES]
    drawn = {context.key}.union(*(routes[key] for key in weightiest))
    answers = _answers(explanation, graph, WIDTH - 280, 280)
    largest = max(map(abs, leads.values()))

    rows: dict[str, Box] = {}
    links = []
    for key in sorted(drawn, key=lambda key: [(-abs(leads[step]), step) for step in routes[key]]):
        node, indent = inferences.get(key, context), _INDENT * (len(routes[key]) - 1)
        heading = node.properties.get("relation", node.label)
        box = rows[key] = Box(node, heading, node.properties["text"], indent, 580 - indent)
        if indent:
            links.append(Link(rows[routes[key][-2]], box))
        if lead := round(leads[key], 3):
            favoured = result.answer if lead > 0 else explanation.runner_up
            box.heading += f" · {abs(lead):.3f} towards {favoured}"
            width = round(1 + 6 * abs(leads[key]) / largest, 1)
            links.append(Link(box, answers[favoured], width, chosen=lead > 0))
    _spread(list(answers.values()), min(600, _stack(rows.values())))
    count = len(drawn) - 1
    return Drawing(
        f"The context and {'all' if count == len(inferences) else f'{count} of'} its "
        f"{len(inferences):,} inferences, the weightiest first. Each leads to whichever of the two "
        "best choices it favours; the thicker the line, the more.",
        [*rows.values(), *answers.values()],
        links,
    )


def _science(explanation: Explanation, graph: _Graph) -> Drawing:
    """Columns of choices, their hypotheses, the sentences that those cite, and their tuples."""
    cited = {
        (level.choice, step.text)
        for level in explanation.levels
        for path in level.paths[:_PATHS_PER_CHOICE]
        for step in path.steps
    }
    answers = _answers(explanation, graph, 0, 190)
    hypotheses, links = [], []
    citing: dict[str, list[Box]] = defaultdict(list)
    for label, answer in answers.items():
        for node in _labelled(graph, graph.predecessors(answer.node.key), "Hypothesis"):
            box = Box(node, node.label, node.properties["text"], 215, 230, chosen=answer.chosen)
            hypotheses.append(box)
            links.append(Link(answer, box, chosen=box.chosen))
            for sentence in _labelled(graph, graph[node.key], "Sentence"):
                if (label, sentence.properties["text"]) in cited:
                    citing[sentence.key].append(box)

    (root,) = _labelled(graph, graph, "Graph")
    on_paths = {text for _, text in cited}
    evidence, top = [], 0
    # A sentence goes near the hypotheses that cite it, so that few lines cross.
    for key in sorted(citing, key=lambda key: fmean(map(hypotheses.index, citing[key]))):
        node = graph.nodes[key]["node"]
        box = Box(node, _source(node), node.properties["text"], 545, 300, top)
        tuples = [
            Box(predicate, "Tuple", predicate.properties["tuple"], 880, WIDTH - 880)
            for predicate in _labelled(graph, graph[key], "Predicate")
            if predicate.properties.get("extractor") == root.properties.get("extractor")
        ]
        tuples = sorted(tuples, key=lambda t: t.text not in on_paths)[:_TUPLES_PER_SENTENCE]
        top = max(_stack([box], top), _stack(tuples, top)) + _GAP
        evidence += [box, *tuples]
        links += [Link(hypothesis, box, chosen=hypothesis.chosen) for hypothesis in citing[key]]
        links += [Link(box, found) for found in tuples]
    claims = [link for link in links if link.end in hypotheses]
    _spread(hypotheses, top, least=max(box.height for box in answers.values()))
    for answer, hypothesis, *_ in claims:
        answer.y = hypothesis.middle - answer.height // 2
    return Drawing(
        f"Each choice as a hypothesis, the sentences on its {_PATHS_PER_CHOICE} best paths, and up "
        f"to {_TUPLES_PER_SENTENCE} tuples of each sentence.",
        [*answers.values(), *hypotheses, *evidence],
        links,
    )


def _open(explanation: Explanation, graph: _Graph) -> Drawing:
    """The likeliest readings, each beside the sentences that it rests on."""
    result, weighed = explanation.result, []
    paths = [(level.choice, path) for level in explanation.levels for path in level.paths]
    for node in _labelled(graph, graph, "Reading"):
        # A path does not name its reading, but has its scores.
        scores = {**node.properties, "share": node.properties.get(result.method)}.items()
        own = next((p for p in paths if p[1].scores and p[1].scores.items() <= scores), None)
        if own:
            paths.remove(own)
            weighed.append((own[1].share, own[0], node))
    readings, links = [], []
    sentences: dict[str, Box] = {}
    for share, label, node in sorted(weighed, key=lambda found: -found[0])[:_READINGS]:
        heading = f"{label} · {share:.0%} · {node.properties['way']}"
        chosen = label == result.answer
        readings.append(Box(node, heading, node.properties["text"], 0, 260, chosen=chosen))
        ranked = sorted(graph[node.key].items(), key=lambda edge: edge[1].get("rank", 0))
        for cited in _labelled(graph, dict(ranked), "Sentence"):
            box = Box(cited, _source(cited), cited.properties["text"], 420, WIDTH - 420)
            box = sentences.setdefault(cited.key, box)
            links.append(Link(readings[-1], box, 1 + 5 * round(share, 1), chosen))
    if readings:
        _spread(readings, _stack(sentences.values()))
    return Drawing(
        f"Up to {_READINGS} of the likeliest readings, and the sentences that they rest on.",
        [*readings, *sentences.values()],
        links,
    )


def _labelled(graph: _Graph, keys: Iterable[str], label: str) -> list[Node]:
    return [node for key in keys if (node := graph.nodes[key]["node"]).label == label]


def _step(inference: Node) -> tuple[str, str]:
    return inference.properties["relation"], inference.properties["text"]


def _source(sentence: Node) -> str:
    place = (sentence.properties.get(name) for name in ("source", "line", "page"))
    return Step(sentence.label, "", *place).origin


def _answers(explanation: Explanation, graph: _Graph, x: int, width: int) -> dict[str, Box]:
    nodes = {node.properties["label"]: node for node in _labelled(graph, graph, "Answer")}
    boxes = {}
    for choice in explanation.result.choices:
        chosen = choice.label == explanation.result.answer
        heading = f"{choice.label} · {choice.probability:.0%}" + " · the answer" * chosen
        boxes[choice.label] = Box(nodes[choice.label], heading, choice.text, x, width, 0, chosen)
    return boxes


def _stack(boxes: Iterable[Box], top: int = 0) -> int:
    """Put them one below the other. Returns where the next would go."""
    for box in boxes:
        box.y, top = top, top + box.height + _GAP
    return top


def _spread(boxes: Sequence[Box], height: int, least: int = 0) -> None:
    """Centre each in an equal share of the height, or of more where they would overlap."""
    share = max(height // len(boxes), max(least, *(box.height for box in boxes)) + _GAP)
    for place, box in enumerate(boxes):
        box.y = place * share + (share - _GAP - box.height) // 2
