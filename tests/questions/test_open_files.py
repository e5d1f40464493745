"""Files of open questions: their history and filters, what they expect, and the figures."""

import csv
import json
from dataclasses import replace

import pytest

from kgstore import Citation, Hit, InputError, OpenQuestionFile, Reasoning, Reply
from kgstore.core.files import TextFile
from kgstore.evaluation.open_questions import evaluate_open
from kgstore.questions.open_reader import holds_open_questions

from conftest import write_lines


def read(folder, *records, **filters):
    faults = []
    file = write_lines(folder / "q.jsonl", [{"question": "Why?", **record} for record in records])
    return list(OpenQuestionFile(file, on_error=faults.append, **filters)), list(map(str, faults))


def test_a_table_gives_the_same_as_json(tmp_path):
    gold = {"needs": [["a", "b"], ["c"]], "sources": ["a.md"], "evidence": ["[1] x"], "pages": [3]}
    gold |= {"verdict": "no", "count": 2, "must_not": ["d"], "answer": "No.", "explanation": "e"}
    record = {"history": [{"role": "user", "text": "Hi?"}], "scope": "a.md", "since": 2024}
    record |= {"where": {"Team": "ops"}, "until": "6 March 2025", **gold}
    (question,), _ = read(tmp_path, record)
    assert str(question.filters) == "source a.md, team=ops, since 2024, until 2025-03-06"
    assert question.turns == (("user", "Hi?"),) and question.gold == gold
    with (table := tmp_path / "q.csv").open("w", newline="") as out:
        cells = [cell if isinstance(cell, str) else json.dumps(cell) for cell in record.values()]
        rows = [
            ["question", *map(str.title, record)],
            ["Why?", *cells],
            ["Who?", *[""] * len(cells)],
        ]
        csv.writer(out).writerows(rows)
    same, bare = OpenQuestionFile(table)
    assert (same, same.gold) == (question, gold)
    assert (bare.turns, bool(bare.filters), bare.gold, bare.answers) == ((), False, {}, [])


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"history": "Hi?"}, "as a list"),
        ({"history": 5}, "as a list"),
        ({"history": ["Hi?"]}, "each turn"),
        ({"history": [{"role": "system", "text": "Hi"}]}, "user or assistant"),
        ({"history": [{"role": "user", "text": "Hi"}] * 201}, "200 turns"),
        ({"where": "ops"}, "FIELD=VALUE"),
        ({"where": '{"team": '}, "`where` as in"),
        ({"where": {"team": ["a"]}}, "not a list"),
        ({"source": {"a": 1}}, "`source` must be text"),
        ({"scope": "x" * 1001}, "limit"),
        ({"since": "03/04/2025"}, "no sure date"),
    ],
)
def test_a_bad_value_costs_only_its_record(tmp_path, record, cause):
    questions, (fault,) = read(tmp_path, {"id": "bad", **record}, {})
    assert len(questions) == 1 and "q.jsonl:1" in fault and cause in fault


@pytest.mark.parametrize(
    ("record", "filters", "applied"),
    [
        ({"scope": "new/a.md"}, {"source": ["*.txt", "New/"]}, "source new/a.md"),
        ({"scope": "a.md"}, {"source": "new/a.md"}, "source new/a.md"),
        ({"scope": "a.md", "source": "*.md"}, {}, "source a.md"),
        ({"scope": "a.md"}, {"source": "new"}, None),
        ({"scope": "data.md"}, {"source": "a.md"}, None),
        ({"scope": "a*.md"}, {"source": "a?.md"}, "source a?.md"),
        ({"where": "team=ops"}, {"where": {"site": "x"}}, "site=x, team=ops"),
        ({"where": "team=ops"}, {"where": {"team": "hr"}}, None),
        ({"since": 2024, "until": 2025}, {"since": "2024-06"}, "since 2024-06, until 2025"),
        ({"until": 2025}, {"until": "2025-03"}, "until 2025-03"),
    ],
)
def test_a_records_filters_hold_with_the_callers(tmp_path, record, filters, applied):
    questions, faults = read(tmp_path, record, **filters)
    assert [str(question.filters) for question in questions] == [applied] * bool(applied)
    assert ["cannot both be applied" in fault for fault in faults] == [True] * (not applied)


