"""What analysts do: explain, query, export, import and delete."""

import csv
import io
import json

import networkx
import pytest

from kgstore import KGStore
from kgstore.analysis.named_queries import named_queries
from kgstore.models.pool import ModelPool
from kgstore.store.corpus import list_corpora

import exported
from conftest import EXAMPLES, cli, cli_json, raw, snapshot, stories, wipe, write_lines

FILES = (EXAMPLES / "social.jsonl", EXAMPLES / "science.jsonl")
HOSTILE = ["'}) DETACH DELETE n //", "</script><script>document.title='owned'</script>"]
HOSTILE += ["[bold]loud[/bold]", "\x1b[2J\x9b31mred", "=1+1"]


@pytest.fixture
def both_kinds(database, small):
    cli("corpus", "add", EXAMPLES / "corpus")
    return [result for file in FILES for result in cli_json("answer", file, *small)]


def test_explain_and_its_cypher_give_the_answers_numbers(database, both_kinds, small):
    for answer in (both_kinds[0], both_kinds[-1]):
        command = ("explain", answer["id"], *small)
        (explanation,) = cli_json(*command)
        assert explanation["result"] == answer
        assert sum(d["lead"] for d in explanation["differences"]) == pytest.approx(
            explanation["margin"]
        )
        assert f"{explanation['margin']:.3f} ahead of" in cli(*command).stdout

        setting, query = cli(*command, "--cypher").stdout.split(";\n", 1)
        (row,) = raw(database, f"RETURN {setting.removeprefix(':param ')} AS parameters")
        scores = [row["score"] for row in raw(database, query, **row["parameters"])]
        assert scores == [choice["score"] for choice in answer["choices"]]
    assert "kgstore list" in cli("explain", "nobody", status=2).stderr


def test_named_queries(database, both_kinds, small):
    ran = set()

    def run(name, /, *options, **parameters):
        ran.add(name)
        pairs = [part for pair in parameters.items() for part in ("--param", "=".join(pair))]
        return cli_json("query", name, *pairs, *options)

    social = both_kinds[:6]
    assert len(run("question-graph", id="soup")) > 6 and run("question-graph", id="roots")
    assert social[1]["paths"][0]["score"] in [row["score"] for row in run("best-paths", id="soup")]
    wrong = sum(result["answer"] != result["gold"] for result in social)
    assert sum(row["wrong"] for row in run("wrong-answers")) == wrong
    heavy = ("--beta", "1,50", "--pmi", 0.5, "--gamma-j", 0.1)
    direct, graph = (
        cli_json("answer", FILES[0], *small, *options)
        for options in ((*heavy, "--method", "direct"), heavy)
    )
    overturned = {a["id"] for a, b in zip(direct, graph, strict=True) if a["answer"] != b["answer"]}
    assert {row["id"] for row in run("overturned", *heavy)} == overturned != set()
    ranked = [sorted(choice["score"] for choice in result["choices"]) for result in social]
    assert [row["margin"] for row in run("close-calls")] == sorted(s[-1] - s[-2] for s in ranked)
    assert 0 < sum(row["times"] for row in run("common-inferences", relation="X_WANT")) <= 6
    assert {row["situation"] for row in run("situations", text="PRIYA")} == {social[0]["context"]}

    cli("corpus", "add", EXAMPLES / "plant", "--corpus", "plant")
    unread = ("--param", "term=water", "--param", "corpus=plant")
    assert "corpus extract" in cli("query", "term-facts", *unread).stderr
    cli("corpus", "extract")
    facts = {(row["source"], row["line"]) for row in run("term-facts", term="the Root")}
    assert facts == {("corpus/life.txt", 4)}
    chain = run("term-chains", **{"from": "roots", "to": "ice"})[0]
    assert chain["through"] == ["water"] and len(chain["facts"]) == 2
    assert [row["source"] for row in run("entity", name="Barometers")][:1] == ["corpus/weather.md"]
    assert run("entity-chains", **{"from": "barometer", "to": "air pressure"})[0]["through"] == []
    assert 4 in [row["line"] for row in run("passage", source="corpus/life.txt", line="4")]
    pumps = {"source": "plant/pumps.md", "corpus": "plant"}
    assert "The Orla pump" in str(run("outline", **pumps))
    assert [row["cells"][2] for row in run("block", **pumps, line="17")] == ["310 kg", "48 kg"]
    both = {"older": "plant/suppliers.md", **pumps}
    assert {row["change"] for row in run("changes", **both)} == {"added", "removed"}
    cli("corpus", "extract", "--corpus", "plant")
    drawn = run("entity-graph", corpus="plant")
    assert "Harn Works" in str([row["entity"] for row in drawn]) and any(
        row["paths"] for row in drawn
    )
    assert run("main-entities") and run("shared-entities", limit="0") == []
    assert "measures" in run("similar-predicates", text="A barometer; measures; air")[0]["similar"]
    weakest = [row["best_bm25"] for row in run("weak-support")]
    assert len(weakest) == 4 and weakest == sorted(weakest)
    answers = {row["id"]: row["answer"][0] for row in run("science-answers")}
    assert answers == {result["id"]: result["answer"] for result in both_kinds[6:]}

    other = cli_json("answer", FILES[0], *small, "--hops", 0)
    (compared,) = run("compare-models")
    disagree = sum(a["answer"] != b["answer"] for a, b in zip(social, other, strict=True))
    assert (compared["questions"], compared["disagree"]) == (6, disagree)
    assert run("corpus-inferences") == []  # questions' inferences are not a corpus's
    assert ran == named_queries().keys() == {row["name"] for row in cli_json("query", "--list")}


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["best-paths"], "--param id="),
        (["close-calls", "--param", "limit=few"], "whole number"),
        (["close-calls", "--param", "top=3"], "It takes: limit"),
        (["no-such-query"], "--list"),
    ],
)
def test_named_query_mistakes(arguments, advice):
    assert advice in cli("query", *arguments, status=2).stderr


