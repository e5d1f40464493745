"""Questions as colleagues type them, with the default models."""

import json
import re
from pathlib import Path

import pytest

from kgstore import BuildOptions, InputError, KGStore, Parts, Reasoning, Span

from conftest import snapshot, write_lines

pytest_plugins = ["elastic_server"]

CASES = Path(__file__).with_name("cases")
CARE = """\
# Pump care

## Draining

To drain the Velm pump:

1. Close valve {valve}.
2. Run `pumpctl drain --slow`.
3. Open the tap under the sump.

## Oil

The gearbox of the Velm pump holds {litres} litres of oil.
"""
GUESTS = [f"The {a} {b} desk, for anyone who works nearby" for a in "ABCDEF" for b in "uvwxyz"]
FILES = {
    "manual-2022/care.md": CARE.format(valve="V1", litres=3),
    "manual-2025/care.md": CARE.format(valve="V2", litres=5),
    "copies/leave.md": "# Leave\n\nStaff get 28 days of holiday a year.\n",
    "office/leave.md": "# Leave\n\nStaff get 28 days of holiday a year.\n",
    "office/parking.md": "---\nteam: facilities, security\n---\nA parking permit costs 40 euros.\n",
    "office/desks.md": "# Desks\n\nVisitors may book the following desks:\n\n"
    + "".join(f"- {desk}\n" for desk in GUESTS),
    "office/depots.md": "# Depots\n\nOur depots are described below.\n\n"
    "## Kemi\n\nIt opens at six.\n\n## Rauma\n\nIt has a crane.\n",
    "office/claims.md": "# Claims\n\nWe do not pay speeding fines. Claims are paid monthly.\n",
    "office/jobs.md": "A career here begins with a trial.\n",
    "minutes.md": "# Minutes\n\n## 2024-02-05\n\nThe board approved the new logo.\n\n"
    "## 2024-09-02\n\nThe board rejected the merger with Tessel.\n",
}


