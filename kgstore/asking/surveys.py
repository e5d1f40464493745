"""Answering who, which, how many, first and last over a whole corpus, by one query and no model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kgstore.asking.narrowing import narrowed
from kgstore.asking.survey_wording import ALL, COUNT, DEEDS, FIRST, LAST, Wanted, wanted_by
from kgstore.corpus.surveying import Surveyor, narrowing_of
from kgstore.corpus.walking import Walker
from kgstore.language import english
from kgstore.language.dates import checked_date
from kgstore.language.forms import form_of, is_ordinary
from kgstore.language.vocabulary import KINDS
from kgstore.language.words import stems
from kgstore.store.database import Row
from kgstore.store.walk import named_documents
from kgstore.values.asking import LIST, NUMBER, SPAN, OpenQuestion
from kgstore.values.entities import ORGANISATION, OTHER, PERSON
from kgstore.values.filters import Filters
from kgstore.values.replies import Citation, Hit, Reply
from kgstore.values.surveys import DATES, DOCUMENTS, ENTITIES, Condition, Survey, Table

MOST_ROWS = 200
_MANY_DOCUMENTS = 3
_NAME_WORDS, _PASSAGES = 6, 5
_PLURALS = {PERSON: "people"}
_ANYONE = english.words("council board committee team group company")
_CONTRACTS = ("agreement", "contract", "nda")


def surveyed(question: OpenQuestion, text: str, walker: Walker) -> Reply | None:
    """None if it is not such a question, or no sentence meets it. `text` is without typos."""
    if not (wanted := wanted_by(text)) or (
        question.turns and re.search(r"(?i)\b(?:it|they|them|that)\b", text)
    ):
        return None
    text, focus = narrowed(text, question.filters, walker)
    wanted = wanted_by(text) or wanted
    surveyor = Surveyor(walker.database, walker.corpus)
    for survey in _surveys(wanted, focus.filters, surveyor):
        table = surveyor.table(survey._replace(strict=True), _in_words(wanted, survey))
        if table.rows and _is_telling(wanted, table, surveyor):
            is_fine = len(max(survey.filters.since or "", survey.filters.until or "", key=len)) > 4
            doubtful = surveyor.table(survey, "", 0, 1).total - table.total if is_fine else 0
            return _reply(question, wanted, table, doubtful, walker)
        if table.rows:
            break
    return None


def _surveys(wanted: Wanted, given: Filters, surveyor: Surveyor) -> Iterator[Survey]:
    """A topic is sought as a phrase first, and then as words of one sentence."""
    dates = [[checked_date(n, getattr(f, n)) for f in (given, wanted)] for n in ("since", "until")]
    since, until = (
        max(filter(None, dates[0]), default=None),
        min(filter(None, dates[1]), key="{}~".format, default=None),
    )
    filters, runs = given._replace(since=since, until=until), list(wanted.runs)
    if wanted.document and (sources := _sources(wanted.document, surveyor)) is not None:
        filters = filters._replace(source=given.source or sources)
        runs += [] if sources else [wanted.document.split()]
    if wanted.speaker and not _is_author(wanted.speaker, surveyor):
        runs.append(wanted.speaker)
    conditions, plain = _segments(runs, surveyor)
    verb = next(
        (run[0] for run in plain if _is_verb(run[0]) and not (wanted.is_of_mentions and run[1:])),
        None,
    )
    plain = [run[1:] if run[0] == verb else run for run in plain]
    verbs = _with_synonyms(verb) if verb else []
    conditions += [Condition(f'"{verb}"', (), [[verbs]])] if verb else []
    if not conditions and not plain and wanted.rows != ENTITIES and wanted.part in (FIRST, LAST):
        return
    survey = Survey(wanted.rows, conditions, filters, wanted.types, _form(wanted), verbs)
    phrases = [" ".join(run) for run in plain if run]
    words = [
        word for phrase in phrases for word in phrase.split() if word not in english.FUNCTION_WORDS
    ]
    for topics in dict.fromkeys(
        map(tuple, [words] if wanted.rows == DOCUMENTS else [phrases, words])
    ):
        found = surveyor.named(topics) if topics else []
        yield survey._replace(conditions=[*conditions, *map(surveyor.condition, topics, found)])


def _is_author(words: Sequence[str], surveyor: Surveyor) -> bool:
    """Minutes seldom say who discussed a thing, when it was the body whose minutes they are."""
    if {word.lower() for word in words} <= _ANYONE:
        return True
    bodies = (e for e in surveyor.named([" ".join(words)])[0] if e["type"] == ORGANISATION)
    return any(sum(body["counts"]) > surveyor.corpus.files > 2 for body in bodies)


def _sources(words: str, surveyor: Surveyor) -> tuple[str, ...] | None:
    """The documents that have these words in their names, or else in their first lines. None if
    that is all of them."""
    wanted = set(stems(words))
    rows = named_documents(surveyor.database, surveyor.corpus, wanted, wanted)
    for parts in (["name"], ["name", "opening"]):
        found = tuple(
            r["source"] for r in rows if wanted <= {w.strip() for p in parts for w in r[p]}
        )
        if found:
            break
    return None if len(found) == surveyor.corpus.files else found


def _segments(
    runs: Sequence[list[str]], surveyor: Surveyor
) -> tuple[list[Condition], list[list[str]]]:
    """A condition for each of the corpus's names, the longest first; and the words between them."""
    spans = {
        " ".join(run[start:end])
        for run in runs
        for start in range(len(run))
        for end in range(start + 1, min(len(run), start + _NAME_WORDS) + 1)
    }
    known = dict(zip(spans, surveyor.named(list(spans)), strict=True)) if spans else {}
    conditions, plain = [], list[list[str]]()
    for run in runs:
        start, is_open = 0, False
        while start < len(run):
            texts = (" ".join(run[start:end]) for end in range(len(run), start, -1))
            if name := next((text for text in texts if _is_name(text, known.get(text, ()))), None):
                conditions.append(surveyor.condition(name, known[name]))
            else:
                plain += [] if is_open else [[]]
                plain[-1].append(run[start])
            start, is_open = start + len((name or "_").split()), not name
    return conditions, plain


