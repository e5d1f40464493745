"""What a superseded version says in place of a sentence."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from kgstore.asking.library import Library
from kgstore.language import english
from kgstore.language.words import stems
from kgstore.store import walk as queries
from kgstore.values.asking import Hop
from kgstore.values.documents import StoredPassage

_ALIKE = 0.6
_COUNTED = english.words("no not one two three four five six seven eight nine ten eleven twelve")


def older_wordings(keys: Iterable[str], library: Library) -> dict[str, Hop]:
    """By the key of each sentence of these passages that has another value there: a number, a name
    or a flag that is not the same. One that was only reworded is of no interest."""
    pairs = queries.older_passages(library.walker.database, keys)
    library.excerpts(pairs.values())
    found: dict[str, Hop] = {}
    for keys_of_pair in pairs.items():
        newer, older = (excerpt.passage for excerpt in library.excerpts(keys_of_pair))
        found |= _changed(newer, older)
    return found


def _changed(newer: StoredPassage, older: StoredPassage) -> dict[str, Hop]:
    kept = {sentence.text for sentence in newer.sentences}
    gone = [(s, stems(s.text)) for s in older.sentences if s.text not in kept]
    was = {sentence.text for sentence in older.sentences}
    changed = {}
    for sentence in (s for s in newer.sentences if gone and s.text not in was):
        words = stems(sentence.text)
        likeness, nearest = max((SequenceMatcher(None, words, own).ratio(), s) for s, own in gone)
        if likeness >= _ALIKE and _values(nearest.text) - _values(sentence.text):
            changed[sentence.key] = Hop(older, nearest)
    return changed


def _values(text: str) -> set[str]:
    words = (word.strip(".,;:()") for word in text.split()[1:])
    return {w for w in words if w and (not w.isalpha() or not w.islower() or w in _COUNTED)}
