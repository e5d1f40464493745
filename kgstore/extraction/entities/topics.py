"""What a passage is about, by its title and its heading."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from kgstore.extraction.entities.mentions import Text, distinct, mention, mentions_in
from kgstore.extraction.entities.names import SINGLE
from kgstore.language import english, vocabulary
from kgstore.language.dates import parse_date
from kgstore.language.forms import form_of, is_ordinary
from kgstore.values.documents import PROSE
from kgstore.values.entities import Mention

_OWN, _PART, _OUTER = 1.0, 0.6, 0.3
_HEADING_WORDS = 6
_NUMBERING = re.compile(
    r"^(?:(?i:chapter|section|part|appendix|step|article) (?:[\d.]+|[IVX]+|[A-Z])\b[.:]?"
    r"|§? ?\d{1,2}(?:\.\d+)*[.):]?(?= )"
    r"|\(?(?:[IVX]+|[A-Za-z])(?:\.\d+)*[.)](?= ))(?: +[–—-](?= ))? *"
)
_LEAD_IN = re.compile(
    r"^(?:(?:how to \w+|about|using|what (?:is|are)|\w+ing(?= the )) )?(?:(?:the|an?) )?", re.I
)
_QUALIFIER = re.compile(r"(?<=\S) ?\([^()]+\)$| [|–—-] .*")


def topics(title: str, heading: str, sentences: Sequence[Sequence[Mention]]) -> list[Mention]:
    mentioned = {found.form for mentions in sentences for found in mentions}
    found: list[Mention] = []
    for part in reversed(heading.split(" > ")):
        # Under "Options > Examples", a passage is about the nearest heading that names a thing.
        if found := list(_of_heading(part, mentioned)):
            break
    own = _OUTER if found else _OWN
    name = _QUALIFIER.sub("", title).strip()
    if name and form_of(name.lower()) not in vocabulary.DOCUMENT_PARTS:
        found.append(mention(name, own))
        if name == title and form_of(name.lower()) in mentioned - {form_of(name)}:
            found.append(mention(name.lower(), own))  # "Duck", on ducks
        if shorter := re.match(r"(.+?)[,:] ", name):  # Springfield, Illinois
            found.append(mention(shorter[1], min(own, _PART)))
    # One edge to each entity, by the first and surest of its spellings.
    defined = {topic.form: topic.defines for topic in found if topic.defines}
    first = {t.form: t._replace(defines=defined.get(t.form)) for t in reversed(found)}
    return distinct(first.values())[::-1]


def opening_topic(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """Of a passage with no title: the name that it opens by describing."""
    for found in mentions[:1]:
        opening = rf"\W*(?:The |An? )?{re.escape(found.text)}[\"”]? ?(?:\(|,|(?:is|was|are|were) )"
        if re.match(opening, text):
            return [found._replace(score=_PART, defines=None)]
    return []


def _of_heading(heading: str, mentioned: set[str]) -> Iterator[Mention]:
    text = _NUMBERING.sub("", heading.replace("`", "").strip()).strip(" :.?")
    if parse_date(heading):
        return
    name = _LEAD_IN.sub("", _QUALIFIER.sub("", text))
    words = name.lower().split()
    if not any(map(str.isalpha, name)) or form_of(name.lower()) in vocabulary.VAGUE_NOUNS:
        return
    is_phrase = (english.FUNCTION_WORDS - {"of", "and", "the", "for"}).isdisjoint(words)
    if form_of(name) in mentioned:
        yield mention(name, _OWN)
    elif (
        is_phrase
        and words[-1] not in vocabulary.LINKS
        and len(words) <= _HEADING_WORDS
        and "," not in name
    ):
        # A heading has its capital anyway.
        common = is_ordinary(name) or form_of(name.lower()) in mentioned
        yield mention(name.lower() if len(words) == 1 and common else name, _OWN)
    for found in mentions_in(Text(text, PROSE)):
        surely_named = found.score == SINGLE and not is_ordinary(found.text)
        if surely_named or found.defines or found.form in mentioned:
            yield found._replace(score=_PART)
    # Terms of its text within a longer heading: "Recovering data from a damaged file".
    for start, end in combinations(range(min(len(words), 2 * _HEADING_WORDS) + 1), 2):
        part = " ".join(words[start:end]).strip(",:")
        specific = end - start > 1 or not is_ordinary(part)
        if specific and form_of(part) in mentioned and words[start] != "the":
            yield mention(part, _PART)
