"""The packed and padded runners, against transformers' own forward pass and `generate`."""

import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from kgstore.core.progress import log
from kgstore.models import hardware, int8, llama, packed
from kgstore.models.decoding import MAX_TOKENS, decode
from kgstore.models.forest import Forest
from kgstore.models.loading import load_pretrained
from kgstore.models.packed import PackedRunner
from kgstore.models.pretrained import PACKABLE
from kgstore.models.runner import Continuation
from kgstore.values.options import Decoding

import tiny_models

pytest_plugins = ["cpus"]

# Few distinct tokens, so that sequences share prefixes.
TOKENS = st.lists(st.integers(3, 6), min_size=1, max_size=12).map(tuple)
PROMPTS = [(5, 6, 7, 8), (5, 6, 7, 9, 10), (11,), (5, 6, 7, 8)]


@pytest.fixture(scope="module", params=[*sorted(PACKABLE), "bloom", "bart", "gptj", "mamba"])
def pair(request, tmp_path_factory):
    folder = tiny_models.save(request.param, tmp_path_factory.mktemp("model"))
    ours = load_pretrained(folder, device="cpu", precision="fp32")
    assert isinstance(ours.runner, PackedRunner) == (request.param in PACKABLE)
    return ours.runner, tiny_models.build(request.param)[0]


def reference_score(network, prompt, tail):
    if network.config.is_encoder_decoder:
        decoded = torch.tensor([(2, 0, *tail)])
        logits = network(input_ids=torch.tensor([prompt]), decoder_input_ids=decoded).logits
    else:
        logits = network(input_ids=torch.tensor([prompt + tail])).logits
    return logits[0, -len(tail) - 1 : -1].log_softmax(-1)[range(len(tail)), tail].mean().item()


@given(st.lists(st.tuples(TOKENS, TOKENS), min_size=1, max_size=12))
def test_scores_match_one_forward_pass_each(pair, items):
    runner, network = pair
    with torch.no_grad():
        scores = runner.mean_logprobs([Continuation(*item) for item in items]).tolist()
        assert scores == pytest.approx([reference_score(network, *i) for i in items], abs=1e-4)


@torch.inference_mode()
def test_scoring_goes_on_from_what_generating_computed(tiny):
    model = load_pretrained(tiny, device="cpu", precision="fp32")
    story = tuple(range(3, 303))  # wider than the narrow kernel takes
    prompts = [(*story, 5), (*story, 6, 7), (8, 9)]
    items = [Continuation(p, tail) for p in prompts for tail in [(20,), (21, 22, 23)]]
    decode(model.runner, prompts, Decoding.parse("beam-2"), {2}, "abc")
    computed = []
    model.network.get_input_embeddings().register_forward_pre_hook(
        lambda _, inputs: computed.append(inputs[0].numel())
    )
    expected = [reference_score(tiny_models.build("llama")[0], *item) for item in items]
    for _ in range(2):
        assert model.runner.mean_logprobs(items).tolist() == pytest.approx(expected, abs=1e-4)
    assert computed == [6, 311]


def test_gradients_match_one_forward_pass_each(tiny):
    ours, plain = (
        load_pretrained(tiny, device="cpu", precision="fp32"),
        tiny_models.build("llama")[0],
    )
    ours.runner.mean_logprobs([Continuation(p, (20, 21)) for p in PROMPTS]).sum().backward()
    for prompt in PROMPTS:
        logits = plain(input_ids=torch.tensor([(*prompt, 20)])).logits[0, -2:]
        logits.log_softmax(-1)[[0, 1], [20, 21]].mean().backward()
    for got, expected in zip(ours.network.parameters(), plain.parameters(), strict=True):
        assert got.grad.allclose(expected.grad, atol=1e-3)


def test_the_logits_to_redo_are_the_best():
    logits = torch.randn(50, 50257, generator=torch.Generator().manual_seed(0))
    found = packed._among_best(logits)
    best = logits[:, : 49 * 1024].topk(4).indices
    assert (found[:, :, None] == best[:, None]).any(1).float().mean() > 0.98


@torch.no_grad()
def test_greedy_decoding_matches_generate(pair):
    runner, network = pair
    drafts = decode(runner, PROMPTS, Decoding.parse("greedy"), {2}, ["seed"] * 4)
    for prompt, (draft,) in zip(PROMPTS, drafts, strict=True):
        seq2seq = network.config.is_encoder_decoder
        start = {"decoder_input_ids": torch.tensor([[2, 0]])} if seq2seq else {}
        output = network.generate(
            torch.tensor([prompt]), max_new_tokens=MAX_TOKENS, min_new_tokens=1, **start
        )[0, 2 if seq2seq else len(prompt) :].tolist()
        assert list(draft.tokens) == [token for token in output if token != 2]
        assert draft.mean_logprob == pytest.approx(
            reference_score(network, prompt, draft.tokens), abs=1e-4
        )