def _is_name(text: str, entities: Sequence[Row]) -> bool:
    if not entities or (text.islower() and " " not in text and is_ordinary(text)):
        return False
    return any(entity["type"] != OTHER for entity in entities) or not text.islower()


def _is_verb(word: str) -> bool:
    lemmas = english.lemmas(word)
    if "VERB" not in lemmas or not word.islower():
        return False
    is_known = any(word in group for group in DEEDS)
    return is_known or not ("NOUN" in lemmas or word.endswith("ing"))


def _with_synonyms(verb: str) -> list[str]:
    lemma = english.lemmas(verb)["VERB"][0]
    group = next((group for group in DEEDS if lemma in group), (lemma,))
    return [form for own in group for form in english.inflections(own) if form != "meeting"]


def _form(wanted: Wanted) -> str:
    """ "RFCs" are "RFC 12" and the like; "universities" have that word in their names."""
    if wanted.rows != ENTITIES or wanted.types:
        return ".*"
    plural = re.sub(r"[^\w ]", ".", wanted.noun.lower())
    noun = f"(?:{form_of(plural)}|{plural[:-1]})"
    is_kind = form_of(plural).rpartition(" ")[2].title() in KINDS
    return rf"(?i){noun}s? \d+[a-z]?" + f"|.+ {noun}|{noun} of .+" * is_kind


def _is_telling(wanted: Wanted, table: Table, surveyor: Surveyor) -> bool:
    """Where the question is about facts, a reader of a few passages does better, unless many
    documents speak to it."""
    if wanted.rows == DATES and not table.rows[0]["date"]:
        return False
    if wanted.is_of_mentions:
        return True
    sources = {row["source"] for row in table.rows}
    if wanted.rows == DOCUMENTS:  # "which reports have a chart" may be about what they describe
        nouns = _CONTRACTS if (noun := wanted.noun[:-1]) in _CONTRACTS else [wanted.noun]
        stemmed = stems(" ".join(nouns))
        called = named_documents(surveyor.database, surveyor.corpus, stemmed, stemmed)
        own = {row["source"] for row in called if row["name"] or row["opening"]}
        return noun in ("document", "doc") or 2 * len(sources & own) > len(sources)
    return len(sources) >= _MANY_DOCUMENTS


def _in_words(wanted: Wanted, survey: Survey) -> str:
    noun = {DOCUMENTS: "Documents", DATES: "Dates"}.get(survey.rows)
    noun = noun or (
        _PLURALS.get(survey.types[0], f"{survey.types[0]}s") if survey.types else wanted.noun
    )
    has = " and ".join(condition.label for condition in survey.conditions)
    link = "named in" if survey.rows == ENTITIES else "of"
    sentences = f"sentences that have {has}" if has else "any sentence"
    return f"{noun[0].upper()}{noun[1:]} {link} {sentences}{narrowing_of(survey.filters)}"


def _reply(
    question: OpenQuestion, wanted: Wanted, table: Table, doubtful: int, walker: Walker
) -> Reply:
    column = {ENTITIES: "entity", DOCUMENTS: "document", DATES: "date"}[wanted.rows]
    rows = [row for row in table.rows if row[column]]
    total, notes = len(rows), []
    if undated := sum(row["sentences"] for row in table.rows if not row[column]):
        notes.append(f"{undated:,} more sentence(s) have no date, and are not counted.")
    if doubtful:
        notes.append(f"{doubtful:,} more may belong here, but their dates are not exact enough.")
    if wanted.part in (FIRST, LAST):
        # "2025" may come before or after "2025-03", and is then all that is known.
        end = rows[0 if wanted.part == FIRST else -1]
        rows = [row for row in rows if end["date"].startswith(row["date"])]
        later = [row for row in table.rows if (row["date"] or "").startswith(f"{end['date']}-")]
        rows, outcome = rows + later[:1], SPAN
        working = f"{table.counted}: {total:,}. This is the {wanted.part}."
    else:
        rows, outcome = rows[:MOST_ROWS], NUMBER if wanted.part == COUNT else LIST
        working = f"{table.counted}: {total:,}."
        if total > len(rows):
            notes.append(f"Only {len(rows)} of the {total:,} are shown. Narrow it with a filter.")
    if not wanted.is_of_mentions:
        notes.append("What the documents say in other words is not counted.")
    items = tuple(row[column] for row in rows)
    listed = "\n".join(
        f"- {item}" for item in (*items, *[f"and {total - len(rows):,} more"] * (total > len(rows)))
    )
    answer = {COUNT: str(total), ALL: listed}.get(wanted.part, items[0])
    keys = list(dict.fromkeys(row.pop("passage") for row in rows))[:_PASSAGES]
    found = walker.excerpts(keys)
    return Reply(
        question.id,
        question.question,
        tuple(Hit.of(found[key].passage, 1 / len(keys)) for key in keys),
        (),
        answer,
        1.0,
        tuple(Citation(r["quote"], r["source"], r["page"], r["line"], r["heading"]) for r in rows),
        outcome=outcome,
        best_guess=answer,
        items=() if outcome == SPAN else items,
        working=working,
        note=" ".join(notes) or None,
        table=replace(table, rows=tuple(rows), total=total),
    )
