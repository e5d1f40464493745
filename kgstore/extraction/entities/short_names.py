"""What first names, surnames, acronyms, handles and a document's "we" stand for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from kgstore.extraction.entities.full_names import FullNames
from kgstore.extraction.entities.references import COMPANIES, WE
from kgstore.extraction.entities.surroundings import Directory, Meaning, Uses
from kgstore.language import english, matching, vocabulary
from kgstore.language.forms import is_acronym, is_ordinary, is_personal
from kgstore.language.matching import is_scoped
from kgstore.values.entities import (
    EVERYDAY_ACRONYMS,
    PERSON,
    PLACE,
    PRODUCT,
    Link,
    Name,
    ballot,
    pooled,
)

_MOST_CANDIDATES = 200  # past that, a short name is in doubt whatever else is known
_MOST, _MANY = 0.7, 3
_WOMEN, _MEN = {"mrs", "ms", "miss"}, {"mr", "sir"}
_ByPassage = dict[str, Meaning]


class _Options:
    """The entities that a short name may stand for, and where each is named."""

    def __init__(
        self, directory: Directory, links: Iterable[Link], meaning: Callable[[Link], Meaning]
    ) -> None:
        own: dict[str, list[Link]] = defaultdict(list)
        self.in_scope: dict[str, set[str]] = defaultdict(set)
        self._in_passage: dict[str, set[str]] = defaultdict(set)
        for link in sorted(links, key=lambda link: link.mention.form):
            own[form := meaning(link).form].append(link)
            self.in_scope[link.scope].add(form)
            self._in_passage[link.passage].add(form)
        self.uses = {form: Uses(directory, found) for form, found in own.items()}
        self.sole = min(own) if len(own) == 1 else None

    def nearest(self, link: Link, otherwise: str | None) -> str | None:
        """That of its passage, or else of its text; none if there are two."""
        near = self._in_passage[link.passage] or self.in_scope[link.scope]
        return (min(near) if len(near) == 1 else None) if near else otherwise


class ShortNames:
    def __init__(self, directory: Directory, full: FullNames) -> None:
        self._directory, self._full = directory, full
        self.candidates = cache(self._find_candidates)
        self._meanings = cache(self._find_meanings)

    def meaning(self, link: Link) -> Meaning:
        return self._meanings(link.mention.form).get(link.passage) or self._full.meaning(link)

    def defining(self, form: str) -> list[Link]:
        """Where "the company" is not defined, it is who "we" are."""
        found = self._directory.definitions([form])
        if found or not is_scoped(form):
            return found
        word, _, scope = form.partition(" @")
        owners = self._directory.definitions([matching.scoped(WE, scope)])
        return [link for link in owners if word in COMPANIES or word in link.mention.form.split()]

    def worth_reading(self, form: str) -> list[str]:
        """The forms that it may be short for, by their words alone."""
        found, word = self._directory.under(matching.longer(form)), matching.lone_word(form)
        if len(found) > _MOST_CANDIDATES or form in EVERYDAY_ACRONYMS:
            return []
        if form.split()[0] in _WOMEN | _MEN:
            titles = {other.split()[0] for other in found if matching.lone_word(other) == word}
            found = [] if titles & _WOMEN and titles & _MEN else found
        return [other for other in found if word or matching.abbreviates(form, other)]

    def _find_candidates(self, form: str) -> list[str]:
        word = matching.lone_word(form)

        def fits(name: Name) -> bool:
            first, *rest = name.form.split()
            if self._full.type_of(name) == PERSON:
                ends = [first] * (" " not in form) + rest[-1:]
                return word in ends and not is_acronym(form) and _is_full_name(name.form)
            if name.firm and first == word and " " not in form:
                return vocabulary.LEGAL_FORMS.issuperset(rest) or not english.is_known(first)
            return matching.abbreviates(form, name.form)

        names = self._directory.names(self.worth_reading(form))
        return [name.form for name in names if name.sure and fits(name)]

    def _find_meanings(self, form: str) -> _ByPassage:
        directory, defining = self._directory, self.defining(form)
        if not (defining or self.candidates(form) or form in EVERYDAY_ACRONYMS):
            return {}
        uses = Uses(directory, directory.links([form]))
        # "We" may be defined by a short name; a short name is defined by a full one.
        defined = _Options(
            directory, defining, self.meaning if is_scoped(form) else self._full.meaning
        )
        longer = _Options(directory, directory.links(self.candidates(form)), self._full.meaning)
        if defining:
            found = _by_definition(form, uses, defined, longer)
        elif form in EVERYDAY_ACRONYMS:
            found = {
                link.passage: Meaning(EVERYDAY_ACRONYMS[form], "definition") for link in uses.links
            }
        elif matching.LETTERS in matching.blocks(form):
            found = _by_initials(form, uses, longer)
        else:
            found = self._by_word(form, uses, longer)
        # What holds in much of a corpus, with no rival, holds in the rest.
        meanings, scopes = set(found.values()), len(uses.by_scope)
        sure = len({link.scope for link in uses.links if link.passage in found})
        is_usual = sure > _MOST * scopes or sure >= max(_MANY, scopes / 3)
        if len({*defined.uses, *longer.uses}) == len(meanings) == 1 and is_usual:
            rest = (link.passage for link in uses.links if link.mention.type != PLACE)
            found |= dict.fromkeys(rest, meanings.pop())
        return found

    def _by_word(self, form: str, uses: Uses, longer: _Options) -> _ByPassage:
        """A first name, a surname, or the first word of a firm's name."""
        overall = set(map(self._full.type_of, self._directory.names([form])))
        familiar = _scopes_that_go_with(uses, longer.uses[longer.sole]) if longer.sole else set()
        found = {}
        for scope, own in uses.by_scope.items():
            local = pooled(ballot(Counter(link.mention.type for link in own.links)))
            types = {local} if local == PLACE else {local, *overall}
            for link in own.links:
                meant = longer.nearest(link, longer.sole if scope in familiar else None)
                if meant and (reason := self._reason(form, types, longer.uses[meant].links[0])):
                    found[link.passage] = Meaning(meant, reason)
        return found

    def _reason(self, form: str, types: set[str], full: Link) -> str | None:
        (name,) = self._directory.names([full.mention.form])
        if self._full.type_of(name) != PERSON:
            return None if types & {PLACE, PRODUCT} else matching.SHORT_NAME
        if not name.form.startswith(f"{form.casefold()} "):
            return "surname" if PERSON in types else None
        # The recogniser is unsure of a first name that it has never seen.
        is_unusual = PLACE not in types and not is_ordinary(form)
        return "first name" if PERSON in types or is_unusual else None


