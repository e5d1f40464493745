"""The extractors, on the real parser and the real CoreNLP; and CaRB's metric."""

import json
import os
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

import kgstore
from kgstore.evaluation import carb
from kgstore.evaluation.carb import Fact
from kgstore.extraction.arguments import term
from kgstore.extraction.extractor import extract_distinct
from kgstore.extraction.stanford import StanfordExtractor
from kgstore.extraction.triples import Triple, to_extractions
from kgstore.models.pool import POOL
from kgstore.runtime import corenlp, folders
from kgstore.science import builder
from kgstore.values.tuples import Argument, Extraction

from conftest import EXAMPLES, cli, cli_json, spawn


def tuples(sentence):
    ((_, found),) = kgstore.extract(sentence)
    return [extraction.text for extraction in found]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Pressure is measured with a barometer.", ["(Pressure; is measured with; a barometer)"]),
        ("Whales are not fish.", ["(Whales; are not; fish)"]),
        (
            "Mercury, a liquid metal, conducts heat.",
            ["(Mercury; is; a liquid metal)", "(Mercury; conducts; heat)"],
        ),
        (
            "The heart, which pumps blood, is a muscle.",
            ["(The heart; pumps; blood)", "(The heart; is; a muscle)"],
        ),
        ("Cows eat grass and hay.", ["(Cows; eat; grass)", "(Cows; eat; hay)"]),
        (
            "Birds build nests and lay eggs.",
            ["(Birds; build; nests)", "(Birds; lay; eggs)"],
        ),
    ],
)
def test_parse_constructions(sentence, expected):
    assert tuples(sentence) == expected


def test_time_and_place_even_when_the_verb_is_taken_for_a_noun():
    (found,) = cli_json("extract", "A barometer measures air pressure at sea level in the morning.")
    assert found["predicate"] == "measures"
    assert [(a["role"], a["term"]) for a in found["arguments"]] == [
        ("SUBJ", "barometer"),
        ("OBJ", "air pressure"),
        ("LOC", "sea level"),
        ("TIME", "morning"),
    ]


def test_terms_are_lemmas_without_case_or_determiners():
    assert term("The green Leaves") == term("a green leaf") == "green leaf"
    assert (term("its chloroplasts"), term("vitamin A"), term("the")) == (
        "chloroplast",
        "vitamin a",
        "the",
    )


def test_a_hypothesis_always_gets_a_graph():
    (found,) = builder._covering([], "???", "quartz")
    assert found.arguments[0] == Argument("SUBJ", "quartz", "quartz")


def test_fragments_of_a_fuller_triple_are_dropped():
    triples = [
        Triple("cats", "chase", "mice", 1),
        Triple("young cats", "chase", "small mice", 1),
        Triple("cats", "chase mice at_time", "night", 1),
    ]
    kept = to_extractions(triples)
    assert [e.text for e in kept] == [
        "(cats; chase mice at; night)",
        "(young cats; chase; small mice)",
    ]
    assert kept[0].arguments[1].role == "TIME"


def test_stanford_is_one_process_that_is_restarted_when_it_dies_or_hangs(
    store, monkeypatch, caplog
):
    with closing(StanfordExtractor()) as extractor:
        found = extractor.extract(["Hello.", "Zoë\tlikes\nthe café.", "Cats chase mice."])
        assert [[e.text for e in row] for row in found] == [
            [],
            ["(Zoë; likes; café)"],
            ["(Cats; chase; mice)"],
        ]
        first = extractor._engine.process
        first.kill()

        monkeypatch.setattr("kgstore.extraction.extractor.open_extractor", lambda _: extractor)
        with kgstore.KGStore(kgstore.BuildOptions(extractor="stanford")) as building:
            building.add_to_corpus([EXAMPLES / "corpus"])
            assert building.build(kgstore.QuestionFile(EXAMPLES / "science.jsonl")).built == 4
            assert list(store.query("MATCH (p:Predicate) RETURN DISTINCT p.extractor AS name")) == [
                {"name": "stanford@2"}
            ]

        assert extractor.extract(["Cats chase mice."])[0]
        second = extractor._engine.process
        assert second.pid != first.pid

        psutil.Process(second.pid).suspend()
        extractor.seconds_per_sentence = 0.5
        assert extract_distinct("stanford", ["Cats chase mice."]) == [None]
        assert "stays unread: Cats chase mice." in caplog.text
        assert second.poll() is not None and extractor._engine is None
        POOL.close_processes()


