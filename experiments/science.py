"""The KG² slides' results table, on ARC. It also prints wrong answers, to be sorted by cause.

python experiments/science.py ARC-Challenge-Dev.jsonl [--t0 FOLDER] [--wrong 50]

`kgstore train kg2 FILES --rounds 0 --out FOLDER` makes the weights with T = 0.
"""

import random

import click

from kgstore import BuildOptions, KGStore, QuestionFile, Reasoning

EVIDENCE = """
MATCH (:Graph {kg_key: $graph})-[:TESTS]->(h)-[:CLAIMS]->(:Answer {label: $label})
RETURN h.text AS hypothesis, [(h)-[:STATES]->(p) | p.tuple] AS tuples, COLLECT {
  MATCH (h)-[s:SUPPORTED_BY]->(sentence) RETURN sentence.text ORDER BY s.similarity DESC LIMIT 4
} AS supports"""


@click.command()
@click.argument("path")
@click.option("--t0", help="A folder of KG² weights with no rounds.")
@click.option("--wrong", default=0, help="Print a random sample of so many wrong answers.")
def main(path: str, t0: str | None, wrong: int) -> None:
    questions, results = list(QuestionFile(path)), []
    with KGStore() as store:
        default = store.evaluate(questions, on_result=results.append)
        table = {
            **default.baselines,
            "default": default.accuracy,
            "default without tuples and KG²": store.evaluate(
                questions, Reasoning(gamma_g=0)
            ).accuracy,
        }
        mistakes = [
            pair for pair in zip(questions, results, strict=True) if pair[1].answer != pair[1].gold
        ]
        for question, result in random.Random(0).sample(mistakes, wrong):
            graph = store.explain(question.id).graph
            (right,) = store.query(EVIDENCE, {"graph": graph, "label": result.gold})
            chosen = question.choices[question.labels.index(result.answer)]
            print(f"{question.id}: {right['hypothesis']} {right['tuples']}\n  Chosen: {chosen}")
            print(*(f"  - {text}" for text in right["supports"]), sep="\n")
    if t0:
        with KGStore(BuildOptions(weights=t0)) as store:
            table["kg2, T = 0"] = store.evaluate(questions, Reasoning(method="kg2")).accuracy
    for name, accuracy in table.items():
        print(f"{name}: {accuracy:.1f}")


if __name__ == "__main__":
    main()