def _by_definition(form: str, uses: Uses, defined: _Options, longer: _Options) -> _ByPassage:
    """It means what the nearest definitions say. An acronym stands for too many things to be
    carried to a text that has nothing in common with them."""
    sole, found = None if is_scoped(form) else defined.sole, {}
    reason = "handle" if form.startswith("@") else "definition"
    known = [each.uses[sole] for each in (defined, longer) if sole and sole in each.uses]
    for scope, own in uses.by_scope.items():
        elsewhere = sole
        if (
            sole
            and is_acronym(form)
            and sole not in longer.in_scope[scope] | defined.in_scope[scope]
        ):
            fits = (
                own.shared(full) if len(form) < 3 else own.are_familiar(full, 1) for full in known
            )
            elsewhere = sole if any(fits) else None
        for link in own.links:
            if meant := defined.nearest(link, elsewhere):
                found[link.passage] = Meaning(meant, reason)
    return found


def _by_initials(form: str, uses: Uses, longer: _Options) -> _ByPassage:
    """The fewer its letters, the more often it must stand beside the name that they begin."""
    scopes = uses.by_scope.keys()

    def is_likely(full: Uses) -> bool:
        small = sum(word in vocabulary.LINKS for word in full.links[0].mention.form.split())
        letters = len(form.replace(" ", "")) - small * (len(form) < 4)
        beside, fewest = len(scopes & full.by_scope.keys()), min(len(scopes), len(full.by_scope))
        return letters > 3 or beside >= max(4 - letters, fewest / 3)

    likely = [meant for meant, full in longer.uses.items() if is_likely(full)]
    if len(likely) != 1:
        return {}
    links = uses.within(_scopes_that_go_with(uses, longer.uses[likely[0]])).links
    return {link.passage: Meaning(likely[0], "initials") for link in links}


def _scopes_that_go_with(short: Uses, full: Uses) -> set[str]:
    """Once the two have stood in one text, less is needed of the others."""
    met = short.within(full.by_scope)
    return {
        scope
        for scope, own in short.by_scope.items()
        if own.are_familiar(full, 2) or (met.links and (own.shared(full) or own.shared(met) > 1))
    }


def _is_full_name(form: str) -> bool:
    words = form.split()
    is_phrase = any(len(word) > 1 and word in vocabulary.LINKS for word in words)
    return not (is_phrase or matching.lone_word(form)) and is_personal([w.title() for w in words])
