"""Searching by indexes, as a large corpus is, and keeping a small one in memory."""

import pytest

from kgstore import BuildOptions, KGStore, Parts, Reasoning
from kgstore.corpus import shortlisting
from kgstore.store import passage_search, walk
from kgstore.store.database import Transaction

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
    return lambda: monkeypatch.setattr(passage_search, "MOST_SENTENCES_HELD", 0)


@pytest.fixture
def queries(monkeypatch):
    """The name and the parameters of each that is run."""
    used, run = [], Transaction.run

    def recorded(transaction, name, /, *more, **parameters):
        used.append((name, parameters))
        return run(transaction, name, *more, **parameters)

    monkeypatch.setattr(Transaction, "run", recorded)
    return used


def given(queries, name, parameter):
    return [parameters[parameter] for own, parameters in queries if own == name]


def found(question, *options):
    return {p["text"]: p["score"] for p in cli_json("search", question, *options)[0]["passages"]}


def add(folder, name, texts, *options):
    records = [{"id": str(n), "text": text} for n, text in enumerate(texts)]
    cli("corpus", "add", write_lines(folder / f"{name}.jsonl", records), *options)


def test_indexes_find_what_reading_everything_does(database, all_are_large, queries):
    cli("corpus", "add", EXAMPLES / "plant")
    exact = found(CHAIR)
    assert not given(queries, "search/by_meaning", "depth")
    cli("corpus", "add", EXAMPLES / "plant", "--corpus", "large")
    cli("corpus", "extract", "--corpus", "large")
    all_are_large()
    assert found(CHAIR, "--corpus", "large") == pytest.approx(exact, abs=1e-3)
    assert given(queries, "search/by_meaning", "depth")
    for question in ('pump") OR corpus:* \\ --dry-run a/b', "the?"):
        assert found(question, "--corpus", "large")
    indexes = raw(database, "SHOW FULLTEXT INDEXES YIELD name, options")
    configs = {row["name"]: row["options"]["indexConfig"] for row in indexes}
    assert {config["fulltext.eventually_consistent"] for config in configs.values()} == {False}
    assert "kgstore_words_1" in configs
    cli("corpus", "remove", "--all", "--corpus", "large")
    assert not raw(database, "SHOW INDEXES WHERE name IN ['kgstore_words_1', 'kgstore_vectors_1']")


def test_by_words_and_by_meaning_through_changes(
    backend, all_are_large, queries, tmp_path, monkeypatch
):
    all_are_large()
    monkeypatch.setattr(shortlisting, "CANDIDATES", 15)  # with fewer, a vector index loses its way
    rivals = [f"A dog barks {n} times at a ledger." for n in range(40)]  # each beats all its own
    add(tmp_path, "rivals", rivals, "--corpus", "other")
    cli("corpus", "extract", "--corpus", "other")
    filler = [f"The {part} is {state}." for part in PARTS for state in STATES]
    filler += [f"The {animal} {deed}." for animal in ANIMALS for deed in DEEDS]
    add(tmp_path, "own", [*filler, BY_MEANING, BY_WORDS])
    direct = ("--top", 2, "--method", "direct", "--reranker", "none")
    assert BY_MEANING in found("Which dog barks?", *direct)
    assert BY_WORDS in found("Which dog barks at a ledger?", *direct)
    # About a tenth of the passages: the nearest in meaning, and the one that has the word.
    sizes = list(map(len, given(queries, "reason/walk/direct", "shortlist")))
    assert len(sizes) == 2 and all(15 <= size <= 16 for size in sizes)

    add(tmp_path, "own", [*filler, BY_MEANING])
    assert BY_MEANING in found("Which dog barks?", *direct)
    assert not any("ledger" in text for text in found("ledger", *direct))


