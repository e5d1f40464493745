"""Storing entities.

An entity is no more than the edges that lead to it. It counts their spellings and types, so that a
change costs what it changes, and the same edges give the same entity in whatever order they came.
A new edge leads to the entity of its own form, and marks its name for store/names.py to settle.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from kgstore.core.keys import content_key
from kgstore.language.forms import FIRM, form_of, forms_to_try, is_acronym
from kgstore.language.glossary import Glossary
from kgstore.language.matching import blocks, is_scoped
from kgstore.store.database import Database, Row, Transaction
from kgstore.store.tuples import restate
from kgstore.values.entities import (
    EVERYDAY_ACRONYMS,
    LABELS,
    ORGANISATION,
    OTHER,
    PRODUCT,
    TYPES,
    Correction,
    Link,
    Mention,
    ballot,
    pooled,
)


class Home(NamedTuple):
    """The corpus that an entity belongs to."""

    corpus: str
    backend: str

    @property
    def corpus_key(self) -> str:
        return content_key("corpus", *self)

    def key(self, form: str) -> str:
        return content_key("entity", *self, form)

    def name_key(self, text: str) -> str:
        """Not hashed, since names are also looked up by their beginnings."""
        return f"{self.corpus_key} {text}"


def read_glossary(database: Database | Transaction, home: Home) -> Glossary:
    rows = database.read("entities/glossary", key=home.corpus_key)
    return _glossary(rows[0]["rows"] if rows else "[]")


@lru_cache(maxsize=8)
def _glossary(rows: str) -> Glossary:
    return Glossary(Correction(**row) for row in json.loads(rows))


def add_links(transaction: Transaction, home: Home, links: Sequence[Link]) -> None:
    glossary = read_glossary(transaction, home)
    _mark(transaction, home, glossary, links)
    change(transaction, home, glossary, added=links)


def remove_links(
    transaction: Transaction, passages: Collection[str], sentences: Collection[str] = ()
) -> None:
    """Take away all that these passages and sentences say about entities."""
    by_home: dict[Home, list[Link]] = defaultdict(list)
    for row in transaction.run("write/unlink", passages=list(passages), sentences=list(sentences)):
        by_home[Home(row["corpus"], row["backend"])].append(link_of(row))
    for home, links in by_home.items():
        glossary = read_glossary(transaction, home)
        _mark(transaction, home, glossary, links)
        change(transaction, home, glossary, removed=links)


def unsettle(
    transaction: Transaction, home: Home, forms: Iterable[str], if_known: Iterable[str] = ()
) -> None:
    rows = [
        {"kg_key": home.name_key(form), "form": form, "entity": home.key(form), **home._asdict()}
        | {block: home.name_key(text) for block, text in blocks(form).items()}
        for form in sorted(forms)
    ]
    transaction.run(
        "entities/unsettle",
        rows=rows,
        known=list(map(home.name_key, if_known)),
        corpus=home.corpus_key,
    )


def _mark(transaction: Transaction, home: Home, glossary: Glossary, links: Sequence[Link]) -> None:
    """A plain term has no Name, unless it is also written as one, or the user has corrected it."""
    mentions = [link.mention for link in links]
    forms = {mention.form for mention in mentions}
    named = {m.form for m in mentions if m.is_proper or m.short or is_scoped(m.form)}
    named |= {m.defines for m in mentions if m.defines} | (forms & glossary.forms)
    if links:
        unsettle(transaction, home, named, forms - named)


def change(
    transaction: Transaction,
    home: Home,
    glossary: Glossary,
    added: Sequence[Link] = (),
    removed: Sequence[Link] = (),
    touched: Iterable[str] = (),
) -> None:
    """Create the `added` edges, and account for them and for the `removed`, which are gone.
    The entities of the `touched` forms are described again too."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter, {form: Counter() for form in touched})
    votes: dict[str, Counter[str | None]] = defaultdict(Counter)
    naming: Counter[tuple[str, str]] = Counter()
    for links, sign in ((added, 1), (removed, -1)):
        for link in (link for link in links if not is_scoped(link.entity)):
            is_mention = link.mention.stands_for is None
            spellings[link.entity][link.mention.text] += sign * is_mention
            # An acronym's letters say little of what it stands for.
            votes[link.entity][link.mention.type] += sign * (
                not (link.target and is_acronym(link.mention.form))
                or link.mention.form in EVERYDAY_ACRONYMS
            )
            if link.term and is_mention:
                naming[link.term, link.entity] += sign
    keys = {form: home.key(form) for form in spellings}
    for row in transaction.run("read/spellings", keys=list(keys.values())):
        spellings[row["form"]].update(dict(zip(row["aliases"], row["counts"], strict=True)))
        votes[row["form"]].update(dict(zip(TYPES, row["votes"] or (), strict=False)))

    entities = [_entity(keys[f], f, +spellings[f], ballot(votes[f]), glossary) for f in spellings]
    transaction.run("write/entities", rows=entities, **home._asdict())
    for query, is_mention in (("write/links", True), ("entities/refer", False)):
        own = [link for link in added if (link.mention.stands_for is None) == is_mention]
        ends = (keys.get(link.entity) or home.name_key(link.entity) for link in own)
        if rows := [
            (link.sentence, end, _properties(link)) for link, end in zip(own, ends, strict=True)
        ]:
            transaction.run(query, rows=rows)
    changes = [(term, keys[form], change) for (term, form), change in naming.items() if change]
    transaction.run("write/naming", rows=changes)
    if unused := [keys[form] for form, counts in spellings.items() if not +counts]:
        transaction.run("write/delete_entities", keys=unused)
    referring = {link.sentence or "" for link in (*added, *removed) if link.mention.stands_for}
    restate(transaction, referring)


