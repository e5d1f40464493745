"""Growing inferences level by level, from what a plan says to infer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kgstore.commonsense import critic, grammar, phrasing
from kgstore.commonsense.events import Story
from kgstore.commonsense.model import KnowledgeModel
from kgstore.commonsense.people import NARRATOR
from kgstore.commonsense.planning import InferenceTask, Plan
from kgstore.commonsense.pruning import Candidate, prune
from kgstore.core.keys import content_key
from kgstore.values.commonsense import CommonsenseGraph, Generated, Inference
from kgstore.values.options import CommonsenseOptions, Decoding
from kgstore.values.relations import EVENT, PERSON
from kgstore.values.results import SCORE_DIGITS


def grow(
    model: KnowledgeModel, options: CommonsenseOptions, plans: Sequence[Plan], known: Generated
) -> list[CommonsenseGraph]:
    written = dict(known)
    growths = [_Growth(model, plan) for plan in plans]
    for level in range(1, options.hops + 1):
        groups = [group for growth in growths for group in growth.prompts()]
        new: dict[str, None] = {}
        for number, group in enumerate(groups):
            groups[number] = [p for p in group if content_key(p) not in written and p not in new]
            new |= dict.fromkeys(group)
        if groups := [group for group in groups if group]:
            found = model.generate(groups, Decoding.parse(options.decoding), options.seed)
            prompts = (content_key(prompt) for group in groups for prompt in group)
            rounded = ([(t, round(s, SCORE_DIGITS)) for t, s in some] for some in found)
            written |= zip(prompts, rounded, strict=True)
        for growth in growths:
            growth.take(level, written)
    return [growth.graph() for growth in growths]


class _Growth:
    """One graph so far."""

    def __init__(self, model: KnowledgeModel, plan: Plan) -> None:
        self._format, self._plan = model.format, plan
        self._frontier = [(0, task) for task in plan.tasks]
        self._inferences: list[Inference] = []
        self._generated: dict[str, Sequence[tuple[str, float]]] = {}

    def prompts(self) -> list[list[str]]:
        """By situation, since those begin alike."""
        groups: dict[str, dict[str, None]] = {}
        for _, task in self._frontier:
            groups.setdefault(task.situation, {})[self._prompt(task)] = None
        return [list(group) for group in groups.values()]

    def take(self, level: int, written: Generated) -> None:
        frontier, self._frontier = self._frontier, []
        found = []
        for parent, task in frontier:
            key = content_key(self._prompt(task))
            self._generated[key] = written[key]
            found += [(task, each) for each in self._read(parent, level, task, written[key])]
        if self._plan.story:  # of like inferences, the one asked about stays, or else the latest
            told = {_gist(inference) for inference in self._inferences}
            asked = self._plan.asked.follows[:1]
            ranked = sorted((i for _, i in found), key=lambda i: i.relation in asked)
            latest = {_gist(inference): inference for inference in ranked}
            found = [(t, i) for t, i in found if latest[_gist(i)] is i and _gist(i) not in told]
        for task, inference in found:
            self._inferences.append(inference)
            if not inference.flaw:
                place = len(self._inferences)
                self._frontier += [(place, next) for next in self._onward(task, inference)]

    def graph(self) -> CommonsenseGraph:
        context, asked, *_ = self._plan
        return CommonsenseGraph(
            context,
            _public(asked.subject),
            asked.relation.name if asked.relation else next(iter(asked.follows), None),
            tuple(self._inferences),
            negated=asked.negated,
            generated=self._generated,
        )

    def _prompt(self, task: InferenceTask) -> str:
        situation, story = task.situation, self._plan.story
        if story and task.event and not self._format.reads_stories:
            situation = situation.rpartition(story.sentences[task.event.place])[2].strip()
            situation = situation or story.sentences[task.event.place]
        return self._format.prompt(situation, task.relation, task.cast)

    def _read(
        self, parent: int, level: int, task: InferenceTask, written: Sequence[tuple[str, float]]
    ) -> Iterator[Inference]:
        relation, cast, story = task.relation, task.cast, self._plan.story
        subject = cast.subject_of(relation)
        candidates = [
            # Public checkpoints often repeat the subject: "PersonX gets wet".
            Candidate(self._format.read(tail, cast).removeprefix(subject + " ").rstrip(" ."), score)
            for tail, score in written
        ]
        for tail, score in prune(candidates, relation, next(iter(cast.people[1:]), None)):
            text = phrasing.statement(tail, relation, subject)
            inference = Inference(parent, level, relation.name, tail, text, score)
            yield _within(story, task, inference) if story else inference

    def _onward(self, task: InferenceTask, inference: Inference) -> list[InferenceTask]:
        """From an inference, along the relations of the first level."""
        relations = dict.fromkeys(first.relation for first in self._plan.tasks)
        cast = task.cast.swapped() if task.relation.about_others else task.cast
        if not self._plan.story:
            return [InferenceTask(inference.text, relation, cast) for relation in relations]
        return [
            InferenceTask(f"{task.situation} {inference.text}", relation, cast, task.event)
            for relation in relations
            if relation.about in (EVENT, task.relation.about)
            and not (
                relation.about_others
                and relation.name not in self._plan.asked.follows
                and not self._plan.story.called(cast.other)
            )
        ]


def _within(story: Story, task: InferenceTask, inference: Inference) -> Inference:
    """In the story's own words, and with where it came from."""
    assert task.event, "a story's tasks come from its events"
    relation, subject = task.relation, task.cast.subject_of(task.relation)
    tail = phrasing.fit_tail(inference.tail, relation, subject, task.cast.named)
    if relation.about == PERSON:
        tail = grammar.agreeing(grammar.with_own_pronouns(tail, subject, story), relation, subject)
    flaw = critic.flaw(tail, story)
    return replace(
        inference,
        tail=tail,
        text=grammar.sentence(tail, relation, subject),
        subject=None if relation.about == EVENT else _public(subject),
        sentence=story.sentences[task.event.place],
        event=task.event.text,
        critic=0.0 if flaw else None,
        flaw=flaw,
    )


def _gist(inference: Inference) -> tuple[str | None, str]:
    return inference.subject, re.sub(r"^(?:gets?|becomes?|is|am|are) ", "", inference.tail.lower())


def _public(person: str) -> str:
    return NARRATOR if person in ("I", "we") else person
