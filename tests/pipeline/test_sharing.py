"""One KGStore, shared by threads while its corpus changes."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from kgstore import KGStore, Question, Reasoning
from kgstore.core.background import Background
from kgstore.models.source import ModelSource
from kgstore.pipeline import asker
from kgstore.pipeline.pipeline import Pipeline
from kgstore.science import builder

import tiny_models
from conftest import cli, cli_json, raw

IR = Reasoning(method="ir")
STORY = Question(context="Ana fell.", question="How would Ana feel?", choices=["sore", "glad"])


def about(thing):
    return Question(id=thing, question=f"What attracts {thing}?", choices=["magnets", "wool"])


def cited(result):
    return result.paths[0].steps[-1].text


@pytest.fixture
def write(store, tmp_path):
    def write_file(text, name="notes.txt"):
        (tmp_path / name).write_text(text)
        store.add_to_corpus([tmp_path / name])

    return write_file


def test_a_solver_remembers_nothing_between_calls(database, write, small_options):
    write("Magnets attract iron. Magnets attract nickel.")
    pipeline = Pipeline(database, small_options)
    for solver, first, second in [
        (pipeline.science, about("iron"), about("nickel")),
        (pipeline.commonsense, STORY, replace(STORY, id="other")),
    ]:
        assert solver.missing([first]) == [first] and solver.missing([second]) == [second]
        with Background() as writer:
            assert solver.build([first], writer) == 1
        assert solver.missing([first, second]) == [second]


def test_no_answer_is_stale_while_the_corpus_changes(database, small_options, tmp_path):
    edition, done, file = [0], threading.Event(), tmp_path / "notes.txt"

    def publish(number):
        file.write_text(f"Magnets attract iron, nickel and cobalt in edition {number}.")
        store.add_to_corpus([file])
        edition[0] = number

    def ask(thread):
        answers = 0
        while not done.is_set() or answers < 2:
            answers += 1
            if (thread + answers) % 3 == 0:
                assert store.answer(replace(STORY, id=f"story {answers % 2}")).answer in "AB"
                continue
            least = edition[0]
            result = store.answer(about(("iron", "nickel", "cobalt")[thread % 3]), IR)
            assert int(re.search(r"\d+", cited(result))[0]) >= least

    with KGStore(small_options) as store, ThreadPoolExecutor(8) as threads:
        publish(0)
        asking = [threads.submit(ask, thread) for thread in range(8)]
        try:
            for number in range(1, 6):
                store.answer(about("iron"))
                publish(number)
        finally:
            done.set()
        for thread in asking:
            thread.result()


def test_a_slow_build_does_not_replace_a_later_graph(store, write, monkeypatch):
    write("Magnets attract old iron.")
    build = builder.build

    def overtaken(*arguments):
        monkeypatch.undo()
        write("Magnets attract new iron.")
        with KGStore(store._options) as other:
            other.answer(about("iron"))
        return build(*arguments)

    monkeypatch.setattr(builder, "build", overtaken)
    assert cited(store.answer(about("iron"), IR)) == "Magnets attract new iron."


def test_a_build_does_not_bring_removed_text_back(store, database, write, tmp_path, monkeypatch):
    write("Magnets attract secret iron.", "secret.txt")
    write("Magnets attract iron bars.")
    build = builder.build

    def removed_meanwhile(*arguments):
        monkeypatch.undo()
        store.remove_from_corpus([tmp_path / "secret.txt"])
        return build(*arguments)

    monkeypatch.setattr(builder, "build", removed_meanwhile)
    assert cited(store.answer(about("iron"), IR)) == "Magnets attract iron bars."
    assert not raw(database, "MATCH (n) WHERE n.text CONTAINS 'secret' RETURN n")


def test_an_edit_rebuilds_only_the_answers_whose_evidence_changes(store, write):
    tides = Question(id="tides", question="What causes tides?", choices=["the Moon", "wind"])
    write("Magnets attract iron.\nThe Moon causes tides.\n")
    assert store.build([about("iron"), tides]).built == 2
    assert not any(entry.stale for entry in store.graphs())

    write("Bread is baked.\nMagnets attract iron.\nThe Moon causes tides.\nMoons cause tides.\n")
    assert all(entry["stale"] for entry in cli_json("list")) and "stale" in cli("list").stdout
    assert "is stale" in cli("explain", "tides").stderr and store.explain("tides").stale
    assert store.build([about("iron")]).built == 0
    assert store.answer(about("iron"), IR).paths[0].steps[-1].line == 2
    assert store.build([about("iron"), tides]).built == 1
    assert not any(entry.stale for entry in store.graphs())


def test_readings_come_with_an_extracted_corpus_and_do_not_outlast_a_change(
    database, write, small_options, tmp_path, monkeypatch
):
    def built(options=small_options):
        with KGStore(options) as store:
            return store.build([about("iron")]).built

    def counted(pattern):
        return raw(database, f"MATCH {pattern} RETURN count(*) AS n")[0]["n"]

    write("Magnets attract iron. Bread is baked.")
    assert built(replace(small_options, preset="paper", extractor="parse")) == 1
    with monkeypatch.context() as patch:
        patch.setattr(asker, "FEW_SENTENCES", 1)
        assert [built(), built()] == [1, 0]
        assert not counted("(:Graph {walked: true})") and not counted(
            "(p:Passage WHERE p.encoder IS NOT NULL)"
        )
        cli("corpus", "extract")
        assert [built(), built()] == [1, 0] and counted("(:Graph {walked: true})") == 1
    write("Wool is warm.", "wool.txt")
    assert built() == 1 == counted("()-[c:CLAIMS WHERE c.backing > 0]->({text: 'magnets'})")
    cli("corpus", "remove", tmp_path / "notes.txt")
    assert counted("(:Graph {withdrawn: true})") == 2 and not counted("(:Hypothesis|Reading)")


def test_a_model_loads_once_for_all_its_uses(store, write, small_options, tmp_path, monkeypatch):
    loaded, load = [], ModelSource.load
    monkeypatch.setattr(
        ModelSource, "load", lambda s, *more: loaded.append(s.name) or load(s, *more)
    )
    model = str(tiny_models.save("llama", tmp_path / "fresh", seed=7))
    write("Magnets attract iron.")
    for hops in (1, 0):
        with KGStore(replace(small_options, model=model, reader=model, hops=hops)) as shared:
            shared.build([STORY, about("iron")])
            shared.emotions("Ana fell.", "Ana")
    assert loaded.count("fresh") == 1
