"""The odd one out, and choices that cover others, with the default models."""

import pytest

from kgstore import KGStore, Question, Reasoning

from conftest import EXAMPLES, cli, cli_json

CHAIR = "Who chairs the company that built the Velm pump?"
FACTS = """
Seedlings need water, light and air.
The kit contains a torch and a whistle.
A barometer measures air pressure.
Animals that do not have a backbone are called invertebrates.
Vertebrates are animals that have a backbone.
"""


@pytest.fixture
def store(database, tmp_path):
    (tmp_path / "facts.txt").write_text(FACTS)
    with KGStore() as opened:
        opened.add_to_corpus([tmp_path / "facts.txt"])
        yield opened


def test_choices_that_cover_others_and_negations_that_invert_nothing(store):
    cases = [
        ("What do seedlings need?", ["water", "light", "air", "All of the above"], "D"),
        ("What do seedlings need?", ["water", "sand", "petrol", "All of the above"], "A"),
        ("What does a barometer measure?", ["mass", "length", "None of the above"], "C"),
        ("What does a barometer measure?", ["mass", "air pressure", "None of the above"], "B"),
        (
            "What does the kit contain?",
            ["a torch", "a whistle", "a piano", "Both A and B", "All of the above"],
            "D",
        ),
        ("Animals which do not have a backbone are called", ["vertebrates", "invertebrates"], "B"),
    ]
    results = list(store.answer_all([Question(question=q, choices=c) for q, c, _ in cases]))
    assert [result.answer for result in results] == [answer for *_, answer in cases]
    assert not any(result.negated for result in results) and not results[0].weak
    assert {path.steps[-1].text for path in results[0].paths} == {FACTS.splitlines()[1]}
    explained = store.explain(results[0].id)
    assert sum(d.lead for d in explained.differences) == pytest.approx(explained.margin)
    assert (
        store.answer(
            Question(question=cases[0][0], choices=cases[0][1]), Reasoning(method="ir")
        ).answer
        == "D"
    )


def test_the_odd_one_out_is_shown_by_what_bears_out_the_others(database):
    cli("corpus", "add", EXAMPLES / "corpus")
    asking = (EXAMPLES / "science.jsonl").read_text().splitlines()[-1]
    (result,) = cli_json("answer", input=asking)
    assert (result["answer"], result["negated"], result["weak"]) == ("B", True, False)
    assert sorted(path["choice"] for path in result["paths"]) == ["A", "C"]
    assert all(path["steps"][-1]["source"] for path in result["paths"])
    printed = cli("answer", input=asking).stdout
    assert "odd one out" in printed and "Wind is a fossil fuel" not in printed


def test_how_someone_would_not_feel(store):
    story = {"context": "Omar brought hot soup to Lena, who was ill."}
    choices = ["grateful", "furious", "cared for"]
    usual, odd = store.answer_all(
        Question(**story, question=f"How would Lena {word}feel?", choices=choices)
        for word in ("", "NOT ")
    )
    assert (odd.answer, odd.negated, usual.negated) == ("B", True, False)
    assert [c.score for c in odd.choices] == pytest.approx(
        [-c.score for c in usual.choices], abs=0.3
    )


def test_the_text_outranks_a_guess(database):
    cli("corpus", "add", EXAMPLES / "plant")
    asked = {
        "Who built the Velm pump?": (["Siemens", "Harn Works", "General Electric"], "B"),
        "What is the weight of the Orla pump?": (["95 litres a minute", "310 kg", "48 kg"], "C"),
        "Does the Velm pump need oil?": (["Yes", "No"], "B"),
        "Is Harn Works a foundry?": (["Yes", "No"], "A"),
        CHAIR: (["Anton Weiss", "Mira Okafor"], "B"),
        "Which pump is heavier?": (["the Orla pump", "the Velm pump"], "B"),
        "Which pump is lighter?": (["Velm", "Orla", "None of the above"], "B"),
    }
    with KGStore() as store:
        results = list(
            store.answer_all(Question(question=q, choices=c) for q, (c, _) in asked.items())
        )
        assert [(r.answer, r.weak) for r in results] == [
            (gold, False) for _, gold in asked.values()
        ]
        yes, no = store.query(
            "MATCH (h:Hypothesis)-[:SUPPORTED_BY {evidence: true}]->(s) "
            "WITH h, s ORDER BY s.text WHERE h.text ENDS WITH 'oil.' "
            "RETURN h.text AS claim, collect(s.text) AS evidence"
        )
        assert yes["evidence"] == no["evidence"] and "It does not need oil." in yes["evidence"]
        (read,) = (path for path in results[4].paths if "readings" in path.scores)
        assert [step.source for step in read.steps[1:]] == ["plant/pumps.md", "plant/suppliers.md"]
        explained = store.explain(results[5].id)
        assert max(explained.scorer_leads, key=explained.scorer_leads.get) == "readings"
        assert not any(result.silent for result in results) and len(store.graphs()) == len(asked)

        unsaid = [
            Question(question="What does the Orla pump need?", choices=["oil", "wax"]),
            Question(question="Which pump is noisier?", choices=["the Velm pump", "the Orla pump"]),
        ]
        assert [(r.weak, r.silent) for r in store.answer_all(unsaid)] == [(True, True)] * 2
