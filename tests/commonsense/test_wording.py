"""Relations, people, phrasing and pruning."""

import pytest

from kgstore.commonsense import names, phrasing
from kgstore.commonsense.formats import Comet, Phrases
from kgstore.commonsense.pruning import Candidate, prune
from kgstore.commonsense.wording import read_question
from kgstore.values.relations import RELATIONS, SOCIAL

STORY = "Mara lent Theo her bike on Friday, because his was in the shop."


@pytest.mark.parametrize(
    ("question", "relation", "subject"),
    [
        ("Why did Mara do this?", "xIntent", "Mara"),
        ("Why did Mara want to help?", "xIntent", "Mara"),
        ("What does Mara need to do before this?", "xNeed", "Mara"),
        ("How would you describe Mara?", "xAttr", "Mara"),
        ("How would you describe Theo?", "xAttr", "Theo"),
        ("What kind of person is Mara?", "xAttr", "Mara"),
        ("What will happen to Mara?", "xEffect", "Mara"),
        ("how does mara feel", "xReact", "Mara"),
        ("How would she feel afterwards?", "xReact", "Mara"),
        ("What will Mara do next?", "xWant", "Mara"),
        ("What will happen to Theo after that?", "oEffect", "Theo"),
        ("How would Others feel as a result?", "oReact", "others"),
        ("How would Mara's sister feel?", "oReact", "Mara's sister"),
        ("What will the mechanic want to do next?", "oWant", "the mechanic"),
        ("Whose bike is it?", None, "Mara"),
        ("?", None, "Mara"),
    ],
)
def test_relation_and_subject(question, relation, subject):
    asked = read_question(STORY, question)
    assert (asked.relation and asked.relation.name, asked.subject) == (relation, subject)


@pytest.mark.parametrize(
    ("context", "question", "subject"),
    [
        ("The nurse worked all night.", "How would the nurse feel?", "the nurse"),
        ("I missed the bus.", "How would I feel?", "the narrator"),
        ("She missed the bus.", "How would she feel?", "she"),
    ],
)
def test_a_protagonist_needs_no_name(context, question, subject):
    asked = read_question(context, question)
    assert (asked.relation.name, asked.subject) == ("xReact", subject)


@pytest.mark.parametrize(
    ("context", "people"),
    [
        (STORY, ("Mara", "Theo")),
        ("Robin put the cat in Zoë's basket.", ("Robin", "Zoë")),
        ("Yesterday, Dr. Okafor met Ana Silva in Lisbon.", ("Okafor", "Ana")),
        ("Running late, they left. Dogs barked.", ()),
    ],
)
def test_people(context, people):
    assert names.find_people(context) == people


@pytest.mark.parametrize(
    ("choice", "relation", "tail"),
    [
        ("Go home.", "xWant", "to go home"),
        ("She wanted to help Theo", "xIntent", "to help Theo"),
        ("a helmet", "xNeed", "a helmet"),
        ("feels Proud", "xReact", "proud"),
        ("Theo will thank her", "xEffect", "Theo will thank her"),
        ("...", "xReact", "..."),
        ("is", "xAttr", "is"),
    ],
)
def test_choices_continue_the_prompt(choice, relation, tail):
    assert phrasing.fit_tail(choice, RELATIONS[relation], "Mara", ("Mara", "Theo")) == tail


def test_statements_use_the_prefixes_of_table_6():
    said = {name: phrasing.statement("x", RELATIONS[name], "PersonX") for name in SOCIAL}
    assert said == {
        **dict.fromkeys(("xWant", "xIntent", "oWant"), "PersonX wants x."),
        **dict.fromkeys(("xReact", "xAttr", "oReact"), "PersonX is x."),
        **dict.fromkeys(("xEffect", "oEffect"), "PersonX x."),
        "xNeed": "PersonX needs x.",
    }
    assert phrasing.statement("glad", RELATIONS["oReact"], "the twins") == "The twins are glad."


def test_prompts_of_each_format():
    cast, relation = read_question(STORY, "How would Theo feel?").cast, RELATIONS["oReact"]
    story = "Mara helps Theo."
    assert Phrases().prompt(story, relation, cast) == "Mara helps Theo. As a result, Theo felt"
    comet = Comet("[GEN]", space_before_tail=True)
    assert comet.prompt(story, relation, cast) == "PersonX helps PersonY oReact [GEN]"
    assert Comet("", False).prompt(story, relation, cast) == "PersonX helps PersonY oReact"
    assert comet.write("to thank Mara", cast) == " to thank PersonX"
    assert comet.read(" to x-ray person y for PersonZ", cast) == "to x-ray Theo for someone"


@pytest.mark.parametrize(
    ("relation", "tails", "kept"),
    [
        ("xWant", ["None."], []),
        ("xWant", ["to go", "to go.", "to, go", "to stay"], ["to go", "to stay"]),
        ("oWant", ["to thank Theo", "to thank Mara"], ["to thank Mara"]),
        ("xWant", ["to thank Theo"], ["to thank Theo"]),
        ("xEffect", ["happiness", "gets wet"], ["gets wet"]),
        ("xReact", ["happiness"], ["happiness"]),
        ("xNeed", ["a bike", "none", "a car"], ["a bike"]),
    ],
)
def test_pruning_rules(relation, tails, kept):
    candidates = [Candidate(tail, -rank) for rank, tail in enumerate(tails)]
    assert [c.tail for c in prune(reversed(candidates), RELATIONS[relation], "Theo")] == kept


@pytest.mark.parametrize(
    ("relation", "tail", "claim"),
    [
        ("xIntent", "to win", "This is because Ana wanted to win."),
        ("xWant", "to win", "As a result, Ana wants to win."),
        ("xIntent", "had played before", "This is because Ana had played before."),
        ("xIntent", "didn't like it", "This is because Ana didn't like it."),
        ("xIntent", "it was fun", "This is because it was fun."),
        ("xIntent", "the shop was shut", "This is because the shop was shut."),
        ("xIntent", "a new bike", "This is because Ana wanted a new bike."),
        ("xEffect", "have a good time", "As a result, Ana will have a good time."),
        ("xEffect", "gets wet", "As a result, Ana then gets wet."),
        ("xEffect", "angry", "As a result, Ana will be angry."),
        ("xReact", "relieved", "As a result, Ana felt relieved."),
        ("xAttr", "has no friends", "Ana has no friends."),
        ("isBefore", "Ana sleeps", "Later, Ana sleeps."),
    ],
)
def test_the_judge_reads_grammatical_claims(relation, tail, claim):
    assert phrasing.claim(tail, RELATIONS[relation], "Ana") == claim
