"""Builds science graphs: a hypothesis for each choice, with its tuples and its supports."""

from collections.abc import Mapping, Sequence

from kgstore.extraction import arguments
from kgstore.extraction.extractor import extract_distinct
from kgstore.hypotheses.statements import statements
from kgstore.hypotheses.stems import stem_of
from kgstore.science.backing import Backed
from kgstore.science.plain_facts import is_cell, verdict_claims
from kgstore.values.question import Question
from kgstore.values.science import Hypothesis, ScienceGraph
from kgstore.values.tuples import Extraction

_LAST_RESORT_CONFIDENCE = 0.1


def build(
    questions: Sequence[Question], backed: Mapping[str, Backed], extractor: str
) -> list[ScienceGraph]:
    """`backed` is by the questions' keys."""
    stems = [stem_of(question) for question in questions]
    stated = [
        verdict_claims(q) or statements(stem, list(q.choices))
        for stem, q in zip(stems, questions, strict=True)
    ]
    extracted = iter(extract_distinct(extractor, [text for texts in stated for text in texts]))
    graphs = []
    for question, stem, texts in zip(questions, stems, stated, strict=True):
        tuples = [next(extracted) for _ in texts]
        hypotheses = tuple(
            Hypothesis(
                f"{stem.lead} {text}".strip(),
                _covering(own or [], stem.asking, choice),
                found,
                is_cell=is_cell(question, choice, [support.sentence for support in found]),
                backing=backing,
            )
            for text, own, choice, found, backing in zip(
                texts, tuples, question.choices, *backed[question.key], strict=True
            )
        )
        graphs.append(ScienceGraph(stem.negated, hypotheses, provisional=None in tuples))
    return graphs


def _covering(tuples: list[Extraction], asking: str, choice: str) -> tuple[Extraction, ...]:
    """A hypothesis always gets a graph, and one that holds its choice."""
    said = {word for found in tuples for word in arguments.term(found.text).split()}
    if said.intersection(arguments.term(choice).split()):
        return tuple(tuples)
    link = arguments.subject(choice), arguments.complement(asking.rstrip("?. "))
    return (*tuples, Extraction("answers", link, _LAST_RESORT_CONFIDENCE))
