import csv
import json
import re
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from kgstore import BuildOptions
from kgstore.commonsense import phrasing
from kgstore.commonsense.model import KnowledgeModel
from kgstore.commonsense.source import resolve
from kgstore.models.judge import load_judge
from kgstore.training import comet, tuning
from kgstore.training.atomic import read_atomic
from kgstore.training.examples import Examples
from kgstore.training.frozen import FrozenLinear
from kgstore.values.relations import SOCIAL

import tiny_models
from conftest import EXAMPLES, cli, cli_json, write_lines
from tiny_models import DEVICES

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
        writer.writerow(["event", *SOCIAL, "prefix", "split"])
        for event, relation, tail in TUPLES:
            cells = [json.dumps([tail] * (name == relation)) for name in SOCIAL]
            writer.writerow([event, *cells, "[]", "trn"])
    assert read_atomic(path) == read_atomic(data)
    assert read_atomic(data)["PersonX finds ___"] == {"xReact": ["happy"], "xWant": ['"to eat']}


def test_atomic_2020_and_conceptnet_become_examples(tmp_path, caplog):
    (tmp_path / "2020.tsv").write_text(
        "PersonX drops ___\tisFilledBy\ta cup.\nPersonX drops ___\tHinderedBy\tPersonX has glue\n"
    )
    (tmp_path / "net.tsv").write_text(
        "UsedFor\tladder\tclimb wall\nHasPrerequisite\tbake bread\tbuy flour\nSymbolOf\ta\tb\n"
    )
    tuples = read_atomic(tmp_path / "2020.tsv", tmp_path / "net.tsv")
    assert "left out 1 tuples of SymbolOf" in caplog.text
    told = {
        re.sub(r"[A-Z]\w+ (?=has|drop|baked|thought)", "X ", f"{e.situation}. {statement}")
        for e in Examples(tuples, 0).batch(0, 8, 40)
        for statement in [phrasing.statement(e.true[0], e.relation, e.person)]
    }
    assert told == {
        "X dropped a cup. This could not happen if X has glue.",
        "X drops a cup. This could not happen if X has glue.",
        "X thought of the ladder. The ladder is used to climb wall.",
        "X baked bread. This requires buying flour.",
    }


def test_a_frozen_layer_in_int8_gives_the_same_outputs_and_gradients():
    torch.manual_seed(0)
    plain, weights = torch.nn.Linear(256, 320), torch.randn(5, 320)
    found = []
    for layer in (plain, FrozenLinear(plain)):
        inputs = torch.linspace(-1, 1, 5 * 256).sin().view(5, 256).requires_grad_()
        ((outputs := layer(inputs)) * weights).sum().backward()
        found.append((outputs, inputs.grad))
    for exact, rough in zip(*found, strict=True):
        assert 0 < (exact - rough).norm() < 0.05 * exact.norm()


def test_only_the_last_layers_learn(tmp_path, data, tiny):
    cli("train", "comet", data, "--base", tiny, "--out", tmp_path, "--steps", 2, "--layers", 1)
    weights = load_file(tmp_path / "adapter_model.safetensors")
    layers = {name: int(re.search(r"\d+", name)[0]) for name in weights if "lora_B" in name}
    assert {layers[name] for name in layers if weights[name].any()} == {max(layers.values())} != {0}


