"""Telling apart the things that share a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kgstore.language import english
from kgstore.values.entities import PERSON, PLACE, UNREAD, Link

Around = Callable[[Sequence[Link]], set[str]]
"""The forms of the other names in these links' passages."""

_ROLE = re.compile(
    r"""(?:\ \([^()]*\))?(?:
      (?:,|\ is|\ was|\ (?:works|worked|serves|served)\ as)
        \ (?P<article>an?|the|our)\ (?P<role>(?:[\w-]+\ ){0,4}?[a-z][\w-]+)
        (?:\ (?P<where>at|of|for|with|in)\ (?:the\ )?[A-Z]
          |(?=[,.;]|$|\ (?:at|of|for|with|in|from|who|and|based|born|known)\b))
    | (?:\ (?:works|worked))?\ (?:at|of|for)\ (?:the\ )?(?P<body>[A-Z][\w&-]+(?:\ [A-Z][\w&-]+)+)
    )""",
    re.VERBOSE,
)


class _Bearer(NamedTuple):
    scopes: set[str]
    roles: set[str]
    marks: set[str]
    """The words of its roles, and the names around it."""


def role_of(name: str, text: str) -> str | None:
    """What the text introduces a person as. "The chair" is an office, and may pass to another."""
    found = _ROLE.match(text, text.find(name) + len(name)) if name in text else None
    if not found or not (found["body"] or found["where"] or found["article"] in ("a", "an")):
        return None
    return (found["body"] or " ".join(filter(str.islower, found["role"].split()[-2:]))).lower()


def qualifiers(links: Sequence[Link], around: Around) -> dict[str, str]:
    """By scope, what tells its bearer of the name from the others. Empty if there is but one."""
    scopes = by_scope(links)
    return _by_type(scopes, around) or _by_role(scopes, around)


def by_scope(links: Iterable[Link]) -> dict[str, list[Link]]:
    scopes: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        scopes[link.scope].append(link)
    return scopes


def _by_type(scopes: dict[str, list[Link]], around: Around) -> dict[str, str]:
    """A person and a place. The one that fewer texts speak of gets the qualifier."""
    types = {
        scope: {link.mention.type for link in own} - {None, UNREAD} for scope, own in scopes.items()
    }
    sides = {kind: [s for s in scopes if types[s] == {kind}] for kind in (PERSON, PLACE)}
    # Of a word that it has never seen, the recogniser may say anything.
    if not all(sides.values()) or not english.is_known(next(iter(scopes.values()))[0].mention.form):
        return {}
    people, places = ([link for s in side for link in scopes[s]] for side in sides.values())
    if around(people) & around(places):
        return {}
    rarer = min(sides, key=lambda kind: (len(sides[kind]), kind))
    return dict.fromkeys(sides[rarer], rarer)


def _by_role(scopes: dict[str, list[Link]], around: Around) -> dict[str, str]:
    """People who are introduced differently, and have no name around them in common."""
    roles = {
        s: {link.mention.role for link in own if link.mention.role} for s, own in scopes.items()
    }
    if sum(map(bool, roles.values())) < 2:
        return {}
    bearers: list[_Bearer] = []
    for scope in (scope for scope in scopes if roles[scope] and around(scopes[scope])):
        words = {word for role in roles[scope] for word in role.split()}
        own = _Bearer({scope}, roles[scope], words | around(scopes[scope]))
        same = [own, *(other for other in bearers if other.marks & own.marks)]
        bearers = [other for other in bearers if other not in same]
        bearers.append(_Bearer(*(set().union(*parts) for parts in zip(*same, strict=True))))
    if len(bearers) < 2:
        return {}
    found = {scope: min(bearer.roles) for bearer in bearers for scope in bearer.scopes}
    for scope in scopes.keys() - found.keys():
        shared = Counter({min(b.roles): len(b.marks & around(scopes[scope])) for b in bearers})
        (best, most), (_, second) = shared.most_common(2)
        found |= {scope: best} if most > second else {}
    return found
