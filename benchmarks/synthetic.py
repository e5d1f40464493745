"""Made-up inputs of realistic sizes."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from kgstore import BuildOptions, Question
from kgstore.core.streams import batched
from kgstore.pipeline.pipeline import Pipeline
from kgstore.store.commonsense import Made, write_graphs
from kgstore.store.database import Database
from kgstore.values.commonsense import CommonsenseGraph, Inference
from kgstore.values.relations import RELATIONS, SOCIAL

_BUILD_BATCH = 64


def question(number: int) -> Question:
    return Question(
        id=f"q{number}",
        context=f"Ana carried {number} plates to the market and sold them all before noon.",
        question="How would Ana feel afterwards?",
        choices=("proud of the work", "angry at the buyers", "ready to start again"),
        gold="A",
    )


def graph(asked: Question) -> CommonsenseGraph:
    rng = random.Random(asked.id)

    def scores() -> tuple[float, ...]:
        return tuple(-5 * rng.random() for _ in asked.choices)

    tails = [f"to buy {rng.randrange(1000)} more" for _ in SOCIAL]
    inferences = tuple(
        Inference(0, 1, relation, tail, f"Ana wants {tail}.", -rng.random())
        for relation, tail in zip(SOCIAL, tails, strict=True)
    )
    logps = tuple(scores() for _ in range(1 + len(inferences)))
    judged = {"judge": {0: scores(), 5: scores()}}
    return CommonsenseGraph(asked.context, "Ana", "xReact", inferences, logps, scores(), judged)


def store(database: Database, numbers: range, batch_size: int = _BUILD_BATCH) -> None:
    """Write these questions' graphs as a default build would."""
    settings = Pipeline(database, BuildOptions()).commonsense.settings
    for batch in batched(map(question, numbers), batch_size):
        write_graphs(database, settings, batch, [Made(graph(asked)) for asked in batch])


def sentences(real: Sequence[str], count: int, seed: int) -> Iterator[str]:
    """Each is the start of one real sentence and the end of another."""
    rng = random.Random(seed)
    for start, end in zip(rng.choices(real, k=count), rng.choices(real, k=count), strict=True):
        yield start[: start.find(" ", len(start) // 2)] + end[end.find(" ", len(end) // 2) :]


def language_model(questions: Sequence[Question], folder: Path) -> Path:
    """SmolLM2-360M's shape. A fifth of its tokens end an inference, which so has about five."""
    import transformers

    config = transformers.LlamaConfig(
        vocab_size=49152,
        hidden_size=960,
        intermediate_size=2560,
        num_hidden_layers=32,
        num_attention_heads=15,
        num_key_value_heads=5,
    )
    return _save(transformers.AutoModelForCausalLM, config, questions, folder)


def judge(questions: Sequence[Question], folder: Path) -> Path:
    """DeBERTa-v3-base's shape."""
    import transformers

    config = transformers.DebertaV2Config(
        vocab_size=128100,
        hidden_size=768,
        intermediate_size=3072,
        num_hidden_layers=12,
        num_attention_heads=12,
        relative_attention=True,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        norm_rel_ebd="layer_norm",
        share_att_key=True,
        id2label=dict(enumerate(("contradiction", "entailment", "neutral"))),
    )
    return _save(transformers.AutoModelForSequenceClassification, config, questions, folder)


def _save(kind: Any, config: Any, questions: Sequence[Question], folder: Path) -> Path:
    """Random weights, and a tokenizer that has a token for each of the questions' words."""
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    splitter = pre_tokenizers.Whitespace()
    texts = [text for q in questions for text in (q.context, q.question, *q.choices)]
    texts += [relation.phrase for relation in RELATIONS.values()]
    words = sorted({word for text in texts for word, _ in splitter.pre_tokenize_str(text)})
    words += [f"w{n}" if n % 5 else f".{n}" for n in range(config.vocab_size - len(words))]
    core = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "w1"))
    core.pre_tokenizer = splitter
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, eos_token=".0", pad_token="w2"
    ).save_pretrained(folder)
    transformers.set_seed(0)
    kind.from_config(config).bfloat16().save_pretrained(folder)
    return folder
