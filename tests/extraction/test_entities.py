"""The rules that find entities, and that say which spellings are one."""

import pytest

from kgstore.extraction.entities.acronyms import definitions
from kgstore.extraction.entities.finder import find_entities
from kgstore.extraction.entities.mentions import Text
from kgstore.language.forms import form_of, forms_to_try
from kgstore.values.documents import CODE, PROSE, ROW
from kgstore.values.entities import EVERYDAY_ACRONYMS

pytestmark = pytest.mark.slow


def found_in(*texts, title="", heading="", form=PROSE):
    from kgstore.extraction.trees import parse

    docs = [None] * len(texts) if form == CODE else parse(texts)
    return find_entities(
        title, heading, [Text(t, form, d) for t, d in zip(texts, docs, strict=True)]
    )


def scores(text, form=PROSE):
    return {mention.text: mention.score for mention in found_in(text, form=form).mentions[0]}


@pytest.mark.parametrize(
    "spellings",
    [
        ("U.K.", "UK", "the UK", "U.K.'s"),
        ("Dr. Mira Okafor", "Mira Okafor", "MIRA OKAFOR", "Mira Okafor’s", "President Mira Okafor"),
        ("Dr. Okafor", "Okafor"),
        ("block size", "Block Sizes", "block-size", "BLOCK SIZE"),
        ("CPUs", "CPU"),
        ("symlinks", "symlink"),
        ("J. R. Velm", "J.R. Velm"),
        ("Harn & Sons", "Harn and Sons"),
        ("Harn Works, Inc.", "The Harn Works"),
        ("Zürich", "Zurich", "ZURICH"),
        ("fork()", "fork"),
    ],
)
def test_spellings_of_one_name(spellings):
    assert len(set(map(form_of, spellings))) == 1


@pytest.mark.parametrize(
    "spellings",
    [
        ("AIDS", "aid", "AID"),
        ("AIDS", "aids"),
        ("US", "us"),
        ("Turkey", "turkey"),
        ("SAM", "Sam"),
        ("-v", "-V"),
        ("--max-size", "max size", "MAX_SIZE"),
        ("C++", "C#"),
        ("Mr. Okafor", "Mrs. Okafor"),
        ("Major League Baseball", "League Baseball"),
        ("Prince Edward Island", "Edward Island"),
        ("William Banks", "William Bank"),
        ("Python 3.1", "Python 3.10", "Python 31"),
    ],
)
def test_look_alikes_stay_apart(spellings):
    assert len(set(map(form_of, spellings))) == len(spellings)


def test_a_typed_name_is_tried_in_its_own_case_first():
    assert forms_to_try("aids")[0] == "aid" and "AIDS" in forms_to_try("aids")
    assert EVERYDAY_ACRONYMS["US"] == form_of("the United States") in forms_to_try("u.s.")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("She left the University of Oslo for Apollo 11.", {"University of Oslo", "Apollo 11"}),
        ("The Food and Drug Administration wrote.", {"Food and Drug Administration"}),
        ("Ships sail between Oslo and Bergen in March.", {"Oslo", "Bergen"}),
        ("Yesterday Dr. Mira Okafor met J. R. Velm.", {"Dr. Mira Okafor", "J. R. Velm"}),
        ('He directed "Gone with the Tide" in 1950.', {"Gone with the Tide"}),
        ("Set LOG_LEVEL, or pass --max-size or -v.", {"LOG_LEVEL", "--max-size", "-v"}),
        ("It reads /etc/velm.conf and calls os.fork().", {"/etc/velm.conf", "os.fork"}),
        ("This is the default. See Figure 3 at https://example.org/a_b.", set()),
    ],
)
def test_names(text, names):
    assert {name for name, score in scores(text).items() if score > 0.5} == names


def test_key_terms_score_below_names():
    found = scores("By default, it sets the block size of the hydraulic pump from Harn Works.")
    assert found.keys() == {"block size", "hydraulic pump", "Harn Works"}
    assert found["block size"] < found["Harn Works"]


def test_code_and_rows():
    assert scores("if (open_valve(&Pump)) Return new FlowMeter();", CODE).keys() == {
        "open_valve",
        "FlowMeter",
    }
    assert {"Velm", "Harn Works"} <= scores("Velm | 40 | Harn Works", ROW).keys()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask the Bureau of Land Management (BLM) first.", ["Bureau of Land Management"]),
        ("It uses a cyclic redundancy check (CRC).", ["cyclic redundancy check"]),
        ("Cells hold deoxyribonucleic acid (DNA).", ["deoxyribonucleic acid"]),
        ("The APU (auxiliary power unit) starts.", ["auxiliary power unit"]),
        ("APU stands for auxiliary power unit here.", ["auxiliary power unit"]),
        ("She works in Atlanta (CDC).", []),
        ("The pump failed again (FAA).", []),
    ],
)
def test_definitions(text, expected):
    assert [text[start:end] for _, start, end in definitions(text)] == expected


@pytest.mark.parametrize(
    ("texts", "form"),
    [
        (["Mira Okafor chairs it.", "Later, Okafor resigned."], "mira okafor"),
        (["Mira Okafor chairs it.", "Later, Dr. Okafor resigned."], "mira okafor"),
        (["Mira Okafor met Ade Okafor.", "Later, Okafor resigned."], "okafor"),
        (["Irving Berlin wrote it.", "It opened in Berlin."], "berlin"),
        (['They sang "Ariadne auf Naxos".', "They liked Naxos."], "naxos"),
        (["They flew with Air Canada.", "They liked Canada."], "canada"),
    ],
)
def test_a_surname_joins_the_full_name_only_where_that_is_clear(texts, form):
    assert found_in(*texts).mentions[-1][-1].form == form


@pytest.mark.parametrize(
    ("title", "heading", "expected"),
    [
        ("The Rack (1915 film)", "", ["The Rack"]),
        ("Quibor, Lara", "", ["Quibor, Lara", "Quibor"]),
        ("Velm manual", "3. Use > 3.2. Memory management", ["Memory management", "Velm manual"]),
        ("", "Chapter 2: --max-size > Examples", ["--max-size"]),
        ("", "Pumps", ["pumps"]),
        ("", "1. Introduction", []),
    ],
)
def test_what_a_passage_describes(title, heading, expected):
    topics = found_in("It is old.", title=title, heading=heading).topics
    assert [topic.text for topic in topics] == expected


def test_an_untitled_passage_describes_the_name_that_it_opens_with():
    assert [t.text for t in found_in("Harn Works is a maker of pumps.").topics] == ["Harn Works"]
    assert found_in("Harn Works sued Mira Okafor.").topics == []
