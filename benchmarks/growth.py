"""Indexing and searching at 20,000 passages, and at 200,000.

python benchmarks/growth.py musique/ hotpotqa/passages.jsonl [SMALL LARGE]

The corpus is the folder's text, whose dev questions are searched, and copies of the file's short
ones. At each size, 1,000 others of that file are added and extracted in earnest, and then
removed. Filling runs no model, and is not timed.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import fmean, median

import numpy as np

from kgstore import BuildOptions, KGStore, OpenQuestionFile
from kgstore.corpus.extracting import BatchResult, PassageBatch, extract_corpus, read_batch
from kgstore.store.database import Database, Login
from kgstore.store.extracted import Indexed, PassageFacts
from kgstore.store.passage_search import MOST_SENTENCES_HELD
from kgstore.values.documents import StoredPassage
from kgstore.values.entities import Mention
from kgstore.values.tuples import Extraction

from harness import cpu, disk_mb, scratch_store, seconds

ORIGINALS, SHORT_CHARACTERS, TIMED = 1000, 300, 1000
FACTS = """MATCH (e:Entity) WITH max(COUNT { (e)<-[:MENTIONS]-() }) AS most, count(e) AS entities
RETURN COUNT { (:Passage) } AS passages, COUNT { (:Sentence) } AS sentences, entities, most"""


class Copier:
    """Gives each copy its original's tuples, entities and words. A name that the originals have n
    times is new in one copy out of n, so common ones grow commoner and the tail lengthens."""

    def __init__(self) -> None:
        self._originals: dict[tuple[str, str], tuple[StoredPassage, PassageFacts, Indexed]] = {}
        self._counts: Counter[str] = Counter()
        self._random = np.random.default_rng(0)

    def learn(self, batches: Iterator[PassageBatch]) -> Iterator[tuple[PassageBatch, BatchResult]]:
        for batch in batches:
            found = read_batch(BuildOptions(), batch)
            for _, passage, _ in batch:
                reading, indexed = found.readings[passage.key], found.vectors[passage.key]
                self._originals[passage.title, passage.text] = passage, reading, indexed
                self._counts.update(
                    {m.form for some in reading.mentions.values() for m, _ in some}
                    | {
                        a.term
                        for some in reading.tuples.values()
                        for t in some
                        for a in t.arguments
                    }
                    | set(indexed.stems)
                )
            yield batch, found
        self._vectors = np.array([indexed.vector for *_, indexed in self._originals.values()])

    def copy(self, batches: Iterator[PassageBatch]) -> Iterator[tuple[PassageBatch, BatchResult]]:
        for batch in batches:
            copies = {passage.key: self._copied(key, passage) for key, passage, _ in batch}
            yield (
                batch,
                BatchResult(*({key: both[n] for key, both in copies.items()} for n in (0, 1))),
            )

    def _copied(self, document: str, passage: StoredPassage) -> tuple[PassageFacts, Indexed]:
        original, reading, indexed = self._originals[passage.title, passage.text]
        mark = document[:5]

        def word(text: str) -> str:
            return text if int(mark, 16) % (self._counts[text] or 1) else text + mark

        def mention(old: Mention) -> Mention:
            form = word(old.form)
            return old if form == old.form else old._replace(text=old.text + mark, form=form)

        def extraction(old: Extraction) -> Extraction:
            return old._replace(
                arguments=tuple(a._replace(term=word(a.term)) for a in old.arguments)
            )

        keys = {o.key: s.key for o, s in zip(original.sentences, passage.sentences, strict=True)}
        others = self._vectors[self._random.integers(len(self._vectors), size=2)].sum(0)
        vector = indexed.vector + 0.6 * others + self._random.normal(0, 0.03, len(others))
        return PassageFacts(
            passage.key[:12],
            list(map(mention, reading.topics)),
            {keys[k]: [(mention(m), word(t)) for m, t in v] for k, v in reading.mentions.items()},
            {keys[k]: list(map(extraction, v)) for k, v in reading.tuples.items()},
            {keys[k]: dates for k, dates in reading.dates.items()},
        ), Indexed((vector / np.linalg.norm(vector)).tolist(), list(map(word, indexed.stems)))


def written(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def indexing_ms(store: KGStore, file: Path) -> float:
    taken = seconds(store.add_to_corpus, [file]) + seconds(store.extract_corpus)
    store.remove_from_corpus([file])
    return 1000 * taken / TIMED


def searching(store: KGStore, path: Path) -> tuple[float, float]:
    """The median of milliseconds once warm, and the share of needed passages in the top five."""
    needed = [json.loads(line)["supports"] for line in path.read_text("utf-8").splitlines()]
    questions = list(OpenQuestionFile(path))
    found = [{hit.record for hit in store.search(q, top=5).passages} for q in questions]
    recall = fmean(len(own & set(n)) / len(n) for own, n in zip(found, needed, strict=True))
    return 1000 * median(seconds(store.search, question) for question in questions), recall


def main(real: str, others: str, small: str = "20000", large: str = "200000") -> None:
    lines = [line for line in Path(others).read_text(encoding="utf-8").split("\n") if line]
    random.Random(0).shuffle(lines)
    short = [line for line in lines[TIMED:] if len(json.loads(line)["text"]) < SHORT_CHARACTERS]
    copier, results = Copier(), []
    print(cpu())
    with (
        scratch_store() as server,
        closing(Database(Login.from_environment())) as database,
        KGStore() as store,
    ):
        timed = written(server.home / "timed.jsonl", lines[:TIMED])
        store.add_to_corpus([written(server.home / "0.jsonl", short[:ORIGINALS])])
        extract_corpus(database, BuildOptions(), reader=copier.learn)
        store.add_to_corpus([Path(real, "passages.jsonl")])
        store.extract_corpus()
        copies = 0
        for size in (0, int(small), int(large)):
            while (facts := next(iter(store.query(FACTS))))["passages"] < size - ORIGINALS / 2:
                wanted = round((size - facts["passages"]) / ORIGINALS) or 1
                for _ in range(wanted):
                    copies += 1
                    file = written(server.home / f"{copies}.jsonl", short[:ORIGINALS])
                    store.add_to_corpus([file])
                    extract_corpus(database, BuildOptions(), reader=copier.copy)
            assert not size or facts["sentences"] > MOST_SENTENCES_HELD, "it would have no index"
            print(facts, flush=True)
            search, recall = searching(store, Path(real, "dev.jsonl"))
            print(f"  search {search:.0f} ms, recall@5 {recall:.1%}", flush=True)
            if size:
                results.append((indexing_ms(store, timed), search))
                print(f"  indexing {results[-1][0]:.1f} ms a passage", flush=True)
        print(f"disk {disk_mb(server):.0f} MB")
    indexing, search = (after / before for before, after in zip(*results, strict=True))
    print(f"indexing grew {indexing:.2f}x, and search {search:.2f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
