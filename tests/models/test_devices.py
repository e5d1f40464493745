"""KG², COMET and the judge on exported graphs and small models: no Neo4j and no network."""

import pytest
import torch

from kgstore import BuildOptions
from kgstore.commonsense.model import KnowledgeModel
from kgstore.core.errors import SetupError
from kgstore.models.decoding import decode
from kgstore.models.encoder import TextEncoder
from kgstore.models.engines.in_torch import TorchEngine
from kgstore.models.judge import Judge
from kgstore.models.loading import load_pretrained
from kgstore.models.runner import Continuation
from kgstore.models.source import named
from kgstore.science.kg2 import source
from kgstore.science.kg2.batch import Batch
from kgstore.science.kg2.features import featurize
from kgstore.science.kg2.network import Network
from kgstore.training import kg2_fitting as training
from kgstore.values.options import Decoding

import exported
import tiny_models
from tiny_models import CUDA, DEVICES

KG2_TOLERANCE = 1e-3  # cuDNN's LSTM may use TF32
COMET_TOLERANCE = 1e-3


def encoder_on(device):
    network, tokenizer = tiny_models.build("bert")
    return TextEncoder(TorchEngine(network.to(device), tokenizer, "meaning"), device)


def judge_of(network, tokenizer):
    return Judge(TorchEngine(network, tokenizer, "labels"))


@torch.no_grad()
def kg2_scores(graphs, device):
    encoder = encoder_on(device)
    network = Network.load(source.weights_file(None)).to(device)
    batch = Batch.of(featurize(graphs, encoder), torch.device(device))
    cosines = network.cosines(batch, network(batch, encoder.piece_vectors)).supported
    return torch.sigmoid(cosines - 0.5).tolist()


@DEVICES
def test_a_kg2_batch_scores_as_single_graphs_do_on_cpu(device):
    graphs = exported.science_graphs()
    singly = [value for graph in graphs for value in kg2_scores([graph], "cpu")]
    assert len(set(singly)) >= 6
    assert kg2_scores(graphs, device) == pytest.approx(singly, abs=KG2_TOLERANCE)


@DEVICES
def test_kg2_learns_to_rank(device):
    encoder = encoder_on(device)
    features = featurize(exported.science_graphs(), encoder)
    examples = [training.Example(arrays, gold=2) for arrays in features] * 8
    network = training.fit(
        examples, encoder.piece_vectors, training.Recipe(epochs=30), lambda _: None
    )
    for arrays in features:
        batch = Batch.of([arrays], torch.device(device))
        cosines = network.cosines(batch, network(batch, encoder.piece_vectors)).supported
        assert (-cosines if arrays.negated else cosines).argmax() == 2


@pytest.mark.parametrize("device", [CUDA])
@pytest.mark.parametrize("architecture", ["llama", "gpt2", "bart"])
@torch.no_grad()
def test_comet_scores_and_generates_as_on_cpu(tmp_path, architecture, device):
    folder = tiny_models.save(architecture, tmp_path)
    prompts = [(5, 6, 7), (5, 6, 8, 9), (10,)]
    results = []
    for where in ("cpu", device):
        runner = load_pretrained(folder, device=where, precision="fp32").runner
        scores = runner.mean_logprobs([Continuation(prompt, (20, 21)) for prompt in prompts])
        drafts = decode(runner, prompts, Decoding.parse("greedy"), {2}, "abc")
        results.append((scores.tolist(), [row[0].tokens for row in drafts]))
    assert results[1][0] == pytest.approx(results[0][0], abs=COMET_TOLERANCE)
    assert results[1][1] == results[0][1]


@DEVICES
def test_a_judged_batch_scores_as_single_pairs_do_on_cpu(device):
    pairs = [("Ana lost plates" + " at the market" * n, "Ana is sad") for n in range(4)]
    network, tokenizer = tiny_models.build("roberta")
    logits = [network(**tokenizer(*pair, return_tensors="pt")).logits[0] for pair in pairs]
    singly = [(entailment - contradiction).item() for entailment, contradiction in logits]
    assert judge_of(network.to(device), tokenizer).score(pairs) == pytest.approx(singly, abs=1e-3)


def limit_memory(network, tokens):
    """Makes a network run out of memory on more tokens than this. Returns the refused sizes."""
    refused = []

    def check(_, inputs):
        if inputs[0].numel() > tokens:
            refused.append(inputs[0].numel())
            raise torch.OutOfMemoryError

    network.get_input_embeddings().register_forward_pre_hook(check)
    return refused


@DEVICES
@pytest.mark.parametrize("work", ["generate", "score", "padded", "judge", "encode"])
def test_batches_shrink_when_memory_runs_out(tmp_path, device, work):
    texts = [f"{n} Ana lost plates at the market" for n in range(100, 160)]
    if work == "judge":
        network, tokenizer = tiny_models.build("roberta")
    elif work == "encode":
        network, tokenizer = tiny_models.build("bert")
    else:
        folder = tiny_models.save("bloom" if work == "padded" else "llama", tmp_path)
        options = BuildOptions(device=device, precision="fp32")
        comet = KnowledgeModel.load(named(str(folder)), options)
        network = comet.language_model.network

    def run():
        if work == "judge":
            return judge_of(network.to(device), tokenizer).score([(t, "Ana is sad") for t in texts])
        if work == "encode":
            encoder = TextEncoder(TorchEngine(network.to(device), tokenizer, "meaning"), device)
            return encoder.encode(texts)[:, 0].tolist()
        if work == "generate":
            found = comet.generate([[text] for text in texts], Decoding.parse("greedy"), 0)
            return [candidate.score for (candidate,) in found]
        return comet.score([(text, " sad") for text in texts])

    roomy = run()
    refused = limit_memory(network, 120)
    assert run() == pytest.approx(roomy, abs=1e-3) and refused
    limit_memory(network, 0)
    with pytest.raises(SetupError, match="out of memory"):
        run()


@pytest.mark.parametrize("device", [CUDA])
def test_scoring_goes_on_when_the_card_is_really_full(tmp_path, device):
    folder = tiny_models.save("llama", tmp_path, intermediate_size=16384)
    comet = KnowledgeModel.load(named(str(folder)), BuildOptions(device=device, precision="fp32"))
    pairs = [(f"{n} Ana lost plates at the market", " sad") for n in range(1000, 2000)]
    roomy = comet.score(pairs)
    torch.cuda.empty_cache()
    failures = torch.cuda.memory_stats()["num_ooms"]
    allowed = torch.cuda.memory_reserved() + 100e6
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        assert comet.score(pairs) == pytest.approx(roomy, abs=COMET_TOLERANCE)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > failures
