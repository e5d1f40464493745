"""The documents, versions and dates that a question names."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log

from kgstore.asking.wording import WORD
from kgstore.corpus.walking import Walker
from kgstore.documents.formats import FORMATS
from kgstore.language.dates import dates_in
from kgstore.language.forms import is_ordinary
from kgstore.language.words import stems
from kgstore.store import walk as queries
from kgstore.store.database import Row
from kgstore.values.filters import Filters
from kgstore.values.walk import Focus

_SUFFIXES = "|".join(re.escape(suffix) for suffix in (*FORMATS, ".txt", ".jsonl"))
_FILE = re.compile(rf"(?:\b(?:in|from|of|per|according to) )?([\w%./-]+(?:{_SUFFIXES}))\b", re.I)
_VERSION = re.compile(r"(?<![\w.])(?:v(?:ersion)? ?(\d+(?:\.\d+)*)|(\d+(?:\.\d+)+))", re.IGNORECASE)
_CLAUSE_END = re.compile(r"(?<=[;.?!])\s+(?=\w)")
_OPENING_COUNTS, _ORDINARY_COUNTS = 0.7, 0.2
_OUTRIGHT = 7
"""How many times it counts when a clause does nothing but name it."""
_FAINT = 0.05


def narrowed(question: str, filters: Filters, walker: Walker) -> tuple[str, Focus]:
    """The question without what only names a document, and where it looks."""
    names = [w for w in WORD.findall(question)[1:] if not w.islower() or not is_ordinary(w)]
    proper = set(stems(" ".join(names)))
    documents = queries.named_documents(
        walker.database, walker.corpus, set(stems(question)), proper
    )
    for file in _FILE.finditer(question):
        ending = f"/{file[1].lower()}"
        if not filters.source and any(
            f"/{d['source'].lower()}".endswith(ending) for d in documents
        ):
            filters = filters._replace(source=(file[1],))
            rest = re.sub(r" +(?=[ ?,])", "", question.replace(file[0], "")).strip(" ,")
            question = rest if stems(rest) else question
    dates = [dated.date for dated in dates_in(question)]
    versions = [found[1] or found[2] for found in _VERSION.finditer(question)]
    named, stale = (
        _named(documents, walker.corpus.files, proper),
        _stale(documents, versions, dates),
    )
    whole = question
    if named:
        best = next(d for d in documents if d["key"] == max(named, key=lambda key: named[key]))
        question = _without_naming(question, {w.strip() for w in best["name"] + best["opening"]})
    weight = 1 if question == whole else _OUTRIGHT
    standing = {k: (weight * named.get(k, 0.0), float(k in stale)) for k in named.keys() | stale}
    return question, Focus(filters, standing, dates)


def _named(documents: Sequence[Row], files: int, proper: set[str]) -> dict[str, float]:
    """From 0 to 1. A word that few documents have in their name or opening counts most."""
    holders = Counter(word for d in documents for word in {*d["name"], *d["opening"]})
    rarity = {
        word: log(files / count) ** 2 * (1 if word.strip() in proper else _ORDINARY_COUNTS)
        for word, count in holders.items()
    }
    scores = {
        d["key"]: sum(
            rarity[word] * (1 if word in d["name"] else _OPENING_COUNTS)
            for word in sorted({*d["name"], *d["opening"]})
        )
        for d in documents
    }
    best = max(1e-9, log(files) ** 2 / 2, *scores.values())
    return {key: score / best for key, score in scores.items() if score > _FAINT * best}


def _stale(documents: Sequence[Row], versions: Sequence[str], dates: Sequence[str]) -> set[str]:
    """Of a text's versions, all but those that are asked for; or if none is, all but the newest."""
    by_key = {document["key"]: document for document in documents}
    superseded = {key for document in documents for key in document["older"]}
    stale: set[str] = set()
    for newest in sorted(by_key.keys() - superseded):
        chain = [newest]
        for key in chain:
            chain += [
                older for older in by_key[key]["older"] if older in by_key and older not in chain
            ]
        meant = {key for key in chain if _is_asked_for(by_key[key], versions, dates)}
        stale |= set(chain) - (meant or {newest})
    return stale


def _is_asked_for(document: Row, versions: Sequence[str], dates: Sequence[str]) -> bool:
    own, date = f"{document['version']}.", document["date"] or "none"
    return any(own.startswith(f"{v}.") or f"{v}.".startswith(own) for v in versions) or any(
        date.startswith(asked) or asked.startswith(date) for asked in dates
    )


def _without_naming(question: str, naming: set[str]) -> str:
    """In "Take the Harn lease; when does it end?", the first part would find the preamble."""
    *before, last = _CLAUSE_END.split(question)
    if not before or not last.endswith("?") or not stems(last):
        return question
    kept = [
        c for c in before if c.endswith("?") or 3 * len(naming & set(stems(c))) < len(set(stems(c)))
    ]
    return question if kept == before else " ".join([*kept, last[0].upper() + last[1:]])
