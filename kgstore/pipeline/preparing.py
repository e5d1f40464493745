"""The extraction that a question would begin with."""

from kgstore.corpus.extracting import OnProgress, extract_corpus, extract_few
from kgstore.pipeline.asker import OpenAsker
from kgstore.pipeline.pipeline import Pipeline
from kgstore.store.corpus import find_corpus
from kgstore.values.options import SCIENCE
from kgstore.values.question import Question
from kgstore.values.request import Request


def extract_for(
    pipeline: Pipeline, asked: Request | Question, on_progress: OnProgress | None
) -> None:
    database, options = pipeline.database, pipeline.options
    if isinstance(asked, Request):
        (extract_corpus if asked.wait else extract_few)(database, options, on_progress=on_progress)
    elif pipeline.kind_of(asked) == SCIENCE and pipeline.science.settings.options["asker"]:
        corpus = find_corpus(database, options.corpus)
        if corpus and OpenAsker(database, options).can_read(corpus):
            extract_corpus(database, options, on_progress=on_progress)
