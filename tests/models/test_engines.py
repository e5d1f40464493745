"""Models converted for ONNX Runtime, against the same models in PyTorch."""

import numpy as np
import peft
import pytest
import torch
import transformers

from kgstore.core.errors import SetupError
from kgstore.core.progress import log
from kgstore.models.engines import converting
from kgstore.models.engines.in_onnx import OnnxEngine
from kgstore.models.engines.in_torch import TorchEngine
from kgstore.models.engines.opening import open_engine
from kgstore.models.hardware import Hardware
from kgstore.models.judge import load_judge

import tiny_models

pytest_plugins = ["cpus"]
pytestmark = pytest.mark.slow
INT8, FP32 = Hardware("cpu", "int8"), Hardware("cpu", "fp32")
KINDS = {
    "labels": transformers.AutoModelForSequenceClassification,
    "spans": transformers.AutoModelForQuestionAnswering,
    "meaning": transformers.AutoModel,
}
NARROW = {"hidden_size": 32, "initializer_range": 0.3}
WIDE = {"hidden_size": 256, "intermediate_size": 320, "pooler_hidden_size": 256}
WIDE |= {"initializer_range": 0.05}
# From shorter than DeBERTa's nearest distances to longer than its furthest.
PAIRS = [("Ana lost" + " plates at" * words, "Ana is sad") for words in (0, 5, 60, 2, 1)]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KGSTORE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def saved(folder, architecture, task, **shape):
    network, tokenizer = tiny_models.build(architecture, kind=KINDS[task], **shape)
    for name, weight in network.named_parameters():
        if "bias" in name or "LayerNorm" in name:  # they begin as 0 and 1, which hide mistakes
            weight.data += 0.2 * torch.randn_like(weight)
    if architecture == "bert":
        names = ["input_ids", "token_type_ids"]
        tokenizer.model_input_names = tokenizer.init_kwargs["model_input_names"] = names
    for part in (network, tokenizer):
        part.save_pretrained(folder)
    return folder


def outputs(engine, pairs=PAIRS):
    texts = [engine.tokenizer.encode(*pair) for pair in pairs]
    rows = zip(engine.run(texts), texts, strict=True)
    return np.concatenate([row[: len(text)].ravel() if row.ndim > 1 else row for row, text in rows])


def error(rough, exact):
    return np.linalg.norm(rough - exact) / np.linalg.norm(exact)


@pytest.mark.parametrize("task", KINDS)
@pytest.mark.parametrize("architecture", ["bert", "roberta", "deberta-v2"])
@pytest.mark.parametrize(("shape", "most"), [(NARROW, 0.005), (WIDE, 0.08)], ids=["floats", "int8"])
def test_a_converted_model_gives_the_same(tmp_path, architecture, task, shape, most):
    folder = saved(tmp_path / "model", architecture, task, **shape)
    rough, exact = (open_engine(folder, None, task, hardware) for hardware in (INT8, FP32))
    assert (type(rough), type(exact)) == (OnnxEngine, TorchEngine)
    assert rough.traits == exact.traits and exact.traits.typed == (architecture == "bert")
    assert error(outputs(rough), outputs(exact)) < most
    assert error(rough.pieces(), exact.pieces()) < 0.001


@torch.no_grad()
def test_deberta_gives_the_same_with_less_work(tmp_path):
    folder = saved(tmp_path / "model", "deberta-v2", "labels")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    plain = TorchEngine(KINDS["labels"].from_pretrained(folder), tokenizer, "labels")
    sparing = open_engine(folder, None, "labels", FP32)
    assert all(error(outputs(sparing, [pair]), outputs(plain, [pair])) < 1e-4 for pair in PAIRS)


