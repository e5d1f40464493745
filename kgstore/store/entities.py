"""Storing entities.

An entity is no more than the edges that lead to it. It counts their spellings, so that a change
costs what it changes, and the same edges give the same entity in whatever order they came.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from kgstore.core.keys import content_key
from kgstore.store.database import Row, Transaction
from kgstore.values.entities import EVERYDAY_ACRONYMS, Mention

_SHORTEST_SHARED_ACRONYM = 3  # two letters stand for too many things to be carried between files


class Home(NamedTuple):
    """The corpus that an entity belongs to."""

    corpus: str
    backend: str

    def key(self, form: str) -> str:
        return content_key("entity", *self, form)


class Link(NamedTuple):
    """A MENTIONS edge from a sentence, or with no sentence a DESCRIBES edge from the passage."""

    passage: str
    sentence: str | None
    mention: Mention
    scope: str
    """The document, or the JSON Lines record, within which an acronym has one meaning."""
    term: str | None = None
    """The key of a term of the sentence's tuples that is this mention."""


class _Definition(NamedTuple):
    form: str
    passage: str
    scope: str


def add_links(transaction: Transaction, home: Home, links: Sequence[Link]) -> None:
    acronyms = {link.mention.form for link in links if link.mention.is_acronym}
    known = _definitions(transaction, home, acronyms)
    for link in links:
        if acronym := link.mention.defines:
            known[acronym].add(_Definition(link.mention.form, link.passage, link.scope))
    resolved = [_resolved(link, known) if link.mention.is_acronym else link for link in links]
    _change(transaction, home, added=resolved)
    _settle(transaction, home, _defined_by(links))


def remove_links(
    transaction: Transaction, passages: Collection[str], sentences: Collection[str] = ()
) -> None:
    """Take away all that these passages and sentences say about entities."""
    by_home: dict[Home, list[Link]] = defaultdict(list)
    for row in transaction.run("write/unlink", passages=list(passages), sentences=list(sentences)):
        by_home[Home(row["corpus"], row["backend"])].append(_link(row))
    for home, links in by_home.items():
        _change(transaction, home, removed=links)
        _settle(transaction, home, _defined_by(links))


def _defined_by(links: Iterable[Link]) -> set[str]:
    return {link.mention.defines for link in links if link.mention.defines}


def _definitions(
    transaction: Transaction, home: Home, acronyms: Collection[str]
) -> dict[str, set[_Definition]]:
    found: dict[str, set[_Definition]] = defaultdict(set)
    if acronyms:
        for row in transaction.run("read/definitions", acronyms=list(acronyms), **home._asdict()):
            found[row.pop("acronym")].add(_Definition(**row))
    return found


def _resolved(link: Link, known: dict[str, set[_Definition]]) -> Link:
    """An acronym means what the nearest definitions say, if they agree. Else it stands alone."""
    acronym = link.mention.short or ""
    definitions = known[acronym]
    meanings = (
        {found.form for found in definitions if found.passage == link.passage}
        or {found.form for found in definitions if found.scope == link.scope}
        or {_everywhere(acronym, definitions) or _undefined(acronym)}
    )
    form = meanings.pop() if len(meanings) == 1 else acronym
    return link._replace(mention=link.mention._replace(form=form))


def _everywhere(acronym: str, definitions: Collection[_Definition]) -> str | None:
    """The form that it has in the whole corpus, if it has but one."""
    forms = {found.form for found in definitions}
    if len(forms) == 1 and len(acronym) >= _SHORTEST_SHARED_ACRONYM:
        return forms.pop()
    return None if forms else _undefined(acronym)


def _undefined(acronym: str) -> str:
    return EVERYDAY_ACRONYMS.get(acronym, acronym)


def _settle(transaction: Transaction, home: Home, acronyms: Collection[str]) -> None:
    """Move the mentions of acronyms whose definitions have changed."""
    if not acronyms:
        return
    known = _definitions(transaction, home, acronyms)
    rows = [(acronym, _everywhere(acronym, known[acronym])) for acronym in acronyms]
    moved = {}
    for row in transaction.run("read/acronym_links", rows=rows, **home._asdict()):
        link = _link(row)
        if (target := _resolved(link, known)) != link:
            moved[row["element"]] = link, target
    if moved:
        transaction.run("write/delete_links", elements=list(moved))
        removed, added = zip(*moved.values(), strict=True)
        _change(transaction, home, added=added, removed=removed)


def _change(
    transaction: Transaction, home: Home, added: Sequence[Link] = (), removed: Sequence[Link] = ()
) -> None:
    """Create the `added` edges, and account for them and for the `removed`, which are gone."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    naming: Counter[tuple[str, str]] = Counter()
    for links, sign in ((added, 1), (removed, -1)):
        for link in links:
            spellings[link.mention.form][link.mention.text] += sign
            if link.term:
                naming[link.term, link.mention.form] += sign
    keys = {form: home.key(form) for form in spellings}
    for row in transaction.run("read/spellings", keys=list(keys.values())):
        spellings[row["form"]].update(dict(zip(row["aliases"], row["counts"], strict=True)))

    entities = [_entity(keys[form], form, +counts) for form, counts in spellings.items() if +counts]
    transaction.run("write/entities", rows=entities, **home._asdict())
    rows = [(link.sentence, keys[link.mention.form], _properties(link)) for link in added]
    transaction.run("write/links", rows=rows)
    changes = [(term, keys[form], change) for (term, form), change in naming.items() if change]
    transaction.run("write/naming", rows=changes)
    if unused := [keys[form] for form, counts in spellings.items() if not +counts]:
        transaction.run("write/delete_entities", keys=unused)


def _entity(key: str, form: str, counts: Counter[str]) -> Row:
    def preference(spelling: str) -> tuple[bool, bool, int, int, str]:
        short = spelling.removesuffix("s").isupper()
        return " " not in spelling, short, -counts[spelling], len(spelling), spelling

    aliases = sorted(counts)
    return {
        "kg_key": key,
        "form": form,
        "name": min(aliases, key=preference),
        "aliases": aliases,
        "counts": [counts[alias] for alias in aliases],
    }


def _properties(link: Link) -> Row:
    text, _, score, short, defines = link.mention
    given = {"text": text, "score": score, "short": short, "defines": defines, "term": link.term}
    given |= {"passage": link.passage, "scope": link.scope if short or defines else None}
    return {name: value for name, value in given.items() if value is not None}


def _link(row: Row) -> Link:
    edge = row["properties"]
    mention = Mention(
        edge["text"], row["form"], edge["score"], *map(edge.get, ("short", "defines"))
    )
    return Link(edge["passage"], row["sentence"], mention, edge.get("scope", ""), edge.get("term"))
