"""`infer`, on texts and on a corpus, with a knowledge model and a critic that follow a script."""

import pytest

from kgstore.commonsense.model import KnowledgeModel
from kgstore.commonsense.pruning import Candidate
from kgstore.models.judge import Judge

from conftest import EXAMPLES, LOST_KEYS, cli, cli_json, raw, snapshot

STORY = "Omar Reyes brought soup to Lena. Lena thanked him."
TAILS = {"felt": "glad", "wants": "to rest", "want": "to rest", "as": "rude", "used": "to eat"}


@pytest.fixture
def prompts(monkeypatch):
    """All that the model is asked to go on from."""
    asked = []

    def generate(_, situations, *__):
        new = [prompt for prompts in situations for prompt in prompts]
        asked.extend(new)
        return [[Candidate(TAILS.get(prompt.split()[-1], "none"), -1.0)] for prompt in new]

    monkeypatch.setattr(KnowledgeModel, "generate", generate)
    monkeypatch.setattr(
        Judge, "score", lambda _, pairs: [-6 if "rude" in s else 6 for _, s in pairs]
    )
    return asked


@pytest.fixture
def models(database, tiny, tiny_judge, prompts):
    return ("--model", tiny, "--judge", tiny_judge)


def said(situation):
    return {inference["steps"][-1]["text"] for inference in situation["inferences"]}


def test_each_person_gets_inferences_that_name_their_sentence(models, prompts):
    (found,) = cli_json("infer", STORY, *models)
    steps = [inference["steps"][0] for inference in found["inferences"]]
    assert {(step["subject"], step["text"], step["sentence"]) for step in steps} == {
        (name, f"{name} {rest}", "Lena thanked him.")
        for name in ("Omar", "Lena")
        for rest in ("feels glad.", "wants to rest.")
    }
    assert "Omar Reyes brought soup to Lena. As a result, Lena felt" in prompts
    assert f"{STORY} As a result, Omar felt" in prompts


def test_the_critic_hides_and_does_not_delete(models, database):
    (found,) = cli_json("infer", STORY, *models)
    (everything,) = cli_json("infer", STORY, *models, "--critic", 0)
    assert said(everything) - said(found) == {"Omar is rude.", "Lena is rude."}
    assert (found["hidden"], everything["hidden"], found["id"]) == (2, 0, everything["id"])
    assert "held back 2 more" in cli("infer", STORY, *models).stdout
    edges = raw(database, "MATCH ()-[e:X_ATTR]->() RETURN DISTINCT e.critic AS critic")
    assert edges == [{"critic": pytest.approx(0.1192)}]

    asking = ("--context", STORY, "--question", "Describe Omar.", "-c", "kind", "-c", "cold")
    (result,) = cli_json("answer", *asking, *models)
    followed = [
        cli("explain", result["id"], *models, *more).stdout for more in ((), ("--critic", 0))
    ]
    assert ["Omar is rude." in text for text in followed] == [False, True]


def test_one_person_and_other_relations(models):
    (found,) = cli_json("infer", STORY, *models, "--person", "lena")
    assert said(found) == {"Lena feels glad.", "Lena wants to rest."}
    (found,) = cli_json("infer", STORY, *models, "--relation", "object_use")
    assert said(found) == {"The soup is used to eat."}
    assert "It has: Omar, Lena" in cli("infer", STORY, *models, "--person", "Zed", status=2).stderr
    assert "xWant" in cli("infer", STORY, *models, "--relation", "wants", status=2).stderr


def test_nothing_is_generated_twice_and_each_graph_owns_its_copy(models, prompts, database):
    (found,) = cli_json("infer", STORY, *models)
    generated = list(prompts)
    asking = ("--context", STORY, "--question", "How would Lena feel?", "-c", "glad", "-c", "sad")
    (result,) = cli_json("answer", *asking, *models)
    cli("emotions", STORY, "--character", "Omar", *models)
    cli("infer", STORY, *models, "--person", "Omar")
    assert prompts == generated and len(set(prompts)) == len(prompts)
    cli("delete", found["id"])
    assert "Lena feels glad." in cli("explain", result["id"], *models).stdout
    subjects = "MATCH (:Graph {kind: 'emotions'})-->()-->(i:Inference) RETURN DISTINCT i.subject"
    assert raw(database, subjects) == [{"i.subject": "Omar"}]


