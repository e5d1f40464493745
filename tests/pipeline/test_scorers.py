"""Adding a scorer, changing one, and what a graph's key covers."""

import json
from dataclasses import replace

import pytest

from kgstore import KGStore, Question, QuestionFile, Reasoning
from kgstore.commonsense.builder import Builder
from kgstore.documents import sentences
from kgstore.extraction import parse, syntax
from kgstore.models import source
from kgstore.models.judge import Judge
from kgstore.models.scorers import Scorer
from kgstore.store.queries import cypher
from kgstore.values.weights import SCORERS, Scoring

import tiny_models
from conftest import EXAMPLES, cli, raw

STORY = Question(
    id="story", context="Ana was glad.", question="How would Ana feel?", choices=["sad", "glad"]
)
IRON = Question(id="iron", question="What attracts iron?", choices=["wool", "magnets"])


class Overlap(Scorer):
    name = "overlap"

    def score(self, pairs):
        return [
            float(len(set(premise.lower().split()) & set(statement.lower().split())))
            for premise, statement in pairs
        ]


@pytest.fixture
def add_scorer():
    def add():
        SCORERS.append(Scoring("overlap", 0.5))
        cypher.cache_clear()

    yield add
    del SCORERS[1:]
    cypher.cache_clear()


def test_a_scorer_is_a_class_and_a_weight(database, small_options, add_scorer, monkeypatch):
    direct = Reasoning(method="direct")
    with KGStore(small_options) as store:
        store.add_to_corpus([EXAMPLES / "corpus"])
        before = store.answer(STORY, direct)
    add_scorer()
    with KGStore(small_options) as store:
        store.answer(IRON)
        explained = store.explain("iron")
        assert explained.parameters["gamma_overlap"] == 0.5 and "overlap" in explained.scorer_leads
        assert sum(explained.scorer_leads.values()) == pytest.approx(explained.margin)

        monkeypatch.delattr(Builder, "build")
        monkeypatch.delattr(Judge, "score")
        after = store.answer(STORY, direct)
    gains = [new.score - old.score for old, new in zip(before.choices, after.choices, strict=True)]
    assert gains == pytest.approx([0.5 * 1, 0.5 * 2])  # "Ana", and "Ana" and "glad."


def test_another_judge_copies_the_inferences(database, small_options, tmp_path, monkeypatch):
    other = replace(small_options, judge=str(tiny_models.save("roberta", tmp_path, seed=3)), hops=2)
    with KGStore(other) as store:
        expected = store.answer(STORY)
        store.delete(["story"])
    with KGStore(replace(small_options, hops=2)) as store:
        first = store.answer(STORY)
    monkeypatch.delattr(Builder, "build")
    with KGStore(other) as store:
        assert store.answer(STORY) == expected != first
        store.delete([store.graphs()[-1].graph])
        assert store.answer(STORY) == expected


def test_a_paper_store_keeps_the_papers_weights(database, tiny, small_options):
    with KGStore(replace(small_options, preset="paper")) as store:
        result = store.answer(STORY, Reasoning(method="max"))
        assert result == store.answer(STORY, Reasoning(method="max", preset="paper"))
        assert result != store.answer(STORY, Reasoning(method="max", preset="default"))
        assert store.explain("story", Reasoning(method="max")).result == result
        named = store.query("close-calls", reasoning=Reasoning(method="max"))
        margin = abs(result.choices[0].score - result.choices[1].score)
        assert [row["margin"] for row in named] == [margin]


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        (syntax, "identity", lambda: "another"),
        (sentences, "version", lambda: "another"),
        (source, "ENCODER", replace(source.ENCODER, digest="another")),
    ],
)
def test_a_key_covers_what_made_the_graph(store, monkeypatch, module, name, value):
    store.add_to_corpus([EXAMPLES / "corpus"])
    answer = store.answer(IRON)
    monkeypatch.setattr(module, name, value)
    with KGStore(store._options) as other:
        assert other.build([IRON]).built == 1
        assert len({entry.settings for entry in other.graphs()}) == 2
        # With no corpus nothing can be built, so an import with the same options answers.
        other.delete([other.graphs()[0].graph])
        exported = cli("export").stdout
        cli("delete", "--all")
        other.remove_from_corpus(None)
        cli("import", "-", input=exported)
        assert other.answer(IRON) == answer


def test_the_precision_is_recorded_and_not_keyed(database, small_options):
    for precision, built in (("fp32", 1), ("bf16", 0)):
        with KGStore(replace(small_options, precision=precision)) as store:
            assert store.build([STORY]).built == built
    (graph,) = raw(
        database, "MATCH (g:Graph) RETURN g.precision AS precision, g.options AS options"
    )
    assert graph["precision"] == "fp32" and "precision" not in json.loads(graph["options"])


def test_a_time_out_is_not_stored_for_good(store, database, monkeypatch):
    store.add_to_corpus([EXAMPLES / "corpus"])
    question = next(iter(QuestionFile(EXAMPLES / "science.jsonl")))
    tuples = "MATCH (:Sentence)-[:STATES]->(p) RETURN count(p) AS n"
    with monkeypatch.context() as patch:
        patch.setattr(parse.ParseExtractor, "extract", lambda _, texts, *more: [None] * len(texts))
        assert store.answer(question).weak and raw(database, tuples) == [{"n": 0}]
    assert store.answer(question).answer == question.gold and raw(database, tuples)[0]["n"]
    assert store.build([question]).built == 0
