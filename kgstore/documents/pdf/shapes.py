"""Words and boxes on a page. Lengths are points, and y runs down."""

from typing import NamedTuple

THIN = 2.5


class Style(NamedTuple):
    size: float
    bold: bool = False
    italic: bool = False
    mono: bool = False


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """Its baseline."""
    style: Style
    spaced: bool = True
    """False for the rest of a word whose font changed half-way."""
    at: int = 0
    """Its place in the page's text."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Entry(NamedTuple):
    """A form's field."""

    box: Box
    value: str
    name: str


def turned(box: tuple[float, ...], turn: int, mirrored: bool = False) -> Box:
    left, bottom, right, top = box
    for _ in range(turn):
        left, bottom, right, top = bottom, -right, top, -left
    return Box(-right, -top, -left, -bottom) if mirrored else Box(left, -top, right, -bottom)
