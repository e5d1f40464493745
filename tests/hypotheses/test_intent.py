"""What a question asks for: the odd one out, or a choice that covers others."""

import pytest

from kgstore import Connections, Reasoning
from kgstore.hypotheses.polarity import stated_positively
from kgstore.store.combinations import covered

ODD_ONE_OUT = """
Which gas is NOT found in air? | Which gas is found in air?
Which animal doesn't have a backbone? | Which animal does have a backbone?
What do plants NOT need? | What do plants need?
Where would you never find a fish? | Where would you find a fish?
Where is ice not usually found? | Where is ice usually found?
How would Lena NOT feel? | How would Lena feel?
What would Ben probably not want to do next? | What would Ben probably want to do next?
In a desert, which of these can't survive? | In a desert, which of these can survive?
Which of these, if any, is NOT a metal? | Which of these, if any, is a metal?
Which of the animals that live here is NOT a fish? | Which of the animals that live here is a fish?
Which is not a reason why leaves fall? | Which is a reason why leaves fall?
Which is a food that cows do NOT eat? | Which is a food that cows do eat?
Plants do NOT need | Plants do need
___ is NOT a metal. | ___ is a metal.
All of these are metals except | which of these are metals?
"""
OTHER_NEGATIONS = """
Animals which do not have a backbone are called
Animals that do NOT have a backbone are called what?
Sponges, which do not move, are what kind of animal?
Why does oil NOT mix with water?
Why didn't Lena come?
Oil does NOT mix with water because
What happens when plants do NOT get water?
What is the reason plants do not grow there?
What is the result of not sleeping?
What can cause a plant to not grow?
What can cause a plant not to grow?
What would happen to a plant not watered for weeks?
What can plants not live without?
Which observation shows that water does not burn?
Which best explains why ice does NOT sink?
Which statement about animals that do NOT fly is true?
Which metal is not only light but strong?
When ice does not melt, what is its temperature?
If Ben does NOT water the plant, what will happen?
How can a driver NOT waste fuel?
How would Lena feel about not being invited?
How would Lena feel if Omar did not come?
Why do all planets EXCEPT Venus spin the same way?
An object that does NOT move has
"""


@pytest.mark.parametrize("case", ODD_ONE_OUT.strip().splitlines())
def test_the_odd_one_out_is_stated_positively(case):
    asking, expected = case.split(" | ")
    assert stated_positively(asking) == expected


@pytest.mark.slow
@pytest.mark.parametrize("asking", OTHER_NEGATIONS.strip().splitlines())
def test_another_negation_is_left_alone(asking):
    assert stated_positively(asking) is None


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("All of the above", "ABC"),
        ("all of these.", "ABC"),
        ("All the above answers are correct", "ABC"),
        ("all of them", "ABC"),
        ("None of the above", ""),
        ("Neither A nor B", ""),
        ("Both A and B", "AB"),
        ("(a) and (c)", "AC"),
        ("A, B and C", "ABC"),
        ("B & C only", "BC"),
        ("both air and water", "AB"),
        ("air and water", None),
        ("all living things", None),
        ("none", None),
        ("A and D", None),
        ("vitamins A and C", None),
    ],
)
def test_a_choice_that_covers_others(choice, expected):
    found = covered("ABCD", ["water", "air", "light", choice])
    assert found == [None, None, None, None if expected is None else tuple(expected)]


@pytest.mark.parametrize(
    "choices",
    [
        ["A", "B", "O", "A and B"],
        ["A and B", "A and C", "B and D", "C and D"],
        ["one", "two", "half", "all of them"],
        ["water", "all of the above"],
    ],
)
def test_choices_that_only_look_like_it(choices):
    assert covered("ABCD"[: len(choices)], choices) == [None] * len(choices)


def test_reasoning_takes_the_stores_preset_unless_it_names_one():
    assert Reasoning().preset == "default" and Reasoning() == Reasoning(preset="default")
    assert Reasoning(method="max").under("paper") == Reasoning(method="max", preset="paper")
    assert Reasoning(preset="default").under("paper").preset == "default"


def test_one_servers_password_is_not_sent_to_another(monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "bolt://127.0.0.1:1")
    monkeypatch.setenv("NEO4J_PASSWORD", "secret")
    assert Connections().completed().neo4j_password == "secret"
    for named in (Connections(neo4j_uri="bolt://127.0.0.1:2"), Connections(home="store")):
        assert named.completed() == named