def test_a_corpus_is_inferred_about_linked_and_erased(models, database, tmp_path):
    (folder := tmp_path / "tickets").mkdir()
    (folder / "a.txt").write_text("Mira Okafor opened a ticket. Okafor waited all day.")
    (folder / "b.txt").write_text("I was charged twice.")
    (folder / "c.txt").write_text("Invoices go out monthly.")
    assert "no corpus" in cli("infer", "--corpus", "tickets", *models, status=2).stderr
    cli("corpus", "add", folder, "--corpus", "tickets")
    command = ("infer", "--corpus", "tickets", "--relation", "xWant", *models)
    assert "1 passage(s) had no" in cli(*command).stderr
    before = snapshot(database)
    assert [found["source"] for found in cli_json(*command)] == [
        "tickets/a.txt:1",
        "tickets/b.txt:1",
    ]
    assert snapshot(database) == before

    (row,) = cli_json("query", "corpus-inferences", "--param", "corpus=tickets")
    assert (row["inference"], row["documents"]) == ("to rest", 2)
    linked = "MATCH (:Inference)-[:CONCERNS]->(e) RETURN collect(DISTINCT e.name) AS names"
    assert raw(database, linked) == [{"names": ["Mira Okafor"]}]
    (typed,) = cli_json("infer", "Mira Okafor sang.", "--corpus", "tickets", *models)
    (exported,) = cli("export", typed["id"]).stdout.splitlines()
    assert "Entity" not in exported
    of_typed = (
        "MATCH (:Inference {sentence: 'Mira Okafor sang.'})-->(e:Entity) RETURN DISTINCT e.name"
    )
    assert raw(database, of_typed) == [{"e.name": "Mira Okafor"}]

    cli("corpus", "remove", folder / "b.txt", "--corpus", "tickets", "--erase")
    assert not any("charged" in item for item in snapshot(database))


def test_with_no_context_and_no_corpus_common_sense_answers(models, tiny):
    asking = (
        "answer",
        "--question",
        "Where is a spoon kept?",
        "-c",
        "drawer",
        "-c",
        "sky",
        *models,
    )
    asking += ("--reader", tiny)
    assert "by common sense alone" in cli(*asking).stderr
    assert cli_json(*asking)[0]["kind"] == "commonsense"
    for more in (("--corpus", "misspelt"), ("--kind", "science")):
        assert "no corpus called" in cli(*asking, *more, status=2).stderr
    cli("corpus", "add", EXAMPLES / "corpus")
    assert cli_json(*asking)[0]["kind"] == "science"
    cli("corpus", "remove", "--all")  # which withdraws the science graph
    assert cli_json(*asking)[0]["kind"] == "commonsense"


def test_what_happened_in_between_is_scored_by_the_end_that_follows(models, monkeypatch):
    def score(_, pairs):
        assert {tail.strip() for _, tail in pairs} == {"Ana was soaked"}
        return [-1.0 if "It rained" in prompt else -5.0 for prompt, _ in pairs]

    monkeypatch.setattr(KnowledgeModel, "score", score)
    asking = ("--context", "Ana went out. Ana was soaked.", "--question", "What happened between?")
    (result,) = cli_json("answer", *asking, "-c", "It was dry.", "-c", "It rained.", *models)
    assert (result["answer"], result["tied"]) == ("B", [])


def test_a_deciding_path_is_shown_and_can_be_queried(decided_by_a_path, tiny, tiny_judge):
    path = decided_by_a_path["paths"][0]
    assert [step["text"] for step in path["steps"]] == ["Ana feels sad."]
    shown = cli("answer", *LOST_KEYS, "--model", tiny, "--judge", tiny_judge).stdout
    assert "Ana feels sad." in shown and f"{path['score']:.3f}" in shown
    rows = cli_json("query", "question-graph", "--param", f"id={decided_by_a_path['id']}")
    ends = sorted(row["path"]["nodes"][-1]["properties"]["text"] for row in rows)
    assert ends == ["Ana feels sad.", "glad", "glad", "upset", "upset"]  # directly, and through it
