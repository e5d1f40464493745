"""Does an inference go with its story? Rules find plain flaws, and the judge the rest."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from kgstore.commonsense import phrasing
from kgstore.commonsense.events import Story
from kgstore.commonsense.people import KIN, NARRATOR
from kgstore.language import english
from kgstore.models.scorers import Scorer
from kgstore.values.commonsense import CommonsenseGraph, Inference
from kgstore.values.relations import RELATIONS
from kgstore.values.results import SCORE_DIGITS

REPEATS, STRANGER = "repeats", "stranger"
_TEMPERATURE = 3.0  # as the judge was trained
_NEAR_CHARACTERS = 400
_LIGHT_VERBS = english.words("get go make take have do be")
_SAME_KIN = {"mother": "mom", "father": "dad"}


def flaw(tail: str, story: Story) -> str | None:
    told, words = _lemmas(story.text), re.findall(r"[^\W\d_]+", tail)
    for before, word in zip(["", *words], words, strict=False):
        is_name = word[0].isupper() and word != "I" and not english.lemmas(word)
        is_kin = word in KIN and before in ("his", "her", "their", "my", "s")
        if ((is_name or is_kin) and not _lemmas(word) <= told) or word.lower() == "someone":
            return STRANGER
    said = _lemmas(tail) - _LIGHT_VERBS - {person.lower() for person in story.pronouns}
    return REPEATS if said and any(said <= _lemmas(s) for s in story.sentences) else None


def _lemmas(text: str) -> set[str]:
    words = set(re.findall(r"\w\w+", text.lower())) - english.FUNCTION_WORDS
    words = {_SAME_KIN.get(word, word) for word in words}
    found = (english.lemmas(word) or {"": (word,)} for word in words)
    return {min(lemma for some in by_part.values() for lemma in some) for by_part in found}


def claim(inference: Inference) -> str:
    """In the wording that the judge learnt."""
    subject = inference.subject or ""
    if subject == NARRATOR:
        subject = "I" if inference.text.startswith("I ") else "we"
    return phrasing.claim(inference.tail, RELATIONS[inference.relation], subject)


def _around(sentence: str, context: str) -> str:
    start = max(0, context.find(sentence))
    end = context.find(" ", start + len(sentence) + _NEAR_CHARACTERS)
    opening = context.rfind(" ", 0, max(0, start - _NEAR_CHARACTERS)) + 1
    return phrasing.as_sentence(context[opening : None if end < 0 else end])


def criticized(graphs: Sequence[CommonsenseGraph], judge: Scorer) -> list[CommonsenseGraph]:
    """With the judge's score, from 0 to 1, on each inference of an event that has none yet."""

    def is_due(inference: Inference) -> bool:
        return inference.critic is None and inference.sentence is not None

    pairs = [
        (_around(inference.sentence or "", graph.context), claim(inference))
        for graph in graphs
        for inference in filter(is_due, graph.inferences)
    ]
    margins = iter(judge.score(pairs) if pairs else ())

    def scored(inference: Inference) -> Inference:
        share = (1 + math.tanh(next(margins) / _TEMPERATURE / 2)) / 2
        return replace(inference, critic=round(share, SCORE_DIGITS))

    return [
        replace(graph, inferences=tuple(scored(i) if is_due(i) else i for i in graph.inferences))
        for graph in graphs
    ]