@torch.no_grad()
def test_beams_are_distinct_ranked_and_truly_scored(pair):
    runner, network = pair
    drafts = decode(runner, PROMPTS, Decoding.parse("beam-4"), set(range(2, 60)), ["seed"] * 4)
    for prompt, beams in zip(PROMPTS, drafts, strict=True):
        assert len({beam.tokens for beam in beams}) == 4
        assert [beam.merit for beam in beams] == sorted((b.merit for b in beams), reverse=True)
        for beam in beams:
            expected = reference_score(network, prompt, beam.tokens)
            assert beam.mean_logprob == pytest.approx(expected, abs=1e-4)


@torch.no_grad()
def test_sampling_depends_on_its_own_seed_and_not_on_neighbours(pair):
    def sample(prompts, seeds):
        drafts = decode(pair[0], prompts, Decoding.parse("top-3"), {2}, seeds)
        return [draft.tokens for draft in drafts[-1]]

    assert sample(PROMPTS, "wxyz") == sample(PROMPTS[-1:], "z") != sample(PROMPTS[-1:], "q")


@torch.no_grad()
def test_bf16_is_close_to_fp32(tiny):
    items = [Continuation(prompt, (20, 21, 22)) for prompt in PROMPTS]
    exact, rough = (
        load_pretrained(tiny, device="cpu", precision=name).runner.mean_logprobs(items)
        for name in ("fp32", "bf16")
    )
    assert rough.dtype == torch.float32
    assert rough.tolist() == pytest.approx(exact.tolist(), abs=0.15)


@pytest.mark.parametrize("bf16", [True, False])
@pytest.mark.parametrize("avx2", [True, False])
def test_a_precision_only_on_a_cpu_that_has_it(capabilities, bf16, avx2):
    capabilities.update(avx2=avx2, avx512_bf16=bf16)
    auto, exact = (hardware.pick_hardware("cpu", name) for name in ("auto", "fp32"))
    assert auto.dtype == (torch.bfloat16 if bf16 else torch.float32)
    assert auto.quantizes({"model_type": "llama"}) == avx2
    assert auto.converts({"model_type": "bert"})
    assert exact.dtype == torch.float32 and not exact.int8
    assert not hardware.pick_hardware("cpu", hardware.FLOATS).int8


@pytest.mark.parametrize("fault", ["gone", "wrong", "architecture"])
def test_a_model_that_cannot_run_in_int8_says_so_and_runs(
    capabilities, fault, tmp_path, monkeypatch
):
    warnings = []
    monkeypatch.setattr(log, "warning", lambda *parts: warnings.append(parts))
    if fault == "gone":
        monkeypatch.setattr(torch.ops, "onednn", object())
    if fault == "wrong":
        monkeypatch.setattr(int8, "_ZERO", 100)
        monkeypatch.setattr(int8, "_LARGEST", 250)
    folder = tiny_models.save("bloom" if fault == "architecture" else "llama", tmp_path)
    for precision, said in (("auto", 0), ("int8", 1)):
        runner = load_pretrained(folder, device="cpu", precision=precision).runner
        assert runner.mean_logprobs([Continuation((5, 6), (7,))]) < 0 and len(warnings) == said


@pytest.mark.parametrize("each_cpu", ["avx2", "bf16"], indirect=True)
@pytest.mark.parametrize("architecture", ["bloom", "bart", "t5"])
@torch.no_grad()
def test_any_architecture_decodes_with_a_cache(architecture, tmp_path, each_cpu):
    model = load_pretrained(tiny_models.save(architecture, tmp_path), device="cpu")
    assert model.network.dtype == each_cpu.dtype
    widths = []
    model.network.get_decoder().register_forward_hook(
        lambda _, __, output: widths.append(output[0].shape[1])
    )
    decode(model.runner, PROMPTS, Decoding.parse("beam-2"), {2}, "abcd")
    assert len(widths) > 3 and set(widths[1:]) == {1}


