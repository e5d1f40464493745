import csv
import json

import pytest
from safetensors.torch import load_file

from kgstore import BuildOptions
from kgstore.commonsense import training
from kgstore.commonsense.atomic import read_atomic
from kgstore.commonsense.model import KnowledgeModel
from kgstore.commonsense.relations import RELATIONS
from kgstore.commonsense.source import resolve

import tiny_models
from conftest import cli

TUPLES = [
    ("PersonX finds ___", "xReact", "happy"),
    ("PersonX finds ___", "xWant", '"to eat'),
    ("PersonX breaks PersonY's plates", "xReact", "sad"),
    ("PersonX breaks PersonY's plates", "oWant", "none"),
]


@pytest.fixture
def data(tmp_path):
    rows = [("event", "relation", "tail"), *TUPLES]
    (path := tmp_path / "train.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    return path


def test_the_official_csv_reads_like_the_table(tmp_path, data):
    with (path := tmp_path / "atomic.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["event", *RELATIONS, "prefix", "split"])
        for event, relation, tail in TUPLES:
            cells = [json.dumps([tail] * (name == relation)) for name in RELATIONS]
            writer.writerow([event, *cells, "[]", "trn"])
    assert read_atomic(path) == read_atomic(data)
    assert read_atomic(data)["PersonX finds ___"] == {"xReact": ["happy"], "xWant": ['"to eat']}


@pytest.mark.parametrize("architecture", ["llama", "gpt2", "bloom"])
def test_training_teaches_any_causal_model(tmp_path, data, architecture):
    base, out = tiny_models.save(architecture, tmp_path / "base"), tmp_path / "out"
    cli(
        "train", "comet", data, "--base", base, "--out", out, "--steps", 40, "--learning-rate", 0.01
    )
    pair = [("Ana found something. As a result, Ana felt", " happy")]
    before, after = (
        KnowledgeModel.load(resolve(str(model)), BuildOptions()).score(pair)[0]
        for model in (base, out)
    )
    assert after > before + 1


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, data, tiny, monkeypatch):
    command = ("train", "comet", data, "--base", tiny, "--steps", 6, "--out")
    cli(*command, tmp_path / "whole")
    loss, calls = training._loss, iter(range(100))

    def interrupt_once(*arguments):
        if next(calls) == 3:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(training, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "_loss", interrupt_once)
    cli(*command, tmp_path / "broken", status=130)
    assert "Resuming after step 3" in cli(*command, tmp_path / "broken").stderr
    whole, broken = (
        load_file(tmp_path / n / "adapter_model.safetensors") for n in ("whole", "broken")
    )
    assert all(whole[name].allclose(broken[name], atol=1e-6) for name in whole)
    assert "another seed" in cli(*command, tmp_path / "broken", "--seed", 1, status=2).stderr


def test_the_time_budget_ends_a_run(tmp_path, data, tiny):
    cli(
        "train",
        "comet",
        data,
        "--base",
        tiny,
        "--out",
        tmp_path,
        "--minutes",
        0.005,
        "--steps",
        10**9,
    )
    record = json.loads((tmp_path / "training.json").read_text())
    assert record["seconds"] >= 0.3 and 0 < record["steps_done"] < 10**9
