"""Which entity each mention leads to.

That is a function of the mentions that a corpus has now, and of the user's corrections. It looks
only at names that could be the same, so a change costs what it touches, in any order of files.
"""

from collections.abc import Iterable, Sequence

from kgstore.extraction.entities.full_names import NAMESAKE, FullNames
from kgstore.extraction.entities.namesakes import may_have_namesakes
from kgstore.extraction.entities.references import worded
from kgstore.extraction.entities.short_names import ShortNames
from kgstore.extraction.entities.surroundings import Directory
from kgstore.language import matching
from kgstore.language.glossary import Glossary
from kgstore.language.matching import is_scoped
from kgstore.values.entities import EVERYDAY_ACRONYMS, Link, Name


class Resolver:
    def __init__(self, directory: Directory, glossary: Glossary) -> None:
        self._directory, self._glossary = directory, glossary
        self._full = FullNames(directory, glossary)
        self._short = ShortNames(directory, self._full)

    def affected(self, changed: Sequence[Name]) -> list[str]:
        """The forms whose mentions may lead elsewhere than they do, now that these changed."""
        directory, short = self._directory, self._short
        family = self._full.family(name.form for name in changed)
        near = directory.names([*family, *self._shorter(family)])
        defined = {form for name in (*changed, *near) for form in name.defines}
        near += directory.names([*defined, *self._shorter(filter(is_scoped, defined))])
        names = {name.form: name for name in near}

        # All that deciding will read, in a few queries.
        self._full.family(names)
        directory.under(key for form in names for key in matching.longer(form))
        directory.names({other for form in names for other in short.worth_reading(form)})
        directory.definitions(names)
        movable = [form for form, name in names.items() if self._may_move(name)]
        read = {other for form in movable for other in (form, *short.candidates(form))}
        directory.names(read := self._full.family(read))
        directory.links(read)
        return movable

    def resolved(self, link: Link) -> Link:
        own, (form, reason) = link.mention, self._short.meaning(link)
        for told in (own.short, own.form, form):
            if told and (meant := self._glossary.meaning(told, link.source)):
                if reason == NAMESAKE and meant == told != form:
                    continue  # a merge with one namesake leaves the others apart
                form, reason = meant, reason if meant == form else "user"
                break
        if is_scoped(own.form):
            defining = (other.mention for other in self._short.defining(own.form))
            spellings = (mention.stands_for or mention.text for mention in defining)
            name = max(spellings, key=lambda text: (len(text), text), default="")
            own = own._replace(stands_for=worded(name, own.text) if form != own.form else "")
        if form == own.form:
            return link._replace(mention=own, target=None, reason=None)
        return link._replace(mention=own, target=form, reason=reason)

    def _shorter(self, forms: Iterable[str]) -> list[str]:
        return self._directory.under(key for form in forms for key in matching.shorter(form))

    def _may_move(self, name: Name) -> bool:
        form = name.form
        return bool(
            name.moved
            or form in EVERYDAY_ACRONYMS
            or self._glossary.forms.intersection([form, *name.shorts])
            or may_have_namesakes([name])
            or self._full.variants(form)
            or self._short.candidates(form)
            or self._short.defining(form)
        )
