"""One thing, one entity: merges, namesakes, references, and the user's last word."""

import io
import json
import shutil

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kgstore import Correction, InputError
from kgstore.corpus import extracting, settling
from kgstore.extraction.entities import finder
from kgstore.store.migrations.upgrade import run_pending_steps

from conftest import cli, cli_json, raw, wipe

FILES = {
    "board.md": "The Harbour Authority (HA) met in Bergen. Mira Okafor (@mokafor) chaired. "
    "Russell Thornquist reported on Harn Works Ltd.",
    "may.md": "The HA met in Bergen. Mira thanked Russel Thornquist. She will write to Harn Works.",
    "june.md": "A note from @mokafor reached the Harbour Authority. Eric Stone and Eric Dahl met "
    "in Bergen. Later, Eric left. The dewaterer leaks.",
    "choir.md": "John Smith is a violinist. He plays with the Leeds Orchestra.",
    "bank.md": "John Smith, an accountant, works at Kestrel Holdings in Dublin.",
    "tour.md": "The Leeds Orchestra thanked John Smith.",
    "handbook.md": "# Harn Works handbook\n\nHarn Works is a company based in Oslo. "
    "The company makes pumps.\n\n## Leave\n\nWe offer 28 days of leave. The sump pump is ours.",
}


def write(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names or FILES:
        (folder / name).write_text(FILES[name] + "\n")
    return folder


def meanings(database):
    """By spelling and file, the entity's name and type, and why."""
    rows = raw(
        database,
        "MATCH (s)-[m:MENTIONS|REFERS_TO]->(e:Entity) "
        "RETURN m.text AS text, s.source AS file, [e.name, e.type, m.reason] AS meant",
    )
    return {(row["text"], row["file"].rpartition("/")[2]): tuple(row["meant"]) for row in rows}


def derived(database):
    nodes = raw(database, "MATCH (n:Entity|Name|Predicate) RETURN labels(n), properties(n)")
    edges = "MATCH (a)-[r]->(b:Entity|Name) RETURN a.kg_key, type(r), properties(r), b.kg_key"
    return sorted(json.dumps(row, sort_keys=True) for row in nodes + raw(database, edges))


def tuples(name):
    return [
        each for row in cli_json("query", "entity", "-p", f"name={name}") for each in row["tuples"]
    ]


def test_names_are_joined_typed_and_corrected(database, store, tmp_path):
    store.add_to_corpus([folder := write(tmp_path / "notes")])
    store.extract_corpus()
    found, automatic = meanings(database), derived(database)
    assert found["HA", "may.md"] == ("Harbour Authority", "organisation", "definition")
    assert found["Mira", "may.md"] == ("Mira Okafor", "person", "first name")
    assert found["@mokafor", "june.md"] == ("Mira Okafor", "person", "handle")
    assert found["Russel Thornquist", "may.md"] == ("Russell Thornquist", "person", "spelling")
    assert found["Bergen", "may.md"] == ("Bergen", "place", None)
    assert found["Eric", "june.md"][0] == "Eric"
    smiths = [found["John Smith", file][0] for file in ("choir.md", "tour.md", "bank.md")]
    assert smiths == ["John Smith (violinist)"] * 2 + ["John Smith (accountant)"]
    assert "(Harn Works; makes; pumps)" in tuples("Harn Works")
    assert "(Harn Works; offer; 28 days of leave)" in tuples("Harn Works")
    assert "We offer 28 days of leave." in [
        row["quote"] for row in store.timeline("Harn Works").rows
    ]
    assert found["He", "choir.md"][0] == "John Smith (violinist)"
    assert "joined by: first name" in cli("entities", "show", "mira okafor").stdout
    people = cli_json("entities", "--type", "Person", "--search", "thorn")
    assert [row["entity"] for row in people] == ["Russell Thornquist"]

    asked = store.ask("which people are mentioned in june.md")
    assert asked.items == ("Eric", "Eric Dahl", "Eric Stone", "Mira Okafor")
    cli("entities", "merge", "Eric", "Eric Dahl")
    cli("entities", "merge", "John Smith (violinist)", "Russell Thornquist")
    cli("entities", "split", "Mira")
    cli("entities", "split", "Bergen", "--source", "may.md", "--as", "Bergen (Texas)")
    cli("entities", "retype", "HA", "place")
    found = meanings(database)
    assert found["Eric", "june.md"] == ("Eric Dahl", "person", "user")
    assert found["He", "choir.md"][0] == "Russell Thornquist"
    assert found["John Smith", "bank.md"][0] == "John Smith (accountant)"
    assert found["Mira", "may.md"][0] == "Mira" and found["HA", "may.md"][1] == "place"
    assert [found["Bergen", file][0] for file in ("may.md", "june.md")] == [
        "Bergen (Texas)",
        "Bergen",
    ]
    assert store.ask(asked.question).items == ("Eric Dahl", "Eric Stone", "Mira Okafor")
    for arguments, words in [
        (("merge", "John Smith", "Eric Dahl"), "may be"),
        (("merge", "Nobody", "Eric Dahl"), "no entity called"),
        (("retype", "Oslo", "town"), "no type"),
        (("split", "Oslo"), "--source"),
        (("split", "Oslo", "--source", "absent.md"), "No one document"),
        (("undo", "Oslo"), "no correction"),
    ]:
        assert words in cli("entities", *arguments, status=2).stderr

    for row in store.entities.corrections():
        cli("entities", "undo", row.name)
    assert derived(database) == automatic

    # What the removed text alone had said goes with it, from other files' tuples too.
    (folder / "handbook.md").write_text(
        "# Harn Works handbook\n\n## Leave\n\nWe offer 28 days of leave.\n"
    )
    (folder / "board.md").unlink()
    store.add_to_corpus([folder], sync=True)
    left = "".join(derived(database))
    assert (
        "(We; offer; 28 days of leave)" in left and "Okafor" not in left and "Russell" not in left
    )


@pytest.mark.parametrize(
    "saved",
    [
        "name,entity,type\ndewaterer,sump pump,product\n'@mokafor,Eric Dahl,\n",
        "\ufeffGlossary\n\nTerm;Means;Type\n\nDEWATERER;sump pump;Product\n@mokafor; Eric Dahl\n",
    ],
)
def test_a_glossary_as_people_save_it(database, store, tmp_path, saved):
    store.add_to_corpus([write(tmp_path / "notes", "june.md", "handbook.md")])
    (file := tmp_path / "glossary.csv").write_text(saved)
    assert cli("entities", "load", file).stdout == "Loaded 2 correction(s).\n"
    quotes = {row["quote"] for row in store.timeline("sump pump").rows}
    assert quotes == {"The dewaterer leaks.", "The sump pump is ours."}
    assert store.entities.show("dewaterer")[0]["type"] == "product"
    assert "\n'@mokafor,Eric Dahl,,\n" in cli("entities", "export").stdout
    kept = store.entities.corrections()
    for text, words in [
        ("a,b\nx,y\n", "no table"),
        ("name,type\nOslo,place\nBergen,town\n", ":3: 'town' is no type"),
        ("name,entity\nAda,Bea\nAda,Cy\n", "disagree"),
        ("name,entity\nAda,Bea\nBea,Ada\n", "Undo one"),
        ("name,entity,notes\nAda,Bea,x\n", "'notes'"),
    ]:
        file.write_text(text)
        with pytest.raises(InputError, match=words):
            store.entities.load(file)
    assert store.entities.corrections() == kept


TOLD = [
    Correction("Eric", "Eric Dahl"),
    Correction("Mira", "Mira"),
    Correction("Harbour Authority", type="place"),
    Correction("dewaterer", "sump pump"),
    Correction("Bergen", "Bergen (Texas)", source="notes/may.md"),
]
OPERATIONS = ("edit", "remove", "empty", "extract anew", "export", "upgrade", "rename")


def test_corrections_and_entities_do_not_depend_on_the_history(
    database, store, tmp_path, monkeypatch
):
    """Backups are in test_sequences.py, since they restart the server."""
    monkeypatch.setattr(extracting, "_PASSAGES_AT_ONCE", 2)
    monkeypatch.setattr(settling, "_NAMES_AT_ONCE", 7)
    folder = tmp_path / "notes"

    def sync():
        store.add_to_corpus([folder], sync=True)
        store.extract_corpus()

    @settings(max_examples=1)
    @example(TOLD, list(OPERATIONS), list(FILES))
    @given(
        st.lists(st.sampled_from(TOLD), min_size=2, unique=True),
        st.lists(st.sampled_from(OPERATIONS), min_size=2, max_size=3, unique=True),
        st.permutations(list(FILES)),
    )
    def check(told, operations, order):
        wipe(database)
        shutil.rmtree(folder, ignore_errors=True)
        write(folder, *order[:3])
        sync()
        store.entities.add(told)
        for operation, name in zip(operations, order[::-1], strict=False):
            write(folder)
            if operation == "edit":
                (folder / name).write_text("Mira Lindqvist met Eric in Oslo.\n")
            elif operation == "remove":
                (folder / name).unlink()
            elif operation == "empty":
                store.remove_from_corpus(None)
            elif operation == "extract anew":
                monkeypatch.setattr(finder, "VERSION", finder.VERSION + 1)
            elif operation == "export":
                store.entities.export(out := io.StringIO())
                (tmp_path / "told.csv").write_text(out.getvalue())
                store.entities.add([], replace=True)
                store.entities.load(tmp_path / "told.csv")
            elif operation == "upgrade":
                raw(database, "MATCH (s:Store) SET s.steps = s.steps[..-1]")
                run_pending_steps(database, backed_up=True)
            else:
                sync()
                (folder / "may.md").rename(folder / "spring.md")
                sync()
                renamed = meanings(database)["Bergen", "spring.md"][0]
                assert renamed == ("Bergen (Texas)" if TOLD[-1] in told else "Bergen")
                (folder / "spring.md").rename(folder / "may.md")
            sync()
        write(folder)
        sync()
        assert store.entities.corrections() == sorted(told)
        found, changed = meanings(database), derived(database)
        assert (found["Eric", "june.md"][0] == "Eric Dahl") == (TOLD[0] in told)
        assert (found["Mira", "may.md"][0] == "Mira") == (TOLD[1] in told)
        assert (found["HA", "may.md"][1] == "place") == (TOLD[2] in told)
        wipe(database)
        store.add_to_corpus([folder])
        store.entities.add(told)
        store.extract_corpus()
        assert changed == derived(database)

    check()