def keep_only_graphs(database):
    """Without the corpus. Removing that by the command would withdraw the graphs that cite it."""
    for corpus in list_corpora(database):
        raw(database, f"MATCH (n) REMOVE n.corpus_revision, n.{corpus.search_property}")
    for unheld in (
        "(n:Corpus|Document|Section|Passage|Entity|Name)",
        "(n:Sentence) WHERE NOT (n)<-[:SUPPORTED_BY]-()",
        "(n:Predicate) WHERE NOT (n)<-[:STATES]-()",
        "(n:Term) WHERE NOT (n)<--()",
    ):
        raw(database, f"MATCH {unheld} DETACH DELETE n")


def test_export_then_import_copies_every_node_and_edge(
    database, both_kinds, tiny, small, tmp_path, monkeypatch
):
    cli("infer", "Ana ran.", "--model", tiny)
    text = cli("export").stdout
    assert not any(local in text for local in ("removed_from", "corpus_revision", "search_"))
    keep_only_graphs(database)
    before = snapshot(database)
    wipe(database)
    monkeypatch.delattr(ModelPool, "using")
    assert "Imported 11 " in cli("import", "-", input=text).stdout
    assert "11 were already" in cli("import", "-", input=text).stdout
    assert [r for file in FILES for r in cli_json("answer", file, *small)] == both_kinds
    raw(database, "MATCH (g:Graph) REMOVE g.imported")
    assert snapshot(database) == before


def test_a_damaged_export_line_costs_no_other(database):
    lines = exported.FIXTURE.read_text().splitlines()
    record = json.loads(lines[0])
    foreign = [{**record["nodes"][0], "label": "X) DETACH DELETE (n"}, *record["nodes"][1:]]
    damaged = [{**record, "format": 99}, {**record, "nodes": foreign}, {**record, "edges": []}, []]
    text = "\n".join([lines[0][:200], *map(json.dumps, damaged), lines[1]])
    result = cli("import", "-", input=text, status=2)
    assert "Imported 1 " in result.stdout and "Upgrade kgstore" in result.stderr
    assert all(f":{line}: " in result.stderr for line in range(1, 6))


