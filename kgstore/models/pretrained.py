"""A language model as transformers runs it."""

from pathlib import Path
from typing import Any

import transformers
from torch import Tensor

from kgstore.models.hardware import Hardware
from kgstore.models.networks import load_network
from kgstore.models.packed import PackedRunner
from kgstore.models.padded import PaddedRunner
from kgstore.models.runner import Runner

# Full attention in every layer, and logits that are a plain product with the output embeddings.
PACKABLE = frozenset({"llama", "gpt2", "qwen2", "qwen3", "gpt_neox"})
_ATTENTION = "kgstore_forest"


def open_pretrained(
    folder: Path, adapter: Path | None, hardware: Hardware, *, int8: bool
) -> tuple[Any, Any, Runner]:
    """Its network, its tokenizer, and the runner that suits it."""
    config = transformers.AutoConfig.from_pretrained(folder)
    kind: Any = (
        transformers.AutoModelForSeq2SeqLM
        if config.is_encoder_decoder
        else transformers.AutoModelForCausalLM
    )
    network, head = load_network(kind, folder, adapter, hardware, int8=int8)
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
    slides = getattr(config, "use_sliding_window", False)
    if head is not None and config.model_type in PACKABLE and not slides:
        network.set_attn_implementation(_ATTENTION)
        return network, tokenizer, PackedRunner(network, head.to(network.device))
    if not config.is_encoder_decoder:
        return network, tokenizer, PaddedRunner(network)
    opening = tokenizer(text_target="")["input_ids"][:-1]  # BART's targets begin with <s>
    start = (network.config.decoder_start_token_id, *opening)
    return network, tokenizer, PaddedRunner(network, start)


def _attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, _mask: None, **options: Any
) -> tuple[Tensor, None]:
    by_token = (states[0].transpose(0, 1) for states in (query, key, value))
    return options["forest"].attend(module.layer_idx, *by_token, options["scaling"])[None], None


transformers.AttentionInterface.register(_ATTENTION, _attention)
