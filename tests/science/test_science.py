"""Science questions, with the shipped KG² weights."""

import time
from collections import defaultdict
from dataclasses import replace

import pytest
import torch
import transformers

from kgstore import BuildOptions, InputError, KGStore, Question, QuestionFile, Reasoning, StoreError
from kgstore.extraction.parse import ParseExtractor
from kgstore.models.encoder import TextEncoder
from kgstore.models.loading import load_pretrained
from kgstore.science import solver
from kgstore.science.kg2 import embedder, source
from kgstore.science.kg2.batch import Batch
from kgstore.science.kg2.features import featurize
from kgstore.science.kg2.network import Network
from kgstore.science.reader import Reader
from kgstore.store.science import read_graphs

import exported
from conftest import EXAMPLES, PLAIN, cli, cli_json, raw, snapshot

QUESTIONS = EXAMPLES / "science.jsonl"
KG2_ALONE = (QUESTIONS, *PLAIN)


@pytest.fixture
def store(store):
    store.add_to_corpus([EXAMPLES / "corpus"])
    return store


def test_the_answer_shows_hypothesis_tuple_and_source(store):
    results = cli_json("answer", QUESTIONS)
    assert [(r["kind"], r["method"], r["answer"]) for r in results] == [
        ("science", "combined", r["gold"]) for r in results
    ]
    (matched,) = cli_json("explain", "roots", "--method", "kg2")
    assert matched["result"]["paths"][0]["steps"] in [path["steps"] for path in results[1]["paths"]]
    hypothesis, best, sentence = matched["result"]["paths"][0]["steps"]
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
        TextEncoder.load(BuildOptions(device="cpu")),
        Network.load(source.weights_file(None)),
    )
    batch = Batch.of(featurize(graphs, encoder), torch.device("cpu"))
    cosines = getattr(network.cosines(batch, network(batch, encoder.piece_vectors)), side)
    scores = torch.sigmoid(cosines - 0.5)  # the paper's f
    negated = torch.tensor([graph.negated for graph in graphs for _ in graph.hypotheses])
    expected = torch.where(negated, 1 - scores, scores).tolist()
    assert negated.any()
    assert [c.score for r in results for c in r.choices] == pytest.approx(expected, abs=1e-5)

    cli("export", "-o", tmp_path / "graphs.jsonl")
    assert exported.science_graphs(tmp_path / "graphs.jsonl") == sorted(graphs)


@pytest.mark.parametrize("without", [None, "judge", "reader"])
def test_combined_and_direct_equal_their_formulas(store, database, small_options, without):
    weights = {"gamma_g": 3, "gamma_a": 0.7, "gamma_j": 0.2, "beta": (0.4, 1.3), "pmi": 0.6}
    claims = """MATCH (:Question {id: $id})-->(g:Graph)-->(h)-[c:CLAIMS]->(a)
                RETURN g.negated AS negated, properties(c) AS c,
                       COUNT { (h)-[:SUPPORTED_BY]->() } AS supports ORDER BY a.position"""
    with KGStore(replace(small_options, **{without: "none"} if without else {})) as scored:
        scored.build(questions := list(QuestionFile(QUESTIONS)))
        for question in questions:
            combined, direct, kg2, blank = (
                scored.explain(question.id, Reasoning(method=method, **weights))
                for method in ("combined", "direct", "kg2", "no-supports")
            )
            for place, row in enumerate(raw(database, claims, id=question.id)):
                edge, sign = defaultdict(int, row["c"]), -1 if row["negated"] else 1
                assert ("entailment" in edge) == ("plausibility" in edge) == (without != "judge")
                assert ("logp" in edge) == (without != "reader")
                cosine, alone = (e.levels[place].paths[0].scores["kg2"] for e in (kg2, blank))

                fit = 0.7 * (edge["logp"] - 0.6 * edge["prior"])
                text = max(0, edge["entailment"] / 5 - 1) if row["supports"] else -0.5
                for found, graph in (
                    (
                        combined,
                        3 * cosine + 0.2 * edge["entailment"] + 3 * text + 15 * edge["backing"],
                    ),
                    (direct, 0),
                ):
                    own = fit * edge["tokens"] ** found.parameters["length"]
                    own += found.parameters["blank"] * (3 * alone + 0.2 * edge["plausibility"])
                    expected = sign * (0.4 * own + 1.3 * graph)
                    assert found.result.choices[place].score == pytest.approx(expected)
            assert sum(combined.scorer_leads.values()) == pytest.approx(combined.margin)


def test_the_reader_scores_as_a_plain_forward_pass(tiny):
    model = load_pretrained(tiny, device="cpu", precision="fp32")
    plain = transformers.AutoModelForCausalLM.from_pretrained(tiny)

    def mean_logp(prompt):
        tail = model.encode(" water air")
        logits = plain(torch.tensor([model.encode_prompt(prompt) + tail[:-1]])).logits[0]
        return logits[-len(tail) :].log_softmax(-1)[range(len(tail)), tail].mean().item()

    expected = [mean_logp("Question: Why?\nAnswer:"), mean_logp("Answer:"), 2]
    first, _ = Reader(model).read([Question(question="Why?", choices=["water air", "roots"])])
    assert list(first) == pytest.approx(expected, abs=1e-4)
    with pytest.raises(InputError, match="limit of 512"):
        Reader(model).check(Question(question="9" * 600, choices=["a", "b"]))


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
    (report,) = cli_json("eval", *KG2_ALONE, "--method", "ir")
    assert report["accuracy"] == report["baselines"]["ir"] == 100
    assert report["baselines"].keys() == {"guess_all", "ir", "kg2", "no_supports"}
    unsupported = Question(question="Who wrote it?", choices=["Ana", "Ben", "Cal", "Dev"], gold="D")
    assert store.evaluate([unsupported], Reasoning(method="ir")).accuracy == 25
    assert store.answer(unsupported).weak


