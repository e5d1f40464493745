"""Inferences with no question: about texts, or about the passages of a corpus."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kgstore.commonsense import planning
from kgstore.commonsense.config import SITUATION, BuilderConfig
from kgstore.commonsense.critic import criticized
from kgstore.commonsense.events import Story, read_stories, stories_of
from kgstore.commonsense.linking import entities_of
from kgstore.commonsense.people import NARRATOR
from kgstore.commonsense.wording import read_question
from kgstore.core import limits
from kgstore.core.errors import InputError, OnError, report
from kgstore.core.keys import content_key
from kgstore.core.progress import bar
from kgstore.core.streams import batched
from kgstore.models import running
from kgstore.store import situations as stored
from kgstore.store.commonsense import Made
from kgstore.store.corpus import documents, require_corpus
from kgstore.store.database import Database
from kgstore.store.passages import read_passages
from kgstore.values.documents import ITEM, PROSE, StoredPassage
from kgstore.values.options import BuildOptions
from kgstore.values.relations import RELATIONS, SOCIAL
from kgstore.values.results import Situation, Step
from kgstore.values.weights import Weights

ALL = "all"
AT_ONCE = 16
_NAMES = {name.lower(): name for name in RELATIONS}


@dataclass(frozen=True)
class Wanted:
    person: str | None = None
    relations: tuple[str, ...] = ()
    critic: float = Weights().critic

    @classmethod
    def of(cls, person: str | None, relations: Iterable[str], critic: float | None) -> "Wanted":
        if person is not None:
            limits.check_text("person's name", person, limits.ID_CHARACTERS)
            if not person.strip():
                raise InputError("The person's name is empty.")
        if critic is not None and not 0 <= critic <= 1:
            raise InputError("critic must be a number from 0 to 1.")
        typed = ",".join([relations] if isinstance(relations, str) else relations).split(",")
        names = {name.strip().lower().replace("_", "") for name in typed} - {""}
        if unknown := names - _NAMES.keys() - {ALL}:
            raise InputError(
                f"No relation is called {min(unknown)!r}. Use {ALL}, or: {', '.join(RELATIONS)}."
            )
        chosen = tuple(name for lower, name in _NAMES.items() if names & {lower, ALL})
        least = cls.critic if critic is None else critic
        return cls(person and " ".join(person.split()), chosen, least)


class _Text(NamedTuple):
    key: str
    """Its graph's is made of this and the settings."""
    text: str
    origin: str
    passage: StoredPassage | None = None


