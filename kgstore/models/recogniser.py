"""The recogniser: which type of thing a proper name is.

It is one linear layer over the text encoder's vector of the name, and over the words in and around
it. The encoder reads each distinct name once, which costs a small part of tagging every word.
"""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from kgstore.language import english, vocabulary
from kgstore.models.encoder import TextEncoder
from kgstore.models.engines.engine import Floats
from kgstore.values.entities import ORGANISATION, OTHER, TYPES

WEIGHTS = Path(__file__).parent / "weights" / "types" / "types.safetensors"
BUCKETS = 2**13
_TOKEN = re.compile(r"['’]s\b|\w+|[^\w\s]")
_NEAR = 60
_SURE = dict(zip(TYPES, (0.55, 0.6, 0.68, 0.45, 0.0), strict=True))
"""The probability that a type needs. A stray in a list of places does more harm than a gap."""
_SURE_OF_ACRONYM = 0.85


def types_of(encoder: TextEncoder, names: Sequence[tuple[str, str]]) -> list[str]:
    """Each is a name and a text that holds it."""
    weights = _weights()
    meanings = encoder.encode([name for name, _ in names]) @ weights["meaning"] if names else ()
    found = []
    for (name, text), meaning in zip(names, meanings, strict=True):
        odds = np.exp(meaning + weights["words"][features(name, text)].sum(0))
        kind = TYPES[int(odds.argmax())]
        needed = _SURE_OF_ACRONYM if name.isupper() and kind == ORGANISATION else _SURE[kind]
        found.append(kind if odds.max() >= needed * odds.sum() else OTHER)
    return found


def features(name: str, text: str) -> list[int]:
    found = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
    start, end = found.span() if found else (0, len(text))
    *_, third, second, before = ["^"] * 3 + _tokens(text[max(0, start - _NEAR) : start])
    after, later, *_ = _tokens(text[end : end + _NEAR]) + ["$"] * 2
    words, known = name.lower().split(), "".join(map(_known, name.split()[:4]))
    named = {
        "bias": "",
        "before": before,
        "second": second,
        "third": third,
        "two before": f"{second} {before}",
        "after": after,
        "later": later,
        "two after": f"{after} {later}",
        "first": words[0],
        "last": words[-1] if len(words) > 1 else "",
        "ending": words[-1][-3:],
        "shape": _shape(name),
        "known": known,
        "known after": f"{known} {before}",
        "ordinary": f"{set(known) == {'w'}} {min(len(words), 3)} {_kind(name.split()[-1])}",
        "given": name.split()[0] in vocabulary.GIVEN_NAMES,
        "humps": bool(re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}", name)) and len(words) == 1,
    }
    return [zlib.crc32(f"{key}={value}".encode()) % BUCKETS for key, value in named.items()]


@cache
def _weights() -> dict[str, Floats]:
    return {name: rows.astype(np.float32) for name, rows in load_file(WEIGHTS).items()}


def _tokens(text: str) -> list[str]:
    return ["0" if t[0].isdigit() else t.replace("’", "'") for t in _TOKEN.findall(text.lower())]


def _known(word: str) -> str:
    """An ordinary word, a name that the dictionary has, or neither."""
    return "w" if english.lemmas(word) else "n" if english.is_known(word) else "?"


def _kind(word: str) -> str:
    if word.lower().strip(".") in vocabulary.LEGAL_FORMS:
        return "firm"
    return "kind" if word.title() in vocabulary.KINDS else ""


def _shape(name: str) -> str:
    letters = (
        "X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in name
    )
    return re.sub(r"(X)X+|(.)\2+", lambda run: run[1] * 2 if run[1] else run[2], "".join(letters))[
        :12
    ]
