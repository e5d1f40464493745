"""Which entity each mention leads to.

That is a function of the mentions that a corpus has now, and of the user's corrections. It looks
only at names that could be the same, so a change costs what it touches, in any order of files.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple, Protocol

from kgstore.extraction.entities.namesakes import by_scope, qualifiers
from kgstore.extraction.entities.references import COMPANIES, WE, worded
from kgstore.language import english, matching, vocabulary
from kgstore.language.forms import is_acronym, is_ordinary, is_personal, namesake_form
from kgstore.language.glossary import Glossary
from kgstore.language.matching import Key, is_scoped, variation
from kgstore.values.entities import (
    EVERYDAY_ACRONYMS,
    OTHER,
    PERSON,
    PLACE,
    PRODUCT,
    TYPES,
    Link,
    Name,
    ballot,
    pooled,
)

_MOST_CANDIDATES = 200  # past that, a short name is in doubt whatever else is known
NAMESAKE = "namesake"
_MOST, _MANY = 0.7, 3
_PASSAGES_COMPARED = 60
_WOMEN, _MEN = {"mrs", "ms", "miss"}, {"mr", "sir"}


class Directory(Protocol):
    """A corpus's names. It remembers what it has fetched, so ask for many at once, early."""

    def names(self, forms: Iterable[str]) -> list[Name]: ...

    def under(self, keys: Iterable[Key]) -> list[Name]: ...

    def links(self, forms: Iterable[str]) -> list[Link]: ...

    def definitions(self, forms: Iterable[str]) -> list[Link]: ...

    def names_in(self, passages: Iterable[str]) -> set[str]: ...


class Meaning(NamedTuple):
    form: str
    reason: str | None = None


