"""The knowledge model on llama.cpp's server, which decodes many prompts at once."""

import json
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx

from kgstore.models.decoding import MAX_TOKENS
from kgstore.models.hardware import cores
from kgstore.models.source import ModelSource

from harness import seconds

PEERS = {"llama.cpp Q8_0": "Q8_0", "llama.cpp Q4_0": "Q4_0"}
_SLOTS = 32


def convert(model: ModelSource, folder: Path) -> None:
    if all((folder / f"{kind}.gguf").exists() for kind in PEERS.values()):
        return
    import gguf

    from kgstore.models.loading import load_pretrained

    loaded = load_pretrained(model.folder(), model.adapter, device="cpu", precision="fp32")
    config, file = loaded.network.config, gguf.GGUFWriter(folder / "F32.gguf", "llama")
    file.add_block_count(config.num_hidden_layers)
    file.add_context_length(config.max_position_embeddings)
    file.add_embedding_length(config.hidden_size)
    file.add_feed_forward_length(config.intermediate_size)
    file.add_head_count(config.num_attention_heads)
    file.add_head_count_kv(config.num_key_value_heads)
    file.add_layer_norm_rms_eps(config.rms_norm_eps)
    file.add_rope_freq_base(config.rope_parameters["rope_theta"])
    vocabulary = json.loads((model.folder() / "tokenizer.json").read_bytes())["model"]["vocab"]
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre("smollm")
    file.add_token_list(sorted(vocabulary, key=vocabulary.get))
    gguf.SpecialVocab(model.folder(), load_merges=True).add_to_gguf(file, quiet=True)
    file.add_add_bos_token(False)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, parameter in loaded.network.named_parameters():
        weight = parameter.detach()
        if "q_proj" in name or "k_proj" in name:  # it turns neighbouring features, not halves
            halves = weight.view(-1, 2, config.head_dim // 2, config.hidden_size)
            weight = halves.transpose(1, 2).reshape(weight.shape)
        file.add_tensor(names.get_name(name, [".weight"]), weight.numpy())
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()
    for kind in PEERS.values():
        command = ["llama-quantize", folder / "F32.gguf", folder / f"{kind}.gguf", kind]
        subprocess.run(command, check=True, capture_output=True)
    (folder / "F32.gguf").unlink()


def generate(name: str, folder: Path, calls: list[list[list[str]]]) -> tuple[float, list[str]]:
    """Seconds once warm, and each prompt's tail."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "--model", folder / f"{PEERS[name]}.gguf", "--port", port]
    command += ["--threads", cores(), "--parallel", _SLOTS, "--ctx-size", 256 * _SLOTS]
    command += ["--kv-unified", "--cache-ram", 0, "--log-disable"]
    request = {"n_predict": MAX_TOKENS, "temperature": 0, "top_k": 1, "stop": list(".!?\n")}

    def tails(situations: list[list[str]]) -> list[str]:
        prompts = [prompt for own in situations for prompt in own]
        replies = client.post("/completion", json={**request, "prompt": prompts}).json()
        return [r["content"].strip() for r in (replies if len(prompts) > 1 else [replies])]

    with (
        subprocess.Popen(list(map(str, command))) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as client,
    ):
        try:
            while server.poll() is None:
                time.sleep(0.2)
                with suppress(httpx.TransportError):
                    if client.get("/health").is_success:
                        break
            tails([["Ana won. As a result, Ana felt"]])
            found: list[str] = []
            return seconds(found.extend, (tail for call in calls for tail in tails(call))), found
        finally:
            server.terminate()
