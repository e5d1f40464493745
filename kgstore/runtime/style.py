"""One colour for each label, in Browser and on the explanation page."""

import json

from kgstore.values.relations import RELATIONS

# Label: colour, diameter in pixels, and the property that it shows.
NODES = {
    "Question": ("#8DCC93", 80, "text"),
    "Answer": ("#F79767", 80, "text"),
    "Graph": ("#D9C8AE", 50, "kind"),
    "Context": ("#57C7E3", 100, "text"),
    "Inference": ("#FFE081", 80, "text"),
    "Hypothesis": ("#C990C0", 100, "text"),
    "Reading": ("#F2A7A0", 80, "text"),
    "Excerpt": ("#BFD4EE", 65, "title"),
    "Sentence": ("#A3C4F3", 80, "text"),
    "Predicate": ("#ECB5C9", 50, "text"),
    "Term": ("#B9E4C9", 50, "text"),
    "Corpus": ("#F16667", 80, "name"),
    "Document": ("#DA9A5A", 65, "path"),
    "Section": ("#9FD3C7", 65, "heading"),
    "Passage": ("#7FA6D9", 65, "title"),
    "Entity": ("#FFC454", 80, "name"),
    "Name": ("#E8D9B5", 50, "form"),
    # Browser applies the later of two labels' rules.
    "PersonEntity": ("#F79767", 80, "name"),
    "OrganisationEntity": ("#57C7E3", 80, "name"),
    "PlaceEntity": ("#8DCC93", 80, "name"),
    "ProductEntity": ("#C990C0", 80, "name"),
    "Store": ("#CCCCCC", 50, "kg_key"),
}
EDGE_SCORES = {
    **{relation.edge: "score" for relation in RELATIONS.values()},
    "SCORES": "logp",
    "SUPPORTED_BY": "score",
    "STATES": "confidence",
    "MENTIONS": "score",
    "DESCRIBES": "score",
    "REFERS_TO": "text",
    "MEANS": "reason",
}


def browser_style() -> str:
    """GraSS in its JSON form, which has no semicolon to end a Browser command early."""
    line = {"color": "#A5ABB6", "shaft-width": "1px", "font-size": "8px", "padding": "3px"}
    rules = {
        "node": {
            "diameter": "50px",
            "color": "#A5ABB6",
            "border-width": "2px",
            "font-size": "10px",
        },
        "relationship": {**line, "text-color-external": "#000000", "caption": "<type>"},
    }
    for label, (colour, diameter, shown) in NODES.items():
        rules[f"node.{label}"] = {
            "color": colour,
            "border-color": colour,
            "text-color-internal": "#1A1B1D",
            "diameter": f"{diameter}px",
            "caption": f"{{{shown}}}",
        }
    for edge, shown in EDGE_SCORES.items():
        # Browser fills in <type> only when it stands alone. SCORES edges are too many to name.
        rules[f"relationship.{edge}"] = (
            {"caption": f"{{{shown}}}", "color": "#F7C4AB"}
            if edge == "SCORES"
            else {"caption": f"{edge} {{{shown}}}"}
        )
    return json.dumps(rules, separators=(",", ":"))
