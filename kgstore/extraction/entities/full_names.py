"""The spellings of one name, and the things that share a name."""

from collections.abc import Iterable
from functools import cache

from kgstore.extraction.entities.namesakes import may_have_namesakes, qualifiers
from kgstore.extraction.entities.surroundings import Directory, Meaning, Uses
from kgstore.language import matching
from kgstore.language.forms import namesake_form
from kgstore.language.glossary import Glossary
from kgstore.language.matching import variation
from kgstore.values.entities import OTHER, PERSON, PLACE, Link, Name

NAMESAKE = "namesake"


class FullNames:
    def __init__(self, directory: Directory, glossary: Glossary) -> None:
        self._directory, self._glossary = directory, glossary
        self._joined: dict[str, Meaning] = {}
        self._qualifiers = cache(self._find_qualifiers)
        self.variants = cache(self._find_variants)

    def meaning(self, link: Link) -> Meaning:
        """What it is, unless it is short for a longer name."""
        meaning = self._canonical(link.mention.form)
        if qualifier := self._qualifiers(meaning.form).get(link.scope):
            return Meaning(namesake_form(meaning.form, qualifier), NAMESAKE)
        return meaning

    def family(self, forms: Iterable[str]) -> set[str]:
        """These, their variants, and theirs."""
        family, new = set[str](), set(forms)
        while new:
            family |= new
            self._directory.under(key for form in new for key in matching.alike(form))
            new = {other for form in new for other in self.variants(form)} - family
        return family

    def type_of(self, name: Name) -> str:
        return self._glossary.types.get(name.form, name.type)

    def _find_variants(self, form: str) -> list[str]:
        return [o for o in self._directory.under(matching.alike(form)) if variation(form, o)]

    def _canonical(self, form: str) -> Meaning:
        """The commonest spelling takes in those that it leaves no doubt about."""
        if form not in self._joined:
            family, told = self.family([form]), self._glossary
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
        reason, types = variation(name.form, head.form), {self.type_of(name), self.type_of(head)}
        if not reason or not (name.sure and head.sure):
            return None
        if reason == matching.LEGAL_FORM:
            fits = not types & {PERSON, PLACE}
        else:
            fits = types == {PERSON} or (reason == matching.SPELLING and len(types - {OTHER}) < 2)
        short, long = sorted((name.form, head.form), key=len)
        rivals = (form for form in self.variants(short) if len(form) > len(short))
        if not fits or any(rival != long and not variation(rival, long) for rival in rivals):
            return None
        return reason if self._uses([short]).are_familiar(self._uses([long]), 1) else None

    def _find_qualifiers(self, form: str) -> dict[str, str]:
        same = [other for other in self.family([form]) if self._canonical(other).form == form]
        if form in self._glossary.types or not may_have_namesakes(self._directory.names(same)):
            return {}
        return qualifiers(self._uses(same))

    def _uses(self, forms: Iterable[str]) -> Uses:
        return Uses(self._directory, self._directory.links(forms))