class Resolver:
    def __init__(self, directory: Directory, glossary: Glossary) -> None:
        self._directory, self._glossary = directory, glossary
        self._joined: dict[str, Meaning] = {}
        self._qualifiers = cache(self._find_qualifiers)
        self._candidates = cache(self._find_candidates)
        self._meanings = cache(self._find_meanings)

    def affected(self, changed: Sequence[Name]) -> list[Name]:
        """The names whose mentions may lead elsewhere than they do, now that these changed."""
        directory = self._directory
        family = self._family(name.form for name in changed)
        near = [*directory.names(family), *directory.under(_keys(matching.shorter, family))]
        defined = {form for name in (*changed, *near) for form in name.defines}
        near += directory.names(defined)
        near += directory.under(_keys(matching.shorter, filter(is_scoped, defined)))
        names = {name.form: name for name in near}
        directory.under(_keys(matching.longer, names))
        directory.definitions(names)
        return [name for name in names.values() if self._may_move(name)]

    def resolved(self, link: Link) -> Link:
        own, (form, reason) = link.mention, self._meaning(link)
        for told in (own.short, own.form, form):
            if told and (meant := self._glossary.meaning(told, link.source)):
                if reason == NAMESAKE and meant == told != form:
                    continue  # a merge with one namesake leaves the others apart
                form, reason = meant, reason if meant == form else "user"
                break
        if is_scoped(own.form):
            spellings = (d.mention.stands_for or d.mention.text for d in self._defining(own.form))
            name = max(spellings, key=lambda text: (len(text), text), default="")
            own = own._replace(stands_for=worded(name, own.text) if form != own.form else "")
        moved = form != own.form
        return link._replace(
            mention=own, target=form if moved else None, reason=reason if moved else None
        )

    def _may_move(self, name: Name) -> bool:
        form = name.form
        return bool(
            name.moved
            or form in EVERYDAY_ACRONYMS
            or self._glossary.forms.intersection([form, *name.shorts])
            or _may_have_namesakes([name])
            or self._variants(form)
            or self._candidates(form)
            or self._defining(form)
        )

    # Spellings of one name.

    def _variants(self, form: str) -> list[Name]:
        return [n for n in self._directory.under(matching.alike(form)) if variation(form, n.form)]

    def _family(self, forms: Iterable[str]) -> set[str]:
        family, new = set[str](), set(forms)
        while new:
            family |= new
            self._directory.under(_keys(matching.alike, new))
            new = {name.form for form in new for name in self._variants(form)} - family
        return family

    def _canonical(self, form: str) -> Meaning:
        """The commonest spelling takes in those that it leaves no doubt about."""
        if form not in self._joined:
            family, told = self._family([form]), self._glossary
            self._joined |= {member: Meaning(member) for member in family}
            left = self._directory.names(family - told.apart)
            left.sort(key=lambda n: (n.form not in told.forms, -n.mentions, -len(n.form), n.form))
            while left:
                head, *left = left
                for name in (name for name in left if not told.meaning(name.form)):
                    if reason := self._sameness(name, head):
                        self._joined[name.form] = Meaning(head.form, reason)
                left = [name for name in left if not self._joined[name.form].reason]
        return self._joined[form]

    def _sameness(self, name: Name, head: Name) -> str | None:
        reason, types = variation(name.form, head.form), {self._type(name), self._type(head)}
        if not reason or not (name.sure and head.sure):
            return None
        if reason == matching.LEGAL_FORM:
            fits = not types & {PERSON, PLACE}
        else:
            fits = types == {PERSON} or (reason == matching.SPELLING and len(types - {OTHER}) < 2)
        short, long = sorted((name.form, head.form), key=len)
        rivals = (n.form for n in self._variants(short) if len(n.form) > len(short))
        if not fits or any(rival != long and not variation(rival, long) for rival in rivals):
            return None
        one, other = (self._directory.links([form]) for form in (short, long))
        return reason if self._are_familiar(one, other, 1) else None

    def _full(self, link: Link) -> Meaning:
        """What it is, unless it is short for a longer name."""
        meaning = self._canonical(link.mention.form)
        if qualifier := self._qualifiers(meaning.form).get(link.scope):
            return Meaning(namesake_form(meaning.form, qualifier), NAMESAKE)
        return meaning

    def _find_qualifiers(self, form: str) -> dict[str, str]:
        same = [other for other in self._family([form]) if self._canonical(other).form == form]
        if form in self._glossary.types or not _may_have_namesakes(self._directory.names(same)):
            return {}
        return qualifiers(self._directory.links(same), self._around)

    # Short names.

    def _meaning(self, link: Link) -> Meaning:
        return self._meanings(link.mention.form).get(link.passage) or self._full(link)

    def _find_meanings(self, form: str) -> dict[str, Meaning]:
        """By passage, where it is short for something."""
        defining, found = self._defining(form), dict[str, Meaning]()
        if not (defining or self._candidates(form) or form in EVERYDAY_ACRONYMS):
            return {}
        links = self._directory.links([form])
        # "We" may be defined by a short name; a short name is defined by a full one.
        meant = self._meaning if is_scoped(form) else self._full
        defined = _Uses((meant(link).form, link) for link in defining)
        full = self._directory.links(name.form for name in self._candidates(form))
        longer = _Uses((self._full(link).form, link) for link in full)
        scopes = by_scope(links)
        is_word = not defining and matching.LETTERS not in matching.blocks(form)
        for own in scopes.values():
            decide = self._word if is_word else self._abbreviation
            found |= decide(own, scopes, defined, longer)
        # What holds in much of a corpus, with no rival, holds in the rest.
        meanings, sure = (
            set(found.values()),
            {link.scope for link in links if link.passage in found},
        )
        is_usual = len(sure) > _MOST * len(scopes) or len(sure) >= max(_MANY, len(scopes) / 3)
        if len({*defined.links, *longer.links}) == len(meanings) == 1 and is_usual:
            rest = (link.passage for link in links if link.mention.type != PLACE)
            found |= dict.fromkeys(rest, meanings.pop())
        return found

    def _defining(self, form: str) -> list[Link]:
        found = self._directory.definitions([form])
        if found or not is_scoped(form):
            return found
        word, _, scope = form.partition(" @")
        owners = self._directory.definitions([matching.scoped(WE, scope)])
        return [link for link in owners if word in COMPANIES or word in link.mention.form.split()]

    def _find_candidates(self, form: str) -> list[Name]:
        found = self._directory.under(matching.longer(form))
        if len(found) > _MOST_CANDIDATES or form in EVERYDAY_ACRONYMS:
            return []
        word, title = matching.lone_word(form), form.split()[0]
        others = {n.form.split()[0] for n in found if matching.lone_word(n.form) == word}
        if title in _WOMEN | _MEN and others & _WOMEN and others & _MEN:
            return []

        def fits(name: Name) -> bool:
            first, *rest = name.form.split()
            if self._type(name) == PERSON:
                ends = [first] * (" " not in form) + rest[-1:]
                return word in ends and not is_acronym(form) and _is_full_name(name.form)
            is_telling = vocabulary.LEGAL_FORMS.issuperset(rest) or not english.is_known(first)
            is_firm = name.firm and first == word and " " not in form and is_telling
            return is_firm or matching.abbreviates(form, name.form)

        return [name for name in found if name.sure and fits(name)]

    def _word(
        self, own: list[Link], scopes: dict[str, list[Link]], _: "_Uses", longer: "_Uses"
    ) -> dict[str, Meaning]:
        """A first name, a surname, or the first word of a firm's name."""
        form = own[0].mention.form
        types = {pooled(ballot(Counter(link.mention.type for link in own)))}
        types |= set() if PLACE in types else {self._type(n) for n in self._directory.names([form])}
        everywhere = longer.sole()
        if everywhere and not self._goes_with(own, scopes, longer, everywhere):
            everywhere = None
        found: dict[str, Meaning] = {}
        for link in own:
            if meant := longer.nearest(link, everywhere):
                (name,) = self._directory.names([longer.links[meant][0].mention.form])
                if self._type(name) != PERSON:
                    fits, reason = not types & {PLACE, PRODUCT}, matching.SHORT_NAME
                else:
                    is_first = meant.startswith(f"{form.casefold()} ")
                    # The recogniser is unsure of a first name that it has never seen.
                    unusual = is_first and PLACE not in types and not is_ordinary(form)
                    fits, reason = (
                        PERSON in types or unusual,
                        "first name" if is_first else "surname",
                    )
                found |= {link.passage: Meaning(meant, reason)} if fits else {}
        return found

    def _abbreviation(
        self, own: list[Link], scopes: dict[str, list[Link]], defined: "_Uses", longer: "_Uses"
    ) -> dict[str, Meaning]:
        """It means what the nearest definitions say. With none, the fewer its letters, the more
        often it must stand beside the name whose initials they are."""
        form, scope = own[0].mention.form, own[0].scope
        letters = len(form.replace(" ", ""))
        if defined.links:
            everywhere = None if is_scoped(form) else defined.sole()
            if everywhere and letters < 3 and everywhere not in longer.in_scope[scope]:
                known = [*defined.links[everywhere], *longer.links.get(everywhere, ())]
                everywhere = everywhere if self._share_names(own, known, 1) else None
            reason = "handle" if form.startswith("@") else "definition"
            nearest = ((link, defined.nearest(link, everywhere)) for link in own)
            return {link.passage: Meaning(meant, reason) for link, meant in nearest if meant}
        if form in EVERYDAY_ACRONYMS:
            return {link.passage: Meaning(EVERYDAY_ACRONYMS[form], "definition") for link in own}
        beside = Counter(meant for other in scopes for meant in longer.in_scope[other])

        def is_likely(meant: str) -> bool:
            fewest = min(len(scopes), len({link.scope for link in longer.links[meant]}))
            return letters > 3 or beside[meant] >= max(4 - letters, fewest / 3)

        likely = list(filter(is_likely, longer.links))
        if len(likely) == 1 and self._goes_with(own, scopes, longer, likely[0]):
            return {link.passage: Meaning(likely[0], "initials") for link in own}
        return {}

    # Surroundings.

    def _goes_with(
        self, own: list[Link], scopes: dict[str, list[Link]], longer: "_Uses", meant: str
    ) -> bool:
        full = longer.links[meant]
        met = [link for scope in {link.scope for link in full} for link in scopes.get(scope, ())]
        if self._are_familiar(own, full):
            return True
        return bool(met) and (self._share_names(own, full, 1) or self._share_names(own, met, 2))

    def _are_familiar(self, one: Sequence[Link], other: Sequence[Link], most: int = 2) -> bool:
        """They are in one text, or have names around them in common, as far as they have any."""
        if {link.scope for link in one} & {link.scope for link in other}:
            return True
        fewest = min(len(self._around(one)), len(self._around(other)))
        return self._share_names(one, other, min(most, fewest // 3))

    def _share_names(self, one: Sequence[Link], other: Sequence[Link], count: int) -> bool:
        own, others = self._around(one), self._around(other)
        abbreviated = (own & _initialisms(others)) | (others & _initialisms(own))
        return len((own & others) | abbreviated) >= count

    def _around(self, links: Sequence[Link]) -> set[str]:
        passages = sorted({link.passage for link in links})[:_PASSAGES_COMPARED]
        return self._directory.names_in(passages) - {link.mention.form for link in links}

    def _type(self, name: Name) -> str:
        return self._glossary.types.get(name.form, name.type)


class _Uses:
    """Where each of the entities that a short name may stand for is named."""

    def __init__(self, uses: Iterable[tuple[str, Link]]) -> None:
        self.links: dict[str, list[Link]] = {}
        self.in_scope: dict[str, set[str]] = defaultdict(set)
        self._in_passage: dict[str, set[str]] = defaultdict(set)
        for form, link in sorted(uses, key=lambda use: (use[0], use[1].mention.form)):
            self.links.setdefault(form, []).append(link)
            self.in_scope[link.scope].add(form)
            self._in_passage[link.passage].add(form)

    def sole(self) -> str | None:
        return next(iter(self.links)) if len(self.links) == 1 else None

    def nearest(self, link: Link, otherwise: str | None) -> str | None:
        """That of its passage, or else of its text; none if there are two."""
        near = self._in_passage[link.passage] or self.in_scope[link.scope]
        return (min(near) if len(near) == 1 else None) if near else otherwise


def _may_have_namesakes(names: Collection[Name]) -> bool:
    kinds = {kind for name in names for kind, n in zip(TYPES, name.votes, strict=True) if n}
    return sum(name.roles for name in names) > 1 or kinds >= {PERSON, PLACE}


def _keys(of: Callable[[str], list[Key]], forms: Iterable[str]) -> set[Key]:
    return {key for form in forms for key in of(form)}


def _is_full_name(form: str) -> bool:
    words = form.split()
    is_phrase = any(len(word) > 1 and word in vocabulary.LINKS for word in words)
    return not (is_phrase or matching.lone_word(form)) and is_personal([w.title() for w in words])


def _initialisms(forms: Iterable[str]) -> set[str]:
    return {"".join(word[0] for word in form.split()).upper() for form in forms if " " in form}
