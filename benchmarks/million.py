"""Searching a million passages beside 10,000 on the same subjects, in one store.

KGSTORE_NEO4J_MEMORY=8192 python benchmarks/million.py musique/ HOME [PASSAGES]

Each corpus has 2,000 of the folder's passages, with all that its dev questions need. The rest is
made up by filler.py. HOME keeps the store, so a second run only measures.
"""

import json
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median

import numpy as np
import psutil
from tqdm import tqdm

from kgstore import BuildOptions, KGStore, OpenQuestion, Reasoning
from kgstore.asking.search import search_query
from kgstore.runtime.server import Server
from kgstore.values.request import Request

import filler
from harness import cpu, seconds

REAL, SMALL, TOP, ASKED = 2000, 10_000, 5, 20
DIRECT = Reasoning(method="direct")
FILTERS: dict[str, tuple[dict, Callable[[int], bool]]] = {
    "no filter": ({}, lambda number: True),
    "half, by date": ({"since": "2150"}, lambda number: filler.year(number) >= 2150),
    "a tenth, by source": ({"source": "filler/3"}, lambda number: number % 10 == 3),
    "a hundredth, by date": ({"until": "2100"}, lambda number: filler.year(number) == 2100),
}


def documents(size: int) -> int:
    return (size - REAL) // filler.PASSAGES_A_DOCUMENT


def build(store: KGStore, name: str, file: Path, size: int) -> None:
    if name not in (corpus["name"] for corpus in store.corpora()):
        store.add_to_corpus([file])
        store.extract_corpus()
    for _ in tqdm(filler.fill(name, filler.real_passages(name), documents(size)), "Filling"):
        pass
    print(f"{name}: indexed in {seconds(store.extract_corpus):.0f} s", flush=True)


def exact_top(real: filler.Passages, size: int, asked: list[dict]) -> dict[str, list[set[str]]]:
    """By filter and question. It scores every passage, with none of the search's code."""
    stems = sorted({word.strip() for own in asked for word in own["words"]})
    place, vectors = (
        {s: n for n, s in enumerate(stems)},
        np.array([a["vector"] for a in asked], "f"),
    )
    names, numbers, lengths, cosines, counts = [], [], [], [], []
    for number in range(-1, documents(size)):
        some = filler.made_up(real, number) if number >= 0 else real
        own = np.zeros((len(some.names), len(stems)), np.uint8)
        for row, words in zip(own, some.words, strict=True):
            for word in filter(place.__contains__, words):
                row[place[word]] += 1
        names += some.names
        numbers += [number] * len(own)
        lengths += map(len, some.words)
        cosines.append(some.vectors @ vectors.T)
        counts.append(own)
    lengths, cosines, counts = np.array(lengths), np.vstack(cosines), np.vstack(counts)
    keys = [filler.key("large", filler.source(number)) for number in range(documents(size))]
    numbers, tops = np.array(numbers), {}
    for name, (given, passes) in FILTERS.items():
        kept = np.flatnonzero([not given or (n >= 0 and passes(n)) for n in numbers.tolist()])
        damping, tops[name] = 1.2 * (0.25 + 0.75 * lengths[kept] / lengths[kept].mean()), []
        for number, own in enumerate(asked):
            bm25 = np.zeros(len(kept))
            for word in own["words"]:
                held = counts[kept, place[word.strip()]]
                holders = np.count_nonzero(held)
                bm25 += (
                    np.log(1 + (len(kept) - holders + 0.5) / (holders + 0.5))
                    * held
                    / (held + damping)
                )
            scores = own["direct"]["words"] * bm25 / (1e-9 + bm25.max())
            scores += own["direct"]["meaning"] * cosines[kept, number]
            named = [own["standing"].get(key, [0])[0] for key in keys] + [0]  # the last is at -1
            scores += own["prior"]["named"] * np.array(named)[numbers[kept]]
            tops[name].append({names[n] for n in kept[np.argpartition(-scores, TOP)[:TOP]]})
    return tops


