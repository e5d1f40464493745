"""An explanation as one HTML file that runs no script and loads nothing from elsewhere."""

from collections import defaultdict
from pathlib import Path

from kgstore.analysis.drawing import WIDTH, draw
from kgstore.analysis.explanation import Explanation
from kgstore.runtime.style import NODES
from kgstore.store.subgraphs import Subgraph
from kgstore.values.display import html, template


def render(explanation: Explanation, subgraph: Subgraph) -> str:
    nodes = {node.key: node for node in subgraph.nodes}
    leaving = defaultdict(list)
    for edge in subgraph.edges:
        leaving[edge.start].append((edge, nodes[edge.end]))
    return template(Path(__file__).with_name("page.html")).render(
        explanation=explanation,
        result=explanation.result,
        outcome=explanation.reply and html("outcome", explanation.reply),
        drawing=draw(explanation, subgraph),
        width=WIDTH,
        colours={label: style[0] for label, style in NODES.items()},
        leaving=leaving,
    )
