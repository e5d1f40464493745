"""Timelines, and the other tables over a whole corpus."""

import re
from collections.abc import Sequence

from kgstore.core import limits
from kgstore.core.errors import InputError
from kgstore.corpus.index import open_index
from kgstore.language import english
from kgstore.language.glossary import form_of_entity
from kgstore.language.words import Query, clauses, search_words
from kgstore.store import entities, surveys
from kgstore.store.corpus import Corpus, watching
from kgstore.store.database import Database, Row
from kgstore.store.entities import Home
from kgstore.values.entities import ORGANISATION, PERSON
from kgstore.values.filters import Filters
from kgstore.values.surveys import SENTENCES, Condition, Survey, Table

_MOST_HITS = 5000
_MOST_WORDS = 12
_MOST_ROWS = 2**31 - 1


class Surveyor:
    def __init__(self, database: Database, corpus: Corpus) -> None:
        self.database, self.corpus = database, corpus
        self._home = Home(corpus.name, corpus.backend)
        self._glossary = entities.read_glossary(database, self._home)

    def timeline(self, topic: str, filters: Filters, offset: int, limit: int | None) -> Table:
        limits.check_text("name", topic, limits.FIELD_CHARACTERS)
        if not search_words(topic) or len(topic.split()) > _MOST_WORDS:
            raise InputError(f"Give a name, or a topic of up to {_MOST_WORDS} words.")
        condition = self.condition(" ".join(topic.split()), self.named([topic])[0])
        counted = f"Sentences on {condition.label}" + narrowing_of(filters)
        table = self.table(Survey(SENTENCES, [condition], filters), counted, offset, limit)
        for row in table.rows:
            del row["passage"]
        return table

    def named(self, names: Sequence[str]) -> list[list[Row]]:
        return entities.named(self.database, self._home, names)

    def condition(self, text: str, found: Sequence[Row]) -> Condition:
        """A person or a body is known by its mentions. Anything else is also known by its words,
        which the rules for mentions may miss, and by its other names in the glossary."""
        keys, forms = [entity["kg_key"] for entity in found], {e["form"] for e in found}
        own = [entity for entity in found if entity["type"] in (PERSON, ORGANISATION)]
        if own and len(own) == len(found) and (" " in text or own[0]["type"] == PERSON):
            return Condition(" or ".join(entity["name"] for entity in found), keys)
        told = self._glossary
        forms.add(told.meaning(form_of_entity(text)) or "")
        synonyms = (
            name
            for row in told.rows
            if not row.source and row.entity and told.meaning(form_of_entity(row.entity)) in forms
            for name in (row.name, row.entity)
        )
        names = list({name.lower(): name for name in (*synonyms, text)}.values())
        label = " or ".join([e["name"] for e in own] or [f'"{name}"' for name in names])
        return Condition(label, keys, [phrase for name in names if (phrase := phrase_of(name))])

    def table(
        self, survey: Survey, counted: str, offset: int = 0, limit: int | None = None
    ) -> Table:
        with watching(self.database, self.corpus):
            start, span = (
                self._start(survey.conditions),
                (offset, limit and min(offset + limit, _MOST_ROWS)),
            )
            rows, cypher = surveys.run_survey(self.database, self.corpus, survey, start, span)
        totals = [row.pop("total") for row in rows]
        if offset and not rows:
            totals = [self.table(survey, counted, 0, 1).total]
        return Table(tuple(rows), max(totals, default=0), counted, cypher)

    def _start(self, conditions: Sequence[Condition]) -> tuple[Sequence[str], list[str]] | None:
        """Any one condition leads to all the rows, so the time follows them and not the corpus."""
        for condition in sorted(conditions, key=lambda own: (not own.phrases, not own.entities)):
            queries = [
                tuple(
                    clause
                    for word in phrase
                    for clause in clauses(
                        Query(tuple(search_words(" ".join(word))), ()), headings=True
                    )
                )
                for phrase in condition.phrases
            ]
            if all(queries):
                index = open_index(self.database, self.corpus)
                hits = (
                    [hit for own in index.search(queries, _MOST_HITS) for hit in own]
                    if queries
                    else []
                )
                if len(hits) < _MOST_HITS:
                    return condition.entities, [hit.sentence.key for hit in hits]
        return None


def narrowing_of(filters: Filters) -> str:
    if filters.since and filters.since == filters.until:
        return f"{narrowing_of(filters._replace(since=None, until=None))}, dated {filters.since}"
    return f", {filters}" if filters else ""


def phrase_of(text: str) -> list[list[str]]:
    words = [
        word.strip(".") for word in re.split(r"[\s]+|(?<=\w)-(?=\w)", text.lower().strip("\"'“”"))
    ]
    return [english.inflections(word) if word.isalpha() else [word] for word in words if word]
