"""`kgstore explain`."""

import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from kgstore import BuildOptions, Explanation, Reasoning
from kgstore.runtime.saving import save_text
from kgstore.service.client import open_store
from kgstore.store.queries import with_parameters
from kgstore.values.reply_text import reply_text

from . import options
from .output import message, show, show_json
from .results import describe, describe_path, one_line, show_ranking


@click.command()
@click.argument("question_id")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Write a page.")
@click.option("--cypher", is_flag=True, help="Print the query and parameters behind the numbers.")
@click.option("--paths", default=9, type=click.IntRange(min=1), help="Shown a level.  [default: 9]")
@options.building
@options.asking
@options.reasoning
@options.as_json
def explain(
    question_id: str, html: Path | None, cypher: bool, paths: int, as_json: bool, **given: Any
) -> None:
    """Show why a stored question got its answer.

    \b
    kgstore explain soup --html soup.html
    """
    with open_store(options.gather(BuildOptions, given)) as store:
        explanation = store.explain(question_id, options.gather(Reasoning, given))
        if html:
            save_text(html, store.page(explanation))
            message(f"Wrote {html}.")
    if as_json:
        show_json(asdict(explanation))
    elif cypher:
        show(with_parameters(explanation.query, explanation.parameters))
    else:
        _show(explanation, paths)


def _show(explanation: Explanation, most: int) -> None:
    result = explanation.result
    show_ranking(result)
    if explanation.reply:
        show(f"\nThe reply:\n{textwrap.indent(reply_text(explanation.reply), '  ')}")
    if explanation.runner_up != result.answer:
        _show_lead(explanation, most)
    if result.kind == "science":
        most = min(most, 3)  # no more of them count
    for choice in result.choices:
        show(f"\n{choice.label}. {one_line(choice.text)}: {choice.score:.3f} by {result.method}")
        for level in (level for level in explanation.levels if level.choice == choice.label):
            show(f"  Level {level.level} adds {level.share:.3f}: {_by_scorer(level.scorers)}")
            show("     share     score")
            for path in level.paths[:most]:
                steps = describe_path(path, result.kind, 22)
                show(f"  {path.share:8.3f}  {path.score:8.3f}  {steps}")
            if rest := level.paths[most:]:
                show(f"  {sum(path.share for path in rest):8.3f}  {'':8}  {len(rest)} more")


def _show_lead(explanation: Explanation, most: int) -> None:
    winner = explanation.result.answer
    show(f"\nWhat puts {winner} {explanation.margin:.3f} ahead of {explanation.runner_up}:")
    show(f"  By scorer: {_by_scorer(explanation.scorer_leads)}")
    for difference in explanation.differences[:most]:
        show(f"  {difference.lead:+8.3f}  {describe(difference.steps)}")
    if hidden := explanation.differences[most:]:
        show(f"  {sum(d.lead for d in hidden):+8.3f}  {len(hidden)} more")


def _by_scorer(shares: dict[str, float]) -> str:
    return ", ".join(f"{scorer} {share:+.3f}" for scorer, share in shares.items())
