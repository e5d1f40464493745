"""Random sequences of changes, against a plain model of what should be stored.

SEQUENCES=10 runs more of them.
"""

import copy
import os
import random
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest

from kgstore import Correction, KGStore

from conftest import cli
from serving import serving

THINGS = ("north", "south", "green", "stone", "river", "tower")
EVERYTHING = "MATCH (n) RETURN n {.*, vector: null}, [(n)-[r]->() | properties(r)]"
STEPS = {"edit": 9, "add": 6, "upload": 6, "ask": 10, "move": 3, "remove": 5, "sync": 3}


@dataclass
class Document:
    number: int
    """Stays through edits and moves."""
    secret: str


@dataclass
class Model:
    documents: dict[Path | str, Document] = field(default_factory=dict)
    """By path, or an upload by its name."""
    quoted: dict[str, set[int]] = field(default_factory=dict)
    """For each question, the documents that its last answer quoted."""
    former: dict[int, tuple] = field(default_factory=dict)
    """The last place and name of each removed document."""
    corrections: list[Correction] = field(default_factory=list)


class Run:
    def __init__(self, chance, api, kgstore, folder, home):
        self.kgstore = kgstore
        self.chance, self.api, self.folder, self.home = chance, api, folder, home
        self.model, self.numbers, self.secrets = Model(), count(), {}
        self.backed_up = None
        for name in "ab":
            (folder / name).mkdir()

    def text(self):
        thing, secret = self.chance.choice(THINGS), f"Zq{next(self.numbers)}x"
        self.secrets[secret] = f"The code of the {thing} vault is {secret}."
        return self.secrets[secret]

    def store(self, place, text):
        secret, documents = text.split()[-1][:-1], self.model.documents
        for earlier, document in list(documents.items()):
            if place not in documents and document.secret == secret and not earlier.exists():
                documents[place] = documents.pop(earlier)
        documents.setdefault(place, Document(next(self.numbers), "")).secret = secret

    def files(self, folder="*"):
        return sorted(self.folder.glob(f"{folder}/*.txt"))

    def names(self):
        """As they are listed, by the model's keys."""
        rows = self.kgstore.corpus_files() if self.kgstore.corpora() else []
        return {
            row["source"] if self.home in Path(row["path"]).parents else Path(row["path"]): row[
                "source"
            ]
            for row in rows
        }

    def edit(self):
        file = self.folder / self.chance.choice("ab") / self.chance.choice(("x.txt", "y.txt"))
        file.write_text(self.text())
        cli("corpus", "add", file)
        self.store(file, file.read_text())

    def add(self, *flags):
        name = self.chance.choice("ab")
        (self.folder / name / "z.txt").write_text(self.text())
        cli("corpus", "add", self.folder / name, *flags)
        for file in self.files(name):
            self.store(file, file.read_text())
        return self.folder / name

    def sync(self):
        for file in self.chance.sample(self.files(), len(self.files()) // 2):
            file.unlink()
        names, folder = self.names(), self.add("--sync")
        for place in list(self.model.documents):
            if isinstance(place, Path) and place.parent == folder and not place.exists():
                self.model.former[self.model.documents.pop(place).number] = place, names[place]

    def move(self):
        for file in self.chance.sample(self.files(), bool(self.files())):
            moved = file.rename(
                self.folder / self.chance.choice("ab") / f"{next(self.numbers)}.txt"
            )
            cli("corpus", "add", moved)
            self.store(moved, moved.read_text())

    def upload(self):
        name, text = self.chance.choice(("x.txt", "u.txt", "v.txt")), self.text()
        taken = name in self.names().values() and name not in self.model.documents
        assert self.api.put(f"/v1/documents/{name}", content=text).status_code == (
            409 if taken else 202
        )
        self.api.settled()
        if not taken:
            self.store(name, text)

    def ask(self):
        question = f"What is the code of the {self.chance.choice(THINGS)} vault?"
        reply = self.api.post("/v1/ask", json={"question": question})
        assert reply.status_code == (200 if self.model.documents else 404), reply.text
        assert not self.removed_in(reply.text)
        if reply.is_success:
            cited = {citation["source"] for citation in reply.json()["citations"]}
            places = (place for place, name in self.names().items() if name in cited)
            self.model.quoted[question] = {self.model.documents[place].number for place in places}

    def remove(self):
        for place, name in self.chance.sample(list(self.names().items()), bool(self.names())):
            erase = self.chance.random() < 0.5
            if self.chance.random() < 0.5:
                cli("corpus", "remove", name, *["--erase"] * erase)
            else:
                assert self.api.delete(f"/v1/documents/{name}", params={"erase": erase}).is_success
            number, asked = self.model.documents.pop(place).number, self.model.quoted
            self.model.former[number] = place, name
            # An erase also covers the files that had this path or this name before.
            numbers = {n for n, had in self.model.former.items() if {*had} & {place, name}}
            for question in [q for q in asked if erase and numbers & asked[q]]:
                del asked[question]

    def correct(self):
        self.edit()
        self.model.corrections.append(Correction(f"vault {next(self.numbers)}", type="place"))
        self.kgstore.entities.add(self.model.corrections[-1:])

    def backup(self):
        self.correct()
        cli("db", "backup", self.folder / "store.dump", "--force")
        self.backed_up = copy.deepcopy(self.model)
        self.kgstore.reconnect()
        self.correct()

    def restore(self):
        said = cli("db", "restore", self.folder / "store.dump", "--force").stdout
        for name, document in self.model.documents.items():
            if isinstance(name, str):
                assert (f" {name} " in said) == (self.backed_up.documents.get(name) != document)
        self.model = copy.deepcopy(self.backed_up)

    def removed_in(self, text):
        kept = {document.secret for document in self.model.documents.values()}
        return [s for s in self.secrets.keys() - kept if s.lower() in text.lower()]

    def check(self):
        self.kgstore.reconnect()
        names, documents = self.names(), self.model.documents
        assert names.keys() == documents.keys() and len(set(names.values())) == len(names)
        assert set(self.kgstore.entities.corrections()) == set(self.model.corrections)
        graph = str(list(self.kgstore.query(EVERYTHING)))
        files = (file for file in (self.home / "uploads").rglob("*") if file.is_file())
        uploads = " ".join(file.read_text(errors="replace") for file in files)
        assert not self.removed_in(graph + uploads)
        for place, document in documents.items():
            assert self.secrets[document.secret] in graph
            assert (document.secret in uploads) == isinstance(place, str)
        assert {entry.question for entry in self.kgstore.graphs()} == self.model.quoted.keys()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", 1))))
def test_nothing_kept_is_missing_and_nothing_removed_is_left(database, home, tmp_path, seed):
    chance = random.Random(seed)
    steps = [step for step, times in STEPS.items() for _ in range(times)]
    chance.shuffle(steps)
    for place, step in zip(
        sorted(chance.sample(range(10, 40), 2)), ("backup", "restore"), strict=True
    ):
        steps.insert(place, step)
    with serving("--judge", "none") as api, KGStore() as kgstore:
        run = Run(chance, api, kgstore, tmp_path, home)
        for step in steps:
            print(step)
            getattr(run, step)()
            run.check()
