"""Sections, blocks, links, metadata, versions and encoders in the store."""

import json

import pytest

from kgstore import BuildOptions, InputError, KGStore
from kgstore.models.encoder import using_encoder

import tiny_models
from conftest import cli, cli_json, raw, snapshot, write_lines

CARE = """\
# Pump care

Last revised: 3 March {year}

## Draining

To drain the pump:

1. Close valve {valve}. Wait a minute.
2. Run this command:

   ```
   pumpctl drain --slow
   ```
3. Open the tap, as [the safety rules](../safety.md#gloves) say.

The pump is then dry, and may be stored in any shed that has a roof and a lock.

### In frost

Add antifreeze to the sump before you drain it. See "Weights" for what to lift.

## Weights

| Pump | Weight |
|---|---|
| Velm | 48 kg |
| Kessa | 310 kg |
"""
SAFETY = "# Safety\n\nBe careful.\n\n## Gloves\n\nWear gloves.\n\n## Boots\n\nWear boots.\n"
MINUTES = "# Minutes\n\n## 2024-05-06\n\n### Budget\n\nIt was passed.\n\n## Notes\n\nNone.\n"


@pytest.fixture
def manuals(tmp_path):
    for year, valve in ((2022, "V1"), (2025, "V2")):
        (folder := tmp_path / f"docs/manual-{year}").mkdir(parents=True)
        (folder / "care.md").write_text(CARE.format(year=year, valve=valve))
    (tmp_path / "docs/safety.md").write_text(SAFETY)
    (tmp_path / "docs/minutes.md").write_text(MINUTES)
    return tmp_path / "docs"


def links(database):
    rows = raw(
        database,
        "MATCH (d:Document)-[:HAS_PASSAGE]->()-[:LINKS_TO]->(to) "
        "RETURN d.source AS start, coalesce(to.heading, to.source) AS end",
    )
    return sorted((row["start"].split("/")[1], row["end"]) for row in rows)


def files(store):
    return {file["source"]: file for file in store.corpus_files()}


def test_sections_blocks_links_and_versions_follow_each_change(database, store, manuals):
    store.add_to_corpus([manuals])
    care = {"source": "docs/manual-2025/care.md"}
    outline = [tuple(row.values()) for row in store.query("outline", care)]
    assert outline == [
        (1, "Pump care", None, 1, 0),
        (2, "Draining", None, 1, 0),
        (3, "In frost", None, 1, 0),
        (2, "Weights", None, 1, 1),
    ]
    dated = store.query("outline", {"source": "docs/minutes.md"})
    assert [row["date"] for row in dated] == [None, "2024-05-06", "2024-05-06", None]

    steps = store.query("block", {**care, "line": 10})
    assert [(row["marker"], row["quote"]) for row in steps] == [
        (None, "To drain the pump:"),
        ("1.", "Close valve V2."),
        (None, "Wait a minute."),
        ("2.", "Run this command:"),
        (None, "pumpctl drain --slow"),
        ("3.", "Open the tap, as the safety rules say."),
    ]
    table = store.query("block", {**care, "line": 27})
    assert [(row["columns"], row["cells"]) for row in table] == [
        (["Pump", "Weight"], ["Velm", "48 kg"]),
        (["Pump", "Weight"], ["Kessa", "310 kg"]),
    ]
    texts = [hit.text for hit in store.search("drain the pump", top=20).passages]
    assert "Pump | Weight\nVelm | 48 kg\nKessa | 310 kg" in texts
    start = "To drain the pump:\n1. Close valve V2. Wait a minute.\n2. Run this command:\npumpctl"
    assert any(text.startswith(start) for text in texts)

    newer, older = (files(store)[f"docs/manual-{year}/care.md"] for year in (2025, 2022))
    assert (newer["date"], newer["date_from"]) == ("2025-03-03", "text")
    assert (newer["supersedes"], older["supersedes"]) == ([older["source"]], [])
    copies = "MATCH (p:Passage) WHERE p.heading ENDS WITH 'Weights' RETURN p.wording AS wording"
    first, second = raw(database, copies)
    assert first == second and first["wording"]
    both = [(f"manual-{year}", to) for year in (2022, 2025) for to in ("Gloves", "Weights")]
    assert links(database) == both
    before = snapshot(database)
    store.add_to_corpus([manuals])
    assert snapshot(database) == before

    (manuals / "safety.md").write_text(SAFETY.replace("Boots", "Shoes"))
    store.add_to_corpus([manuals])
    assert links(database) == both
    (manuals / "safety.md").write_text(SAFETY.replace("Gloves", "Mitts"))
    store.add_to_corpus([manuals])
    assert {to for _, to in links(database)} == {"Weights", "docs/safety.md"}
    store.remove_from_corpus([older["source"]])
    assert files(store)[newer["source"]]["supersedes"] == []
    store.remove_from_corpus(None)
    assert raw(database, "MATCH (n) WHERE NOT n:Store RETURN n") == []


