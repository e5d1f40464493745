"""Twenty rounds of kills during overlapping builds; then backup and export, each put back.

python benchmarks/durability.py socialIQa_v1.4_dev.jsonl ARC-Easy-Dev.jsonl corpus/one-file.txt

A small model with random weights stands in for COMET and the reader, and there is no judge, so
that kills fall on the store's work.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from kgstore import KGStore
from kgstore.runtime.server import Server

import tiny_models
from harness import run, scratch_store, start

ROUNDS, SOCIAL, SCIENCE = 20, 96, 8
INCOMPLETE = """
MATCH (q:Question)
WITH q, COUNT { (q)-[:HAS_CHOICE]->() } AS choices, [(q)-[:HAS_GRAPH]->(g) | g] AS graphs
WITH q, choices, graphs, graphs[0] AS g
WHERE size(graphs) <> 1 OR CASE g.kind
  WHEN 'science' THEN choices <> COUNT {
    (g)-[:TESTS]->(h) WHERE EXISTS { (h)-[:STATES]->() } AND NOT EXISTS {
      (h)-[:SUPPORTED_BY*0..1]->()-[:STATES]->(p) WHERE COUNT { (h)-[:EMBEDS]->(p) } <> 1 } }
  ELSE NOT EXISTS { (g)-[:ABOUT]->()-->(:Inference) } OR EXISTS {
    (g)-[:ABOUT]->()-[*0..1]->(n:Context|Inference) WHERE COUNT { (n)-[:SCORES]->() } <> choices }
END
RETURN q.id"""


def numbered(path: str, prefix: str, count: int) -> list[str]:
    records = map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())
    return [json.dumps({**r, "id": f"{prefix}{n}"}) for n, r in enumerate(islice(records, count))]


def written(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def kill_at_random(
    server: Server, files: list[Path], models: tuple[object, ...], rng: random.Random
) -> str:
    """Returns who was killed, and how the two builds ended."""
    with KGStore() as store:
        before = len(store.graphs())
        builds = [
            start("build", f, *models, stderr=subprocess.PIPE, stdout=subprocess.PIPE)
            for f in files
        ]
        while len(store.graphs()) == before and builds[0].poll() is None:
            time.sleep(0.1)
    time.sleep(rng.uniform(0, 2))
    victim = rng.choice(("client", "server"))
    running = server.status()
    assert running
    with suppress(psutil.NoSuchProcess):
        psutil.Process(builds[0].pid if victim == "client" else running.pid).kill()
    errors = [build.communicate()[1] for build in builds]
    assert not any("Traceback" in text for text in errors), errors
    return f"{victim} {[build.returncode for build in builds]}"


def main(social_path: str, science_path: str, corpus: str, folder: Path) -> None:
    model, rng = tiny_models.save("llama", folder / "model"), random.Random(0)
    models = ("--model", model, "--reader", model, "--judge", "none")
    social = numbered(social_path, "s", ROUNDS * SOCIAL)
    science = numbered(science_path, "k", ROUNDS * SCIENCE)
    sample = written(folder / "sample.jsonl", social[:100] + science[:100])
    answer = ("answer", sample, *models, "--json")
    with scratch_store() as server:
        run("corpus", "add", corpus)
        endings: Counter[str] = Counter()
        for n in range(ROUNDS):
            lines = social[n * SOCIAL :][:SOCIAL] + science[n * SCIENCE :][:SCIENCE]
            rng.shuffle(lines)
            files = [written(folder / "a.jsonl", lines), written(folder / "b.jsonl", lines[:20:-1])]
            endings[kill_at_random(server, files, models, rng)] += 1
        print(f"killed, and the builds' exit statuses: {dict(endings)}")
        everything = written(folder / "all.jsonl", social + science)
        print("resumed:", run("build", everything, *models).stdout.strip())
        ids = Counter(entry["id"] for entry in run("list", "--json").json())
        expected = Counter(json.loads(line)["id"] for line in chain(social, science))
        partial = run("query", INCOMPLETE, "--json").json()
        print(
            f"missing {len(expected - ids)}, doubled {len(ids - expected)}, partial {len(partial)}"
        )
        answers = run(*answer).stdout
        run(
            "export",
            *(json.loads(line)["id"] for line in answers.splitlines()),
            "-o",
            folder / "graphs.jsonl",
        )
        run("db", "backup", folder / "store.dump")
    with scratch_store():
        run("import", folder / "graphs.jsonl")
        imported = run(*answer).stdout == answers
        run("db", "restore", folder / "store.dump", "--force")
        restored = run(*answer).stdout == answers
    print(f"200 answers identical after import: {imported}; after restore: {restored}")
    sys.exit(not (imported and restored and ids == expected and not partial))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(*sys.argv[1:4], Path(scratch))
