"""Which entities of a corpus the people and things of a graph would be."""

import re

from kgstore.commonsense.people import NARRATOR, PRONOUNS
from kgstore.language.forms import form_of
from kgstore.values.commonsense import CommonsenseGraph
from kgstore.values.relations import OTHERS


def entities_of(graph: CommonsenseGraph) -> dict[str, str]:
    """The form of each subject's fullest name in the context."""
    subjects = {i.subject for i in graph.inferences if i.subject} - {NARRATOR, OTHERS, *PRONOUNS}
    return {subject: form_of(_in_full(subject, graph.context)) for subject in subjects}


def _in_full(subject: str, context: str) -> str:
    name = subject.removeprefix("the ")
    found = re.findall(rf"\b(?i:{re.escape(name)})\b(?: [A-Z][\w-]+)*", context)
    return str(max(found, key=len, default=name))
