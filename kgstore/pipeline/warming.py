"""Loading models before the first question needs them."""

from contextlib import AbstractContextManager

from kgstore.commonsense.events import read_stories
from kgstore.commonsense.source import resolve, using_knowledge_model
from kgstore.extraction.extractor import extract_distinct
from kgstore.models import source
from kgstore.models.scorers import scorers_for
from kgstore.values.options import COMMONSENSE, KINDS, OPEN, SCIENCE, BuildOptions, check_choice

_SENTENCE = "Roots absorb water."


def warm(options: BuildOptions, kind: str) -> None:
    check_choice("kind", kind, (OPEN, *KINDS))
    from kgstore.models.encoder import using_encoder
    from kgstore.models.judge import using_judge
    from kgstore.models.reranker import using_reranker
    from kgstore.models.spans import using_span_reader

    if kind == COMMONSENSE:
        _load(using_knowledge_model(resolve(options.model, options.preset), options))
        read_stories([_SENTENCE])
    else:
        extract_distinct(options.extractor, [_SENTENCE])
        _load(using_encoder(options))
    if kind == OPEN:
        _load(using_span_reader(options))
        if reranker := source.optional(options.reranker, source.RERANKER):
            _load(using_reranker(reranker, options))
        if judge := source.optional(options.judge, source.JUDGE):
            _load(using_judge(judge, options))
        return
    if kind == SCIENCE and (reader := source.optional(options.reader, source.LANGUAGE_MODEL)):
        from kgstore.science.reader import using_reader

        _load(using_reader(reader, options))
    for scorer in scorers_for(options, kind):
        if scorer.digest:
            scorer.score([(_SENTENCE, _SENTENCE)])


def _load(loan: AbstractContextManager[object]) -> None:
    """Given back at once, so that the pool can unload it to make room for the next."""
    with loan:
        pass