def test_a_sentence_is_extracted_once(store, database, monkeypatch):
    read, extract = [], ParseExtractor.extract
    monkeypatch.setattr(
        ParseExtractor,
        "extract",
        lambda e, texts, *more: read.extend(texts) or extract(e, texts, *more),
    )
    for text in ("What attracts iron?", "What attracts nickel?"):
        store.answer(Question(question=text, choices=["magnets", "wool"]))
    assert read.count("Magnets attract iron and nickel.") == 1
    assert raw(database, "MATCH (t:Term {text: 'magnet'}) RETURN count(t) AS n") == [{"n": 1}]


def test_a_build_stopped_before_embedding_is_completed(store, database, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(embedder, "embed", interrupt)
        cli("build", *KG2_ALONE, status=130)
    assert "kgstore embed" in cli("explain", "roots", status=2).stderr
    assert cli_json("eval", *KG2_ALONE)[0]["accuracy"] == 100
    before = snapshot(database)
    assert cli_json("build", *KG2_ALONE)[0]["built"] == 0 and snapshot(database) == before


def test_a_build_waits_for_its_vectors_and_reports_their_failure(store, monkeypatch):
    monkeypatch.setattr(solver, "_CPU_BATCH", 1)
    write, faults = embedder.write_embeddings, [None, StoreError("disk full")]

    def slow(*arguments, **options):
        time.sleep(0.3)
        if faults and (fault := faults.pop(0)):
            raise fault
        write(*arguments, **options)

    monkeypatch.setattr(embedder, "write_embeddings", slow)
    questions = list(QuestionFile(QUESTIONS))
    with pytest.raises(StoreError, match="disk full"):
        store.build(questions[:2])
    assert store.build(questions).built == 3
    assert store.build(questions).built == 0


def test_retraining_and_embedding_again(store, database, tmp_path):
    shipped = cli_json("answer", *KG2_ALONE)
    cli("train", "kg2", QUESTIONS, "--out", tmp_path, "--epochs", 2, "--rounds", 0)
    assert "Embedded 4 " in cli("embed", "--weights", tmp_path).stdout
    assert (
        cli_json("answer", *KG2_ALONE, "--weights", tmp_path)
        != shipped
        == cli_json("answer", *KG2_ALONE)
    )
    models = "MATCH ()-[e:EMBEDS]->() RETURN count(DISTINCT e.model) AS n"
    assert raw(database, models) == [{"n": 2}]
    cli("embed", "--replace")
    assert raw(database, models) == [{"n": 1}]


def test_a_file_of_both_kinds_keeps_its_order_and_kind_overrides(store, small):
    social, science = (f.read_text().splitlines() for f in (EXAMPLES / "social.jsonl", QUESTIONS))
    mixed = "\n".join([science[0], social[0], science[1]])
    for options, kinds in [
        ((), ["science", "commonsense", "science"]),
        (("--kind", "science"), ["science"] * 3),
        (("--kind", "commonsense"), ["commonsense"] * 3),
    ]:
        results = cli_json("answer", *small, *options, input=mixed)
        assert [result["id"] for result in results] == ["barometer", "keys", "roots"]
        assert [result["kind"] for result in results] == kinds


def test_vectors_for_scoring_give_the_same_answers_and_can_be_filled_in(
    database, store, monkeypatch
):
    monkeypatch.setattr("kgstore.science.kg2.embedder._NEAREST_KEPT", 2)

    def stored():
        counts = """RETURN COUNT { ()-[:EMBEDS]->(:Term) } AS terms,
                           COUNT { (p:Predicate WHERE p.vector IS NOT NULL) } AS tuples"""
        return all(raw(database, counts)[0].values()), any(raw(database, counts)[0].values())

    sparse = cli_json("answer", *KG2_ALONE, "--vectors", "scoring")
    most = "MATCH (h:Hypothesis) RETURN max(COUNT { (h)-[:EMBEDS {side: 'support'}]->() }) AS n"
    assert raw(database, most) == [{"n": 2}]
    assert cli_json("answer", *KG2_ALONE) == sparse and stored() == (False, False)
    assert "Embedded 0 " in cli("embed", "--vectors", "scoring").stdout
    assert "Embedded 4 " in cli("embed").stdout and stored() == (True, True)
    assert "Embedded 0 " in cli("embed").stdout
    filled = len(snapshot(database))
    assert raw(database, most)[0]["n"] > 2
    cli("delete", "--all")
    whole = cli_json("answer", *KG2_ALONE)
    assert len(snapshot(database)) == filled
    for one, other in zip(sparse, whole, strict=True):
        assert [c["score"] for c in one["choices"]] == pytest.approx(
            [c["score"] for c in other["choices"]], abs=1e-3
        )
