"""Questions typed one after another, each asked with those before it."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress

from kgstore import InputError, OpenQuestion, Reply
from kgstore.core import limits
from kgstore.values.asking import ASSISTANT, USER, Setting, Turn
from kgstore.values.filters import Narrowing

from .output import message

_TURNS_KEPT = 20


def converse(ask: Callable[[OpenQuestion], Reply], filters: Narrowing) -> None:
    message("Ask a question, and follow it up if you like. Ctrl-D or `exit` ends.")
    turns = deque[Turn](maxlen=_TURNS_KEPT)
    for line in _typed():
        setting: Setting = {**filters, "history": tuple(turns)}
        try:
            question = OpenQuestion(question=line, **setting)
        except InputError as error:
            message(f"Error: {error}")
            continue
        reply = ask(question)
        turns.append(Turn(USER, question.question))
        if said := reply.answer or " ".join(cited.quote for cited in reply.citations):
            turns.append(Turn(ASSISTANT, said[: limits.TURN_CHARACTERS]))


def _typed() -> Iterator[str]:
    if on_screen := sys.stdout.isatty():  # a prompt would end up among redirected results
        with suppress(ImportError):
            import readline  # noqa: F401 (it gives `input` its editing keys)
    while True:
        try:
            line = input("> " if on_screen else "").strip()
        except (EOFError, KeyboardInterrupt):
            message("")
            return
        if line.lower() in ("exit", "quit"):
            return
        if line:
            yield line
