"""Mentions of entities as plain values."""

from typing import NamedTuple

EVERYDAY_ACRONYMS = {
    "US": "united state",
    "USA": "united state",
    "UK": "united kingdom",
    "UN": "united nation",
    "EU": "european union",
}
"""The forms that these stand for where no text says otherwise."""


class Mention(NamedTuple):
    text: str
    """The spelling: "Dr. Mira Okafor"."""
    form: str
    """What the spellings of its entity share: "mira okafor"."""
    score: float
    """In a sentence, how surely it is a name. Of a passage, how surely that is about it."""
    short: str | None = None
    """The spelling's own form, if it is short for a longer name: a surname, or an acronym."""
    defines: str | None = None
    """The acronym that the sentence defines as this name."""

    @property
    def is_acronym(self) -> bool:
        """What it stands for depends on the corpus's definitions."""
        return self.short == self.form