@pytest.mark.parametrize(
    ("record", "is_open"),
    [
        ({"needs": [["a"]]}, True),
        ({"answers": ["2 million", "2"], "sources": ["a.md"]}, True),
        ({"answers": ["a", "b"], "evidence": ["x"], "label": "A"}, False),
        ({"choices": ["a", "b"], "sources": ["a.md"], "answer": "A"}, False),
        ({"answers": ["a", "b"]}, False),
    ],
)
def test_which_files_hold_open_questions(tmp_path, record, is_open):
    file = write_lines(tmp_path / "q.jsonl", [{"question": "Why?", **record}])
    assert holds_open_questions(TextFile(file, "utf-8")) == is_open


TEXT = "Everyone gets twelve days of *paid* holiday, and €1,200 for travel."
HIT = Hit(TEXT, "", "Leave", "book/a.pdf", 3, 1, None, 1.0)
QUOTED = (Citation(TEXT, HIT.source, 3, 1, "Leave"),)
NEEDS = {"needs": [["x", "days of paid holiday"], ["leave"]], "answer": "Twelve days."}
PROOF = {"answers": ["1200 euros"], "sources": ["a.pdf"], "evidence": [TEXT]}


def evaluated(folder, records, replies):
    questions, _ = read(folder, *records)
    by_id = dict(zip((question.id for question in questions), replies, strict=True))

    def ask(question, reasoning):
        reply = by_id[question.id]
        return replace(reply, answer=None, citations=()) if reasoning.method else reply

    return evaluate_open(ask, questions, Reasoning(), None, None)


def replying(answer, citations=QUOTED, **more):
    outcome = "span" if answer else "excerpt" if citations else "none"
    passages = (replace(HIT, text="Other words.", source="b.md"), HIT)
    return Reply("", "", passages, (), answer, 0.5, citations, outcome=outcome, **more)


@pytest.mark.parametrize(
    ("record", "answer", "useful"),
    [
        (NEEDS, None, True),
        (NEEDS, "12 days", True),
        (NEEDS, "€1,200", False),
        (NEEDS | {"needs": [["holiday"], ["sick pay"]]}, None, False),
        (NEEDS | {"must_not": ["12"]}, "12 days", False),
        (NEEDS | {"count": 4}, "4", True),
        (NEEDS | {"count": 4}, "days", False),
        (NEEDS | {"verdict": "yes"}, "yes", True),
        (NEEDS | {"answer": "Yes, twelve."}, "no", False),
        (PROOF, "1,200", True),
        (PROOF, "no", True),
        (PROOF, "holiday", False),
        (PROOF | {"sources": ["c.pdf"]}, "1,200", False),
        (PROOF | {"evidence": ["Everyone gets twelve eggs and ham and tea."]}, None, False),
        (PROOF | {"pages": [3]}, None, True),
        (PROOF | {"pages": [4]}, None, False),
    ],
)
def test_what_is_useful(tmp_path, record, answer, useful):
    found = evaluated(tmp_path, [record], [replying(answer)])
    given = 100 * bool(answer)
    expected = (100 * useful, given * useful, given * (not useful))
    assert (found.useful, found.answered, found.wrong) == expected


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"pages": ["iv"]}, "whole number"),
        ({"verdict": "maybe"}, "yes or no"),
        ({"evidence": [{"text": "a"}]}, "`evidence` item"),
    ],
)
def test_a_bad_expectation_stops_only_the_measuring(tmp_path, record, cause):
    assert read(tmp_path, PROOF | record)[1] == []
    with pytest.raises(InputError, match=f"q.jsonl:1.*{cause}"):
        evaluated(tmp_path, [PROOF | record], [replying(None)])


def test_the_figures_of_a_set(tmp_path):
    records = [NEEDS, PROOF, {"needs": [], "answer": "Not said."}, {"answers": ["Ana"]}]
    records = [{"id": n, "type": "ab"[n // 2], **record} for n, record in enumerate(records)]
    replies = [replying(None, best_guess="twelve days"), replying(None, ()), replying(None, ())]
    found = evaluated(tmp_path, records, [*replies, replying("Ana", best_guess="Ana")])
    assert (found.useful, found.first, found.top5, found.refused) == (50, 0, 100, 100)
    assert (found.not_found, found.f1) == pytest.approx((100 / 3, 200 / 3))
    assert (found.abstention, found.excerpt_characters) == (100, len(TEXT))
    assert (found.direct.useful, found.types["a"].not_found, found.types["b"].useful) == (
        0,
        50,
        None,
    )