def test_filters_and_named_documents_reach_past_the_nearest(
    database, monkeypatch, tmp_path, queries
):
    monkeypatch.setattr(passage_search, "MOST_SENTENCES_HELD", 40)
    monkeypatch.setattr(shortlisting, "CANDIDATES", 8)
    add(tmp_path, "dogs", [f"A dog barks {n} times." for n in range(100)])
    add(tmp_path, "parts", [f"The {part} is {state}." for part in PARTS for state in STATES[:5]])
    add(tmp_path, "kennel", [BY_MEANING, BY_WORDS])
    direct = ("--top", 2, "--method", "direct", "--reranker", "none")
    assert len(broad := found("Which dog barks?", "--source", "parts*", *direct)) == 2
    assert all(text.startswith("The ") for text in broad)
    assert len(set(given(queries, "search/by_meaning", "depth"))) > 1
    queries.clear()
    assert list(found("Which dog barks?", "--source", "kennel*", *direct)) == [BY_MEANING, BY_WORDS]
    assert not given(queries, "search/by_meaning", "depth")
    assert not found("Which dog barks?", "--source", "nothing", *direct)
    queries.clear()
    found("Which dog barks in Kennel?", *direct)
    kennel = raw(
        database, "MATCH ({source: 'kennel.jsonl'})-[:HAS_PASSAGE]->(p) RETURN p.kg_key AS key"
    )
    keys = [row["key"] for row in kennel]
    assert set(keys) <= set(*given(queries, "reason/walk/direct", "shortlist"))
    with KGStore(BuildOptions(parts=Parts(name="kennel", find=lambda _: keys))) as store:
        hits = store.search("Which dog barks?", Reasoning(method="direct")).passages
    assert [hit.text for hit in hits] == [BY_MEANING, BY_WORDS]


def test_an_open_store_reads_a_passage_once_and_sees_anothers_changes(database, tmp_path, queries):
    def texts():
        hits = store.search("Which dog barks?", Reasoning(method="direct"), wait=False).passages
        return {hit.text for hit in hits}

    add(tmp_path, "own", [BY_MEANING, BY_WORDS])
    with KGStore(BuildOptions(reranker="none")) as store:
        assert texts() == {BY_MEANING, BY_WORDS}
        queries.clear()
        assert texts() == {BY_MEANING, BY_WORDS}
        assert not {"search/passages", "read/documents"} & {name for name, _ in queries}
        add(tmp_path, "own", [BY_MEANING, "A dog barks."])
        assert texts() == {BY_MEANING, "A dog barks."}
    assert list(map(len, given(queries, "search/contents", "keys"))) == [1]


def test_a_removal_leaves_no_words_in_format_2s_index_of_passages(database, with_elastic, tmp_path):
    add(tmp_path, "secret", ["The code is quux."])
    add(tmp_path, "kept", ["The valve is grommish."])
    (corpus,) = raw(database, "MATCH (c:Corpus) RETURN c.index AS index")
    name = f"kgstore-{corpus['index']}-passages"
    with_elastic.client.index(index=name, document={"stems": "code quux"})
    cli("corpus", "remove", tmp_path / "secret.jsonl", "--erase")
    assert not with_elastic.client.indices.exists(index=name)


def test_a_sample_stands_for_the_rest(all_are_large, tmp_path, monkeypatch):
    texts = [f"{'Pump' if n % 2 else 'Valve'} {n} {'leaks' * (n < 3)}." for n in range(300)]
    add(tmp_path, "parts", texts)
    walks, run = [], walk.run_walk
    monkeypatch.setattr(walk, "run_walk", lambda *a: walks.append(run(*a)) or walks[-1])
    monkeypatch.setattr(passage_search, "SAMPLED_SENTENCES", 150)
    monkeypatch.setattr(shortlisting, "CANDIDATES", 10)
    with KGStore() as store:
        store.search("Which pump leaks?")
        all_are_large()
        add(tmp_path, "more", ["Valve 300."])
        store.search("Which pump leaks?")
    exact, estimated = (each.idf for each in walks)
    assert estimated == pytest.approx(exact, abs=0.3)
    assert estimated != pytest.approx(exact, abs=1e-6)
    assert estimated["leak"] == pytest.approx(exact["leak"], abs=0.15)  # too rare to estimate
