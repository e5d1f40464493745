import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgstore.hypotheses.statements import statements
from kgstore.hypotheses.stems import read_stem
from kgstore.language.english import words

CASES = """
Which property of air does a barometer measure? | pressure | A barometer measures pressure.
Which of these pulls the tides? | the Moon | The Moon pulls the tides.
Which of the following is a source of light? | candles | Candles are a source of light.
Which tool is used to weigh flour? | a scale | A scale is used to weigh flour.
Which tool shows air pressure? | barometer | The barometer shows air pressure.
What is the hardest mineral? | diamond | The hardest mineral is diamond.
What did the glacier leave in the valley? | gravel | The glacier left gravel in the valley.
In which organ do cells store bile? | the liver | Cells store bile in the liver.
Where can penguins be found? | Antarctica | Penguins can be found in Antarctica.
Why do geese fly south? | They need food. | Geese fly south because they need food.
Why is the sea salty? | Rivers carry salt. | The sea is salty because rivers carry salt.
How many legs does a spider have? | eight | A spider has eight legs.
When ice melts, what does it become? | water | When ice melts, it becomes water.
Bats find moths by using which sense? | hearing | Bats find moths by using hearing.
What happens to wet socks? | They get dry. | What happens to wet socks is that they get dry.
Bees make ___ from nectar. | honey | Bees make honey from nectar.
___ rises and ___ sinks. | Steam; sand | Steam rises and sand sinks.
Sound travels fastest through | steel. | Sound travels fastest through steel.
Which sense is a bat using to hunt? | echoes | A bat is using echoes to hunt.
Through which metal would heat travel best? | copper | Heat would travel best through copper.
Where is a pulse usually measured? | the wrist | A pulse is usually measured in the wrist.
What is a way to save fuel? | Shorten the trip. | A way to save fuel is to shorten the trip.
Worms help soil because they - | add air | Worms help soil because they add air.
What do seedlings depend on for energy? | sunlight | Seedlings depend on sunlight for energy.
What do owls rely on most at night? | hearing | Owls rely on hearing most at night.
What do leaves give off during the day? | oxygen | Leaves give off oxygen during the day.
What do roots take up from the soil? | water | Roots take up water from the soil.
What does ice turn into when it melts? | water | Ice turns into water when it melts.
What do geese feed on each winter? | grass | Geese feed on grass each winter.
What do bees collect from flowers? | nectar | Bees collect nectar from flowers.
Name a noble gas. | neon | Name a noble gas. Neon.
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_statements(case):
    question, choice, expected = case.split(" | ")
    stem = read_stem(question)
    assert not stem.negated and statements(stem, [choice]) == [expected]


@pytest.mark.parametrize(
    "question",
    [
        "Which of these is NOT a metal?",
        "Which of these is not a metal?",
        "Which of these isn't a metal?",
        "All of the following are a metal EXCEPT",
        "Each of these is a metal except ___.",
    ],
)
def test_not_and_except_are_stated_positively(question):
    stem = read_stem(question)
    assert stem.negated and statements(stem, ["a brick"]) == ["A brick is a metal."]


@pytest.mark.parametrize(
    "question",
    [
        "Ben does not own a ruler. Which tool measures length?",
        "Why does oil not mix with water?",
        "Which animal is a bird that does not fly?",
        "What does a NOT gate do?",
    ],
)
def test_other_negations_are_left_alone(question):
    assert not read_stem(question).negated


def test_a_stem_of_several_sentences():
    stem = read_stem("Ana drops a ball. Which force pulls it down? Ignore the air.")
    assert stem.lead == "Ana drops a ball. Ignore the air."
    assert statements(stem, ["gravity"]) == ["Gravity pulls it down."]


WORDS = st.sampled_from(
    sorted(words("what which why how where do does is be not NOT EXCEPT of these the that in"))
    + sorted(words("___ ? , . : cell grow best"))
)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=7).map(" ".join), min_size=8, max_size=8))
def test_any_wording_gives_a_statement_that_holds_the_choice(questions):
    for question in questions:
        assert "quartz" in statements(read_stem(question), ["quartz", "?"])[0].lower()
