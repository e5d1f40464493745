"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

import click

from kgstore import BuildOptions
from kgstore.values import options
from kgstore.values.walk import WALK_METHODS

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Command = Callable[..., None]
T = TypeVar("T", bound="DataclassInstance")


def together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def gather(kind: type[T], given: dict[str, Any]) -> T:
    """The options that `kind` has fields for. Defaults live in the dataclass alone."""
    return kind(**{f.name: given[f.name] for f in fields(kind) if given.get(f.name) is not None})


def one_of(names: tuple[str, ...]) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def _numbers(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    try:
        return tuple(float(part) for part in text.split(",")) if text else None
    except ValueError:
        raise click.BadParameter("give numbers between commas, such as 1,1.5") from None


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
as_csv = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
encoding = click.option("--encoding", default="utf-8", show_default=True, help="Of input files.")
device = click.option("--device", type=one_of(options.DEVICES), help="Where models run.")
precision = click.option("--precision", type=one_of(options.PRECISIONS), help="Of the models.")

commonsense = together(
    click.option("--model", metavar="NAME", help="Knowledge model: a folder or a hub name."),
    click.option("--model-format", type=one_of(options.MODEL_FORMATS), help="How to prompt it."),
    click.option("--hops", type=int, help=f"Levels of inferences.  [default: {BuildOptions.hops}]"),
    click.option("--decoding", metavar="NAME", help="greedy (the default), beam-N or top-K."),
    click.option("--seed", type=int, help="For top-K sampling.  [default: 0]"),
    precision,
    device,
)

corpus = click.option("--corpus", metavar="NAME", help="Which corpus.  [default: default]")
extractor = click.option("--extractor", type=one_of(options.EXTRACTORS), help="[default: parse]")
encoder = click.option(
    "--encoder", metavar="NAME", help="Embeds a new corpus's passages: a folder or a hub name."
)
weights = click.option(
    "--weights", metavar="FOLDER", help="KG² weights, in place of those shipped."
)
vectors = click.option(
    "--vectors",
    type=one_of(options.VECTORS),
    help="scoring: store only those that science answers need.  [default: all]",
)

judge = click.option(
    "--judge", metavar="NAME|none", help="Entailment model: a folder or a hub name."
)
preset = click.option(
    "--preset",
    type=one_of(options.PRESETS),
    help="paper: the papers' methods. large: a larger knowledge model.",
)

reranker = click.option(
    "--reranker", metavar="NAME|none", help="Cross-encoder that ranks an open question's passages."
)
asking = together(
    reranker,
    click.option("--span-reader", metavar="NAME", help="Extractive model for open questions."),
    click.option("--llm", metavar="MODEL", help="Let this model at OPENAI_BASE_URL answer them."),
    click.option(
        "--llm-budget",
        type=int,
        metavar="TOKENS",
        help=f"The most that it is sent.  [default: {BuildOptions.llm_budget}]",
    ),
)
filters = together(
    click.option(
        "--source", multiple=True, metavar="GLOB", help="Only documents of this name. Repeatable."
    ),
    click.option(
        "--where", multiple=True, metavar="FIELD=VALUE", help="Only with this field. Repeatable."
    ),
    click.option("--since", metavar="DATE", help="Only what is dated then or later."),
    click.option("--until", metavar="DATE", help="Only what is dated then or earlier."),
)
walk_method = click.option("--method", type=one_of(WALK_METHODS), help="[default: marginal]")
beta = click.option("--beta", metavar="B0,B1", callback=_numbers, help="Weight of each level.")

models = together(
    preset,
    commonsense,
    judge,
    click.option("--reader", metavar="NAME|none", help="Language model for science questions."),
    corpus,
    extractor,
    weights,
    vectors,
)
building = together(
    click.option("--kind", type=one_of(options.KINDS), help="Treat every question as this kind."),
    models,
)

critic = click.option(
    "--critic", type=float, help="The lowest score, from 0 to 1, of an inference that counts."
)
reasoning = together(
    click.option("--method", type=one_of(options.METHODS), help="[default: mean or combined]"),
    click.option("--gamma-g", type=float, help="Weight of a path's own score."),
    click.option("--gamma-a", type=float, help="Weight of COMET's or the reader's score."),
    click.option("--gamma-j", type=float, help="Weight of the judge's score."),
    beta,
    click.option("--pmi", type=float, help="Weight of a choice's prior."),
    click.option("--focus", type=float, help="Weight of paths along the relation asked about."),
    critic,
)
cluster = together(
    click.option("--ray", metavar="ADDRESS|local", help="Do the work on this Ray cluster."),
    click.option("--workers", type=int, help="With --ray.  [default: as many as fit]"),
)
