"""The bodies of requests, and of those replies that no command prints."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

import kgstore
from kgstore import OpenQuestion, Question, Reasoning
from kgstore.commonsense.thresholds import RULES
from kgstore.core import limits as core
from kgstore.questions.filtering import checked
from kgstore.service import limits
from kgstore.values.asking import ASSISTANT, USER, Turn
from kgstore.values.options import KINDS, METHODS
from kgstore.values.relations import RELATIONS
from kgstore.values.request import Request
from kgstore.values.walk import WALK_METHODS

Name = Annotated[str, Field(min_length=1, max_length=core.ID_CHARACTERS)]
Asked = Annotated[str, Field(min_length=1, max_length=core.QUESTION_CHARACTERS)]
Story = Annotated[str, Field(min_length=1, max_length=core.CONTEXT_CHARACTERS)]
Choice = Annotated[str, Field(min_length=1, max_length=core.CHOICE_CHARACTERS)]
Weight = Annotated[float, Field(ge=-1e6, le=1e6)]
Share = Annotated[float, Field(ge=0, le=1)]
Betas = Annotated[tuple[Weight, ...], Field(min_length=1, max_length=16)]
Offset = Annotated[int, Field(ge=0, lt=2**31)]
Limit = Annotated[int, Field(ge=1, le=limits.ROWS)]
Words = Annotated[str, Field(max_length=core.FIELD_CHARACTERS, description="It has all of these.")]
Keep = Annotated[bool, Field(description="With false, nothing of the question is kept.")]


def _one_of(names: tuple[str, ...]) -> Any:
    """The product checks it, in its own words."""
    return Field(None, json_schema_extra={"enum": [*names, None]})


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def reasoning(self) -> Reasoning:
        return Reasoning(**self.model_dump(include=set(Weights.model_fields)))


class Weights(Body):
    method: str | None = _one_of(METHODS)
    gamma_g: Weight | None = None
    gamma_a: Weight | None = None
    gamma_j: Weight | None = None
    beta: Betas | None = None
    pmi: Weight | None = None
    focus: Weight | None = None
    critic: Share | None = None


class Said(Body):
    role: str = Field(json_schema_extra={"enum": [USER, ASSISTANT]})
    text: str


History = Annotated[
    list[Said] | None, Field(description="The conversation's earlier turns, the oldest first.")
]
Source = Annotated[
    str | list[str] | None,
    Field(description="Only documents of this name: its end, a folder or a glob. Of several, any."),
]
Where = Annotated[
    dict[str, str | int | float | bool] | None,
    Field(description="Only documents and records whose fields have these values."),
]
Date = Annotated[
    str | int | None, Field(description="2025, 2025-03 or 2025-03-14. It is included.")
]


def open_question(question: str, history: Sequence[Said] | None, **more: Any) -> OpenQuestion:
    """The product checks the turns and the filters, in its own words, and before any work."""
    turns = [Turn.of(said.model_dump()) for said in history or ()]
    given = {name: value for name, value in more.items() if value is not None}
    asked = OpenQuestion(question=question, history=turns, **given)
    checked(asked.filters)
    return asked


class Open(Body):
    question: Asked = Field(examples=["Who built the Velm pump?"])
    corpus: Name | None = None
    id: Name | None = None
    history: History = None
    source: Source = None
    where: Where = None
    since: Date = None
    until: Date = None

    def asked(self) -> OpenQuestion:
        more = self.model_dump(include={"id", "source", "where", "since", "until"})
        return open_question(self.question, self.history, **more)


class Ask(Open):
    method: str | None = _one_of(WALK_METHODS)
    beta: Betas | None = None
    store: Keep = True

    def request(self) -> Request:
        """The service extracts by itself, outside the queue."""
        more = self.model_dump(include={"top", "store"})
        return Request(self.asked(), self.reasoning(), extract=False, **more)


class Find(Ask):
    top: int = Field(5, ge=1, le=core.PASSAGES)


class WithChoices(Body):
    question: Asked = Field(examples=["Who built the Velm pump?"])
    choices: list[Choice] = Field(
        min_length=2, max_length=core.CHOICES, examples=[["Harn Works", "Tessel Engineering"]]
    )
    context: str | None = Field(None, max_length=core.CONTEXT_CHARACTERS)
    id: Name | None = None
    labels: list[Name] | None = Field(None, max_length=core.CHOICES)
    gold: Name | None = None

    def asked(self) -> Question:
        given = self.model_dump(include=set(WithChoices.model_fields), exclude_none=True)
        return Question(**given)


class Placed(Body):
    corpus: Name | None = None
    kind: str | None = _one_of(KINDS)


class Answer(Weights, Placed, WithChoices):
    store: Keep = True


class Build(Placed):
    questions: list[WithChoices] = Field(min_length=1, max_length=limits.BATCH)


class Infer(Body):
    text: Story = Field(examples=["Mara missed her train."])
    person: Name | None = None
    relations: tuple[Name, ...] = Field((), max_length=len(RELATIONS), examples=[["xWant"]])
    critic: Share | None = None
    corpus: Name | None = Field(None, description="The corpus whose entities are linked to.")
    store: Keep = True


class Feel(Weights):
    text: Story = Field(examples=["Mara opened the box. A spider ran out."])
    character: Name = Field(examples=["Mara"])
    thresholds: str | None = _one_of(RULES)
    store: Keep = True


class Extract(Body):
    text: str = Field(min_length=1, max_length=limits.EXTRACT_CHARACTERS)
    by_sentence: bool = Field(False, description="Give each sentence with a list of its tuples.")


class Query(Weights):
    query: str = Field(min_length=1, description="Cypher, or the name of one of kgstore's queries.")
    parameters: dict[str, Any] = {}
    timeout: float = Field(60, ge=0.001, le=60, description="In seconds.")


class Login(Body):
    code: str = Field(description="The one-time link's code, or the token.")


class Me(BaseModel):
    name: str | None = Field(description="The token's. Null for the owner.")
    corpus: str = Field(description="The one that is meant where a request names none.")
    corpora: list[str] | None = Field(description="Those that it is limited to, if it is.")
    read_only: bool
    query: bool = Field(description="Whether it may run Cypher.")


class PageToken(Me):
    token: str = Field(description="Good until a logout, a revocation or the service's end.")


class Quoted(BaseModel):
    """A citation or a passage. Its other fields are passed over."""

    source: str
    quote: str = Field(validation_alias=AliasChoices("quote", "text"))


class Shown(BaseModel):
    """A reply. Its other fields are passed over."""

    answer: str | None = None
    citations: list[Quoted] = []


class Marking(Open):
    reply: Shown
    right: bool
    answer: str | None = Field(None, description="The right one.")
    passages: list[Quoted] = Field([], description="Those that should have been quoted.")
    unanswerable: bool = Field(False, description="The documents do not say.")


class Reopened(BaseModel):
    changed: bool = Field(description="Whether the documents changed since the caller last saw it.")
    asked: kgstore.Asked
    reply: kgstore.Reply


class Problem(BaseModel):
    detail: str = Field(description="The cause, and what to do.")
    stalled: bool = Field(False, description="Neo4j, or a holder of its locks, is frozen.")


class Health(BaseModel):
    status: Literal["ready", "starting", "unavailable"]
    store: bool
    models: bool
    detail: str | None = Field(None, description="Why it is unavailable.")


class Argument(BaseModel):
    role: str
    text: str
    term: str


class Tuple(BaseModel):
    sentence: str
    predicate: str
    arguments: list[Argument]
    confidence: float


class Sentence(BaseModel):
    sentence: str
    tuples: list[Tuple]


class Corpus(BaseModel):
    name: str
    backend: str
    files: int
    sentences: int
    extracted: int
    complete: bool
    encoder: str | None


class Document(BaseModel):
    name: str
    state: Literal["queued", "extracting", "indexed", "failed"]
    progress: float = Field(description="From 0 to 1, of the files that are extracted together.")
    sentences: int = Field(description="Of the version that is stored.")
    notes: list[str] = Field(description="What was left out, or why it failed or waits.")
    date: str | None = Field(description="As exact as it is stated: 2025, 2025-03 or 2025-03-14.")
    version: str | None
    supersedes: list[str] = Field(description="The names of its next older versions.")
    fields: dict[str, str] = Field(description="Its metadata, and the user's own fields.")
    title: str | None
    size: int | None = Field(description="In bytes.")
    stored: bool = Field(description="Whether a version of it is served, whatever its state.")
    uploaded: bool = Field(description="Whether kgstore keeps its file.")


class Node(BaseModel):
    key: str
    label: str
    properties: dict[str, Any]


class Edge(BaseModel):
    start: str
    type: str
    end: str
    properties: dict[str, Any]


class Graph(BaseModel):
    key: str
    nodes: list[Node]
    edges: list[Edge]
