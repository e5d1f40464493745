"""A corpus has one encoder, since the vectors of two cannot be compared."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from kgstore.core.errors import InputError
from kgstore.models import source
from kgstore.store.corpus import Corpus, record_encoder
from kgstore.store.database import Database
from kgstore.values.options import CorpusOptions

Options = TypeVar("Options", bound=CorpusOptions)


def with_encoder(
    database: Database, corpus: Corpus, options: Options, *, record: bool = False
) -> Options:
    """The options, naming the corpus's encoder. With `record`, one that has none takes theirs."""
    name = options.encoder or corpus.encoder or source.ENCODER.name
    if (folder := Path(name).expanduser()).is_dir():
        name = str(folder.resolve())
    digest = source.encoder(name).digest
    if record and not corpus.encoder:
        corpus = record_encoder(database, corpus, name, digest)
    if corpus.encoder and digest != (corpus.encoder_digest or source.ENCODER.digest):
        other = "its weights have changed" if name == corpus.encoder else f"not {name}"
        raise InputError(
            f"The corpus {corpus.name!r} is embedded by {corpus.encoder}, and {other}. The vectors "
            "of two encoders cannot be compared: add the files to a new corpus, with --corpus."
        )
    return replace(options, encoder=name)
