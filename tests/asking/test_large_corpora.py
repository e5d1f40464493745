"""Searching by indexes, as a large corpus or one in Elasticsearch is."""

import pytest

from kgstore import KGStore
from kgstore.corpus import walking
from kgstore.store import fulltext, walk

from conftest import EXAMPLES, cli, cli_json, raw, write_lines

pytest_plugins = ["elastic_server"]

CHAIR = "Who chairs the company that built the Velm pump?"
PARTS = ("valve", "roof", "spoon", "bridge", "flute", "coin", "ladder", "window")
MATERIALS = ("brass", "painted", "cheap", "old")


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
    rivals = [f"A dog barks {n} times at a zorbix." for n in range(40)]
    add(tmp_path, "rivals", rivals, "--corpus", "other")
    cli("corpus", "extract", "--corpus", "other")
    filler = [f"The {part} is {made}." for part in PARTS for made in MATERIALS]
    add(tmp_path, "own", [*filler, "The puppy was yelping.", "Invoice zorbix is overdue."])
    direct = ("--top", 2, "--method", "direct")
    assert "The puppy was yelping." in found("Which dog barks?", *direct)
    assert "Invoice zorbix is overdue." in found("Which dog barks at a zorbix?", *direct)
    assert all(8 <= len(keys) <= 30 for keys in candidates)

    add(tmp_path, "own", [*filler, "The puppy was yelping."])
    assert "The puppy was yelping." in found("Which dog barks?", *direct)
    assert not any("zorbix" in text for text in found("zorbix", *direct))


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
