"""Science graphs from an exported file, as KG² would have read them from the store."""

from collections import defaultdict
from pathlib import Path

from kgstore.analysis.importing import parse_record
from kgstore.values.science import StoredGraph, StoredHypothesis, StoredPredicate, StoredSupport

FIXTURE = Path(__file__).parent / "fixtures" / "format-1.jsonl"


def science_graphs(path=FIXTURE):
    subgraphs = map(parse_record, Path(path).read_text(encoding="utf-8").splitlines())
    return [_graph(s) for s in subgraphs if any(node.label == "Hypothesis" for node in s.nodes)]


def _graph(subgraph):
    nodes = {node.key: node.properties for node in subgraph.nodes}
    leaving = defaultdict(list)
    for edge in subgraph.edges:
        leaving[edge.start].append(edge)

    def follow(key, kind):
        return [edge for edge in leaving[key] if edge.type == kind]

    def predicates(owner):
        return sorted(
            StoredPredicate(
                e.end,
                nodes[e.end]["text"],
                sorted((a.type, a.end, nodes[a.end]["text"]) for a in leaving[e.end]),
            )
            for e in follow(owner, "STATES")
            if nodes[e.end]["extractor"] == nodes[subgraph.key]["extractor"]
        )

    hypotheses = {}
    for key in (edge.end for edge in follow(subgraph.key, "TESTS")):
        answer = nodes[follow(key, "CLAIMS")[0].end]
        supports = [
            StoredSupport(nodes[edge.end]["text"], edge.properties["score"], predicates(edge.end))
            for edge in sorted(
                follow(key, "SUPPORTED_BY"), key=lambda edge: edge.properties["rank"]
            )
        ]
        hypotheses[answer["position"]] = StoredHypothesis(
            key, answer["text"], nodes[key]["text"], predicates(key), supports
        )
    question = next(node.properties for node in subgraph.nodes if node.label == "Question")
    stem = f"{question.get('context', '')} {question['text']}".strip()
    ordered = [hypotheses[position] for position in sorted(hypotheses)]
    return StoredGraph(subgraph.key, stem, nodes[subgraph.key]["negated"], ordered)
