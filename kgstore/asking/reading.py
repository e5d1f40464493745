"""Reading passages for the answer to one question."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import accumulate, islice
from typing import NamedTuple

from kgstore.asking import answers
from kgstore.asking.figures import with_scale
from kgstore.asking.links import link_of
from kgstore.extraction import lookups
from kgstore.extraction.question_names import Masked, masked, unknown_words
from kgstore.language import english
from kgstore.language.words import stems
from kgstore.values.asking import Hop
from kgstore.values.documents import Sentence
from kgstore.values.parts import Span
from kgstore.values.walk import Excerpt, Walk

_ANSWERS_A_TEXT = 2
_FAR_BEHIND = 6.0
_CLIPPED = 3
_LONG_WORD = re.compile(r"\w{6,}")


class Asked(NamedTuple):
    """A question, or a step of one, with what the walk found for it."""

    text: str
    walk: Walk
    masked: Masked

    @classmethod
    def of(cls, text: str, walk: Walk) -> "Asked":
        return cls(text, walk, masked(text, walk.names))

    def lacking(self, text: str) -> float:
        """The share of its words that the text lacks, rare ones counting most."""
        return _lacking(self.walk.idf, text)

    def names_item(self, item: Sentence) -> bool:
        """Whether the item has a word of the question that its lead-in does not."""
        own = item.original or item.text
        lead_in = item.text.removesuffix(own).removesuffix(f"{item.layout and item.layout.marker} ")
        return not self.walk.idf.keys().isdisjoint(set(stems(item.text)) - set(stems(lead_in)))

    def strangers(self, text: str) -> float:
        """The same for the name of which the text lacks most. What is said of one product is not
        to be taken for another's."""
        names = (
            {s: self.walk.idf.get(s, 1.0) for s in stems(n)}
            for n in (*self.masked.names, *unknown_words(self.masked))
        )
        return max((_lacking(name, text) for name in names), default=0.0)

    def is_foreign(self, text: str, nearby: str) -> bool:
        """Whether it asks about something that the text never names, in any spelling: a word that
        no dictionary has, or a name that the text `nearby` lacks as well."""
        products = (_is_absent(word, text) for word in unknown_words(self.masked))
        return any(products) or any(_is_absent(n, f"{text} {nearby}") for n in self.masked.names)


class Finding(NamedTuple):
    answer: str
    hop: Hop
    scores: dict[str, float]


def context_of(excerpt: Excerpt, sentences: Iterable[Sentence]) -> str:
    """The sentences, and all that tells of their subject, their file's name included."""
    passage = excerpt.passage
    name = re.sub("[_./]", " ", passage.sentences[0].source)
    return " ".join((name, passage.title, passage.heading, *(s.text for s in sentences)))


def above(excerpt: Excerpt) -> str:
    """Its title and its nearest heading."""
    title, heading = excerpt.passage.title, excerpt.passage.heading.rpartition(" > ")[2]
    return "".join(f"{part}. " for part in dict.fromkeys((title, heading)) if part)


class Text:
    """Passages as the span reader sees them, for one question."""

    def __init__(self, asked: Asked, excerpts: Sequence[Excerpt]) -> None:
        self._asked = asked
        self._parts: list[tuple[Excerpt, Sentence | None, str]] = []
        self._context = ""
        for excerpt in excerpts:
            sentences = lookups.without_other_rows(excerpt.passage.sentences, asked.walk.idf)
            self._parts += [(excerpt, None, above(excerpt))]
            self._parts += [(excerpt, sentence, f"{sentence.text} ") for sentence in sentences]
            self._context += f" {context_of(excerpt, sentences)}"
        self._starts = [0, *accumulate(len(text) for *_, text in self._parts)]
        self.text = "".join(text for *_, text in self._parts)

    def findings(self, spans: Sequence[Span]) -> list[Finding]:
        """The cells and fields that the question names; or else the best spans."""
        idf = self._asked.walk.idf
        cells = [
            self._finding(excerpt, sentence, value, cell=1.0, margin=0.0)
            for excerpt, sentence, _ in self._parts
            if sentence and (value := lookups.value_for(sentence, excerpt.passage.heading, idf))
        ]
        return cells[:_ANSWERS_A_TEXT] or list(islice(self._marked(spans), _ANSWERS_A_TEXT))

    def _marked(self, spans: Sequence[Span]) -> Iterator[Finding]:
        """Those that lie in one sentence each, and do not overlap."""
        taken: list[Span] = []
        for span in spans:
            place = bisect_right(self._starts, span.start, hi=len(self._parts)) - 1
            excerpt, sentence, text = self._parts[place]
            if not sentence or span.end > self._starts[place + 1]:
                continue
            if taken and span.margin < taken[0].margin - _FAR_BEHIND:
                return
            start, end = (at - self._starts[place] for at in span[:2])
            answer = text[slice(*answers.whole(self._asked.text, text, start, end))]
            overlaps = any(span.start < t.end and t.start < span.end for t in taken)
            if not overlaps and answer.strip("."):
                taken.append(span)
                scores = {"margin": span.margin, "strength": span.strength}
                yield self._finding(excerpt, sentence, answer, **scores)

    def _finding(
        self, excerpt: Excerpt, sentence: Sentence, answer: str, **scores: float
    ) -> Finding:
        asked, own = self._asked, stems(answer)
        far = asked.lacking(above(excerpt) + sentence.text)
        if far < 0.5 and answers.defines_flag(asked.text, answer, sentence.text):
            scores.setdefault("cell", 0.5)
        return Finding(
            with_scale(answer, sentence),
            Hop(excerpt.passage, sentence, link_of(excerpt, sentence, answer, asked.text)),
            {
                **scores,
                "uncovered": asked.lacking(self._context),
                "stranger": asked.strangers(self._context),
                "far": far,
                "echo": sum(stem in asked.walk.idf for stem in own) / max(1, len(own)),
                "misfit": float(answers.misfits(asked.text, answer)),
            },
        )


def _lacking(weights: Mapping[str, float], text: str) -> float:
    held = set(stems(text))
    return sum(w for stem, w in weights.items() if stem not in held) / (sum(weights.values()) or 1)


def _is_absent(name: str, text: str) -> bool:
    """An acronym may be written out, a word clipped ("devs"), and a long one misspelt; but one
    letter is all that parts "pnpm" from "npm"."""
    own = set(stems(name))
    if not own or name.isupper() or not own.isdisjoint(stems(text)):
        return False
    held = set(_LONG_WORD.findall(text.lower()))
    if name.islower() and len(clipped := name.removesuffix("s")) >= _CLIPPED:
        fuller = (word for word in held if word.startswith(clipped))
        if any(len(word) > 2 * len(clipped) and english.is_known(word) for word in fuller):
            return False
    return not any(get_close_matches(w, held, 1, 0.8) for w in _LONG_WORD.findall(name.lower()))
