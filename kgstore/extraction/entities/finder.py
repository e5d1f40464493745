"""A passage's entities. They depend on nothing outside it."""

from collections.abc import Sequence
from typing import NamedTuple

from kgstore.extraction.entities.mentions import Text, distinct, mentions_in
from kgstore.extraction.entities.names import LIKELY
from kgstore.extraction.entities.people import with_full_names
from kgstore.extraction.entities.topics import opening_topic, topics
from kgstore.values.entities import Mention

VERSION = 2
"""Raise it when the rules would find other entities: `corpus extract` then finds them again."""


class Found(NamedTuple):
    topics: list[Mention]
    mentions: list[list[Mention]]
    """For each sentence."""


def find_entities(title: str, heading: str, sentences: Sequence[Text]) -> Found:
    mentions = [mentions_in(sentence) for sentence in sentences]
    about = topics(title, heading, mentions)
    if sentences and not about:
        about = opening_topic(sentences[0].text, mentions[0])
    for topic in about:
        # A title is a name wherever its own passage repeats it, whatever its capitals.
        if " " in topic.text:
            for sentence, found in zip(sentences, mentions, strict=True):
                if topic.text in sentence.text and all(m.form != topic.form for m in found):
                    found.append(topic._replace(score=LIKELY, defines=None))
    resolved = with_full_names(about, [sentence.text for sentence in sentences], mentions)
    return Found(about, [distinct(found) for found in resolved])
