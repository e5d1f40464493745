"""The sides of race.py. Each runs in a process of its own, and in its own environment.

It reads a method's name and arguments from each line, and prints the seconds and the result.
"""

import json
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path


class KGStoreRacer:
    """It also runs on the release of format 2, which has no reranker to turn off."""

    def __init__(self) -> None:
        from kgstore import KGStore

        self.store = KGStore()

    def index(self, folder: str, corpus: str) -> None:
        from kgstore import BuildOptions

        plain = {"reranker": "none"} if hasattr(BuildOptions(), "reranker") else {}
        self.store = self.store.with_options(BuildOptions(corpus=corpus))
        self.plain = self.store.with_options(BuildOptions(corpus=corpus, **plain))
        self.store.add_to_corpus([folder], on_error=lambda _: None)
        self.store.extract_corpus()

    def ask(self, question: str) -> dict:
        return self.store.ask(question).to_dict()

    def search(self, question: str) -> None:
        from kgstore import Reasoning

        self.plain.search(question, Reasoning(method="direct"))


class RecordingRacer(KGStoreRacer):
    """`replay` is the floor: the models alone, on the inputs of the last call."""

    def __init__(self) -> None:
        super().__init__()
        self.calls = []

    def index(self, folder: str, corpus: str) -> None:
        from kgstore.corpus import extracting

        self.recording(extracting, "read_batch", super().index, folder, corpus)

    def ask(self, question: str) -> dict:
        from kgstore.models.engines.in_onnx import OnnxEngine

        return self.recording(OnnxEngine, "run", super().ask, question)

    def replay(self) -> None:
        for model, inputs in self.calls:
            model(*inputs)

    def recording(self, owner, name, work, *arguments):
        model, self.calls = getattr(owner, name), []
        setattr(owner, name, lambda *inputs: self.calls.append((model, inputs)) or model(*inputs))
        try:
            return work(*arguments)
        finally:
            setattr(owner, name, model)


class HaystackRacer:
    """Its hybrid retrieval tutorial, followed by its extractive reader, all on their defaults."""

    def __init__(self, encoder: str, reranker: str, reader: str) -> None:
        from haystack_integrations.components.readers.transformers import (
            TransformersExtractiveReader,
        )

        self.encoder, self.reranker = {"model": encoder}, {"model": reranker}
        self.reader = TransformersExtractiveReader(reader)
        self.reader.warm_up()

    def index(self, folder: str, _: str) -> None:
        from haystack import Pipeline
        from haystack.components.converters import TextFileToDocument
        from haystack.components.preprocessors import DocumentSplitter
        from haystack.components.writers import DocumentWriter
        from haystack.document_stores.in_memory import InMemoryDocumentStore
        from haystack_integrations.components.embedders.sentence_transformers import (
            SentenceTransformersDocumentEmbedder as Embedder,
        )

        self.store, pipeline = InMemoryDocumentStore(), Pipeline()
        pipeline.add_component("files", TextFileToDocument(store_full_path=True))
        pipeline.add_component("splitter", DocumentSplitter())
        pipeline.add_component("embedder", Embedder(**self.encoder, progress_bar=False))
        pipeline.add_component("writer", DocumentWriter(self.store))
        for link in (("files", "splitter"), ("splitter", "embedder"), ("embedder", "writer")):
            pipeline.connect(*link)
        pipeline.run({"sources": sorted(filter(Path.is_file, Path(folder).rglob("*")))})
        self.asking = None

    def ask(self, question: str) -> dict:
        self.asking = self.asking or self.pipeline()
        found = self.asking.run({"query": question, "text": question}, {"ranker"})
        best = max(found["reader"]["answers"], key=lambda answer: answer.score)
        ranked = found["ranker"]["documents"]

        def place(document) -> dict:
            return {"source": document.meta["file_path"], "heading": "", "record": None}

        return {
            "answer": best.data,
            "citations": [place(d) | {"quote": d.content} for d in [best.document or ranked[0]]],
            "passages": [place(d) | {"text": d.content} for d in ranked],
        }

    def pipeline(self):
        from haystack import Pipeline
        from haystack.components.joiners import DocumentJoiner
        from haystack.components.retrievers import in_memory
        from haystack_integrations.components.embedders.sentence_transformers import (
            SentenceTransformersTextEmbedder as Embedder,
        )
        from haystack_integrations.components.rankers.sentence_transformers import (
            SentenceTransformersSimilarityRanker as Ranker,
        )

        pipeline = Pipeline()
        pipeline.add_component("embedder", Embedder(**self.encoder, progress_bar=False))
        pipeline.add_component("meaning", in_memory.InMemoryEmbeddingRetriever(self.store))
        pipeline.add_component("words", in_memory.InMemoryBM25Retriever(self.store))
        pipeline.add_component("joiner", DocumentJoiner())
        pipeline.add_component("ranker", Ranker(**self.reranker))
        self.reader.__haystack_added_to_pipeline__ = None  # the warm-up's pipeline had it
        pipeline.add_component("reader", self.reader)
        pipeline.connect("embedder", "meaning")
        for link in (("meaning", "joiner"), ("words", "joiner"), ("joiner", "ranker")):
            pipeline.connect(*link)
        pipeline.connect("ranker.documents", "reader.documents")
        return pipeline


class FastHaystackRacer(HaystackRacer):
    """All three models in ONNX Runtime's int8, in batches that need no padding. The reader is
    given five passages, as kgstore lists, and not ten."""

    def __init__(self, encoder: str, reranker: str, reader: str) -> None:
        from optimum.onnxruntime import ORTModelForQuestionAnswering, ORTQuantizer
        from optimum.onnxruntime.configuration import AutoQuantizationConfig
        from sentence_transformers import (
            CrossEncoder,
            SentenceTransformer,
            export_dynamic_quantized_onnx_model,
        )

        super().__init__(encoder, reranker, reader)
        self.reranker["top_k"] = 5
        self.folder = tempfile.TemporaryDirectory()
        int8 = AutoQuantizationConfig.avx512_vnni(is_static=False)
        for options, kind in ((self.encoder, SentenceTransformer), (self.reranker, CrossEncoder)):
            model, saved = (
                kind(options["model"], backend="onnx"),
                f"{self.folder.name}/{kind.__name__}",
            )
            model.save_pretrained(saved)
            export_dynamic_quantized_onnx_model(model, int8, saved, file_suffix="int8")
            loading = {"file_name": "onnx/model_int8.onnx", "session_options": self.session()}
            options.update(model=saved, backend="onnx", model_kwargs=loading, batch_size=1)
        exported = ORTModelForQuestionAnswering.from_pretrained(reader, export=True)
        saved = ORTQuantizer.from_pretrained(exported).quantize(int8, f"{self.folder.name}/reader")
        self.reader.model = ORTModelForQuestionAnswering.from_pretrained(
            saved, file_name="model_quantized.onnx", session_options=self.session()
        )

    def session(self):
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.add_session_config_entry(
            "session.force_spinning_stop", "1"
        )  # three share the cores
        return options


def main(kind: str, *arguments: str) -> None:
    out = sys.stdout
    with redirect_stdout(sys.stderr):
        racer = globals()[kind](*arguments)
        for method, *given in map(json.loads, sys.stdin):
            began = time.perf_counter()
            result = getattr(racer, method)(*given)
            print(json.dumps([time.perf_counter() - began, result]), file=out, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
