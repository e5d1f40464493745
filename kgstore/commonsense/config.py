"""What questions and situations share: the settings of their graphs, and the way to the model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kgstore.commonsense import events
from kgstore.commonsense.source import is_encoder_decoder, resolve, using_knowledge_model
from kgstore.core.keys import content_key
from kgstore.documents import sentences
from kgstore.extraction.extractor import versioned
from kgstore.models.scorers import Entailment, scorers_for
from kgstore.store.commonsense import read_generated
from kgstore.store.database import Database
from kgstore.store.settings import Settings
from kgstore.values.commonsense import Generated
from kgstore.values.options import EMOTIONS, PAPER, BuildOptions, Decoding

if TYPE_CHECKING:
    from kgstore.commonsense.builder import Builder

BUILDER_VERSION = 2
"""Raise it when the same options would build another graph."""
SITUATION = "situation"
"""The kind of a graph that has no question."""
_SEQ2SEQ_VERSION = 2
"""Of the tokens that an encoder-decoder model is given."""


class BuilderConfig:
    def __init__(self, database: Database, options: BuildOptions, kind: str) -> None:
        self.database, self.options, self._kind = database, options, kind
        self._source = resolve(options.model, options.preset)
        self.scorers = scorers_for(options, kind)
        self.judge = next(s for s in self.scorers if isinstance(s, Entailment))
        self.by_events = options.preset != PAPER
        self.decoding = Decoding.parse(options.decoding)
        self._generating: dict[str, object] = {
            "weights": self._source.digest,
            "model_format": options.model_format,
            "decoding": options.decoding.lower(),
            "seed": options.seed if self.decoding.samples else None,
            **({"seq2seq": _SEQ2SEQ_VERSION} if is_encoder_decoder(self._source) else {}),
        }
        reading = f"{versioned(events.EXTRACTOR)}+{sentences.version()}"
        self.inferring = self._generating | {
            "builder": BUILDER_VERSION,
            "hops": options.hops,
            "events": reading if self.by_events else None,
        }
        """The options that decide a graph's inferences."""

    def settings(self, **more: object) -> Settings:
        scorers = [self.judge] if self._kind == SITUATION else self.scorers
        scoring = {scorer.name: scorer.digest for scorer in scorers}
        return Settings(self._kind, self._source.name, self.inferring | scoring | more)

    def story_key(self, context: str) -> str:
        """Graphs that share it can share what the model wrote."""
        return content_key(context.split(), self._generating)

    def known(self, contexts: Sequence[str]) -> Generated:
        return read_generated(self.database, [self.story_key(context) for context in contexts])

    @contextmanager
    def builder(self) -> Iterator["Builder"]:
        from kgstore.commonsense.builder import Builder

        with using_knowledge_model(self._source, self.options) as model:
            yield Builder(model, self.options, emotions=self._kind == EMOTIONS)
