"""Loading in int8 a layer at a time, against merging and converting the whole network first."""

import gc

import peft
import pytest
import torch
import transformers

from kgstore.models import networks
from kgstore.models.hardware import Hardware
from kgstore.models.int8 import Int8Weight
from kgstore.models.loading import load_pretrained

import tiny_models

pytest_plugins = ["cpus"]
pytestmark = pytest.mark.slow
INT8 = Hardware("cpu", "int8")
WIDE = {"hidden_size": 256, "intermediate_size": 256, "initializer_range": 0.05}
CAUSAL = transformers.AutoModelForCausalLM


def saved(folder, architecture, dtype, **shape):
    network, tokenizer = tiny_models.build(architecture, **WIDE | shape)
    tokenizer.save_pretrained(folder)
    network.to(dtype).save_pretrained(folder)
    return folder


@torch.no_grad()
def test_an_adapter_is_merged_as_peft_would(tmp_path, each_cpu):
    base = saved(tmp_path / "base", "qwen2", torch.bfloat16)
    lora = peft.LoraConfig(target_modules="all-linear", init_lora_weights=False, lora_alpha=32)
    adapted = peft.get_peft_model(CAUSAL.from_pretrained(base, dtype=torch.float32), lora)
    adapted.save_pretrained(tmp_path / "adapter")
    tokens = torch.arange(5, 25)[None]
    exact = adapted.merge_and_unload()(tokens).logits

    def error(adapter):
        logits = networks.load_network(CAUSAL, base, adapter, INT8, int8=True).module(tokens).logits
        return (logits - exact).norm() / exact.norm()

    assert error(tmp_path / "adapter") < 0.15 < 0.3 < error(None)


def test_one_layer_at_a_time_is_held_in_fp32(tmp_path, monkeypatch, each_cpu):
    folder = saved(tmp_path, "llama", torch.bfloat16, num_hidden_layers=4, head_dim=128)
    loaded, held, load = [], [], CAUSAL.from_pretrained

    def count_after(owner, name):
        work = getattr(owner, name)

        def counted(*arguments):
            work(*arguments)
            layers = loaded[0].model.layers
            wide = ([p.dtype for p in layer.parameters() if p.dim() == 2] for layer in layers)
            held.append(sum(torch.float32 in dtypes for dtypes in wide))

        monkeypatch.setattr(owner, name, counted)

    count_after(networks, "_copy_weights")  # with bf16, a layer has left fp32 again by the next
    count_after(Int8Weight, "__init__")
    monkeypatch.setattr(
        CAUSAL, "from_pretrained", lambda *a, **k: loaded.append(load(*a, **k)) or loaded[0]
    )
    networks.load_network(CAUSAL, folder, None, INT8, int8=True)
    assert max(held) == 1


@pytest.mark.parametrize("each_cpu", ["avx2", "bf16"], indirect=True)
@pytest.mark.parametrize(
    ("architecture", "shape"),
    [
        ("llama", {"head_dim": 128, "tie_word_embeddings": True}),
        ("bloom", {}),  # which is never quantized
    ],
)
def test_the_footprint_is_what_stays_loaded(tmp_path, architecture, shape, each_cpu):
    def int8_bytes():
        gc.collect()
        return sum(o._packed[0].numel() for o in gc.get_objects() if type(o) is Int8Weight)

    folder, before = saved(tmp_path, architecture, torch.float32, **shape), int8_bytes()
    network = load_pretrained(folder, device="cpu").network
    held = int8_bytes() - before + sum(weight.nbytes for weight in network.parameters())
    (folder / "tokenizer.json").unlink()
    assert INT8.footprint(folder) == pytest.approx(held, rel=0.05)
