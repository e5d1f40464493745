"""Science questions, with the shipped KG² weights."""

import pytest
import torch

from kgstore import Question, QuestionFile, Reasoning
from kgstore.science.kg2 import source
from kgstore.science.kg2.batch import Batch
from kgstore.science.kg2.embedder import Embedder
from kgstore.science.kg2.encoder import TextEncoder
from kgstore.science.kg2.features import featurize
from kgstore.science.kg2.network import Network, score
from kgstore.science.openie.parse import ParseExtractor
from kgstore.store.science import read_graphs

import exported
from conftest import EXAMPLES, cli, cli_json, raw, snapshot

QUESTIONS = EXAMPLES / "science.jsonl"


@pytest.fixture
def store(store):
    store.add_to_corpus([EXAMPLES / "corpus"])
    return store


def test_the_answer_shows_hypothesis_tuple_and_source(store):
    results = cli_json("answer", QUESTIONS)
    assert [(r["kind"], r["method"], r["answer"]) for r in results] == [
        ("science", "kg2", r["gold"]) for r in results
    ]
    hypothesis, best, sentence = results[1]["paths"][0]["steps"]
    assert hypothesis["text"] == "The roots absorb water from the soil."
    assert best["text"].startswith("(Roots; absorb; ")
    assert (sentence["source"], sentence["line"]) == ("corpus/life.txt", 4)
    assert "(corpus/life.txt:4)" in cli("answer", QUESTIONS).stdout


@pytest.mark.parametrize(("method", "side"), [("kg2", "supported"), ("no-supports", "blank")])
@torch.no_grad()
def test_cypher_equals_pytorch(store, database, method, side, tmp_path):
    questions = list(QuestionFile(QUESTIONS))
    results = list(store.answer_all(questions, Reasoning(method=method)))
    graphs = read_graphs(database, [store.graphs([question.id])[0].graph for question in questions])
    encoder, network = (
        TextEncoder.load(torch.device("cpu")),
        Network.load(source.weights_file(None)),
    )
    batch = Batch.of(featurize(graphs, encoder), torch.device("cpu"))
    scores = score(getattr(network.cosines(batch, network(batch, encoder.piece_vectors)), side))
    negated = torch.tensor([graph.negated for graph in graphs for _ in graph.hypotheses])
    expected = torch.where(negated, 1 - scores, scores).tolist()
    assert negated.any()
    assert [c.score for r in results for c in r.choices] == pytest.approx(expected, abs=1e-5)

    cli("export", "-o", tmp_path / "graphs.jsonl")
    assert exported.science_graphs(tmp_path / "graphs.jsonl") == sorted(graphs)


def test_words_never_seen_in_training(store, tmp_path):
    (tmp_path / "alien.txt").write_text(
        "Florbs secrete zintrel. Quaxes secrete mubbin. Drelks eat ice."
    )
    store.add_to_corpus([tmp_path / "alien.txt"])
    for who, answer in (("florbs", "B"), ("quaxes", "A")):
        question = Question(
            question=f"What do {who} secrete?", choices=["mubbin", "zintrel", "ice"]
        )
        assert store.answer(question).answer == answer


def test_ir_ties_and_baselines(store):
    (report,) = cli_json("eval", QUESTIONS, "--method", "ir")
    assert report["accuracy"] == report["baselines"]["ir"] == 100
    assert report["baselines"].keys() == {"guess_all", "ir", "no_supports"}
    unsupported = Question(question="Who wrote it?", choices=["Ana", "Ben", "Cal", "Dev"], gold="D")
    assert store.evaluate([unsupported], Reasoning(method="ir")).accuracy == 25


def test_a_sentence_is_extracted_once(store, database, monkeypatch):
    read, extract = [], ParseExtractor.extract
    monkeypatch.setattr(
        ParseExtractor, "extract", lambda e, texts: read.extend(texts) or extract(e, texts)
    )
    for text in ("What attracts iron?", "What attracts nickel?"):
        store.answer(Question(question=text, choices=["magnets", "wool"]))
    assert read.count("Magnets attract iron and nickel.") == 1
    assert raw(database, "MATCH (t:Term {text: 'magnet'}) RETURN count(t) AS n") == [{"n": 1}]


def test_a_build_stopped_before_embedding_is_completed(store, database, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Embedder, "embed", interrupt)
        cli("build", QUESTIONS, status=130)
    assert "kgstore embed" in cli("explain", "roots", status=2).stderr
    assert cli_json("eval", QUESTIONS)[0]["accuracy"] == 100
    before = snapshot(database)
    assert cli_json("build", QUESTIONS)[0]["built"] == 0 and snapshot(database) == before


def test_retraining_and_embedding_again(store, database, tmp_path):
    shipped = cli_json("answer", QUESTIONS)
    cli("train", "kg2", QUESTIONS, "--out", tmp_path, "--epochs", 2, "--rounds", 0)
    assert "Embedded 4 " in cli("embed", "--weights", tmp_path).stdout
    assert (
        cli_json("answer", QUESTIONS, "--weights", tmp_path)
        != shipped
        == cli_json("answer", QUESTIONS)
    )
    models = "MATCH ()-[e:EMBEDS]->() RETURN count(DISTINCT e.model) AS n"
    assert raw(database, models) == [{"n": 2}]
    cli("embed", "--replace")
    assert raw(database, models) == [{"n": 1}]


def test_a_file_of_both_kinds_keeps_its_order_and_kind_overrides(store, tiny):
    social, science = (f.read_text().splitlines() for f in (EXAMPLES / "social.jsonl", QUESTIONS))
    mixed = "\n".join([science[0], social[0], science[1]])
    for options, kinds in [
        ((), ["science", "commonsense", "science"]),
        (("--kind", "science"), ["science"] * 3),
        (("--kind", "commonsense"), ["commonsense"] * 3),
    ]:
        results = cli_json("answer", "--model", tiny, *options, input=mixed)
        assert [result["id"] for result in results] == ["barometer", "keys", "roots"]
        assert [result["kind"] for result in results] == kinds
