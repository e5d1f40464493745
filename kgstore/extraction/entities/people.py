"""A person's shorter and longer names, within one passage."""

import re
from collections.abc import Sequence

from kgstore.extraction.entities.names import LIKELY, POSSIBLE, SINGLE
from kgstore.language import vocabulary
from kgstore.language.forms import form_of, is_personal, without_title
from kgstore.values.entities import PERSON, Mention

_AS_PLACE_OR_THING = r"\b(?i:the|an?|in|at|near|from|Mrs\.?) {0}\b|\b{0}(?:, | )[A-Z]"


def with_full_names(
    topics: Sequence[Mention], texts: Sequence[str], sentences: Sequence[Sequence[Mention]]
) -> list[list[Mention]]:
    """Join "Okafor" to "Mira Okafor", if that came first and no other Okafor is in the passage;
    and "Mira Ada Okafor" too, if the passage is about her."""
    titles = [topic for topic in topics if not re.search("[,:]", topic.text)]
    subjects = {(w[0], w[-1]): title for title in titles if is_personal(w := _words(title.text))}
    whole = [[_as_subject(found, subjects) for found in mentions] for mentions in sentences]
    bearers: dict[str, set[str]] = {}
    for found in (*topics, *(found for mentions in whole for found in mentions)):
        if len(words := _words(found.text)) > 1 and found.score > POSSIBLE:
            bearers.setdefault(words[-1], set()).add(found.form)
    introduced = {surname: topic.form for (_, surname), topic in subjects.items()}
    passage = " ".join(texts)

    def resolved(found: Mention) -> Mention:
        words = _words(found.text)
        if is_personal(words) and found.score >= LIKELY:
            introduced[words[-1]] = found.form
        elif len(words) == 1 and len(bearers.get(surname := words[0], ())) == 1:
            elsewise = re.search(_AS_PLACE_OR_THING.format(re.escape(surname)), passage)
            if surname in introduced and not surname.isupper() and not elsewise:
                return Mention(surname, introduced[surname], SINGLE, form_of(surname), type=PERSON)
        return found

    return [[resolved(found) for found in mentions] for mentions in whole]


def _as_subject(found: Mention, subjects: dict[tuple[str, str], Mention]) -> Mention:
    words = _words(found.text)
    subject = subjects.get((words[0], words[-1])) if is_personal(words) else None
    if subject and len(_words(subject.text)) == 2 and subject.form != found.form:
        return found._replace(form=subject.form, short=found.form)
    return found


def _words(name: str) -> list[str]:
    words = without_title(name.replace(".", " ").split())
    titled = len(words) == 2 and words[0] in vocabulary.HONORIFICS | vocabulary.OFFICES
    return words[1:] if titled and words[0] != "Mrs" else words