def test_an_existing_corenlp_is_used(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENIE_INSTALL_PATH", str(tmp_path))
    with pytest.raises(kgstore.SetupError, match="OPENIE_INSTALL_PATH"):
        corenlp.jars()
    (tmp_path / "4.5").mkdir()
    (tmp_path / "4.5" / "stanford-corenlp-4.5.3.jar").touch()
    assert corenlp.jars() == tmp_path.resolve() / "4.5"


def test_the_stanford_openie_package():
    # Apart, so that its old protobuf holds nothing else back.
    apart = folders.cache() / "tests" / "stanford-openie-1.3.2"
    if not (apart / "openie").exists():
        packages = [
            "stanford-openie==1.3.2",
            "stanfordnlp==0.2.0",
            "protobuf==3.20.0",
            "wget",
            "six",
        ]
        install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", apart]
        subprocess.run([*install, *packages], check=True)
    command = ("extract", "Cats chase mice.", "--extractor", "stanford-openie", "--json")
    process = spawn(*command, env={**os.environ, "PYTHONPATH": str(apart)}, start_new_session=True)
    stdout, stderr = process.communicate()
    assert process.returncode == 0, stderr
    assert json.loads(stdout)["predicate"] == "chase" and "all network interfaces" in stderr
    with pytest.raises(ProcessLookupError):  # its server is gone too
        os.killpg(process.pid, 0)


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        (
            Fact("eats", ("a cat", "fish", "at noon")),
            Fact("eats", ("cat", "fish at noon")),
            (1, 5 / 6),
        ),
        (Fact("eats", ("cat", "fish")), Fact("likes", ("cat", "fish")), (0, 0)),
        (Fact("eats", ("cat", "fish")), Fact("eats", ("cat",)), (0, 0)),
        (Fact("sleeps", ("cat",)), Fact("sleeps", ("the cat", "all day")), (2 / 3, 1)),
        (Fact("was", ("it", "red")), Fact("be", ("it", "red")), (1, 1)),
        (Fact("said", ("Ana", "no")), Fact("said", ("no", "Ana")), (1, 1)),
    ],
)
def test_carb_pairs(gold, predicted, expected):
    assert carb.match(gold, predicted) == pytest.approx(expected)


def test_carb_matches_one_to_one_and_picks_the_best_threshold():
    def guess(confidence, *words):
        return Extraction("eats", tuple(Argument("OBJ", w, w) for w in words), confidence)

    gold = {"s": [Fact("eats", ("cat", "fish"))], "t": [Fact("eats", ("dog", "meat"))]}
    score = carb.score(gold, [[guess(0.9, "cat", "fish"), guess(0.2, "cat", "fish")], []])
    assert (score.precision, score.recall, score.threshold) == (100, 50, 0.9)


def test_eval_carb(tmp_path):
    path = tmp_path / "gold.tsv"
    path.write_text(
        "Cows eat grass .\teat\tCows\tgrass\tC: Ana says\nCows eat grass .\tis\tgrass\tfood\n"
    )
    (score,) = cli_json("eval", path, "--task", "carb")
    assert (score["precision"], score["recall"], score["f1"]) == pytest.approx((100, 50, 200 / 3))
    path.write_text("no tabs\n")
    assert "gold.tsv:1" in cli("eval", path, "--task", "carb", status=2).stderr
