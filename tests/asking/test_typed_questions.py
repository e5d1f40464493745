"""From what is typed to what is searched for. No model runs."""

import pytest

from kgstore import InputError, OpenQuestion
from kgstore.asking import wording
from kgstore.asking.follow_ups import carried_over
from kgstore.language.words import spaced, stems
from kgstore.values.asking import Turn


@pytest.mark.parametrize(
    ("typed", "tidied"),
    [
        ("whats the most i can carry over", "What is the most I can carry over?"),
        ("why cant i use -i or a.i", "Why can't I use -i or a.i?"),
        ("WHO BUILT IT", "Who built it?"),
        ("parking permit?", "parking permit"),
    ],
)
def test_case_and_marks(typed, tidied):
    assert wording.tidied(typed) == tidied


def test_names_get_the_corpuss_capitals():
    texts = ["It was built by Harn Works, and it works.", "We met Mira at the Depot, a depot."]
    assert (
        wording.recased("Did mira see harn at the depot?", texts)
        == "Did Mira see Harn at the depot?"
    )


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("How do I drain it?", wording.PROCEDURE),
        ("Which depots have a crane?", wording.ITEMS),
        ("Which depot has cranes?", wording.FACT),
        ("Which pumpctl flag limits the flow?", wording.FACT),
        ("How many depots are there?", wording.COUNT),
        ("Why are the taps red?", wording.REASON),
        ("E417", wording.KEYWORDS),
    ],
)
def test_the_kind_of_reply_that_is_wanted(question, kind):
    assert wording.kind_of(question) == kind


@pytest.mark.parametrize(
    ("question", "carried"),
    [
        ("Where are they based?", "built Velm pump Harn Works"),
        ("And the Orla?", "built Velm pump Harn Works"),
        ("When?", "built Velm pump Harn Works"),
        ("gym membership", ""),
        ("Is it ok to work from home?", ""),
        ("If my backup stops, does it resume?", ""),
    ],
)
def test_only_a_follow_up_takes_over_the_last_topic(question, carried):
    turns = [Turn("user", "What is a sump?"), Turn("user", "Who built the Velm pump?")]
    assert carried_over(question, [*turns, Turn("assistant", "Harn Works")]) == carried


def test_camel_case_is_matched_by_its_parts():
    assert spaced("KubeAPIDown etcdNoLeader McKay iOS") == "Kube API Down etcd No Leader McKay iOS"
    assert set(stems("too many pods")) < set(stems("KubeletTooManyPods"))


def test_history_and_filters_are_part_of_a_questions_key():
    said = [{"role": "user", "text": "x"}]
    settings = [{}, {"history": said}, {"source": "a"}, {"where": {"a": "b"}}, {"since": "2020"}]
    assert len({OpenQuestion(question="Why?", id="1", **each).key for each in settings}) == 5
    for bad in ("x", ["x"], [{"role": "system", "text": "x"}], [{"role": "user"}]):
        with pytest.raises(InputError):
            OpenQuestion(question="Why?", history=bad)
