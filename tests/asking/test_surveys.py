"""Timelines, and questions over a whole corpus, on the minutes of examples/cooperative."""

import csv
import io
import re
import shlex

import pytest

from kgstore.asking import surveys
from kgstore.asking.survey_wording import wanted_by

from conftest import EXAMPLES, ROOT, cli, cli_json, raw

pytest_plugins = ["elastic_server"]
BRIGHTWELL = "Brightwell Roofing Ltd"


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("which organisations are mentioned in 2023", ("entities", "all", "2023", "2023")),
        (
            "how many files mention the roof since May 2024?",
            ("documents", "count", "2024-05", None),
        ),
        ("who was named between 2021 and 2022", ("entities", "all", "2021", "2022")),
        ("What meetings before 2024 discussed rent", ("dates", "all", None, "2023")),
        ("when did rent last come up after December 2023", ("dates", "last", "2024-01", None)),
        ("What is the earliest mention of rent?", ("dates", "first", None, None)),
        ("What was the first topic discussed?", None),
        ("When was the pump first sold?", None),
        ("Which contracts do not mention arbitration?", None),
        ("Who was the pump named after?", None),
        ("Who appeared in the film?", None),
        ("Who raised the alarm?", None),
        ("Which files are excluded from a backup?", None),
        ("what documents do i need to include", None),
        ("How many minutes does a backup take?", None),
        ("Which systems are supported?", None),
        ("Which people were mentioned in March?", None),
        ("Which company built the pump?", None),
    ],
)
def test_wording(question, wanted):
    found = wanted_by(question)
    assert (found and (found.rows, found.part, found.since, found.until)) == wanted


def pasted(database, text):
    """The rows that Browser would give."""
    parameters, query = text.removeprefix(":param ").split(";\n", 1)
    return raw(database, query, **raw(database, f"RETURN {parameters} AS p")[0]["p"])


def test_timelines(database, backend, store):
    store.add_to_corpus([EXAMPLES / "cooperative"])
    rows = cli_json("timeline", "brightwell")
    assert [(row["date"], row["date_from"]) for row in rows] == [
        ("2023-05", "sentence"),
        *[("2024-06-11", "section")] * 3,
        ("2024-09-02", "sentence"),
        ("2024-10-08", "section"),
    ]
    assert rows[-1]["quote"].startswith("The company now asks for £61,000")
    assert rows[-1]["tuples"][0].startswith("(Brightwell; now asks for; £61,000")
    page = store.timeline(BRIGHTWELL, offset=1, limit=2, since="2024")
    assert (list(page.rows), page.total) == (rows[2:4], 5)
    assert store.timeline(BRIGHTWELL, offset=9).total == 6

    panels = cli("timeline", "Solar Panel", "--csv").stdout
    assert [row["date"] for row in csv.DictReader(io.StringIO(panels))] == [
        "2024-10-08",
        "2025-02-11",
    ]
    same = pasted(database, cli("timeline", "Solar Panel", "--cypher").stdout)
    assert [row["date"] for row in same] == ["2024-10-08", "2025-02-11"]
    assert len(cli_json("timeline", "solar panels", "--source", "2025*")) == 1
    assert "none" in cli("timeline", 'a/b (x" AND .*').stderr


def test_questions_over_the_corpus(database, store, monkeypatch, tmp_path):
    store.add_to_corpus([EXAMPLES / "cooperative"])
    reply = store.ask("which organisations are mentioned in 2025")
    assert set(reply.items) == {BRIGHTWELL, "Calder Insurance Ltd", "Management Committee"}
    assert reply.working == "Organisations named in any sentence, dated 2025: 3."
    assert len(reply.citations) == 3 and reply.outcome == "list"
    assert [row["entity"] for row in pasted(database, reply.table.cypher)] == list(reply.items)
    assert store.explain(reply.id).reply == reply == store.ask(reply.question, store=False)
    for question, answer in [
        ("when were solar panels first discussed", "2024-10-08"),
        ("when did the committee last discuss the rooof", "2025-02-11"),
        ("How many meetings in 2024 mentioned the roof?", "3"),
        ("how many documents mention dana whitlock", "3"),
        ("who is mentioned together with Calder Insurance", "- Ingrid Halvorsen"),
    ]:
        assert store.ask(question).answer == answer, question
    assert store.ask("which places are named", source="2024-03*").items == ("Leeds",)
    assert not store.ask("Who took the notes?").table
    assert "Leeds,place" in cli("ask", "which places are named", "--csv").stdout
    assert "explain" in cli("ask", "Who took the notes?", "--cypher", status=2).stderr

    with monkeypatch.context() as patch:
        patch.setattr(surveys, "MOST_ROWS", 2)
        some = store.ask("which people are mentioned")
    assert some.answer.endswith("- and 2 more") and "Only 2 of the 4" in some.note

    store.add_text("a.md", "# Notes\n\nOlu Adeyemi wants solar panels.")
    store.add_text("b.md", "---\ndate: 2024\n---\nOmar Haddad sells solar panels.")
    first = store.ask("when were solar panels first discussed")
    assert first.answer == "2024" and "1 more sentence(s) have no date" in first.note
    march = store.ask("who is named in March 2024")
    assert "Omar Haddad" not in march.items and "1 more may belong" in march.note


def test_the_worked_investigation_and_what_changed(database, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs/analysis.md").read_text()
    (steps,) = re.findall(r"## An investigation\n.*?(?=\n## )", text, re.DOTALL)
    shown = re.findall(r"^\$ kgstore (.*)\n((?:[^$`].*\n)*)", steps, re.MULTILINE)
    assert len(shown) > 3
    for command, lines in shown:
        printed = " ".join(cli(*shlex.split(command)).stdout.split())
        assert all(
            " ".join(line.split()) in printed for line in lines.splitlines() if "…" not in line
        )

    cli("corpus", "add", *(EXAMPLES / "team").glob("manual-*"))
    rows = cli_json("query", "changes", "-p", "source=manual-2025/care.md")
    valves = [(row["change"], row["quote"]) for row in rows if "Close valve" in row["quote"]]
    assert valves == [("removed", "Close valve V1."), ("added", "Close valve V2.")]
    assert not any("Wait until the gauge" in row["quote"] for row in rows)