def test_weights_have_8_bits_only_where_their_products_cannot_overflow(each_cpu):
    # Once rotated, these all have the largest code, so every sum is as large as it can be.
    rows = int8.rotated(torch.ones(256, 256)) / int8.BLOCK
    weight = int8.Int8Weight.of(rows)
    codes, scales = int8.quantized_inputs(int8.rotated(rows))
    assert (weight.times(codes, torch.float32) * scales).allclose(rows @ rows.T)
    assert weight._packed[1].tolist() == pytest.approx([1 / each_cpu.largest_weight / 64] * 256)


@torch.no_grad()
def test_an_int8_layer_bears_outliers_and_ignores_neighbours(each_cpu):
    torch.manual_seed(0)
    plain, inputs = torch.nn.Linear(256, 256), torch.randn(8, 256)
    inputs[:, 7], plain.weight[:, 7] = 200, 0
    inputs[0] *= 1000
    layer = int8.Int8Linear(plain.weight, plain.bias, int8.SharedInputs())
    together, exact = layer(inputs)[1:], plain(inputs)[1:]
    # Unrotated, the outlier would leave steps of 1.6, and an error of 45%.
    assert (together - exact).norm() < 0.25 * exact.norm()
    assert together.allclose(layer(inputs[1:]), atol=1e-5)


@pytest.mark.parametrize("architecture", ["llama", "gpt2"])
@torch.no_grad()
def test_int8_is_close_to_fp32(tmp_path, architecture, each_cpu):
    wide = {"hidden_size": 256, "intermediate_size": 256, "initializer_range": 0.05}
    folder = tiny_models.save(architecture, tmp_path, **wide)
    exact, rough = (load_pretrained(folder, device="cpu", precision=p) for p in ("fp32", "int8"))
    assert sum(isinstance(layer, int8.Int8Linear) for layer in rough.network.modules()) > 4
    items = [Continuation(prompt, (20, 21, 22)) for prompt in PROMPTS]
    expected = exact.runner.mean_logprobs(items).tolist()
    assert rough.runner.mean_logprobs(items).tolist() == pytest.approx(expected, abs=0.06)


@torch.no_grad()
def test_the_fused_llama_layer_is_close_to_fp32(tmp_path, each_cpu):
    shape = {"hidden_size": 256, "intermediate_size": 320, "head_dim": 128}
    network, tokenizer = tiny_models.build("llama", **shape, initializer_range=0.06)
    for name, weight in network.named_parameters():
        if "norm" in name:
            weight.uniform_(0.5, 1.5)
    for part in (network, tokenizer):
        part.save_pretrained(tmp_path)
    rough = load_pretrained(tmp_path, device="cpu", precision="int8").network
    assert isinstance(rough, llama.Int8Llama)
    tokens = tuple(range(5, 45))
    hidden, _ = Forest(rough).run([tokens], keep=False)
    exact = network.model(torch.tensor([tokens])).last_hidden_state[0]
    assert hidden.dtype == each_cpu.dtype
    assert (hidden - exact).norm() < 0.08 * exact.norm()


@pytest.mark.parametrize("tied", [True, False])
@torch.no_grad()
def test_a_converted_llama_scores_and_spells_as_transformers_does(tmp_path, tied):
    shape = {"hidden_size": 256, "intermediate_size": 256, "head_dim": 64}
    folder = tiny_models.save(
        "llama", tmp_path, **shape, initializer_range=0.05, tie_word_embeddings=tied
    )
    exact, rough = (load_pretrained(folder, device="cpu", precision=p) for p in ("fp32", "int8"))
    assert isinstance(rough.network, llama.Int8Llama) and rough.window == exact.window
    items = [Continuation(prompt, (20, 21, 22)) for prompt in PROMPTS]
    expected = exact.runner.mean_logprobs(items).tolist()
    assert rough.runner.mean_logprobs(items).tolist() == pytest.approx(expected, abs=0.06)
    text = "Ana lost her keys , and </s> felt sad.\n"
    for spelt in (
        lambda model: (model.encode(text), model.encode_prompt(text)),
        lambda model: model.decode(model.encode_prompt(text)),
        lambda model: model.tokens_that(str.isalpha),
        lambda model: (model.tokenizer.eos_token_id, model.tokenizer.get_added_vocab()),
    ):
        assert spelt(rough) == spelt(exact)
    program = """import sys, pathlib
from kgstore.models.loading import load_pretrained
load_pretrained(pathlib.Path(sys.argv[1]), device="cpu")
sys.exit("transformers" in sys.modules)"""
    if tied:
        subprocess.run([sys.executable, "-c", program, folder], check=True)
