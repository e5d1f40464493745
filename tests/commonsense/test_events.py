"""Stories as events and people, what a question follows, and the critic's rules."""

import pytest

from kgstore.commonsense import critic, grammar, planning
from kgstore.commonsense.events import read_stories
from kgstore.commonsense.framing import frame
from kgstore.values.relations import RELATIONS


def story(text, named=None):
    return read_stories([text], named)[0]


@pytest.mark.parametrize(
    ("text", "pronouns"),
    [
        ("Helen's father died. She flew home.", {"Helen": "she"}),
        ("Noor baked a cake for her brother. He was away.", {"Noor": "she"}),
        ("Wei moved to Lisbon. He does not speak Portuguese.", {"Wei": "he"}),
        ("Omar visited Lena and brought her soup.", {"Omar": None, "Lena": None}),
        ("Ben called Carol. She hung up.", {"Ben": None, "Carol": None}),
        ("Ben helped Carol. Carol thanked him.", {"Ben": "he", "Carol": None}),
        ("Ida waved. Carol hugged her.", {"Ida": "she", "Carol": None}),
        ("Hi Sam, I can't come.", {"Sam": None, "I": "I"}),
        ("The customer called. She was angry.", {"the customer": "she"}),
        ("Mr. Hale shouted.", {"Hale": "he"}),
        ('Ada said "I am late".', {"Ada": None}),
        ("He fell.", {"he": "he"}),
        ("The server crashed.", {}),
    ],
)
def test_people_and_their_pronouns(text, pronouns):
    assert story(text).pronouns == pronouns


def test_events_have_agents_others_and_things():
    found = story(
        "Felix lent his ladder to Ida. It was stolen. His boss, Irene, called the police."
    )
    assert [(e.place, e.agents, e.others, e.deliberate) for e in found.events] == [
        (0, ("Felix",), ("Ida",), True),
        (1, (), ("Felix", "Ida"), False),
        (2, ("Irene",), ("Felix",), True),
    ]
    assert found.events[0].things == ("the ladder",)


@pytest.mark.parametrize(
    ("context", "question", "followed"),
    [
        (
            "Ana thanked Ben.",
            "How would Ben feel as a result?",
            [("oReact", "Ben"), ("oEffect", "Ben")],
        ),
        ("Ana ran. Ben sang.", "Why did Ana do this?", [("xIntent", "Ana"), ("xWant", "Ana")]),
        ("I fell.", "What will I want to do?", [("xWant", "I"), ("xReact", "I")]),
        (
            "Ana sat.",
            "How would the guests feel as a result?",
            [("oReact", "the guests"), ("oEffect", "the guests")],
        ),
        ("The pipe burst.", "What was the cause of this?", [("isAfter", "others")]),
        (
            "The pipe burst.",
            "What happened as a result?",
            [("isBefore", "others"), ("Causes", "others")],
        ),
        ("Ana fetched a ladder.", "What is it used for?", [("ObjectUse", "the ladder")]),
        ("", "Where would you keep a spoon?", [("AtLocation", "the spoon")]),
        ("", "How do I boil an egg?", [("HasPrerequisite", "I"), ("HasSubEvent", "I")]),
        (
            "",
            "Ana lost a shoe. How would Ana feel?",
            [("xReact", "Ana"), ("xReact", "Ana"), ("xEffect", "Ana")],
        ),
    ],
)
def test_the_question_picks_the_relations(context, question, followed):
    plan = planning.for_question(story(context or question), frame(context, question))
    about = [(lead.relation.name, lead.cast.subject_of(lead.relation)) for lead in plan.tasks]
    assert [name for name, _ in about] == [name for name, _ in followed]
    assert about == followed or plan.tasks[0].relation.about == "event"


def test_a_motive_is_inferred_from_the_deed_and_a_feeling_from_the_end():
    told = story("Ana sold her car. Ben sang.")

    def situations(question):
        return [
            task.situation for task in planning.for_question(told, frame(told.text, question)).tasks
        ]

    assert situations("Why did Ana do this?")[0] == "Ana sold her car."
    assert situations("How would Ana feel?")[-1] == told.text


@pytest.mark.parametrize(
    ("text", "subject", "relation", "tail", "said"),
    [
        (
            "Noor fed her brother.",
            "Noor",
            "xWant",
            "to hug his brother",
            "Noor wants to hug her brother.",
        ),
        ("Noor lost her way.", "Noor", "xEffect", "hurt himself", "Noor hurt herself."),
        ("Noor ran.", "Noor", "xEffect", "lose his shoe", "Noor loses their shoe."),
        ("I ran.", "I", "xEffect", "loses his shoe", "I lose my shoe."),
        ("Priya slept.", "Priya", "xEffect", "gets late", "Priya is late."),
        ("I ran.", "I", "xAttr", "fit", "I am fit."),
        ("I ran.", "I", "xReact", "tired", "I feel tired."),
        ("Ben lost his way.", "Ben", "xNeed", "to give her a map", "Ben needed to give her a map."),
        ("Ana climbed.", "others", "oEffect", "uses the ladder", "Others use the ladder."),
        ("Ana climbed.", "the ladders", "ObjectUse", "to climb", "The ladders are used to climb."),
    ],
)
def test_sentences_agree_with_their_story(text, subject, relation, tail, said):
    relation = RELATIONS[relation]
    tail = grammar.agreeing(
        grammar.with_own_pronouns(tail, subject, story(text)), relation, subject
    )
    assert grammar.sentence(tail, relation, subject) == said


@pytest.mark.parametrize(
    ("tail", "flaw"),
    [
        ("to bake a cake", "repeats"),
        ("to buy eggs", "repeats"),
        ("to eat the cake", None),
        ("to thank her brother", None),
        ("to call her husband", "stranger"),
        ("to thank Jerome", "stranger"),
        ("to help someone", "stranger"),
    ],
)
def test_flaws(tail, flaw):
    assert critic.flaw(tail, story("Noor bought eggs. She baked a cake for her brother.")) == flaw
