"""Answers and paths, as people read them."""

from collections.abc import Sequence

from kgstore import Path, Result, Step

from .output import show


def show_ranking(result: Result) -> None:
    show(f"[{result.id}] {result.context} {result.question}".replace("]  ", "] ", 1))
    for choice in sorted(result.choices, key=lambda c: (c.label != result.answer, -c.score)):
        marks = ["tied"] * (choice.label in result.tied) + ["gold"] * (choice.label == result.gold)
        pointer = ">" if choice.label == result.answer else " "
        note = f"  ({', '.join(marks)})" if marks else ""
        figures = f"{choice.score:8.3f}  {choice.probability:4.0%}"
        show(f"{pointer} {figures}  {choice.label}. {one_line(choice.text)}{note}")
    if result.negated:
        show(f"  It asks for the odd one out, and {result.answer} is the least supported.")
    if result.silent:
        show("  The documents do not bear this out, so it is the models' guess.")
    elif result.weak:
        show("  The evidence for this answer is weak.")


def one_line(text: str) -> str:
    """An open question's answer may be a whole list."""
    return text.replace("\n", " ")


def show_paths(result: Result) -> None:
    if result.direct_decided:
        show(f"  The direct score, from the question's own text, decided for {result.answer}.")
        if not result.paths[0].steps:
            return
        show("  These inferences favour it too:")
    elif result.negated:
        show("  What bears out the others:")
    else:
        show(f"  Strongest paths to {result.answer}:")
    for path in result.paths:
        choice = f"{path.choice}. " * result.negated
        show(f"  {path.score:8.3f}  {choice}{describe_path(path, result.kind)}")


def describe_path(path: Path, kind: str, indent: int = 12) -> str:
    """A science answer has a path for each scorer, and they would look alike."""
    by = f"By {' and '.join(path.scores)}: " if kind == "science" and path.steps else ""
    return by + describe(path.steps, indent)


def describe(steps: Sequence[Step], indent: int = 12) -> str:
    lines = [f"{step.text} ({step.origin})" for step in steps]
    return f"\n{' ' * indent}-> ".join(lines) or "Directly from the question's own text."
