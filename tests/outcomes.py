"""A reply of each outcome, and the words that every way of showing it must have, in order."""

from dataclasses import replace

from kgstore import Citation, Path, Reply, Step

GUESS = "Melbourne"
NONE = Reply("id", "A question?", (), (), None, 0.9, (), best_guess=GUESS)
_STEPS = "1. Close valve V2.\n2. Run <b>pumpctl</b>."
_FACT = "Mira Okafor chairs Harn Works."
_LINK = "Mira Okafor → chairs → Harn Works"


def _cited(quote, source="new/care.md"):
    return (Citation(quote, source, None, 5, "Care > Draining"),)


def _sure(outcome, answer, quote, *links, **more):
    steps = (*(Step("link", link) for link in links), Step("sentence", quote, "new/care.md", 5))
    paths = (Path(answer, 1.0, {}, steps, 0.9),)
    return replace(
        NONE, outcome=outcome, answer=answer, paths=paths, citations=_cited(quote), **more
    )


REPLIES = {
    "span": _sure("span", "Mira Okafor", _FACT, _LINK, missing=(GUESS,)),
    "verdict": _sure("verdict", "yes", _FACT),
    "list": _sure("list", "- A hat\n- Boots", "Wear:\n- A hat\n- Boots\nVisitors need none."),
    "steps": _sure(
        "steps",
        _STEPS,
        f"To drain it:\n{_STEPS}",
        corrected={"drian": "drain"},
        older=_cited("1. Close valve V1.", "old/care.md"),
    ),
    "number": _sure("number", "262 kg", "Velm | 310 kg\nOrla | 48 kg", working="310 - 48 = 262"),
    "excerpt": replace(
        NONE, outcome="excerpt", citations=_cited("You get 28 days."), missing=("jury", "duty")
    ),
    "none": NONE,
    "note": replace(NONE, note="kgstore reads only English."),
}
SHOWN = {
    "span": ["Mira Okafor", "chairs", _FACT],
    "verdict": ["yes", _FACT],
    "list": ["- A hat\n- Boots", "new/care.md", "Draining"],
    "steps": ["Searched for", "drain", _STEPS, "Draining", "An older version says", "valve V1."],
    "number": ["262 kg", "310 - 48 = 262", "Orla | 48 kg"],
    "excerpt": ["No sure answer", "You get 28 days.", "never mention", "jury", "duty"],
    "none": ["Not found", "in the documents is on this topic"],
    "note": ["kgstore reads only English."],
}


def check(name, text):
    assert GUESS not in text and ("on this topic" in text) == (name == "none")
    for words in SHOWN[name]:
        assert words in text, text
        text = text.partition(words)[2]
