"""Deciding what to infer: from which event, about whom, and along which relation."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgstore.commonsense.events import Event, Story
from kgstore.commonsense.wording import Asked, Cast
from kgstore.values.relations import EVENT, OTHERS, PERSON, RELATIONS, SOCIAL, THING, Relation

_MOTIVES = ("xIntent", "xNeed")
_WITH_NO_PEOPLE = ("isAfter", "isBefore", "Causes")
_EVENTS_ASKED_ABOUT = 2


class InferenceTask(NamedTuple):
    situation: str
    relation: Relation
    cast: Cast
    event: Event | None = None
    """None for the paper's method, which infers from the whole context."""


class Plan(NamedTuple):
    context: str
    asked: Asked
    tasks: list[InferenceTask]
    story: Story | None = None


def from_whole(context: str, asked: Asked, relations: Sequence[str]) -> Plan:
    tasks = [InferenceTask(context, RELATIONS[name], asked.cast) for name in relations]
    return Plan(context, asked, tasks)


def for_situation(story: Story, asked: Asked, relations: Sequence[str], person: str | None) -> Plan:
    """Every event, for all who take part in it or for one of them."""
    wanted = relations or (SOCIAL if story.pronouns else _WITH_NO_PEOPLE)
    tasks = [
        task
        for event in story.events
        if person in (None, *event.agents, *event.others)
        for name in wanted
        for task in _tasks(story, event, RELATIONS[name])
        if person is None or task.relation.about != PERSON or _subject(task) == person
    ]
    return Plan(story.text, asked, tasks, story)


def for_question(story: Story, asked: Asked, *, only_the_end: bool = False) -> Plan:
    """The relation asked about from the last events that it suits, and the next from one."""
    tasks: list[InferenceTask] = []
    for rank, name in enumerate(asked.follows):
        relation = RELATIONS[name]
        if asked.relation and asked.relation.about == PERSON:
            found = _about_subject(story, asked, relation)
        else:
            found = [task for event in story.events for task in _tasks(story, event, relation)]
            if asked.follows[:2] == ("isBefore", "isAfter"):  # from each end towards the other
                found = found[:1] if name == "isBefore" else found[-1:]
        tasks += found[-(1 if rank or only_the_end else _EVENTS_ASKED_ABOUT) :]
    return Plan(story.text, asked, tasks, story)


def _about_subject(story: Story, asked: Asked, relation: Relation) -> list[InferenceTask]:
    subject, last = asked.subject, story.events[-1]
    person = story.called(subject)
    by_place = {e.place: e for e in story.events if person in e.agents}
    if relation.name not in (*_MOTIVES, "xAttr"):  # how it ends decides what follows
        befalling = {e.place: e for e in story.events if person in e.others}
        by_place = {last.place: last} | befalling | by_place
    cast = asked.cast if relation.about_others else Cast(subject, OTHERS, asked.cast.named)
    events = [event for _, event in sorted(by_place.items())] or [last]
    return [InferenceTask(story.until(event.place), relation, cast, event) for event in events]


def _tasks(story: Story, event: Event, relation: Relation) -> Iterator[InferenceTask]:
    named, agent = tuple(story.pronouns), next(iter(event.agents), OTHERS)
    if relation.about == THING:
        casts = [Cast(thing, OTHERS, named) for thing in event.things]
    elif relation.about == EVENT:
        first = next(other for other in story.events if other.place == event.place)
        casts = [Cast(agent, OTHERS, named)] if event is first else []
    elif relation.about_others:
        casts = [Cast(agent, other, named) for other in event.others]
    elif event.deliberate or relation.name not in _MOTIVES:
        other = next(iter(event.others), OTHERS)
        casts = [Cast(each, other, named) for each in event.agents]
    else:
        casts = []
    return (InferenceTask(story.until(event.place), relation, cast, event) for cast in casts)


def _subject(task: InferenceTask) -> str:
    return task.cast.subject_of(task.relation)