@DEVICES
@pytest.mark.parametrize("architecture", ["llama", "gpt2", "bloom"])
def test_training_teaches_any_causal_model(tmp_path, data, architecture, device):
    base, out = tiny_models.save(architecture, tmp_path / "base"), tmp_path / "out"
    fast = ("--steps", 40, "--learning-rate", 0.01, "--device", device)
    cli("train", "comet", data, "--base", base, "--out", out, *fast)
    pair = [("Ana found something. As a result, Ana felt", " happy")]
    before, after = (
        KnowledgeModel.load(resolve(str(model)), BuildOptions()).score(pair)[0]
        for model in (base, out)
    )
    assert after > before + 1


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, data, tiny, monkeypatch):
    command = ("train", "comet", data, "--base", tiny, "--steps", 6, "--out")
    cli(*command, tmp_path / "whole")
    loss, calls = comet._loss, iter(range(100))

    def interrupt_once(*arguments):
        if next(calls) == 3:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(tuning, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(comet, "_loss", interrupt_once)
    cli(*command, tmp_path / "broken", status=130)
    assert "Resuming after step 3" in cli(*command, tmp_path / "broken").stderr
    whole, broken = (
        load_file(tmp_path / n / "adapter_model.safetensors") for n in ("whole", "broken")
    )
    assert all(whole[name].allclose(broken[name], atol=1e-6) for name in whole)
    assert "another seed" in cli(*command, tmp_path / "broken", "--seed", 1, status=2).stderr


def test_the_time_budget_ends_a_run(tmp_path, data, tiny):
    budgets = ("--minutes", 0.005, "--steps", 10**9)
    cli("train", "comet", data, "--base", tiny, "--out", tmp_path, *budgets)
    record = json.loads((tmp_path / "training.json").read_text())
    assert record["seconds"] >= 0.3 and 0 < record["steps_done"] < 10**9


def test_the_checkpoint_best_on_dev_is_kept(tmp_path, data, tiny, monkeypatch):
    command = ("train", "comet", data, "--base", tiny, "--dev", data, "--steps", 8, "--out")
    seen, losses = [], iter([5, 4, 1, 3, 2])
    keep = tuning.Tuning._keep_if_best

    def scripted(self, _):
        keep(self, lambda: next(losses))
        seen.append((tmp_path / "out" / "adapter_model.safetensors").read_bytes())

    monkeypatch.setattr(tuning.Tuning, "_keep_if_best", scripted)
    cli(*command, tmp_path / "out")
    final = (tmp_path / "out" / "adapter_model.safetensors").read_bytes()
    assert len(set(seen)) == 3 and final == seen[2]


def test_a_run_starts_from_another(tmp_path, data, tiny):
    command = ("train", "comet", data, "--base", tiny, "--dev", data, "--learning-rate", 0.01)
    cli(*command, "--steps", 12, "--out", tmp_path / "a")
    second = (*command, "--steps", 1, "--start", tmp_path / "a", "--out", tmp_path / "b")
    assert "another base or rank" in cli(*second, "--rank", 4, status=2).stderr
    cli(*second)
    a, b = (json.loads((tmp_path / n / "training.json").read_text()) for n in "ab")
    assert a["dev_losses"]["0"] > a["dev_losses"]["12"]
    assert b["dev_losses"]["0"] == pytest.approx(a["dev_losses"]["12"], abs=0.05)


def test_hard_negatives_come_from_events_that_share_a_word():
    atomic = {f"PersonX sells {a}{b}x": {"xReact": [a + b]} for a in "bcdfg" for b in "aeiou"}
    atomic |= {
        "PersonX bakes bread": {"xReact": ["warm"]},
        "PersonX drops bread": {"xReact": ["clumsy"]},
    }

    def clumsy_share(hard):
        examples = Examples(atomic, 0, hard=hard).batch(0, 60 * len(atomic), 0)
        return sum("clumsy" in e.false for e in examples if e.true == ("warm",)) / 60

    assert clumsy_share(True) > 0.12 > clumsy_share(False)


@DEVICES
def test_the_judge_learns_to_rank(tmp_path, data, tiny_judge, device):
    fast = ("--steps", 120, "--learning-rate", 0.005, "--device", device)
    cli("train", "judge", data, "--base", tiny_judge, "--dev", data, "--out", tmp_path, *fast)
    losses = json.loads((tmp_path / "training.json").read_text())["dev_losses"]
    assert losses["120"] < 0.8 * losses["0"], losses


def test_the_judge_learns_from_atomic_and_from_science(tmp_path, data, tiny_judge, database):
    cli("corpus", "add", EXAMPLES / "corpus")
    asked = {"question": "What do roots absorb?", "choices": ["light", "water"], "answer": "B"}
    science = ("--science", write_lines(tmp_path / "science.jsonl", [asked]))
    fast = ("--steps", 30, "--learning-rate", 0.02, "--out", tmp_path / "out")
    cli("train", "judge", data, "--base", tiny_judge, *science, *fast)
    pairs = [
        ("Ana found something.", f"As a result, Ana felt {feeling}.")
        for feeling in ("happy", "sad")
    ]
    leads = []
    for judge, adapter in ((tiny_judge, None), (tmp_path / "out", tmp_path / "out")):
        happy, sad = load_judge(Path(tiny_judge), adapter).score(pairs)
        (result,) = cli_json("answer", science[1], "--judge", judge, "--reader", "none")
        leads.append((happy - sad, result["choices"][1]["score"] - result["choices"][0]["score"]))
    assert all(after > before + 0.1 for before, after in zip(*leads, strict=True))
