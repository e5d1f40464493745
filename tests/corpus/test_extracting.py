"""`corpus extract`, and the queries about what it builds."""

import json
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgstore import KGStore
from kgstore.corpus import extracting, passage_reading
from kgstore.extraction import extractor
from kgstore.extraction.entities import finder
from kgstore.store import extracted

from conftest import PLAIN, cli, cli_json, raw, snapshot, wipe, write_lines

pytest_plugins = ["elastic_server"]

FILES = {
    "rules.txt": "The Federal Aviation Administration (FAA) inspects the Velm pump.",
    "news.txt": "The FAA fined Harn Works. Harn Works is based in the U.K. and sells valves.",
    "board.txt": "Dr. Mira Okafor chairs Harn Works. Later, Okafor left the UK for Oslo.",
    "art.txt": "The Fine Arts Academy (FAA) hired Mira Okafor.\n\nThe FAA teaches drawing.",
    "health.txt": "AIDS is a disease. Aid reaches Oslo. The block sizes differ.",
}
MAIN = ("rules.txt", "news.txt", "board.txt")


@pytest.fixture
def put(database, tmp_path):
    def put_files(*names, corpus="default", **texts):
        texts = {name: FILES[name] for name in names} | {f"{k}.txt": v for k, v in texts.items()}
        for name, text in texts.items():
            (tmp_path / name).write_text(text + "\n", encoding="utf-8")
        cli("corpus", "add", *(tmp_path / name for name in texts), "--corpus", corpus)

    return put_files


def extract(*options):
    return int(cli("corpus", "extract", *options).stdout.split()[1])


def query(query_name, **parameters):
    pairs = [part for pair in parameters.items() for part in ("--param", "=".join(pair))]
    return cli_json("query", query_name, *pairs)


def aliases(database):
    rows = raw(database, "MATCH (e:Entity) RETURN e.name AS name, e.aliases AS aliases")
    return {row["name"]: row["aliases"] for row in rows}


def entity_graph(database):
    nodes = raw(database, "MATCH (e:Entity) RETURN properties(e)")
    edges = raw(
        database, "MATCH (a)-[r]->(e:Entity) RETURN a.kg_key, type(r), properties(r), e.kg_key"
    )
    return sorted(json.dumps(row, sort_keys=True) for row in nodes + edges)


