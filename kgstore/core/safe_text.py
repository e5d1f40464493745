"""Keeping users' text as text, in terminals and spreadsheets."""

import json
import re

# Control characters but the newline, those that change the direction of text, and non-characters.
_UNSAFE = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
)


def visible(text: str) -> str:
    """With control characters spelt out, as in \\x1b."""
    return _UNSAFE.sub(_spelt, text)


def visible_name(name: str) -> str:
    """The same for a file's name, which has no use for a line break either."""
    return re.sub("[\n\u2028\u2029]", _spelt, visible(name))


def _spelt(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()


def csv_cell(value: object) -> object:
    """Numbers stay numbers. Text that a spreadsheet would run as a formula gets a leading '."""
    if value is None or isinstance(value, int | float):
        return value
    text = visible(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
