"""Limits on input, well above real use. docs/input.md lists them."""

from kgstore.core.errors import InputError

CONTEXT_CHARACTERS = 8_000
QUESTION_CHARACTERS = 4_000
CHOICE_CHARACTERS = 2_500
ID_CHARACTERS = 200
CHOICES = 26
LINE_CHARACTERS = 1_000_000
GRAPH_INFERENCES = 10_000
PASSAGES = 100
CORRECTIONS = 10_000
TURNS, TURN_CHARACTERS = 200, 20_000
FIELDS, FIELD_NAME_CHARACTERS, FIELD_CHARACTERS = 50, 60, 1_000


def check_text(name: str, text: object, limit: int) -> None:
    if not isinstance(text, str):
        raise InputError(f"the {name} must be text, not {type(text).__name__}")
    if len(text) > limit:
        raise InputError(
            f"the {name} has {len(text):,} characters, and the limit is {limit:,}. Shorten it."
        )
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"the {name} is not valid Unicode. Save it as UTF-8.") from None