class Inferrer:
    def __init__(
        self, database: Database, options: BuildOptions, wanted: Wanted, note: Callable[[str], None]
    ) -> None:
        self._database, self._options, self._wanted, self._note = database, options, wanted, note
        self._config = BuilderConfig(database, options, SITUATION)
        person = wanted.person and wanted.person.lower()
        self._settings = self._config.settings(person=person, relations=wanted.relations)

    def about(self, situations: Iterable[str], on_error: OnError | None) -> Iterator[Situation]:
        """The inferences about each situation, generating and storing those that are missing."""
        for batch in batched(self._texts(situations, on_error), AT_ONCE):
            self._build(batch, on_error)
            yield from self._read(batch)

    def about_corpus(self, on_error: OnError | None) -> Iterator[Situation]:
        """For each passage of prose that has something to infer about. The corpus is extracted."""
        corpus = require_corpus(self._database, self._options.corpus)
        passages = (
            p for d in documents(self._database, corpus) for p in read_passages(self._database, d)
        )
        left_out = 0
        with bar("Inferring", corpus.sentences, "sentence") as progress:
            for some in batched(passages, AT_ONCE):
                batch = [text for text in map(_prose, some) if text.text]
                self._build(batch, on_error)
                stored.link(self._database, corpus, list(self._keys(batch).values()))
                found = list(self._read(batch))
                left_out += len(some) - len(found)
                progress.update(sum(len(passage.sentences) for passage in some))
                yield from found
        if left_out:
            self._note(f"{left_out:,} passage(s) had no prose with anyone or anything asked for.")

    def key_of(self, situation: str) -> str:
        """Of the graph that it has, or would get."""
        return self._settings.graph_key(content_key(situation.split()))

    def _texts(self, situations: Iterable[str], on_error: OnError | None) -> Iterator[_Text]:
        for number, text in enumerate(situations, 1):
            try:
                limits.check_text("situation", text, limits.CONTEXT_CHARACTERS)
                if words := text.split():
                    yield _Text(content_key(words), " ".join(words), f"line {number}")
            except InputError as error:
                report(error, f"line {number}", on_error)

    def _keys(self, batch: list[_Text]) -> dict[str, str]:
        return {text.key: self._settings.graph_key(text.key) for text in batch}

    def _build(self, batch: list[_Text], on_error: OnError | None) -> None:
        keys = self._keys(batch)
        config, held = self._config, stored.held(self._database, keys.values())
        if not (new := [text for text in batch if keys[text.key] not in held]):
            return
        stories, plans = self._stories(new), {}
        known = config.known([text.text for text in new])
        with config.builder() as builder:
            for text, story in zip(new, stories, strict=True):
                try:
                    plan = self._plan(text, story)
                    builder.check(text.text, plan.asked)
                    if plan.tasks or not text.passage:
                        plans[text.key] = plan
                except InputError as error:
                    report(error, text.origin, on_error)
            graphs = builder.infer(list(plans.values()), known)
        if config.judge.digest:
            graphs = criticized(graphs, config.judge)
        made = (
            Made(graph, config.story_key(graph.context), entities_of(graph)) for graph in graphs
        )
        stored.write(
            self._database,
            self._settings,
            dict(zip(plans, made, strict=True)),
            {text.key: text.passage for text in new if text.passage},
            running.precision(self._options),
            self._options.corpus,
        )

    def _stories(self, texts: Sequence[_Text]) -> Sequence[Story | None]:
        if not self._config.by_events:
            return [None] * len(texts)
        if told := [_sentences(text.passage) for text in texts if text.passage]:
            return stories_of(told, self._wanted.person)
        return read_stories([text.text for text in texts], self._wanted.person)

    def _plan(self, text: _Text, story: Story | None) -> planning.Plan:
        name, relations = self._wanted.person, self._wanted.relations
        asked = read_question(text.text, "")
        if not story:
            asked = replace(asked, cast=replace(asked.cast, agent=name or asked.cast.agent))
            plan = planning.from_whole(text.text, asked, relations or SOCIAL)
        elif name and not story.called(name):
            if not text.passage:
                cast = (NARRATOR if each in ("I", "we") else each for each in story.pronouns)
                raise InputError(
                    f"{name} is not in this text. It has: {', '.join(cast) or 'no one'}."
                )
            plan = planning.Plan(text.text, asked, [], story)
        else:  # most of a manual has no people, and no one wants its causes and effects unasked
            relations = relations or (SOCIAL if text.passage else ())
            plan = planning.for_situation(story, asked, relations, name and story.called(name))
        width, hops = self._config.decoding.width, self._options.hops
        branches = len({task.relation for task in plan.tasks}) * width
        if len(plan.tasks) * width * branches ** max(0, hops - 1) > limits.GRAPH_INFERENCES:
            raise InputError(
                f"it would pass the limit of {limits.GRAPH_INFERENCES:,} inferences a graph. "
                "Shorten it, or use fewer relations, hops or beams."
            )
        return plan

    def _read(self, batch: list[_Text]) -> Iterator[Situation]:
        keys = self._keys(batch)
        found = stored.read_inferences(self._database, list(keys.values()))
        for text in (text for text in batch if keys[text.key] in found):
            every = found[key := keys[text.key]]
            shown = tuple(i for i in every if i.critic is None or i.critic >= self._wanted.critic)
            source = text.origin if text.passage else None
            yield Situation(key, text.text, shown, len(every) - len(shown), source)


def _sentences(passage: StoredPassage) -> list[str]:
    return [sentence.text for sentence in passage.sentences if sentence.form in (PROSE, ITEM)]


def _prose(passage: StoredPassage) -> _Text:
    first = passage.sentences[0]
    origin = Step("", "", first.source, first.line, first.page).origin
    return _Text(passage.key, " ".join(_sentences(passage)), origin, passage)