@pytest.fixture
def team(database, tmp_path):
    for name, text in FILES.items():
        (file := tmp_path / "team" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    with KGStore() as store:
        yield store, tmp_path / "team"


def seen(reply):
    return " ".join([reply.answer or "", *(citation.quote for citation in reply.citations)])


def test_the_asking_cases(database):
    cases = [json.loads(line) for line in (CASES / "asking.jsonl").read_text().splitlines()]
    failed = {}
    with KGStore() as store:
        store.add_to_corpus({CASES / name for case in cases for name in case["files"]})
        for case in cases:
            reply = store.ask(case["question"], source=case["files"])
            if case["kind"] == "non-english-question":
                assert (reply.outcome, reply.citations) == ("none", ()) and "English" in reply.note
                continue
            # A comparison's quotes name both things, so only its answer can show that it is right.
            is_choice = case["kind"] in ("comparison-units", "lookalike-names")
            shown = ((reply.answer or "") if is_choice else seen(reply)).lower()
            right = any(text in shown for text in case["answer_contains"])
            if not right or any(t in (reply.answer or "").lower() for t in case["answer_must_not"]):
                failed[case["question"]] = seen(reply)
    assert failed == {}


def test_each_grain_of_reply(database, team):
    store, folder = team
    store.add_to_corpus([folder])

    steps = store.ask("how do i drian the velm pump")
    assert (steps.outcome, steps.corrected) == ("steps", {"drian": "drain"})
    assert steps.items[:2] == ("Close valve V2.", "Run pumpctl drain --slow.")
    assert [(c.source, c.quote) for c in steps.older] == [
        ("team/manual-2022/care.md", "1. Close valve V1.")
    ]
    oil = "How many litres of oil does the Velm pump's gearbox hold"
    assert "5" in store.ask(oil).answer and "3" in store.ask(f"{oil} in the 2022 manual").best_guess
    assert "3" in store.ask("What does care.md say of oil", source="manual-2022").citations[0].quote

    desks = store.ask("which desks can visitors book")
    assert (desks.outcome, desks.items) == ("list", tuple(GUESTS))
    assert len({citation.line for citation in desks.citations}) > 1  # it spans passages
    assert store.ask("what desk can a visitor book").items == desks.items
    assert store.ask("how many desks can visitors book").best_guess == str(len(GUESTS))
    assert store.ask("What are our depots?").best_guess == "- Kemi\n- Rauma"
    assert store.ask("when was the merger rejected").best_guess == "2024-09-02"

    holiday = store.search("holiday days").passages
    assert [hit.text for hit in holiday].count("Staff get 28 days of holiday a year.") == 1
    near = store.ask("Can I use a parking permit for a Segway?")
    assert (near.outcome, near.answer, near.paths, near.missing) == (
        "excerpt",
        None,
        (),
        ("Segway",),
    )
    assert "40 euros" in seen(near)
    far = store.ask("What is the capital of Australia?")
    assert (far.outcome, far.answer, far.citations) == ("none", None, ())

    for unsaid in (
        "do we get paid holiday for jury duty",
        "Do we pay for jury duty?",
        "Do we pay speeding fines, and how are claims paid?",
    ):
        assert store.ask(unsaid).outcome == "excerpt", unsaid
    glued = store.search("what did the board do in FY2024 or FY2031 for each carer")
    assert glued.corrected == {"FY2024": "FY 2024"}

    history = [{"role": "user", "text": "what is the parking permit for"}]
    assert "40 euros" in store.ask("how much does it cost", history=history).best_guess
    assert "28 days" in seen(store.ask("how much holiday do staff get", history=history))
    assert (
        store.ask("how much does it cost").id
        != store.ask("how much does it cost", history=history).id
    )

    assert store.remove_from_corpus([folder / "office/parking.md"], erase=True).graphs >= 2
    store.remove_from_corpus([folder / "manual-2022"])
    assert not re.search("40 euros|V1", str(snapshot(database)))
    assert store.explain(steps.id).result.answer == "1"


def test_filters_apply_before_ranking_on_each_back_end(backend, team, tmp_path):
    _, folder = team
    records = [
        {"id": "a", "text": "The board bought a van.", "date": "2023-04-01", "team": "Fleet"},
        {"id": "b", "text": "The board sold a van.", "team": "fleets"},
    ]
    with KGStore() as store:
        store.add_to_corpus([folder, write_lines(tmp_path / "log (1).jsonl", records)])

        def found(**filters):
            hits = store.search("What did the board do?", top=20, **filters).passages
            return {hit.record or hit.heading.rpartition(" > ")[2] or hit.source for hit in hits}

        assert found(source="MANUAL-2022") == found(source="*2/care.*") == {"Draining", "Oil"}
        assert found(source="log (1).jsonl") == {"a", "b"}
        assert found(where={"Team": "fleet"}) == {"a"}
        assert found(where={"team": "security"}) == {"team/office/parking.md"}
        assert found(since="2023", until="June 2024") == {"a", "2024-02-05"}
        for nothing in ({"source": "are.md"}, {"where": {"team": ".*"}}, {"since": "2030"}):
            reply = store.ask("What did the board do?", **nothing)
            assert reply.outcome == "none" and "No document matches" in reply.note
        with pytest.raises(InputError, match="2025-03-14"):
            store.ask("What did the board do?", since="03/04/2025")
        assert store.ask("how do i drian the velm pump").older


def test_a_caller_can_replace_each_part(team):
    store, folder = team
    store.add_to_corpus([folder])
    rows = store.query("MATCH (p:Passage) RETURN p.heading AS heading, p.kg_key AS key")
    keys = {row["heading"].rpartition(" > ")[2]: row["key"] for row in rows}
    parts = Parts(
        name="mine",
        find=lambda _: [keys["Kemi"]],
        walk=lambda _: [keys["Rauma"]],
        rerank=lambda _, texts: [20.0 * ("crane" in text) for text in texts],
        read=lambda _, text: [Span(at := text.find("crane"), at + 5, 20, 20)] * ("crane" in text),
    )
    with KGStore(BuildOptions(parts=parts)) as mine:
        reply = mine.ask("What is there?")
        assert [hit.text for hit in reply.passages[:2]] == ["It has a crane.", "It opens at six."]
        assert reply.best_guess == "crane"
        direct = mine.ask("What is there?", Reasoning(method="direct"))
        assert [hit.text for hit in direct.passages] == ["It opens at six."]


def test_a_list_is_no_answer_to_a_word_that_only_shares_its_stem(team, tmp_path):
    store, _ = team
    (file := tmp_path / "pay.md").write_text(
        "# Pay\n\nEach month, you will see a payroll deduction for health insurance:\n\n"
        "- One adult: $80\n- Two adults: $150\n- A family: $210\n"
    )
    store.add_to_corpus([file])
    assert store.ask("payroll deductions").outcome == "list"
    assert store.ask("deductible").answer is None
