"""`ask` and `search`, with the default models."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from kgstore import BuildOptions, InputError, KGStore, OpenQuestion, Reasoning
from kgstore.asking import solver
from kgstore.models.pool import ModelPool

from conftest import EXAMPLES, cli, cli_json, raw, spawn, write_lines

pytest_plugins = ["elastic_server"]

CHAIR = "Who chairs the company that built the Velm pump?"


@pytest.fixture
def plant(database, tmp_path):
    folder = shutil.copytree(EXAMPLES / "plant", tmp_path / "plant")
    cli("corpus", "add", folder)
    return folder


def test_two_steps_with_their_quotes_on_each_back_end(backend):
    cli("corpus", "add", EXAMPLES / "plant")
    (reply,) = cli_json("ask", CHAIR)
    assert reply["answer"] == "Mira Okafor" and 0.5 < reply["probability"] <= 1
    assert [(c["source"], c["line"], c["heading"]) for c in reply["citations"]] == [
        ("plant/pumps.md", 5, "Pumps > The Velm pump"),
        ("plant/suppliers.md", 5, "Suppliers > Harn Works"),
    ]
    for citation in reply["citations"]:
        lines = (EXAMPLES / citation["source"]).read_text().splitlines()
        assert citation["quote"] in lines[citation["line"] - 1]
    assert "The Velm pump → was built by → Harn Works" in cli("ask", CHAIR).stdout

    (found,) = cli_json("search", CHAIR, "--top", 2)
    assert found["passages"] == [pytest.approx(p) for p in reply["passages"][:2]]
    assert [p["heading"] for p in found["passages"]] == [c["heading"] for c in reply["citations"]]
    assert found["paths"][0]["steps"][-1]["text"] == "Mira Okafor chairs Harn Works."


def test_each_kind_of_question(plant, tmp_path):
    (plant / "tool.md").write_text(
        "# pumpctl\n\n## Options\n\n- `--dry-run`: Print the commands, and change nothing.\n"
        "- `--max-flow`: Limit the litres a minute.\n"
    )
    cli("corpus", "add", plant)
    expected = {
        "who built the orla pump": "Tessel Engineering",
        "How much does the Orla pump weigh?": "48 kg",
        "Which pumpctl flag limits the litres a minute?": "--max-flow",
        "Which fanctl flag limits the litres a minute?": None,
        "Is Harn Works a foundry?": "yes",
        "Does the Velm pump need oil?": "no",
        "Which is older, the Orla pump or the Velm pump?": "the Velm pump",
        "Which pump is heavier, the Velm pump or the Orla pump?": "the Velm pump",
        "Are Harn Works and Tessel Engineering in the same city?": "no",
        "How much does the Kessa pump weigh?": None,
        "Who built the Kessa pump?": None,
        "Who is the treasurer of Harn Works?": None,
        "Does the Orla pump need oil?": None,
        "When did the Roman Empire fall?": None,
        "?": None,
    }
    (file := tmp_path / "questions.txt").write_text("\n".join(expected))
    replies = cli_json("ask", "--file", file)
    assert {reply["question"]: reply["answer"] for reply in replies} == expected
    assert replies[1]["citations"][0]["quote"].splitlines()[-2:] == [
        "Pump | Flow | Weight",
        "Orla pump | 95 litres a minute | 48 kg",
    ]
    assert replies[-2]["passages"] and replies[-2]["citations"] == replies[-2]["paths"] == []
    assert "No sure answer" in cli("ask", "Who built the Kessa pump?").stdout
    unjudged = cli("ask", "Is Harn Works a foundry?", "--judge", "none")
    assert "No sure answer" in unjudged.stdout and "judge" in unjudged.stderr


def test_it_is_stored_like_any_question(database, plant, tmp_path, monkeypatch):
    (reply,) = cli_json("ask", CHAIR)
    (missing,) = cli_json("ask", "Who built the Kessa pump?")
    monkeypatch.delattr(ModelPool, "using")
    assert cli_json("ask", CHAIR) == [reply]
    for method in ("max", "direct"):
        assert cli_json("ask", CHAIR, "--method", method)[0]["probability"] != reply["probability"]
    assert [(e["id"], e["kind"]) for e in cli_json("list")][1] == (reply["id"], "open")

    for each in (reply, missing):
        page = tmp_path / "page.html"
        (explained,) = cli_json("explain", each["id"], "--html", page)
        assert "Harn Works" in page.read_text() and "Reading" in page.read_text()
        rows = database.query(explained["query"], explained["parameters"], 60)
        assert [r["probability"] for r in rows if r["best"]] == [pytest.approx(each["probability"])]
        assert sum(d["lead"] for d in explained["differences"]) == pytest.approx(
            explained["margin"]
        )
        assert "No sure answer" in cli("explain", each["id"]).stdout
    assert "Mira Okafor" in cli("query", "question-graph", "--param", f"id={reply['id']}").stdout
    assert cli_json("query", "weak-support") == []

    cli("export", "-o", tmp_path / "graphs.jsonl")
    cli("corpus", "remove", "--all")
    cli("delete", "--all")
    assert cli_json("stats") == [{"nodes": {}, "relationships": {}}]
    cli("import", tmp_path / "graphs.jsonl")
    served = cli("ask", CHAIR, "--json")
    assert json.loads(served.stdout) == reply and "is not here" in served.stderr


def test_the_printed_walk_gives_the_same_passages(database, plant):
    settings, query = cli("search", CHAIR, "--cypher").stdout.split(";\n", 1)
    (row,) = raw(database, f"RETURN {settings.removeprefix(':param ')} AS parameters")
    (walked,) = database.query(query, row["parameters"], 60)
    (found,) = cli_json("search", CHAIR, "--reranker", "none")
    scores = [passage["score"] for passage in found["passages"]]
    assert [found["marginal"] for found in walked["walked"]][:5] == pytest.approx(scores)


def test_no_reply_is_stale_and_erased_text_is_gone(database, plant):
    suppliers = plant / "suppliers.md"
    with KGStore() as store, ThreadPoolExecutor(3) as threads:
        assert store.ask(CHAIR).answer == "Mira Okafor"
        suppliers.write_text(suppliers.read_text().replace("Mira Okafor", "Ines Halloran"))
        store.add_to_corpus([plant])
        assert store.graphs()[0].stale
        assert [r.answer for r in threads.map(store.ask, [CHAIR] * 3)] == ["Ines Halloran"] * 3
        assert [entry.stale for entry in store.graphs()] == [False]
        assert store.remove_from_corpus([suppliers], erase=True).graphs == 1
    left = json.dumps(raw(database, "MATCH (n) RETURN properties(n)"))
    assert "Okafor" not in left and "Halloran" not in left


def test_a_change_during_a_build_is_seen(plant, monkeypatch):
    build, suppliers = solver.build, plant / "suppliers.md"

    def overtaken(*arguments):
        graph = build(*arguments)
        suppliers.write_text(suppliers.read_text().replace("Mira Okafor", "Ines Halloran"))
        store.add_to_corpus([plant])
        return graph

    monkeypatch.setattr(solver, "build", overtaken)
    with KGStore() as store:
        assert store.ask(CHAIR).answer == "Ines Halloran"


def test_another_corpus_changes_nothing(plant):
    before = cli_json("search", CHAIR)
    (plant / "suppliers.md").write_text("Olaf Brandt chairs Harn Works. Harn Works built pumps.")
    cli("corpus", "add", plant, "--corpus", "other")
    assert "Olaf" in cli("search", CHAIR, "--corpus", "other").stdout
    assert cli_json("search", CHAIR) == before


def test_text_stays_text(database, tmp_path):
    (file := tmp_path / "odd.txt").write_text("The <script>Zed</script> valve </s> is red.\n")
    cli("corpus", "add", file)
    question = "What colour is the <script>Zed</script> valve \x1b[2J </s> '}) $x AND (\\ \ue000?"
    shown = cli("ask", "--file", "-", input=question).stdout
    assert "\x1b" not in shown
    cli("explain", cli_json("list")[0]["id"], "--html", tmp_path / "page.html")
    assert "<script>" not in (tmp_path / "page.html").read_text()
    assert cli_json("search", "pump " * 700)[0]["passages"]


def test_bad_input_is_named(database, tiny_judge, tmp_path):
    assert "kgstore corpus add" in cli("ask", CHAIR, status=2).stderr
    cli("corpus", "add", EXAMPLES / "plant")
    for arguments, status, advice in [
        (["ask", " "], 2, "empty"),
        (["ask", "x" * 4001], 2, "limit"),
        (["ask", EXAMPLES / "science.jsonl"], 2, "--file"),
        (["ask", CHAIR, "--beta", "-1"], 2, "beta"),
        (["ask", CHAIR, "--span-reader", tiny_judge], 4, "--span-reader"),
        (["search", CHAIR, "--top", 0], 2, "from 1 to 100"),
        (["search", CHAIR, "--beta", "1,1,1,1,1"], 2, "up to 4"),
    ]:
        assert advice in cli(*arguments, status=status).stderr
    file = write_lines(tmp_path / "q.jsonl", [{"id": "a"}, {"id": "b", "question": CHAIR}])
    assert [found["id"] for found in cli_json("search", "--file", file, status=2)] == ["b"]
    with KGStore(BuildOptions()) as store, pytest.raises(InputError, match="marginal"):
        store.ask(OpenQuestion(question=CHAIR), Reasoning(method="kg2"))


def test_evaluating_beside_direct(database, tmp_path):
    texts = {"a": "The Velm pump was built by Harn Works.", "b": "Mira Okafor chairs Harn Works."}
    records = [{"id": name, "title": "", "text": text} for name, text in texts.items()]
    cli("corpus", "add", write_lines(tmp_path / "passages.jsonl", records))
    questions = [
        {"question": CHAIR, "answers": ["Okafor"], "supports": ["a", "b", "c", "d"], "type": "x"},
        {"question": "When did the Roman Empire fall?", "answers": [], "supports": [], "type": "y"},
    ]
    file = write_lines(tmp_path / "dev.jsonl", questions)
    (figures,) = cli_json("eval", file, "--predictions", tmp_path / "out.jsonl")
    assert (figures["n"], figures["recall_at_5"], figures["exact_match"]) == (2, 50, 0)
    assert figures["f1"] == pytest.approx(200 / 3) and figures["abstention"] == 100
    assert figures["direct"]["recall_at_5"] == 50 and figures["types"]["y"]["f1"] is None
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 2
    assert "direct" in cli("eval", file).stdout


def test_a_command_imports_no_pytorch_once_its_models_are_converted(plant):
    cli("ask", "Is Harn Works a foundry?")
    cli("ask", "Who built the Orla pump?")
    timed = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    out, imports = spawn("ask", CHAIR, "--device", "cpu", env=timed).communicate()
    assert "Mira Okafor" in out and " onnxruntime\n" in imports and " torch\n" not in imports