def test_a_users_fields_overrule_the_files_and_last_until_emptied(store, manuals, tmp_path):
    old, new = (f"docs/manual-{year}/care.md" for year in (2022, 2025))
    cli("corpus", "add", manuals, "--meta", "Team=ops", "--meta", "source=wiki")
    cli("corpus", "add", manuals / "manual-2022", "--meta", "date=1 May 2026")
    (manuals / "manual-2022/care.md").write_text(CARE.format(year=2022, valve="V0"))
    cli("corpus", "add", manuals)
    listed = {row["source"]: row for row in cli_json("corpus", "list", "--corpus", "default")}
    assert listed[old]["fields"] == {"team": "ops", "source": "wiki"}
    assert (listed[old]["date"], listed[old]["date_from"]) == ("2026-05-01", "user")
    assert (listed[old]["supersedes"], listed[new]["supersedes"]) == ([new], [])
    assert "2026-05-01 (user)" in cli("corpus", "list", "--corpus", "default").stdout
    store.add_to_corpus([manuals], meta={"date": "", "source": None})
    assert files(store)[new]["supersedes"] == [old]
    assert files(store)[old]["fields"] == {"team": "ops"}
    for bad, cause in (("date=03/04/2025", "is no date"), ("team", "is not FIELD=VALUE")):
        assert cause in cli("corpus", "add", manuals, "--meta", bad, status=2).stderr

    store.add_text("note.md", "---\nowner: Ana\n---\nThe gate code is 1234.", meta={"team": "it"})
    store.add_text("copy.md", "---\nowner: Ana\n---\nThe gate code is 1234.")
    assert files(store)["note.md"]["fields"] == {"owner": "Ana", "team": "it"}
    assert {files(store)[name]["copy_of"] for name in ("note.md", "copy.md")} - {None}
    with pytest.raises(InputError, match="has no text"):
        store.add_text("empty.txt", " ")
    record = {"id": "1", "text": "Otters swim.", "Date": "May 2020", "tags": ["a", "b"], "page": 3}
    store.add_to_corpus([write_lines(tmp_path / "records.jsonl", [record])])
    stored = "MATCH (p:Passage {record: '1'}) RETURN p.date AS d, p.tags AS t, p.meta_page AS p"
    assert list(store.query(stored)) == [{"d": "2020-05", "t": "a, b", "p": "3"}]


def test_unread_files_are_counted_by_type(store, manuals):
    for name in ("a.png", "b.PNG", "c.png", "d.png", "e.zip"):
        (manuals / name).write_bytes(b"\0")
    said = cli("corpus", "add", manuals, status=2).stderr
    assert "4 file(s) of an unknown type (.png)" in said and "and 1 more" in said
    assert "1 file(s) of an unknown type (.zip)" in said


def test_the_end_of_a_long_passage_is_embedded():
    start = "The committee met and talked about the budget for the year. " * 30
    with using_encoder(BuildOptions()) as encoder:
        otters, pumps = encoder.encode_whole(
            [start + end * 10 for end in ("Otters swim in rivers. ", "Pumps lift the water. ")]
        )
        (asked,) = encoder.encode(["Where do otters swim?"])
    assert otters @ asked > pumps @ asked + 0.05


def test_a_corpus_keeps_its_encoder(database, manuals, tmp_path, monkeypatch):
    monkeypatch.setattr("kgstore.store.passage_search.MOST_SENTENCES_HELD", 0)
    other = tiny_models.save("roberta", tmp_path / "encoder")
    size = json.loads((other / "config.json").read_text())["hidden_size"]
    cli("corpus", "add", manuals / "safety.md", "--encoder", other)
    with KGStore() as store:
        assert store.search("gloves").passages[0].text == "Wear gloves."
        assert [corpus["encoder"] for corpus in store.corpora()] == [str(other)]
    sizes = raw(database, "MATCH (p:Passage) RETURN DISTINCT size(p.vector) AS size")
    assert sizes == [{"size": size}] and size != 384
    default = "sentence-transformers/all-MiniLM-L6-v2"
    for command in (("add", manuals), ("extract",)):
        refused = cli("corpus", *command, "--encoder", default, status=2)
        assert "two encoders cannot be compared" in refused.stderr
