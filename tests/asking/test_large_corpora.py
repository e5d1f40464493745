"""Searching by indexes, as a large corpus or one in Elasticsearch is."""

import pytest

from kgstore import KGStore
from kgstore.corpus import walking
from kgstore.store import fulltext, walk

from conftest import EXAMPLES, cli, cli_json, raw, write_lines

pytest_plugins = ["elastic_server"]

CHAIR = "Who chairs the company that built the Velm pump?"
PARTS = ("valve", "roof", "spoon", "bridge", "flute", "coin", "ladder", "window", "cart", "lamp")
STATES = ("brass", "painted", "cheap", "old", "bent", "heavy", "wet", "missing", "round", "green")
ANIMALS = ("cat", "horse", "goat", "parrot", "rabbit", "sheep", "lion", "monkey", "pig", "bear")
DEEDS = ("sleeps", "eats", "jumps", "hides", "drinks")
BY_MEANING = "The puppy was yelping."  # which shares no word with a question
BY_WORDS = (  # in meaning, the animals are nearer to a question
    "The quarterly invoice for office rent, insurance and accounting fees is overdue, "
    "so please pay it and update the ledger before the tax year ends."
)


@pytest.fixture
def all_are_large(database, monkeypatch):
    yield lambda: monkeypatch.setattr(fulltext, "MOST_SENTENCES_SCANNED", 0)
    for name in ("words", "vectors"):
        raw(database, f"DROP INDEX kgstore_passage_{name} IF EXISTS")


@pytest.fixture
def candidates(monkeypatch):
    """Those of each walk."""
    given, run = [], walk.run_walk
    monkeypatch.setattr(walk, "run_walk", lambda *a: given.append(a[2]["candidates"]) or run(*a))
    return given


def found(question, *options):
    return {p["text"]: p["score"] for p in cli_json("search", question, *options)[0]["passages"]}


def add(folder, name, texts, *options):
    records = [{"id": str(n), "text": text} for n, text in enumerate(texts)]
    cli("corpus", "add", write_lines(folder / f"{name}.jsonl", records), *options)


def test_indexes_find_what_reading_everything_does(all_are_large, candidates):
    cli("corpus", "add", EXAMPLES / "plant")
    exact = found(CHAIR)
    all_are_large()
    cli("corpus", "add", EXAMPLES / "plant", "--corpus", "large")
    assert found(CHAIR, "--corpus", "large") == pytest.approx(exact, abs=1e-3)
    assert candidates[0] is None and candidates[1]
    for question in ('pump") OR corpus:* \\ --dry-run a/b', "the?"):
        assert found(question, "--corpus", "large")


def test_by_words_and_by_meaning_through_changes(
    backend, all_are_large, candidates, tmp_path, monkeypatch
):
    all_are_large()
    monkeypatch.setattr(walking, "CANDIDATES", 15)  # with fewer, a vector index loses its way
    rivals = [f"A dog barks {n} times at a ledger." for n in range(40)]
    add(tmp_path, "rivals", rivals, "--corpus", "other")
    cli("corpus", "extract", "--corpus", "other")
    filler = [f"The {part} is {state}." for part in PARTS for state in STATES]
    filler += [f"The {animal} {deed}." for animal in ANIMALS for deed in DEEDS]
    add(tmp_path, "own", [*filler, BY_MEANING, BY_WORDS])
    direct = ("--top", 2, "--method", "direct", "--reranker", "none")
    assert BY_MEANING in found("Which dog barks?", *direct)
    assert BY_WORDS in found("Which dog barks at a ledger?", *direct)
    # About a tenth of the passages: the nearest in meaning, and the one that has the word.
    assert len(candidates) == 2 and all(8 <= len(keys) <= 16 for keys in candidates)

    add(tmp_path, "own", [*filler, BY_MEANING])
    assert BY_MEANING in found("Which dog barks?", *direct)
    assert not any("ledger" in text for text in found("ledger", *direct))


def test_erased_words_leave_elasticsearch(database, with_elastic, tmp_path):
    def held(word):
        query = {"match": {"stems": word}}
        return with_elastic.client.count(index="kgstore-*-passages", query=query)["count"]

    add(tmp_path, "secret", ["The code is quux."])
    add(tmp_path, "kept", ["The valve is grommish."])
    cli("corpus", "extract")
    assert (held("quux"), held("grommish")) == (1, 1)
    cli("corpus", "remove", tmp_path / "secret.jsonl", "--erase")
    assert (held("quux"), held("grommish")) == (0, 1)
    cli("corpus", "remove", "--all")
    assert held("grommish") == 0


def test_a_sample_stands_for_the_rest(all_are_large, tmp_path, monkeypatch):
    texts = [f"{'Pump' if n % 2 else 'Valve'} {n} {'leaks' * (n < 3)}." for n in range(300)]
    add(tmp_path, "parts", texts)
    walks, run = [], walk.run_walk
    monkeypatch.setattr(walk, "run_walk", lambda *a: walks.append(run(*a)) or walks[-1])
    monkeypatch.setattr(walk, "SAMPLED_SENTENCES", 150)
    monkeypatch.setattr(walking, "CANDIDATES", 10)
    with KGStore() as store:
        store.search("Which pump leaks?")
        all_are_large()
        add(tmp_path, "more", ["Valve 300."])
        store.search("Which pump leaks?")
    exact, estimated = (each.idf for each in walks)
    assert estimated == pytest.approx(exact, abs=0.3)
    assert estimated != pytest.approx(exact, abs=1e-6)
