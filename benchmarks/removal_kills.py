"""SIGKILL during removals, edits and uploads. Nothing kept may be lost, and nothing removed left.

python benchmarks/removal_kills.py [KILLS]

By turns it kills a command that removes, erases, syncs or edits, and the service during an upload
or a DELETE. A moment is drawn from the time that the change is under way in the store, and a kill
that comes too late is not counted. After each, one `kgstore stats` is the next command.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import httpx
import psutil

from kgstore import BuildOptions, KGStore, Question
from kgstore.runtime.uploads import Uploads
from kgstore.store.database import Database, Login

from harness import run, scratch_store, start
from serving import Service

EVERYTHING = """MATCH (n) RETURN n {.*, vector: null} AS item
UNION ALL MATCH ()-[r]->() WHERE NOT r:EMBEDS RETURN properties(r) AS item"""
SERVED = """MATCH (d:Document) RETURN d.source AS name,
[(d)-[:CONTAINS]->(s) | s.text] AS texts, d.sentences AS sentences"""
EDITING = "MATCH (c:Corpus) WHERE c.editor IS NOT NULL RETURN 1"
WAYS = ("remove", "upload", "erase", "sync", "delete", "edit")
FILLER = 30


def text(secret: str) -> str:
    lines = [f"Shelf {n} holds the {secret} ledger." for n in range(FILLER)]
    return "\n\n".join([f"The code of the vault is {secret}.", *lines])


class Trial:
    def __init__(self, folder: Path, database: Database, store: KGStore) -> None:
        self.folder, self.database, self.store = folder, database, store
        self.chance, self.numbers = random.Random(0), count()
        self.longest = dict.fromkeys(WAYS, 1.0)
        self.service = Service("--warm", "none")
        (folder / "kept.txt").write_text(text("Zq0keep"))

    def rows(self, query: str) -> list[dict]:
        return [record.data() for record in self.database.query(query, {}, 60)]

    def settle(self) -> None:
        while any(upload.state == "queued" for upload in Uploads(None).all()):
            time.sleep(0.05)

    def kill(self, way: str) -> tuple[bool, list[str]]:
        """Whether the kill hit the change, and the faults that it left."""
        old, new = (f"Zq{next(self.numbers)}x" for _ in range(2))
        served, file = way in ("upload", "delete"), self.folder / "file.txt"
        name = "sent.txt" if served else f"{self.folder.name}/file.txt"
        if served:
            self.service.put(f"/v1/documents/{name}", content=text(old)).raise_for_status()
            self.settle()
        else:
            file.write_text(text(old))
        self.store.add_to_corpus([self.folder])
        self.store.answer(Question(question="What has a code?", choices=["the vault", "a pond"]))
        self.store.ask("What is the code of the vault?")
        questions = {entry.id for entry in self.store.graphs()}

        # Or the service might be half way through finishing the change when it is audited.
        bystander = psutil.Process(self.service.process.pid)
        if not served:
            bystander.suspend()
        with ThreadPoolExecutor(1) as thread:
            if served:
                request = thread.submit(self.request, way, name, text(new))
                victim = self.service.process
            else:
                victim = self.command(way, file, text(new))
            ends = time.monotonic() + 20
            while not self.rows(EDITING) and victim.poll() is None and time.monotonic() < ends:
                time.sleep(0.002)
            time.sleep(self.chance.uniform(0, self.longest[way]))
            victim.kill()
            victim.wait()
        hit = bool(self.rows(EDITING))
        self.longest[way] *= 1.2 if hit else 0.6  # so that the moments cover the whole change
        run("stats")
        faults = self.audit(name, {old, new if way in ("upload", "edit") else None})
        if way != "erase" and not questions <= {entry.id for entry in self.store.graphs()}:
            faults.append("a question was lost")
        if served:
            self.service = Service("--warm", "none")
            self.settle()
            if request.result():  # it was acknowledged
                faults += self.audit(name, {new if way == "upload" else None})
        else:
            bystander.resume()
        return hit, faults

    def request(self, way: str, name: str, content: str) -> bool:
        with suppress(httpx.TransportError):
            url = f"/v1/documents/{name}"
            reply = (
                self.service.delete(url)
                if way == "delete"
                else self.service.put(url, content=content)
            )
            return reply.is_success
        return False

    def command(self, way: str, file: Path, content: str) -> subprocess.Popen[str]:
        if way == "sync":
            file.unlink()
        elif way == "edit":
            file.write_text(content)
        adding, erase = way in ("sync", "edit"), ["--erase"] * (way == "erase")
        arguments = ["add", self.folder, "--sync"] if adding else ["remove", file, *erase]
        return start("corpus", *arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def audit(self, name: str, allowed: set[str | None]) -> list[str]:
        """The document is one whole version or none, and only served text is anywhere."""
        documents = {row["name"]: row for row in self.rows(SERVED)}
        served = {n: secrets(str(row["texts"])) for n, row in documents.items()}
        uploads = Uploads(None)
        queued = {u.ticket for u in uploads.all() if u.state == "queued"}
        files = [f for f in uploads.folder.rglob("*") if f.is_file() and f.suffix != ".sqlite"]
        files = [f for f in files if not (queued and {"incoming", ".next"} & set(f.parts))]
        kept = secrets(" ".join(file.read_text(errors="replace") for file in files))
        checks = {
            "another document was lost": f"{self.folder.name}/kept.txt" in documents,
            "a document is not whole": all(
                len(d["texts"]) == FILLER + 1 for d in documents.values()
            ),
            "the wrong version is stored": next(iter(served.get(name, [None])))
            in {s and s.lower() for s in allowed},
            "removed text is in the graph": secrets(json.dumps(self.rows(EVERYTHING)))
            <= set().union(*served.values()),
            "the upload's file is not its text": kept == served.get("sent.txt", set()),
        }
        return [fault for fault, passed in checks.items() if not passed]


def secrets(text: str) -> set[str]:
    return set(re.findall(r"zq\d+x", text.lower()))


def main(kills: str = "100") -> None:
    hits, faults = Counter[str](), Counter[str]()
    with (
        scratch_store(),
        tempfile.TemporaryDirectory() as folder,
        closing(Database(Login.from_environment())) as database,
        KGStore(BuildOptions(judge="none", reader="none", vectors="scoring")) as store,
    ):
        trial = Trial(Path(folder), database, store)
        try:
            for number in count():
                hit, found = trial.kill(way := WAYS[number % len(WAYS)])
                hits[way] += hit
                faults.update(f"{way}: {fault}" for fault in found)
                print(f"{number + 1} rounds, {hits.total()} kills, {dict(faults)}", file=sys.stderr)
                if hits.total() >= int(kills):
                    break
        finally:
            trial.service.stop()
    print(f"{hits.total()} kills during a change, {dict(hits)}; faults: {dict(faults) or 'none'}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(*sys.argv[1:])
