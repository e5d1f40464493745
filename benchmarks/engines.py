"""Each model beside ONNX Runtime, OpenVINO or llama.cpp, on the inputs of real builds.

python benchmarks/engines.py socialIQa_v1.4_dev.jsonl musique/ FOLDER

It needs `pip install openvino nncf gguf`, and llama.cpp's programs on the PATH. Compile those for
the CPU: conda-forge's have no AVX2 kernels for integers. FOLDER keeps the inputs and the peers'
converted models, which take minutes to make. An error is the distance from PyTorch's fp32 outputs,
as a share of their length.
"""

import pickle
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

from kgstore import BuildOptions, KGStore, OpenQuestionFile, QuestionFile
from kgstore.commonsense.model import KnowledgeModel
from kgstore.commonsense.source import resolve
from kgstore.models import scorers, source
from kgstore.models.engines.in_onnx import OnnxEngine
from kgstore.models.engines.opening import open_engine
from kgstore.models.hardware import Hardware
from kgstore.values.options import Decoding

import llama_cpp_peer
import onnx_peers
from harness import apart, cpu, first_lines, scratch_store, seconds

QUESTIONS, PASSAGES = 8, 256
OURS, EXACT = "kgstore", "PyTorch fp32"
JUDGE = source.LARGE_JUDGE.adapted(Path(scorers.__file__).parent / "weights" / "commonsense")
MODELS = {"labels": JUDGE, "meaning": source.ENCODER, "spans": source.SPAN_READER}


def record(social: str, corpus: Path, folder: Path) -> None:
    """Each call that the models get, by task."""
    calls, run, generate = defaultdict(list), OnnxEngine.run, KnowledgeModel.generate

    def running(engine, texts):
        outputs = run(engine, texts)
        if texts:
            shape = outputs[0].shape
            task = "spans" if len(shape) > 1 else "meaning" if shape[0] > 3 else "labels"
            calls[task].append(texts)
        return outputs

    def generating(model, situations, *others):
        calls["generate"].append(situations)
        return generate(model, situations, *others)

    with scratch_store() as server, KGStore() as store, patch.object(OnnxEngine, "run", running):
        store.add_to_corpus(
            [first_lines(corpus / "passages.jsonl", PASSAGES, server.home / "p.jsonl")]
        )
        for question in islice(OpenQuestionFile(corpus / "dev.jsonl"), QUESTIONS):
            store.ask(question)
        calls.pop("labels", None)  # the smaller judge's
        with patch.object(KnowledgeModel, "generate", generating):
            store.build(list(islice(QuestionFile(social), QUESTIONS)))
            labels = list(calls["labels"])
            store.build(list(islice(QuestionFile(social), QUESTIONS, 4 * QUESTIONS)))
    (folder / "calls.pickle").write_bytes(pickle.dumps({**calls, "labels": labels}))


def calls_of(folder: Path, task: str) -> list:
    return pickle.loads((folder / "calls.pickle").read_bytes())[task]


def opened(task: str, precision: str):
    model = MODELS[task]
    return open_engine(model.folder(), model.adapter, task, Hardware("cpu", precision))


def prepare(folder: Path, task: str) -> None:
    onnx_peers.convert(opened(task, "fp32"), calls_of(folder, task), folder / task)


def read(folder: Path, task: str, name: str) -> tuple[float, np.ndarray]:
    if name in onnx_peers.PEERS:
        run = onnx_peers.runner(name, folder / task)
    else:
        run = opened(task, "auto" if name == OURS else "fp32").run
    calls = calls_of(folder, task)
    run(calls[0][:2])
    found: list[list[np.ndarray]] = []
    taken = seconds(found.extend, map(run, calls))
    outputs = [
        row[: len(text)].ravel() if row.ndim > 1 else row
        for texts, rows in zip(calls, found, strict=True)
        for row, text in zip(rows, texts, strict=True)
    ]
    return taken, np.concatenate(outputs)


def generate(folder: Path, name: str) -> tuple[float, list[str]]:
    calls, greedy = calls_of(folder, "generate"), Decoding.parse("greedy")
    if name in llama_cpp_peer.PEERS:
        return llama_cpp_peer.generate(name, folder, calls)
    precision = "auto" if name == OURS else "fp32"
    model = KnowledgeModel.load(resolve(None), BuildOptions(device="cpu", precision=precision))
    model.generate([["Ana won. As a result, Ana felt"]], greedy, 0)
    tails: list[str] = []
    made = (best.tail for call in calls for (best,) in model.generate(call, greedy, 0))
    return seconds(tails.extend, made), tails


def agreement(tails: list[str], exact: list[str]) -> str:
    return f"{np.mean([a == b for a, b in zip(tails, exact, strict=True)]):.0%} as in fp32"


def error(outputs: np.ndarray, exact: np.ndarray) -> str:
    return f"error {np.linalg.norm(outputs - exact) / np.linalg.norm(exact):.1%}"


def compare(work: Callable, peers: Iterable[str], closeness: Callable) -> None:
    runs = {name: apart(work, name)[0] for name in (OURS, EXACT)}
    for name in (*runs, *peers):
        try:
            taken, outputs = runs.get(name) or apart(work, name)[0]
        except RuntimeError as failure:
            print(f"  {name} fails: {' '.join(str(failure).split())}", flush=True)
        else:
            ratio, close = taken / runs[OURS][0], closeness(outputs, runs[EXACT][1])
            print(f"  {name}: {taken:.2f} s, {ratio:.2f}x, {close}", flush=True)


def main(social: str, corpus: str, name: str) -> None:
    (folder := Path(name)).mkdir(exist_ok=True)
    if not (folder / "calls.pickle").exists():
        apart(record, social, Path(corpus), folder)
    for task in MODELS:
        apart(prepare, folder, task)
    apart(llama_cpp_peer.convert, resolve(None), folder)
    print(cpu(), flush=True)
    print(f"the knowledge model, {sum(map(len, chain(*calls_of(folder, 'generate'))))} inferences")
    compare(partial(generate, folder), llama_cpp_peer.PEERS, agreement)
    for task, model in reversed(MODELS.items()):
        print(f"{model.base}, {sum(map(len, calls_of(folder, task)))} texts")
        compare(partial(read, folder, task), onnx_peers.peers_for(task), error)


if __name__ == "__main__":
    main(*sys.argv[1:])