@contextmanager
def before_the_first_write(monkeypatch, action):
    write, pending = extracted.write_passages, [action]

    def interrupted(*arguments):
        if pending:
            pending.pop()()
        return write(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(extracted, "write_passages", interrupted)
        yield
    assert not pending


def test_spellings_are_joined_across_files(database, backend, put, tmp_path):
    put(*MAIN, "health.txt")
    assert extract() == 8
    found = aliases(database)
    assert found["Federal Aviation Administration"] == ["FAA", "Federal Aviation Administration"]
    assert found["Dr. Mira Okafor"] == ["Dr. Mira Okafor", "Okafor"]
    assert found["UK"] == ["U.K.", "UK"] and found["AIDS"] == ["AIDS"]
    for name in ("Federal Aviation Administration", "faa", "the F.A.A."):
        rows = query("entity", name=name)
        assert [(row["source"], row["line"]) for row in rows] == [("news.txt", 1), ("rules.txt", 1)]
    assert rows[0]["tuples"] == ["(The FAA; fined; Harn Works)"]
    naming = "MATCH (t:Term)-[:NAMES]->(:Entity {name: 'Harn Works'}) RETURN t.text AS text"
    assert raw(database, naming) == [{"text": "harn work"}]
    vectors = raw(database, "MATCH (p:Passage) RETURN DISTINCT size(p.vector) AS size")
    assert vectors == [{"size": 384}]

    put("art.txt")  # a second meaning: each file keeps its own, and the third gets neither
    assert extract() == 2
    assert {(row["entity"], row["source"]) for row in query("entity", name="FAA")} == {
        ("Federal Aviation Administration", "rules.txt"),
        ("Fine Arts Academy", "art.txt"),
        ("FAA", "news.txt"),
    }
    cli("corpus", "remove", tmp_path / "rules.txt", tmp_path / "board.txt")
    assert {row["entity"] for row in query("entity", name="FAA")} == {"Fine Arts Academy"}
    assert aliases(database)["Mira Okafor"] == ["Mira Okafor"]
    cli("corpus", "remove", "--all")
    assert raw(database, "MATCH (n) WHERE NOT n:Store RETURN n") == []


def test_entities_do_not_depend_on_the_history(database, store, tmp_path, monkeypatch):
    monkeypatch.setattr(extracting, "_PASSAGES_AT_ONCE", 1)
    sentences = [
        s for text in FILES.values() for s in text.replace("\n\n", " ").split(". ") if s != "Dr"
    ]
    texts = st.lists(st.sampled_from(sentences), max_size=3, unique=True)
    changes = st.lists(
        st.tuples(st.sampled_from("abc"), texts, st.booleans()), min_size=4, max_size=7
    )

    @settings(max_examples=6)
    @given(changes)
    def check(history):
        wipe(database)
        held = set()
        for name, lines, extract_now in history:
            path = tmp_path / f"{name}.txt"
            if lines:
                path.write_text("".join(line.rstrip(".") + ". " for line in lines))
                store.add_to_corpus([path])
                held.add(path)
            elif path in held:
                store.remove_from_corpus([path])
                held.remove(path)
            if held and extract_now:
                store.extract_corpus()
        if held:
            store.extract_corpus()
        changed = entity_graph(database)
        wipe(database)
        if held:
            store.add_to_corpus(sorted(held, reverse=True))
            store.extract_corpus()
        assert changed == entity_graph(database)

    check()


def test_only_what_is_new_is_read_and_a_stopped_run_resumes(database, put, monkeypatch):
    put(*MAIN)
    extract()
    whole = entity_graph(database)
    wipe(database)
    put(*MAIN)
    seen, find = [], passage_reading.find_entities

    def recorded(title, heading, texts):
        if "FAA fined" in texts[0].text and not stopped:
            stopped.append(True)
            raise KeyboardInterrupt
        seen.append(texts[0].text)
        return find(title, heading, texts)

    stopped = []
    monkeypatch.setattr(passage_reading, "find_entities", recorded)
    monkeypatch.setattr(extracting, "_PASSAGES_AT_ONCE", 1)
    with KGStore() as store, pytest.raises(KeyboardInterrupt):
        store.extract_corpus()
    assert "2 of 5 sentences (40%)" in cli("query", "main-entities").stderr
    assert extract() == 3 and len(seen) == 3 and entity_graph(database) == whole

    before = snapshot(database)
    assert extract() == 0 and len(seen) == 3 and snapshot(database) == before
    put(news=FILES["news.txt"] + " Valves leak.")
    assert extract() == 1 and len(seen) == 4


def test_a_new_version_reads_again_and_hides_the_old(database, put, monkeypatch):
    put(*MAIN)
    extract()
    graph, facts = entity_graph(database), query("term-facts", term="Harn Works")
    about = query("entity", name="Harn Works")
    monkeypatch.setattr(finder, "VERSION", 99)
    assert extract() == 0 and entity_graph(database) == graph
    versions = raw(database, "MATCH (p:Passage) RETURN DISTINCT p.extracted_by AS versions")
    assert [row["versions"].partition("+")[0] for row in versions] == ["entities@99"]
    monkeypatch.setattr(extractor, "VERSION", 99)
    assert extract() == 5 and entity_graph(database) == graph
    assert len(query("term-facts", term="Harn Works")) == len(facts) > 0
    assert query("entity", name="Harn Works") == about


def test_a_sentence_that_timed_out_is_read_next_time(database, put, monkeypatch):
    put("news.txt")
    monkeypatch.setattr(passage_reading, "extract_distinct", lambda *_: [[], None])
    assert extract("--extractor", "stanford") == 1
    monkeypatch.setattr(passage_reading, "extract_distinct", lambda *_: [[]])
    assert extract("--extractor", "stanford") == 1
    assert extract("--extractor", "stanford") == 0


def test_changes_during_an_extract(database, backend, put, tmp_path, monkeypatch):
    def meanwhile():
        cli("corpus", "remove", tmp_path / "rules.txt")
        put(news="Valves leak in Bergen.")

    put(*MAIN)
    with before_the_first_write(monkeypatch, meanwhile), KGStore() as store:
        assert store.extract_corpus() == 2
    assert not [row for row in snapshot(database) if "FAA" in row]
    with before_the_first_write(monkeypatch, extract), KGStore() as store:
        assert store.extract_corpus() == 0
    counted = (
        "MATCH (e:Entity {name: 'Bergen'}) RETURN e.counts AS n, COUNT { ()-[:MENTIONS]->(e) } AS m"
    )
    assert raw(database, counted) == [{"n": [1], "m": 1}]


def test_rows_and_code(database, tmp_path):
    text = "# Pumps\n\n| Pump | Maker |\n|---|---|\n| Velm | Harn Works |\n\n"
    text += "```\nset LOG_LEVEL to 3\n```\n"
    (tmp_path / "pumps.md").write_text(text)
    cli("corpus", "add", tmp_path / "pumps.md")
    assert extract() == 2
    assert raw(database, "MATCH (p:Predicate) RETURN p.tuple AS t") == [
        {"t": "(Velm; Maker; Harn Works)"}
    ]
    assert {"Velm", "Harn Works", "LOG_LEVEL"} <= aliases(database).keys() - {"Maker"}
    assert len(query("entity", name="pump")) == 2


def test_queries_for_analysts(database, put, tmp_path):
    put(*MAIN)
    records = [{"id": "r", "title": "Oslo (city)", "text": "It has a fjord called Oslofjord."}]
    cli("corpus", "add", write_lines(tmp_path / "places.jsonl", records))
    extract()
    assert [row["source"] for row in query("entity", name="oslo")] == ["board.txt", "places.jsonl"]
    (chain,) = query("entity-chains", **{"from": "Velm", "to": "Harn Works"})
    assert chain["through"] == ["Federal Aviation Administration"]
    assert chain["sources"] == ["rules.txt:1", "news.txt:1"]
    assert query("entity-chains", **{"from": "Okafor", "to": "Oslofjord"})[0]["through"] == ["Oslo"]
    assert query("main-entities")[0]["entity"] == "Harn Works"
    assert {row["entity"] for row in query("main-entities", document="places.jsonl")} == {
        "Oslo",
        "Oslofjord",
    }
    closest = query("shared-entities")[0]
    assert (closest["first"], closest["second"]) == ("board.txt", "news.txt")
    assert closest["entities"] == ["Harn Works", "UK"]
    assert [row["second"] for row in query("shared-entities", document="rules.txt")] == ["news.txt"]

    similar = ("query", "similar-predicates", "--param", "text=fined")
    total = raw(database, "MATCH (p:Predicate) RETURN count(p) AS n")[0]["n"]
    assert f"0 of {total} stored tuples (0%)" in cli(*similar).stderr
    extract("--tuple-vectors")
    assert f"{total} of {total} stored tuples (100%)" in cli(*similar).stderr
    assert len(cli_json(*similar, "--param", "limit=99")) == total - 1


def corpus_queries(**more):
    ends = {"from": "Harn Works", "to": "Oslo"}
    return {
        name: json.dumps(query(name, **parameters, **more))
        for name, parameters in {
            "entity": {"name": "Harn Works"},
            "entity-chains": ends,
            "main-entities": {},
            "shared-entities": {},
            "term-facts": {"term": "Harn Works"},
            "term-chains": ends,
            "similar-predicates": {"text": "Harn Works"},
        }.items()
    }


def test_no_query_crosses_corpora_or_serves_removed_text(database, backend, put, tmp_path):
    secret = "Harn Works bribed Zorblat. Zorblat visited Oslo for Harn Works."
    put(*MAIN)
    extract("--tuple-vectors")
    alone = corpus_queries()
    put(secret=secret, more="Zorblat sued.", corpus="other")
    extract("--tuple-vectors", "--corpus", "other")
    assert corpus_queries() == alone
    assert all("Zorblat" in rows for rows in corpus_queries(corpus="other").values())

    put(secret=secret)
    extract("--tuple-vectors")
    asked = ("--question", "Whom did Harn Works bribe?", "-c", "Zorblat", "-c", "nobody", *PLAIN)
    (answer,) = cli_json("answer", *asked)

    def about_graphs():
        return [
            json.dumps(query("science-answers")),
            json.dumps(query("question-graph", id=answer["id"])),
        ]

    cited = ("bribed Zorblat.", "visited Oslo")
    assert all(any(text in rows for text in cited) for rows in about_graphs())
    cli("corpus", "remove", tmp_path / "secret.txt")
    assert not raw(
        database,
        "MATCH (s:Sentence {corpus: 'default'}) WHERE s.text STARTS WITH 'Zorblat' RETURN s",
    )
    assert corpus_queries() == alone
    assert not any("visited Oslo" in rows or "secret.txt" in rows for rows in about_graphs())
    assert cited[0] not in about_graphs()[0]
    cli("corpus", "remove", "--all")
    assert set(corpus_queries().values()) == {"[]"}