def _entity(key: str, form: str, counts: Counter[str], votes: list[int], told: Glossary) -> Row:
    own, bracket, qualifier = form.partition(" (")

    def preference(spelling: str) -> tuple[bool, bool, bool, int, int, bool, str]:
        short, other = spelling.removesuffix("s").isupper(), form_of(spelling) != own
        return (
            other,
            " " not in spelling,
            short,
            -counts[spelling],
            len(spelling),
            spelling.isascii(),
            spelling,
        )

    aliases = sorted(counts)
    name = aliases[0] if len(aliases) == 1 else min(aliases, key=preference, default=own)
    forms = [form, *(map(form_of, aliases) if told.types else ())]
    kind = ORGANISATION if any(votes) and any(map(FIRM.fullmatch, aliases)) else pooled(votes)
    # "Symlink" opens a sentence now and then. Only products go by names in lower case.
    if (
        kind != PRODUCT
        and 2 * sum(counts[a] for a in aliases if a.isalpha() and a.islower()) > counts.total()
    ):
        kind = OTHER
    kind = next(filter(None, map(told.types.get, forms)), kind)
    return {
        "kg_key": key,
        "form": form,
        "name": told.spellings.get(form) or name + bracket + qualifier,
        "aliases": aliases,
        "counts": [counts[alias] for alias in aliases],
        "type": kind,
        "votes": votes if any(votes) else None,
        "labels": [LABELS[kind]] if kind in LABELS else [],
    }


def _properties(link: Link) -> Row:
    given = link.mention._asdict()
    form = given.pop("form")
    if link.target or is_acronym(form):
        given["short"] = given["short"] or (form if link.mention.stands_for is None else None)
    given |= {"passage": link.passage, "scope": link.scope, "term": link.term}
    given |= {
        "name": link.target and form,
        "reason": link.reason or (link.mention.short and "passage"),
    }
    return {name: value for name, value in given.items() if value is not None}


def link_of(row: Row) -> Link:
    """`row` has an edge's `properties`, its `sentence`, and the `form` of its end."""
    edge = row["properties"]
    form, is_moved = edge.get("name", row["form"]), "name" in edge
    mention = Mention(edge["text"], form, *map(edge.get, Mention._fields[2:]))
    return Link(
        edge["passage"],
        row["sentence"],
        mention._replace(short=None) if mention.short == form else mention,
        edge.get("scope", ""),
        edge.get("term"),
        row["form"] if is_moved else None,
        edge.get("reason") if is_moved else None,
        row.get("source") or "",
        row.get("element", ""),
    )


def named(database: Database | Transaction, home: Home, names: Sequence[str]) -> list[list[Row]]:
    """For each name as a user typed it, the entities that go by it, the most mentioned first."""
    found: list[list[Row]] = [[] for _ in names]
    forms = list(map(forms_to_try, names))
    for row in database.read("entities/named", names=forms, **home._asdict()):
        found[row["n"]].append(row["entity"])
    return found


def described(database: Database, keys: Sequence[str]) -> list[Row]:
    return database.read("entities/described", keys=list(keys))
