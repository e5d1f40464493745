"""Adding and extracting: beside embedding alone, and after a change.

python benchmarks/corpus.py passages.jsonl [PASSAGES] [FILES]

Needs `pip install sentence-transformers`. It takes the first 5,000 passages, and makes 1,000 files
of them, unless told otherwise. With 0 files it stops after the first figure.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import apart, cpu, first_lines, run, scratch_store, seconds


def embedding_alone(texts: list[str]) -> float:
    from sentence_transformers import SentenceTransformer

    from kgstore.models.source import ENCODER

    model = SentenceTransformer(ENCODER.base, revision=ENCODER.revision, device="cpu")
    model.encode(texts[:32])
    return seconds(model.encode, texts)


def first_run_and_change(folder: Path) -> tuple[float, float]:
    """In one process whose models are loaded, so that start-up counts in neither."""
    from kgstore import BuildOptions, KGStore

    def update(corpus: str, path: Path) -> None:
        with KGStore(BuildOptions(corpus=corpus, device="cpu")) as store:
            store.add_to_corpus([path])
            assert store.extract_corpus()

    files = sorted(folder.iterdir())
    update("warm", files[0])
    first, changes = seconds(update, "default", folder), []
    for file in files[:: max(1, len(files) // 5)]:
        # Every sentence of it is new.
        file.write_text(file.read_text("utf-8").replace(". ", ", they say. "), "utf-8")
        changes.append(seconds(update, "default", folder))
    return first, median(changes)


def main(passages: str, count: str = "5000", files: str = "1000") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        chosen = first_lines(passages, int(count), folder / "passages.jsonl")
        records = [json.loads(line) for line in chosen.read_text("utf-8").split("\n") if line]
        began = time.perf_counter()
        alone, _ = apart(embedding_alone, [f"{r['title']}\n{r['text']}" for r in records])
        with_start = time.perf_counter() - began
        with scratch_store():
            add, extract = run("corpus", "add", chosen), run("corpus", "extract", "--device", "cpu")
        both = add.seconds + extract.seconds
        print(f"{cpu()}: {len(records):,} passages")
        print(f"sentence-transformers: {alone:.1f} s; with its start-up, {with_start:.1f} s")
        print(
            f"add {add.seconds:.1f} s + extract {extract.seconds:.1f} s = "
            f"{both / alone:.2f} times that; {both / with_start:.2f} with its start-up; "
            f"peak {max(add.peak_gb, extract.peak_gb):.2f} GB beside Neo4j",
            flush=True,
        )
        if not int(files):
            return

        (folder / "files").mkdir()
        for n in range(int(files)):
            sections = (f"# {r['title']}\n\n{r['text']} \n\n" for r in records[n :: int(files)])
            (folder / "files" / f"{n:05}.md").write_text("".join(sections), "utf-8")
        with scratch_store():
            (first, change), _ = apart(first_run_and_change, folder / "files")
        print(f"as {files} files, once warm: {first:.1f} s, {first / alone:.2f} times the peer's")
        print(f"one changed: {change:.2f} s, {change / first:.2%} of that")


if __name__ == "__main__":
    main(*sys.argv[1:])
