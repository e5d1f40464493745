"""Running the queries over a whole corpus."""

import re
from collections.abc import Sequence

from kgstore.store.corpus import Corpus
from kgstore.store.database import Database, Row
from kgstore.store.queries import cypher, with_parameters
from kgstore.store.walk import filter_parameters
from kgstore.values.surveys import ENTITIES, Condition, Survey

_DENIAL = r"(?i).*(?:\b(?:not|never|no|cannot|if|would|should|could|might|may|will)\b|n['’]t).*"


def run_survey(
    database: Database,
    corpus: Corpus,
    survey: Survey,
    start: tuple[Sequence[str], Sequence[str]] | None,
    span: tuple[int, int | None],
) -> tuple[list[Row], str]:
    """Its rows, and its Cypher. `start` has the keys of entities and of sentences that lead to all
    that can meet its conditions. With none, the whole corpus is read."""
    anchors, candidates = start or ((), ())
    # In maps, so that Neo4j compiles each query once, whatever is null or empty.
    parameters: Row = {
        "corpus": corpus.key,
        "conditions": list(map(_condition, survey.conditions)),
        "start": {"anchors": list(anchors), "candidates": list(candidates), "anywhere": not start},
        "page": dict(zip(("offset", "end"), span, strict=True)),
        "strict": survey.strict,
        **filter_parameters(survey.filters),
    }
    if survey.rows == ENTITIES:
        verb = _pattern([[survey.verbs]]) if survey.verbs else None
        wanted = {"types": list(survey.types), "form": survey.form}
        parameters["wanted"] = wanted | {"verb": verb, "denial": _DENIAL}
    name = f"surveys/{survey.rows}"
    # A search only saves time, so the query to paste does without its keys.
    anywhere = {"start": {"anchors": [], "candidates": [], "anywhere": True}}
    shown = parameters | (anywhere if candidates else {})
    return database.read(name, **parameters), with_parameters(cypher(name), shown)


def _condition(condition: Condition) -> Row:
    pattern = _pattern(condition.phrases) if condition.phrases else None
    return {"entities": list(condition.entities), "pattern": pattern}


def _pattern(phrases: Sequence[Sequence[Sequence[str]]]) -> str:
    def either(words: Sequence[str]) -> str:
        return "|".join(
            re.sub(r"\W", lambda sign: f"\\x{{{ord(sign[0]):x}}}", word) for word in words
        )

    runs = (r"[\s_-]+".join(f"(?:{either(word)})" for word in phrase) for phrase in phrases)
    return rf"(?iUs).*(?<!\w)(?:{'|'.join(runs)})(?!\w).*"
