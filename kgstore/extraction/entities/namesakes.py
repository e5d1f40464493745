"""Telling apart the things that share a name."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from kgstore.extraction.entities.surroundings import Uses
from kgstore.language import english
from kgstore.values.entities import PERSON, PLACE, TYPES, Name

_ROLE = re.compile(
    r"""(?:\ \([^()]*\))?(?:
      (?:,|\ is|\ was|\ (?:works|worked|serves|served)\ as)
        \ (?P<article>an?|the|our)\ (?P<role>(?:[\w-]+\ ){0,4}?[a-z][\w-]+)
        (?:\ (?P<where>at|of|for|with|in)\ (?:the\ )?[A-Z]
          |(?=[,.;]|$|\ (?:at|of|for|with|in|from|who|and|based|born|known)\b))
    | \ (?:(?:works|worked)\ (?:at|for)|at|of)\ (?:the\ )?(?P<body>[A-Z].*)
    )""",
    re.VERBOSE,
)
_CALLING = re.compile(
    r".{3,}(?:er|or|ist|ian|ant|man|ess|ect|eur)|poet|nurse|chef|judge|pilot|coach|athlete"
)


class _Bearer(NamedTuple):
    scopes: set[str]
    roles: set[str]
    marks: set[str]
    """The words of its roles, and the names around it."""


def role_of(name: str, text: str, bodies: Iterable[str]) -> str | None:
    """What the text introduces a person as, or which of these `bodies` they belong to. "The chair"
    is an office, and may pass to another."""
    found = _ROLE.match(text, text.find(name) + len(name)) if name in text else None
    if not found:
        return None
    if found["body"]:
        return max(
            (body.lower() for body in bodies if found["body"].startswith(body)), default=None
        )
    words = [word for word in found["role"].split()[-2:] if word.islower()]
    is_lasting = found["where"] or found["article"] in ("a", "an")
    return " ".join(words) if is_lasting and words and _CALLING.fullmatch(words[-1]) else None


def may_have_namesakes(names: Collection[Name]) -> bool:
    kinds = {kind for name in names for kind, n in zip(TYPES, name.votes, strict=True) if n}
    # Of a word that it has never seen, the recogniser may say anything.
    is_twofold = kinds >= {PERSON, PLACE} and all(english.is_known(name.form) for name in names)
    return is_twofold or sum(name.roles for name in names) > 1


def qualifiers(uses: Uses) -> dict[str, str]:
    """By scope, what tells its bearer of the name from the others. Empty if there is but one."""
    return _by_role(uses.by_scope) or _by_type(uses)


def _by_type(uses: Uses) -> dict[str, str]:
    """A person and a place. The one that fewer texts speak of gets the qualifier."""
    types = {
        s: {link.mention.type or None for link in own.links} for s, own in uses.by_scope.items()
    }
    sides = {kind: [s for s in types if types[s] - {None} == {kind}] for kind in (PERSON, PLACE)}
    people, places = map(uses.within, sides.values())
    if not (people.links and places.links) or people.shared(places):
        return {}
    rarer = min(sides, key=lambda kind: (len(sides[kind]), kind))
    return dict.fromkeys(sides[rarer], rarer)


def _by_role(scopes: dict[str, Uses]) -> dict[str, str]:
    """People who are introduced differently, and have no name around them in common."""
    bearers: list[_Bearer] = []
    for scope, uses in scopes.items():
        roles = {link.mention.role for link in uses.links if link.mention.role}
        if roles and uses.around:
            own = _Bearer({scope}, roles, uses.around.union(*map(str.split, roles)))
            same = [own, *(other for other in bearers if other.marks & own.marks)]
            bearers = [other for other in bearers if other not in same]
            bearers.append(_Bearer(*(set().union(*parts) for parts in zip(*same, strict=True))))
    if len(bearers) < 2:
        return {}
    found = {scope: min(bearer.roles) for bearer in bearers for scope in bearer.scopes}
    for scope in scopes.keys() - found.keys():
        shared = Counter({min(b.roles): len(b.marks & scopes[scope].around) for b in bearers})
        (best, most), (_, second) = shared.most_common(2)
        found |= {scope: best} if most > second else {}
    return found
