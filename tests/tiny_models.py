"""Small models of real architectures, with random weights. Making them needs no network."""

import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from kgstore.values.relations import RELATIONS

CUDA = pytest.param(
    "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA")
)
DEVICES = pytest.mark.parametrize("device", ["cpu", CUDA])
_TEXT = """Ana Ben Cal lost found sold broke plates at the market . As a result , then felt wants
This is because wanted Before that needed is seen as others want happy sad tired to go run eat
none PersonX PersonY gets leaves water air pressure barometer measures plants roots"""
_LLAMA_LIKE = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 8,
    "max_position_embeddings": 512,
    "initializer_range": 0.3,
}
_SHAPES = {
    "llama": _LLAMA_LIKE,
    "qwen2": _LLAMA_LIKE,
    "qwen3": _LLAMA_LIKE,
    "gpt_neox": _LLAMA_LIKE,
    "bert": _LLAMA_LIKE | {"hidden_size": 384, "initializer_range": 0.05},
    "roberta": _LLAMA_LIKE
    | {"max_position_embeddings": 514, "id2label": {0: "ENTAILMENT", 1: "CONTRADICTION"}},
    "deberta-v2": _LLAMA_LIKE
    | {"id2label": {0: "entailment", 1: "contradiction"}, "pooler_hidden_size": 32}
    | {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["p2c", "c2p"]}
    | {"share_att_key": True, "position_biased_input": False, "norm_rel_ebd": "layer_norm"},
    "gpt2": {"n_embd": 32, "n_layer": 2, "n_head": 4, "n_positions": 256, "initializer_range": 0.3},
    "gptj": {"n_embd": 32, "n_layer": 2, "n_head": 4, "rotary_dim": 4, "initializer_range": 0.3},
    "mamba": {"hidden_size": 32, "num_hidden_layers": 2, "state_size": 4, "initializer_range": 0.3},
    "bloom": {"hidden_size": 32, "n_layer": 2, "n_head": 4, "initializer_range": 0.3},
    "t5": {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "decoder_start_token_id": 1},
    "bart": {
        "d_model": 32,
        **dict.fromkeys(("encoder_layers", "decoder_layers"), 1),
        **dict.fromkeys(("encoder_attention_heads", "decoder_attention_heads"), 4),
        **dict.fromkeys(("encoder_ffn_dim", "decoder_ffn_dim"), 64),
        "decoder_start_token_id": 2,
        "forced_eos_token_id": None,
        "init_std": 0.3,
    },
}
_TEMPLATES = dict.fromkeys(("bart", "bert", "roberta"), "<s> $A </s>") | {"t5": "$A </s>"}


def tokenizer(*, template=None, comet=False):
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    core.train_from_iterator([" " + " ".join(_TEXT.split())], trainer)
    if template:
        core.post_processor = processors.TemplateProcessing(
            single=template, special_tokens=[("<s>", 0), ("</s>", 2)]
        )
    wrapped = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, bos_token="<s>", pad_token="<pad>", eos_token="</s>"
    )
    if comet:
        wrapped.add_special_tokens({"additional_special_tokens": ["[GEN]", "[EOS]", *RELATIONS]})
    return wrapped


def build(architecture, *, comet=False, seed=0, kind=None, **shape):
    words = tokenizer(template=_TEMPLATES.get(architecture), comet=comet)
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=len(words),
        bos_token_id=0,
        pad_token_id=1,
        eos_token_id=2,
        **_SHAPES[architecture] | shape,
    )
    kind = kind or {
        "bart": transformers.AutoModelForSeq2SeqLM,
        "t5": transformers.AutoModelForSeq2SeqLM,
        "bert": transformers.AutoModel,
        "roberta": transformers.AutoModelForSequenceClassification,
        "deberta-v2": transformers.AutoModelForSequenceClassification,
    }.get(architecture, transformers.AutoModelForCausalLM)
    torch.manual_seed(seed)
    return kind.from_config(config).eval(), words


def save(architecture, folder, **options):
    for part in build(architecture, **options):
        part.save_pretrained(folder)
    return folder