def top(store: KGStore, question: str, **filters: str) -> set[str]:
    hits = store.search(question, DIRECT, top=TOP, **filters).passages
    return {hit.record or f"{hit.source}:{hit.line}" for hit in hits}


def compare(name: str, stores: list[KGStore], work: Callable, inputs: list) -> None:
    """The stores take turns."""
    rows = [[seconds(work, store, each) for store in stores] for each in inputs]
    small, large = (1000 * median(own) for own in zip(*rows, strict=True))
    print(f"{name}: {small:.0f} ms, and {large:.0f} ms: {large / small:.2f}x", flush=True)


def replies(store: KGStore, questions: list[str]) -> list:
    found = [store.ask(question, store=False).to_dict() for question in questions[:ASKED]]
    return json.loads(json.dumps(found), parse_float=lambda number: round(float(number), 6))


def change(store: KGStore, file: Path, number: int) -> None:
    lines = (f"Pump {n} of Velm Works was tested {number * (n == 0)} times." for n in range(10))
    file.write_text("\n\n".join(lines), encoding="utf-8")
    store.add_to_corpus([file])
    store.extract_corpus()


def main(folder: str, home: str, passages: str = "1000000") -> None:
    logging.disable(logging.WARNING)  # of the filler's files, which are not on disk
    os.environ["KGSTORE_HOME"], size = home, int(passages)
    dev, lines = (
        Path(folder, f"{n}.jsonl").read_text("utf-8").strip().split("\n")
        for n in ("dev", "passages")
    )
    questions = [json.loads(line)["question"] for line in dev]
    needed = {id for line in dev for id in json.loads(line)["supports"]}
    lines.sort(key=lambda line: json.loads(line)["id"] not in needed)
    with KGStore() as store:
        real, before = Path(home, "real.jsonl"), Path(home, "before.json")
        real.write_text("\n".join(lines[:REAL]), encoding="utf-8")
        full, plain = (
            [store.with_options(BuildOptions(corpus=name, **more)) for name in ("small", "large")]
            for more in ({}, {"reranker": "none"})
        )
        build(full[0], "small", real, SMALL)
        if not before.exists():
            before.write_text(json.dumps(replies(full[0], questions)), encoding="utf-8")
        build(full[1], "large", real, size)
        file = Path(home, "changing.txt")
        change(full[1], file, 0)  # Lucene merges a new index's many parts after its first change
        full[1].remove_from_corpus([file])
        server = psutil.Process(Server().start().pid)
        while server.cpu_percent(5) > 10:
            pass
        pairs = zip(replies(full[0], questions), json.loads(before.read_bytes()), strict=True)
        same = sum(now == then for now, then in pairs)
        print(f"{cpu()}\nreplies as before the large corpus: {same} of {ASKED}")

        requests = (Request(OpenQuestion(question=question), DIRECT) for question in questions)
        asked = [
            search_query(store._database, BuildOptions(corpus="large"), r)[1] for r in requests
        ]
        for name, tops in exact_top(filler.real_passages("large"), size, asked).items():
            given = FILTERS[name][0]
            first = seconds(lambda g=given: top(plain[1], questions[0], **g))
            found = [top(plain[1], question, **given) for question in questions]
            share = fmean(len(a & b) / TOP for a, b in zip(found, tops, strict=True))
            print(
                f"{name}: {share:.1%} of the exact top five; the first search takes {first:.1f} s"
            )
            compare("  direct", plain, lambda s, q, g=given: top(s, q, **g), questions)
            if not given:
                compare("  walked", plain, KGStore.search, questions)
            compare("  reranked", full, lambda s, q, g=given: s.search(q, **g), questions[:30])
        compare("a changed file", full, lambda s, number: change(s, file, number), list(range(9)))
        for each in full:
            each.remove_from_corpus([file])


if __name__ == "__main__":
    main(*sys.argv[1:])
