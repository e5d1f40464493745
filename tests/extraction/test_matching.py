"""Which names could be one, what references stand for, and the dates that sentences state."""

import pytest

from kgstore import BuildOptions
from kgstore.corpus.passage_reading import facts_of, parse_passages
from kgstore.extraction.entities.stated_dates import stated_date
from kgstore.language import matching
from kgstore.language.forms import form_of
from kgstore.values.documents import Sentence, StoredPassage


def finds(keys, name):
    filed = matching.blocks(form_of(name))
    return any(filed.get(block, "?").startswith(prefix) for block, prefix in keys)


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("Philip Thornquist", "Phillip Thornquist", "spelling"),
        ("Mira Lindqvist", "Mira Lindquist", "spelling"),
        ("Roads Working Group", "Roads Workgroup", "spelling"),
        ("Mira A. Okafor", "Mira Okafor", "middle name"),
        ("Mira Ada Okafor", "Mira A. Okafor", "middle name"),
        ("Greg Okafor", "Gregory Okafor", "short name"),
        ("Harn Works", "Harn Works Pty Limited", "legal form"),
        ("Daniel Okafor", "Daniela Okafor", None),
        ("Mira A. Okafor", "Mira B. Okafor", None),
        ("Ade Okafor", "Ade Okafor Jr", None),
        ("Republic of Gambia", "Republic of Zambia", None),
        ("Velm 120", "Velm 121", None),
        ("Water Board", "Wager Board", None),
    ],
)
def test_variations(one, other, reason):
    assert matching.variation(form_of(one), form_of(other)) == reason
    assert not reason or finds(matching.alike(form_of(one)), other)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("DoT", "Department of Transport"),
        ("FDA", "Food and Drug Administration"),
        ("QoS WG", "Quality of Service Working Group"),
        ("DEO", "docs.example.org"),
    ],
)
def test_an_abbreviation_and_its_name_find_each_other(short, long):
    forms = form_of(short), form_of(long)
    assert matching.abbreviates(*forms) and not matching.abbreviates(forms[0], "harn work")
    assert finds(matching.longer(forms[0]), long) and finds(matching.shorter(forms[1]), short)


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("It opened on 3 May 2024.", ("2024-05-03", None)),
        ("It opened in 2019.", ("2019", None)),
        ("It opens on March 6.", (None, "03-06")),
        ("The 2021 report came. It may be late.", (None, None)),
    ],
)
def test_stated_dates(text, stated):
    assert stated_date(text, []) == stated


def mentions(*texts):
    sentences = tuple(Sentence(str(n), text, "a.md", 1) for n, text in enumerate(texts))
    parsed = parse_passages(
        "parse", [("d", StoredPassage("p", 0, "", "", None, None, sentences))], []
    )
    return [own for own, _ in facts_of(BuildOptions(), parsed)["p"].mentions[str(len(texts) - 1)]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("texts", "meant"),
    [
        (["Mira Okafor resigned.", "The members thanked her."], {"her": "Mira Okafor"}),
        (["Harn Works Ltd closed its plant."], {"its": "Harn Works Ltd's"}),
        (["Mira Okafor met Ingrid Dahl.", "The members thanked her."], {}),
        (["Mira Okafor resigned.", "The new manager said that he would stay."], {}),
        (["Harn Works Ltd said that it would be a good idea to wait."], {}),
        (['This binds Harn Works Ltd, of Oslo (the "Supplier").'], {"Supplier": "Harn Works Ltd"}),
    ],
)
def test_references(texts, meant):
    assert {m.text: m.stands_for for m in mentions(*texts) if m.stands_for} == meant


@pytest.mark.slow
def test_types():
    text = "Appointed Ines Moreau, who works at 12tides in Lyon, "
    text += "to move the Evaluation Materials to PostgreSQL."
    types = {m.text: m.type for m in mentions(text) if m.type not in (None, "", "other")}
    assert types.pop("12tides") in ("organisation", "product")
    assert types == {"Ines Moreau": "person", "Lyon": "place", "PostgreSQL": "product"}
