"""The work for one question must not grow with the store."""

from kgstore import KGStore, QuestionFile, Reasoning
from kgstore.store.database import Transaction
from kgstore.store.queries import cypher

from conftest import EXAMPLES, raw


def scans(database, query, parameters):
    def operators(plan):
        yield plan["operatorType"]
        for child in plan.get("children", ()):
            yield from operators(child)

    result = database._driver.execute_query(f"EXPLAIN {query}", parameters, database_="neo4j")
    return [name for name in operators(result.summary.plan) if "Scan" in name]


def plan_afresh(database):
    """Or the plans would depend on what earlier tests had stored."""
    raw(database, "CALL db.prepareForReplanning()")


def test_a_scan_is_noticed(database):
    assert scans(database, "MATCH (n:Inference {tail: 'x'}) RETURN n", {})
    assert scans(database, "MATCH ()-[r:SCORES]->() RETURN r", {})


def test_no_query_for_a_question_scans_a_label(database, small_options, monkeypatch):
    used, run = {}, Transaction.run

    def recorded(transaction, name, /, *more, **parameters):
        used[name] = parameters
        return run(transaction, name, *more, **parameters)

    with KGStore(small_options) as store:
        store.add_to_corpus([EXAMPLES / "corpus"])
        store.extract_corpus()
        monkeypatch.setattr(Transaction, "run", recorded)
        for file in ("social.jsonl", "science.jsonl"):
            question = next(iter(QuestionFile(EXAMPLES / file)))
            store.answer(question, Reasoning())
            store.page(store.explain(question.id))
            store.delete([question.id])
        list(store.infer("Ana lost her keys."))
    assert {"write/commonsense", "write/embeddings", "reason/science/combined"} <= used.keys()
    plan_afresh(database)
    found = {name: scans(database, cypher(name), values) for name, values in used.items()}
    assert {name: operators for name, operators in found.items() if operators} == {}
