"""A user's corrections to the entities of one corpus, looked up by form."""

from collections.abc import Iterable

from kgstore.language.forms import entity_form, forms_to_try
from kgstore.values.entities import EVERYDAY_ACRONYMS, Correction


class Glossary:
    def __init__(self, rows: Iterable[Correction] = ()) -> None:
        self.rows = tuple(rows)
        self.types: dict[str, str] = {}
        self.spellings: dict[str, str] = {}
        """Of the entities that the user has named."""
        self.apart: set[str] = set()
        self._meanings: dict[tuple[str, str], str] = {}
        for row in self.rows:
            target = form_of_entity(row.entity or row.name)
            if row.type:
                self.types |= dict.fromkeys(
                    [target] if row.entity else forms_of(row.name), row.type
                )
            if row.entity:
                self.spellings[target] = row.entity
                self._meanings |= {(form, row.source): target for form in forms_of(row.name)}
                self.apart |= {target} if target in forms_of(row.name) and not row.source else set()
        for target, spelling in self.spellings.items():
            for form in forms_of(spelling):
                self._meanings.setdefault((form, ""), target)
        self.forms = {form for form, _ in self._meanings} | self.types.keys() | set(self.spellings)

    def meaning(self, form: str, source: str = "") -> str | None:
        """The form of the entity that the user gave it in this document, if any."""
        way = [form]
        while (target := self._step(way[-1], source)) and target not in way:
            way.append(target)
        return way[-1] if target or len(way) > 1 else None

    def circle(self) -> str | None:
        """A name that leads back to itself through others."""
        for row in self.rows:
            end = self.meaning(form_of_entity(row.name), row.source)
            if end and self._step(end, row.source) not in (None, end):
                return row.name
        return None

    def _step(self, form: str, source: str) -> str | None:
        return self._meanings.get((form, source)) or self._meanings.get((form, ""))


def form_of_entity(name: str) -> str:
    return EVERYDAY_ACRONYMS.get(form := entity_form(name), form)


def forms_of(name: str) -> list[str]:
    """A name that is typed all in one case stands for its other cases too."""
    if name.startswith("-") or "(" in name or not (name.islower() or name.isupper()):
        return [entity_form(name)]
    return forms_to_try(name)