def test_the_format_1_fixture_opens_whole(database):
    """Released data. A later format must pass this with the fixture as it is."""
    cli("import", exported.FIXTURE)
    records = [json.loads(line) for line in exported.FIXTURE.read_text().splitlines()]
    stats = cli_json("stats")[0]
    assert sum(stats["nodes"].values()) == len({n["key"] for r in records for n in r["nodes"]})
    edges = {json.dumps(edge) for record in records for edge in record["edges"]}
    assert sum(stats["relationships"].values()) == len(edges)
    weights = ("--gamma-g", 1, "--gamma-a", 1, "--beta", 1, "--pmi", 0.25)
    weights += ("--gamma-j", 0.1, "--focus", 2, "--preset", "paper")
    for line in exported.FIXTURE.with_name("format-1-answers.jsonl").read_text().splitlines():
        expected = json.loads(line)
        (found,) = cli_json("explain", expected["id"], "--method", expected["method"], *weights)
        scores = [choice["score"] for choice in found["result"]["choices"]]
        assert scores == pytest.approx(expected["scores"], abs=1e-6)


def test_graphml_and_csv_hold_the_same_edges(both_kinds, tmp_path):
    cli("export", "soup", "roots", "-o", tmp_path / "graphs.graphml")
    graph = networkx.read_graphml(tmp_path / "graphs.graphml", force_multigraph=True)
    rows = list(
        csv.DictReader(io.StringIO(cli("export", "soup", "roots", "--format", "csv").stdout))
    )
    assert {row["question_id"] for row in rows} == {"soup", "roots"}
    assert sorted(graph.edges(data="type")) == sorted(
        (r["start_key"], r["end_key"], r["type"]) for r in rows
    )
    assert all(float(row["logp"]) < 0 for row in rows if row["type"] == "SCORES")

    kept = (tmp_path / "graphs.graphml").read_text()
    cli("export", "nobody", "-o", tmp_path / "graphs.graphml", status=2)
    assert (tmp_path / "graphs.graphml").read_text() == kept


def test_delete_keeps_what_others_share(database, small, tmp_path):
    cli("corpus", "add", EXAMPLES / "corpus")
    asked = {"question": "What attracts iron?", "choices": ["magnets", "wool"]}
    kept = write_lines(tmp_path / "kept.jsonl", [{**asked, "id": "kept"}, *stories(1)])
    cli("build", kept, *small)
    before = snapshot(database)
    more = [{**asked, "id": "gone", "choices": ["magnets", "feathers"]}, *stories(1, first=1)]
    cli("build", write_lines(tmp_path / "gone.jsonl", more), *small)
    cli("build", kept, *small, "--hops", 2)
    cli("delete", "gone", "nobody", status=2)
    cli("delete", "gone", "q1")
    cli("delete", "--settings", cli_json("list")[0]["settings"])
    assert snapshot(database) == before


@pytest.mark.parametrize("kind", ["commonsense", "science"])
def test_hostile_text_stays_text(database, small, small_options, tmp_path, kind):
    (tmp_path / "=odd.txt").write_text("".join(f"Signs say {text} here.\n" for text in HOSTILE))
    cli("corpus", "add", tmp_path / "=odd.txt")
    name = HOSTILE[0] + HOSTILE[3]
    record = {
        "id": name,
        "context": " ".join(HOSTILE),
        "question": "Signs say?",
        "choices": HOSTILE,
    }
    options = (*small, "--kind", kind)
    printed = cli("answer", write_lines(tmp_path / "q.jsonl", [record]), *options).output
    assert all(text in printed for text in (*HOSTILE[:3], r"\x1b[2J\x9b31mred"))

    query = "MATCH (a:Answer) RETURN a.text AS text ORDER BY a.position"
    assert [row["text"] for row in cli_json("query", query)] == HOSTILE
    for command in [
        ("explain", name),
        ("list",),
        ("query", query),
        ("export", "--format", "graphml"),
    ]:
        printed += cli(*command).output
    for command in [("query", query, "--csv"), ("export", "--format", "csv")]:
        printed += (table := cli(*command).stdout)
        cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row]
        assert "'=1+1" in cells and not any(cell.startswith("=") for cell in cells)
    assert "\x1b[2J" not in printed and "\x9b" not in printed
    with KGStore(small_options) as store:
        assert HOSTILE[1] not in store.page(store.explain(name))
