"""Reading a question with choices as `ask` would, for the science solver."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import exp

from kgstore.asking import comparisons
from kgstore.asking.builder import build
from kgstore.asking.library import Library
from kgstore.asking.solver import OpenSolver
from kgstore.asking.wording import tidied
from kgstore.core import limits
from kgstore.core.keys import content_key
from kgstore.corpus.encoders import with_encoder
from kgstore.corpus.extracting import extract_corpus, extraction_versions
from kgstore.corpus.walking import Walker
from kgstore.extraction.question_names import masked
from kgstore.hypotheses.stems import stem_of
from kgstore.language.words import search_words
from kgstore.store import science
from kgstore.store.combinations import covered
from kgstore.store.corpus import Corpus, require_corpus, watching
from kgstore.store.database import Database
from kgstore.values.asking import AnswerPath, OpenQuestion, ReadingWeights
from kgstore.values.documents import Sentence
from kgstore.values.options import BuildOptions
from kgstore.values.question import Question
from kgstore.values.science import Findings, Reading
from kgstore.values.walk import MARGINAL, Focus

FEW_SENTENCES = 1000
"""So many can be extracted while a question waits."""
_BARE_WORDS, _THING_WORDS = 4, 10
_WHICH = re.compile(r"(?:which|who|what)\b", re.IGNORECASE)
# "Who was the first chair?" asks for a fact, and not who was born first.
_NO_ORDER = re.compile(r"\bthe (?:first|last) \w|\b(?:more|most|less|least) likely\b")


class OpenAsker:
    def __init__(self, database: Database, options: BuildOptions) -> None:
        self._database = database
        self._options = replace(options, llm=None)
        settings = OpenSolver(database, self._options, lambda _: None).settings
        self.key = content_key(settings.key, ReadingWeights())[:12]

    def can_read(self, corpus: Corpus) -> bool:
        return corpus.sentences > 0 and self._unextracted(corpus) <= FEW_SENTENCES

    def read(self, questions: Sequence[Question]) -> list[Findings]:
        corpus = require_corpus(self._database, self._options.corpus)
        with watching(self._database, corpus):
            extract_corpus(self._database, self._options)
            walker, partial = Walker(self._database, self._options), self._unextracted(corpus) > 0
            return [self._findings(q, walker)._replace(provisional=partial) for q in questions]

    def _unextracted(self, corpus: Corpus) -> int:
        versions = extraction_versions(with_encoder(self._database, corpus, self._options))
        return science.unextracted_sentences(self._database, corpus, versions, FEW_SENTENCES)

    def _findings(self, question: Question, walker: Walker) -> Findings:
        text = stem_of(question).text[-limits.QUESTION_CHARACTERS :]
        graph = build(OpenQuestion(question=text), walker, self._options)
        best = [found for found in graph.retrieved if MARGINAL in found.ranks]
        best.sort(key=lambda found: found.ranks[MARGINAL])
        sentences = [sentence for found in best for sentence in found.passage.sentences]
        rounds = _compared(question, sentences, Library(walker, self._options, Focus()))
        readings = [self._winner(rounds)] if rounds else self._weighed(graph.readings)
        return Findings(readings, sentences, graph.remarks.missing)

    def _winner(self, rounds: Sequence[AnswerPath]) -> Reading:
        """It is as sure as its weakest round, and as the values that were read for that."""
        sureness = min(
            self._weighed([own])[0].probability * exp(own.scores.get("bridge", 0.0))
            for own in rounds
        )
        path = {hop.sentence.key: hop.sentence for own in rounds for hop in own.hops}
        return Reading(rounds[-1].answer, sureness, tuple(path.values()))

    def _weighed(self, readings: Sequence[AnswerPath]) -> list[Reading]:
        probabilities = science.probabilities(self._database, readings)
        return [
            Reading(reading.answer, probability, tuple(hop.sentence for hop in reading.hops))
            for reading, probability in zip(readings, probabilities, strict=True)
        ]


def _compared(question: Question, near: Sequence[Sentence], library: Library) -> list[AnswerPath]:
    """ "Which pump is heavier?" names nothing, so it compares the choices: each meets the winner so
    far. Nothing, unless every one of them can be compared."""
    asked = masked(tidied(stem_of(question).text))
    covers = covered(question.labels, question.choices)
    things = [c for c, own in zip(question.choices, covers, strict=True) if own is None]
    if (
        not _WHICH.match(asked.text)
        or asked.names
        or _NO_ORDER.search(asked.text)
        or comparisons.pair_in(asked, "or")
        or len(search_words(asked.text)) > _BARE_WORDS
        or any(len(thing.split()) > _THING_WORDS for thing in things)
    ):
        return []
    # The choice "Velm" is the "Velm pump", if the documents call it so.
    noun, said = search_words(asked.text)[:1], " ".join(sentence.text for sentence in near)
    named = {full if (full := " ".join([t, *noun])) in said else t: t for t in things}
    rounds, holder = list[AnswerPath](), next(iter(named), "")
    for rival in list(named)[1:]:
        found = comparisons.ordering(asked, comparisons.Pair((holder, rival), (0, 0)), library)
        if not found:
            return []
        holder = found[0].answer
        rounds.append(found[0]._replace(answer=named[holder]))
    return rounds