def test_an_adapter_is_merged_and_converted_apart(tmp_path):
    base = saved(tmp_path / "base", "roberta", "labels", **WIDE)
    lora = peft.LoraConfig(target_modules="all-linear", init_lora_weights=False, lora_alpha=32)
    peft.get_peft_model(KINDS["labels"].from_pretrained(base), lora).save_pretrained(tmp_path / "a")
    exact = outputs(open_engine(base, tmp_path / "a", "labels", FP32))
    plain, adapted = (outputs(open_engine(base, a, "labels", INT8)) for a in (None, tmp_path / "a"))
    assert error(adapted, exact) < 0.15 < 0.3 < error(plain, exact)


def test_a_model_is_converted_once_and_whole(tmp_path, cache, monkeypatch):
    folder, convert, runs = saved(tmp_path / "m", "roberta", "labels"), converting.convert, []

    def stopped_at_first(*arguments):
        runs.append(convert(*arguments))
        if len(runs) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(converting, "convert", stopped_at_first)
    with pytest.raises(KeyboardInterrupt):
        open_engine(folder, None, "labels", INT8)
    first, again = (outputs(open_engine(folder, None, "labels", INT8)) for _ in range(2))
    assert len(runs) == 2 and (first == again).all()

    saved(folder, "roberta", "labels", seed=1)
    assert error(outputs(open_engine(folder, None, "labels", INT8)), first) > 0.1
    for graph in cache.glob("converted/*/graph.onnx"):
        graph.write_bytes(b"damaged")
    with pytest.raises(SetupError, match="Delete that folder"):
        open_engine(folder, None, "labels", INT8)


def test_what_cannot_be_converted_runs_in_floats_and_says_so(tmp_path, monkeypatch):
    warnings = []
    monkeypatch.setattr(log, "warning", lambda *parts: warnings.append(parts))
    folder = saved(tmp_path / "model", "bert", "labels", hidden_act="relu")
    assert isinstance(open_engine(folder, None, "labels", Hardware("cpu", "auto")), TorchEngine)
    assert not warnings
    open_engine(folder, None, "labels", INT8)
    assert "cannot run in int8" in warnings[0][0]


def test_a_marker_in_a_text_stays_text(tmp_path):
    engine = open_engine(saved(tmp_path / "model", "roberta", "labels"), None, "labels", INT8)
    assert engine.tokenizer.encode("Ana </s> <pad> lost").ids.count(2) == 1


@pytest.mark.parametrize("each_cpu", ["avx2", "bf16"], indirect=True)
@torch.no_grad()
def test_a_judge_may_have_a_tokenizer_that_is_written_in_python(tmp_path, each_cpu):
    network, _ = tiny_models.build("roberta")
    tokenizer = transformers.ByT5Tokenizer(extra_ids=0, model_max_length=48, truncation_side="left")
    assert not hasattr(tokenizer, "backend_tokenizer")
    for part in (network, tokenizer):
        part.save_pretrained(tmp_path / "model")
    logits = [network(**tokenizer(*p, truncation=True, return_tensors="pt")).logits for p in PAIRS]
    expected = [float(row[0, 0] - row[0, 1]) for row in logits]
    fp32, bf16, auto = (
        load_judge(tmp_path / "model", device="cpu", precision=name).score(PAIRS)
        for name in ("fp32", "bf16", "auto")
    )
    assert fp32 == pytest.approx(expected, abs=1e-4)
    # It cannot be converted, so it runs in the CPU's quickest floats.
    assert auto == (bf16 if each_cpu.dtype == torch.bfloat16 else fp32)
    assert bf16 != fp32 and bf16 == pytest.approx(expected, abs=2 / 64)  # two steps of bf16 near 2


def test_a_converted_model_is_about_the_size_that_the_pool_expects(tmp_path, cache):
    folder = saved(tmp_path / "model", "bert", "labels", **WIDE | {"num_hidden_layers": 8})
    open_engine(folder, None, "labels", INT8)
    size = sum(file.stat().st_size for file in cache.glob("converted/*/*"))
    assert 0.75 < INT8.footprint(folder) / size < 1.25 < 3 < FP32.footprint(folder) / size
