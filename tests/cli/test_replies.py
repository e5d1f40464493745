"""How replies are shown, and what `ask` passes on. A stand-in gives the replies."""

from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest
from click import testing
from kgstore.cli import ask
from lxml import html

from kgstore import Citation, Request

import outcomes
from conftest import cli
from outcomes import REPLIES


@pytest.fixture
def store(monkeypatch):
    """It gives its `replies` in turn, and keeps what it was `asked`."""

    def answer(question, *_, on_draft=None):
        fake.asked.append(question.question if isinstance(question, Request) else question)
        return fake.replies.pop(0)

    fake = SimpleNamespace(ask=answer, asked=[], replies=[])
    monkeypatch.setattr(ask, "open_store", lambda _: nullcontext(fake))
    return fake


@pytest.mark.parametrize("name", REPLIES)
def test_each_outcome_in_a_terminal_and_a_notebook(store, name):
    store.replies = [REPLIES[name]]
    outcomes.check(name, cli("ask", "Why?").stdout)
    outcomes.check(name, html.fromstring(REPLIES[name]._repr_html_()).text_content())


def test_the_layout_and_that_text_stays_text(store):
    odd = Citation("Red\x1b[2J.\nMore: x", "a\n.md", 3, 1, "\x9bA\nB")
    store.replies = [
        REPLIES["steps"],
        REPLIES["list"],
        replace(REPLIES["excerpt"], citations=[odd]),
    ]
    assert cli("ask", "Why?").stdout.splitlines() == [
        'Searched for "drain".',
        "1. Close valve V2.",
        "2. Run <b>pumpctl</b>.",
        '   new/care.md:5, "Draining"',
        "An older version says:",
        '   old/care.md:5, "Draining"',
        "      1. Close valve V1.",
        "More: kgstore explain id",
    ]
    assert cli("ask", "Why?").stdout.splitlines()[3] == "      Visitors need none."
    assert cli("ask", "Why?").stdout.splitlines()[1:4] == [
        r'   a\n.md, p. 3, "\x9bA B"',
        r"      Red\x1b[2J.",
        "      More: x",
    ]


def test_a_terminal_gets_a_conversation_and_a_pipe_does_not(store, monkeypatch):
    store.replies = [REPLIES[name] for name in ("none", "none", "span", "excerpt", "none", "none")]
    cli("ask", input="One?\nTwo?\n")
    assert [question.turns for question in store.asked] == [(), ()]

    monkeypatch.setattr(testing._NamedTextIOWrapper, "isatty", lambda self: self.name == "<stdin>")
    typed = f"One?\n\n{'x' * 4001}\nTwo?\nThree?\nFour?\n"
    result = cli("ask", "--source", "*.md", "--where", "Team=ops", input=typed)
    assert "the limit is 4,000" in result.stderr and result.stdout.startswith("Mira Okafor")
    assert store.asked[-1].turns == (
        ("user", "One?"),
        ("assistant", "Mira Okafor"),
        ("user", "Two?"),
        ("assistant", "You get 28 days."),
        ("user", "Three?"),
    )
    assert {str(question.filters) for question in store.asked[2:]} == {"source *.md, team=ops"}
    assert cli("ask", input="exit\nOne?\n").stdout == ""


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["ask", "Why?", "--where", "ops"], "team=ops"),
        (["search", "Why?", "--since", "03/04/2025"], "no sure date"),
        (["eval", "-", "--task", "open", "--until", "soon"], "no sure date"),
        (["eval", "-", "--source", "a.md"], "are for open questions"),
    ],
)
def test_a_bad_filter_is_refused_before_the_store_is_opened(store, arguments, advice):
    assert advice in cli(*arguments, status=2).stderr
