"""The work for one changed file, or for one entity, must not grow with the store."""

from test_plans import plan_afresh, scans

from kgstore import BuildOptions, Reasoning
from kgstore.analysis.named_queries import find_named
from kgstore.corpus.index import open_index
from kgstore.store.corpus import require_corpus
from kgstore.store.database import Transaction
from kgstore.store.queries import cypher

from conftest import raw


def test_neither_extracting_nor_an_entity_scans_a_label(database, store, tmp_path, monkeypatch):
    (tmp_path / "rules.txt").write_text("The Federal Aviation Administration (FAA) inspects.")
    (tmp_path / "news.txt").write_text("The FAA fined Harn Works.")
    store.add_to_corpus([tmp_path])
    used, run = {}, Transaction.run

    def recorded(transaction, name, /, *more, **parameters):
        if name.startswith(("read/", "write/", "entities/", "surveys/")):
            used[name] = cypher(name), parameters
        return run(transaction, name, *more, **parameters)

    monkeypatch.setattr(Transaction, "run", recorded)
    store.extract_corpus(tuple_vectors=True)
    store.remove_from_corpus([tmp_path / "rules.txt"])
    assert list(store.query("entity", {"name": "FAA"}))
    assert store.timeline("Harn Works").rows
    for name, given in (("entity", {"name": "x"}), ("entity-chains", {"from": "x", "to": "y"})):
        named = find_named(name)
        used[name] = named.text, named.parameters(given, Reasoning())
    assert {"write/delete_links", "write/unlink", "read/coverage_entities"} <= used.keys()
    plan_afresh(database)
    for name in ("recount", "unsettled"):  # their labels are lists of work, empty between changes
        assert scans(database, *used.pop(f"entities/{name}")) == ["NodeByLabelScan@neo4j"]
    assert {name: found for name, asked in used.items() if (found := scans(database, *asked))} == {}


def test_a_new_corpus_changes_no_index_and_finds_nothing_of_the_last(database, store):
    """A change would have every query compiled anew."""

    def add(corpus, text):
        (own := store.with_options(BuildOptions(corpus=corpus))).add_text("a.txt", text)
        return own

    def scores():
        index = open_index(database, require_corpus(database, "second"))
        return [(hit.sentence.text, hit.score) for hit in index.search([((("pump", 1),),)], 5)[0]]

    store.add_text("a.txt", "Valves leak.")
    second = add("second", "A pump hums.")
    indexes, alone = raw(database, "SHOW INDEXES YIELD id, name"), scores()
    second.remove_from_corpus(None)
    add("first", "Pumps rust. Fans turn. Pumps fail.").remove_from_corpus(None)
    add("second", "A pump hums.")
    assert scores() == alone and [text for text, _ in alone] == ["A pump hums."]
    assert raw(database, "SHOW INDEXES YIELD id, name") == indexes
