"""Making tuples of Stanford's triples."""

from collections.abc import Iterable
from typing import NamedTuple

from kgstore.extraction import arguments
from kgstore.values.tuples import Extraction


class Triple(NamedTuple):
    subject: str
    relation: str
    object: str
    confidence: float


def to_extractions(triples: Iterable[Triple]) -> list[Extraction]:
    """Stanford gives every entailed shortening of a triple. Only the fullest are kept."""
    kept: list[tuple[Triple, list[set[str]]]] = []
    for triple in sorted(triples, key=lambda t: (-sum(len(part.split()) for part in t[:3]), t)):
        subject, relation, thing = (set(part.lower().split()) for part in triple[:3])
        if not any(subject <= full[0] and relation | thing <= full[1] for _, full in kept):
            kept.append((triple, [subject, relation | thing]))
    return [_extraction(triple) for triple, _ in kept]


def _extraction(triple: Triple) -> Extraction:
    # It marks a bare time, as in "rained yesterday", by this made-up preposition.
    predicate = triple.relation.replace(" at_time", " at")
    opener = predicate.rpartition(" ")[2]
    found = arguments.subject(triple.subject), arguments.complement(triple.object, opener=opener)
    return Extraction(predicate, found, triple.confidence)
