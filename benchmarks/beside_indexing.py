"""16 callers ask one corpus while 2,000 files are indexed in another, against the same with none.

python benchmarks/beside_indexing.py [FILES] [SECONDS]

The files come once by the command, so that the first question on them extracts them, and once as
uploads. Each phase lasts SECONDS, or until its indexing ends: 900 covers all. Callers ask again as
soon as they have a reply. Every other one is a new question, and the rest are stored ones.
"""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path
from statistics import median, quantiles

import httpx

from harness import cpu, run, scratch_store
from serving import Service, manual, name_of, serving

CALLERS, DOCUMENTS = 16, 40
_numbers = count(DOCUMENTS)


def question(number: int) -> str:
    """The first few are asked again and again."""
    return f"How much does the {name_of(number % DOCUMENTS)} pump weigh in year {number}?"


def ask(service: Service, text: str, corpus: str = "default") -> int:
    try:
        return service.post("/v1/ask", json={"question": text, "corpus": corpus}).status_code
    except httpx.HTTPError:
        return 0


def load(service: Service, seconds: float, busy: Callable[[], bool]) -> dict[str, list[float]]:
    """The times of each kind of question; and of those that failed."""
    times: dict[str, list[float]] = {"new": [], "stored": [], "failed": []}
    ends = time.monotonic() + seconds

    def call(caller: int) -> None:
        while time.monotonic() < ends and busy():
            for kind, number in (("new", next(_numbers)), ("stored", caller % 4)):
                began = time.perf_counter()
                status = ask(service, question(number))
                times[kind if status == 200 else "failed"].append(time.perf_counter() - began)

    with ThreadPoolExecutor(CALLERS) as threads:
        list(threads.map(call, range(CALLERS)))
    return times


def p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


def report(phase: str, times: dict[str, list[float]], idle: dict[str, list[float]]) -> None:
    print(f"{phase}: {len(times['failed'])} failed")
    for name, kinds in (("all", ["new", "stored"]), ("new", ["new"]), ("stored", ["stored"])):
        own, base = ([t for kind in kinds for t in each[kind]] for each in (times, idle))
        print(
            f"  {name}: {len(own)} requests, median {median(own):.3f} s, "
            f"95th percentile {p95(own):.3f} s, {p95(own) / p95(base):.2f} times idle"
        )


def extracted(service: Service, name: str) -> str:
    found = next((c for c in service.get("/v1/corpora").json() if c["name"] == name), Counter())
    return f"{found['files']} files stored, {found['extracted']} of {found['sentences']} sentences"


def upload(service: Service, files: list[Path]) -> None:
    """Returns when all are indexed."""
    query = {"corpus": "uploaded", "limit": 1, "failed_first": True}
    for file in files:
        content = file.read_bytes()
        route = f"/v1/documents/{file.name}"
        service.put(route, content=content, params={"corpus": "uploaded"}).raise_for_status()
    while (state := service.get("/v1/documents", params=query).json()[0]["state"]) != "indexed":
        assert state != "failed"
        time.sleep(1)


def main(files: str = "2000", seconds: str = "30") -> None:
    print(cpu())
    with (
        scratch_store(),
        tempfile.TemporaryDirectory() as folder,
        ThreadPoolExecutor(1) as aside,
        serving("--warm", "open") as service,
    ):
        paths = [Path(folder, f"{number}.md") for number in range(int(files))]
        for number, path in enumerate(paths):
            path.write_text(manual(DOCUMENTS + number, 100), encoding="utf-8")
        run("corpus", "add", folder, "--corpus", "added")
        for number in range(DOCUMENTS):
            service.put(f"/v1/documents/{number}.md", content=manual(number, 100))
        service.await_indexed()
        load(service, 1, lambda: True)  # which warms Neo4j, and stores the first few
        idle = load(service, min(float(seconds), 60), lambda: True)
        report("No indexing", idle, idle)

        def beside(phase: str, corpus: str, indexing: Future[object]) -> None:
            report(phase, load(service, float(seconds), lambda: not indexing.done()), idle)
            print(f"  meanwhile: {extracted(service, corpus)} extracted")

        first = aside.submit(ask, service, question(0), "added")
        beside("The first question on files that the command added", "added", first)
        assert first.result() == 200
        beside("Uploads", "uploaded", uploading := aside.submit(upload, service, paths))
        if uploading.done():
            uploading.result()
        service.process.kill()  # the rest would take minutes, and show nothing


if __name__ == "__main__":
    main(*sys.argv[1:])
