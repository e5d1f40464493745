"""Loading models before the first question needs them."""

from contextlib import ExitStack

from kgstore.commonsense.events import read_stories
from kgstore.commonsense.source import resolve, using_knowledge_model
from kgstore.core.options import COMMONSENSE, KINDS, OPEN, SCIENCE, BuildOptions, check_choice
from kgstore.extraction.extractor import extract_distinct
from kgstore.models import source
from kgstore.models.scorers import scorers_for

_SENTENCE = "Roots absorb water."


def warm(options: BuildOptions, kind: str) -> None:
    check_choice("kind", kind, (OPEN, *KINDS))
    from kgstore.models.encoder import using_encoder
    from kgstore.models.judge import using_judge
    from kgstore.models.spans import using_span_reader

    with ExitStack() as loans:
        load = loans.enter_context
        if kind == COMMONSENSE:
            load(using_knowledge_model(resolve(options.model, options.preset), options))
            read_stories([_SENTENCE])
        else:
            extract_distinct(options.extractor, [_SENTENCE])
            load(using_encoder(options))
        if kind == OPEN:
            load(using_span_reader(options))
            if judge := source.optional(options.judge, source.JUDGE):
                load(using_judge(judge, options))
        if kind == SCIENCE and (reader := source.optional(options.reader, source.LANGUAGE_MODEL)):
            from kgstore.science.reader import using_reader

            load(using_reader(reader, options))
    for scorer in scorers_for(options, kind) if kind != OPEN else ():
        if scorer.digest:
            scorer.score([(_SENTENCE, _SENTENCE)])
