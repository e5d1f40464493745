"""How each family of knowledge models is prompted."""

import re
from dataclasses import dataclass
from typing import ClassVar

from kgstore.commonsense import names, phrasing
from kgstore.commonsense.wording import Cast
from kgstore.values.relations import RELATIONS, THING, Relation


class Phrases:
    """Plain English with real names: kgstore's adapters, and untrained language models."""

    reads_stories: ClassVar[bool] = True
    """Or else it knows only single events."""

    def prompt(self, situation: str, relation: Relation, cast: Cast) -> str:
        return phrasing.prompt(situation, relation, cast.subject_of(relation))

    def free_prompt(self, situation: str, question: str, cast: Cast) -> str:
        """For a question that fits no relation."""
        return f"{phrasing.as_sentence(situation)}\nQuestion: {question}\nAnswer:".lstrip()

    def write(self, tail: str, cast: Cast) -> str:
        """A choice, as the model would have generated it."""
        return " " + tail

    def read(self, generated: str, cast: Cast) -> str:
        """Generated text, speaking of the story's own people."""
        return generated.strip()

    @staticmethod
    def ends_at(token: str) -> bool:
        return bool(re.search(r"^\W*[.!?]|\n", token))


@dataclass(frozen=True)
class Comet:
    """The public checkpoints: `{head} {relation} [GEN]`, with names replaced."""

    reads_stories: ClassVar[bool] = False
    marker: str
    space_before_tail: bool
    space_before_head: bool = False
    gap: str = " "
    """What stands on either side of the relation."""

    def prompt(self, situation: str, relation: Relation, cast: Cast) -> str:
        head = names.anonymize(situation, cast.people).rstrip(".")
        if relation.about == THING:
            head = cast.agent.removeprefix("the ")
        text = self.gap.join(part for part in (head, relation.name, self.marker) if part)
        return " " * (self.space_before_head and bool(head or self.gap)) + text

    def free_prompt(self, situation: str, question: str, cast: Cast) -> str:
        # These models know nothing but relations; xEffect is the broadest.
        return self.prompt(f"{situation} {question}", RELATIONS["xEffect"], cast)

    def write(self, tail: str, cast: Cast) -> str:
        return " " * self.space_before_tail + names.anonymize(tail, cast.people)

    def read(self, generated: str, cast: Cast) -> str:
        return names.restore(generated.strip(), cast.people)

    @staticmethod
    def ends_at(token: str) -> bool:
        return token.strip() == "[EOS]"


Format = Phrases | Comet
