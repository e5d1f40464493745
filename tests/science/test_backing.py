"""Matching readings to choices."""

import pytest

from kgstore import Question
from kgstore.science.backing import backed
from kgstore.values.documents import Sentence
from kgstore.values.science import Findings, Reading, Support

BUILT, CHAIRS, OTHER = (
    Sentence(text, text, "notes.md", 1)
    for text in ("Harn built the pump.", "Mira Okafor chairs Harn.", "Anton Weiss chairs Tessel.")
)


@pytest.mark.parametrize(
    ("answer", "choices", "expected"),
    [
        ("Velm pump", ["the Velm pump", "the Orla pump"], [0.8, None]),
        ("Okafor", ["Mira Okafor", "Anton Weiss"], [0.8 * 2 / 3, None]),
        ("2 May 1934", ["May 2, 1934", "1934"], [0.8, None]),
        ("310 kg", ["48 kg", "95 kg"], [None, None]),
        ("pump", ["Velm pump", "Orla pump"], [0.8 / 3, 0.8 / 3]),
        ("oil", ["no oil", "wax"], [None, None]),
        ("-40", ["40", "5"], [None, None]),
        ("-v", ["-V", "-v"], [None, 0.8]),
    ],
)
def test_a_reading_backs_the_choice_that_it_matches_best(answer, choices, expected):
    question = Question(question="What is it?", choices=choices)
    found = backed(question, [(), ()], Findings([Reading(answer, 0.8, (BUILT,))], []))
    assert found.backing == pytest.approx(expected, abs=0.01)
    assert [bool(supports) for supports in found.supports] == list(map(bool, expected))


def test_a_choice_gets_its_path_and_the_walked_sentences_that_name_it():
    question = Question(question="Who chairs it?", choices=["Mira Okafor", "Anton Weiss", "Bo"])
    findings = Findings([Reading("Mira Okafor", 0.5, (BUILT, CHAIRS))], [BUILT, CHAIRS, OTHER])
    assert backed(question, [(Support(CHAIRS, 2.0),), (), ()], findings).supports == [
        (Support(CHAIRS, 2.0, hop=2), Support(BUILT, 0.0, hop=1)),
        (Support(OTHER, 0.0),),
        (),
    ]


def test_true_and_false_are_yes_and_no_and_share_their_evidence():
    question = Question(question="Did Harn build it?", choices=["True", "False"])
    found = backed(question, [(), ()], Findings([Reading("no", 0.6, (BUILT,))], []))
    assert found.backing == [None, 0.6]
    assert found.supports == [(Support(BUILT, 0.0, hop=1),)] * 2
