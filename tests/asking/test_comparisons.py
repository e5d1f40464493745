import pytest

from kgstore.asking import answers, comparisons
from kgstore.asking.library import Chain
from kgstore.extraction.question_names import masked
from kgstore.values.asking import Hop
from kgstore.values.documents import Sentence, StoredPassage


class Marking:
    """A library that gives each thing's sentence, and marks what stands between its bars."""

    judge = None

    def __init__(self, velm, orla):
        self.sentences = {"velm": velm, "orla": orla}

    def further(self, chain, step):
        (name,) = (name for name in self.sentences if name in chain.answer.lower())
        marked = (
            self.sentences[name] if "|" in self.sentences[name] else f"|{self.sentences[name]}|"
        )
        before, span, after = marked.split("|")
        text = before + span + after
        answer = text[slice(*answers.whole(step, text, len(before), len(before + span)))]
        sentence = Sentence(name, text, "", 1)
        hop = Hop(StoredPassage(name, 0, f"{name} pump", "", None, None, (sentence,)), sentence)
        return [Chain(answer, (hop,), {"stranger": 0.0}, 1.0, 0.0)]


def compared(question, velm, orla):
    asked, library = masked(question), Marking(velm, orla)
    pair = comparisons.pair_in(asked, "or")
    found = (
        comparisons.ordering(asked, pair, library) if pair else comparisons.likeness(asked, library)
    )
    return found[0].answer if found else None


@pytest.mark.parametrize(
    ("asked", "winner", "loser"),
    [
        ("is heavier", "It weighs |2| kg.", "It weighs |900| g."),
        ("is heavier", "3 stone", "15 kilograms"),
        ("is colder", "It is −|40| °C.", "It is |5| °C."),
        ("has the higher temperature", "30 °C", "80 degrees Fahrenheit"),
        ("has more users", "It has |1.2| million.", "900,000"),
        ("has more members", "six", "4 members"),
        ("had more visitors last year", "2,000", "1,500"),
        ("has the larger area", "2 square miles", "4 km2"),
        ("is less expensive", "$900k", "1.2 million dollars"),
        ("has the lower result", "$(310) thousand", "$120 thousand"),
        ("is faster", "50 s", "2 minutes"),
        ("is faster", "70 mph", "100 km/h"),
        ("opened first", "20 September 2021", "On 3 Dec |2021|."),
        ("opened later", "2021-12-03", "Sept. 2021"),
        ("was founded first", "In |753| BC.", "In |44| BC."),
        ("was founded first", "384–322 BC", "AD 105"),
        ("was built first", "c. 1450", "12 May 1502"),
        ("was built first", "2 April 742", "5 June 742"),
    ],
)
def test_things_are_ordered(asked, winner, loser):
    question = f"Which {asked}, Velm or Orla?"
    assert [compared(question, winner, loser), compared(question, loser, winner)] == [
        "Velm",
        "Orla",
    ]


@pytest.mark.parametrize(
    ("asked", "one", "other"),
    [
        ("is cheaper", "$5", "€9"),
        ("is cheaper", "500 kronor", "40 pesos"),
        ("is larger", "5 m", "9 kg"),
        ("is larger", "5 MB", "9%"),
        ("is heavier", "2 kg", "900"),
        ("is heavier", "2 kg", "2,000 g"),
        ("is heavier", "|2|–4 kg", "3 kg"),
        ("is longer", "|1 h| 30 min", "80 min"),
        ("opened first", "2019", "May 2019"),
        ("opened first", "03/04/2019", "20 March 2019"),
    ],
)
def test_what_cannot_be_compared_is_not(asked, one, other):
    assert compared(f"Which {asked}, Velm or Orla?", one, other) is None


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("which is heavier, velm or orla", "velm"),
        ("which is lighter velm or orla", "orla"),
        ("which is heavier the velm pump or the orla pump", "the velm pump"),
        ("which is heavier velm pump or orla pump", "velm pump"),
        ("is velm or orla heavier", "velm"),
        ("between velm and orla, which weighs less", "orla"),
        ("Is the Velm pump heavier than the Orla pump?", "yes"),
        ("does velm weigh less than orla", "no"),
        ("is the velm pump heavier than the orla valve", None),
    ],
)
def test_capitals_and_punctuation_make_no_difference(question, answer):
    assert compared(question, "2 kg", "900 g") == answer


@pytest.mark.parametrize(
    ("aspect", "one", "other", "answer"),
    [
        ("country", "Austria", "Australia", None),
        ("country", "Niger", "Nigeria", None),
        ("country", "Sudan", "South Sudan", None),
        ("country", "Austria", "Peru", "no"),
        ("city", "Ghent", "Ghent, Belgium", "yes"),
        ("year", "3 May 1901", "1901", "yes"),
        ("weight", "2 kg", "2,000 g", "yes"),
        ("weight", "1.5 kg", "15 kg", "no"),
        ("price", "$5", "€5", None),
    ],
)
def test_likeness_without_a_judge(aspect, one, other, answer):
    assert compared(f"do velm pump and orla pump have the same {aspect}", one, other) == answer


@pytest.mark.parametrize(
    ("marked", "answer"),
    [
        ("It fell to -|18| °C at night.", "-18 °C"),
        ("It cost US$|1|,200.50 million then.", "US$1,200.50 million"),
        ("It moves |40| l/s at most.", "40 l/s"),
        ("It takes 2–|3| days.", "2–3 days"),
        ("It had |12| in stock.", "12"),
        ("It ran |1901|-1980.", "1901"),
        ("It opens at |10|:30.", "10:30"),
        ("It is |self|-priming.", "self-priming"),
        ("Ask |Harn Works (the| maker) first.", "Harn Works (the maker)"),
        ("Ask Harn (the |maker) first|.", "(the maker) first"),
        ("Ask Harn (of |Ghent|) first.", "Ghent"),
    ],
)
def test_a_span_is_never_cut(marked, answer):
    before, span, after = marked.split("|")
    text = before + span + after
    assert text[slice(*answers.whole("What?", text, len(before), len(before + span)))] == answer


def test_different_figures_are_different_answers():
    assert len({answers.form_of(text) for text in ("-5", "5", "1.5 kg", "15 kg")}) == 4
    assert answers.form_of("$1.2 million") == answers.form_of("$1,200,000")
