"""A reply as plain text, for a terminal or an assistant. It never holds the `best_guess`."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from kgstore.values.asking import EXCERPT, LIST, STEPS
from kgstore.values.replies import LINK, PROSE, Citation, Draft, Reply, Search, Written

UNSUPPORTED = "[unsupported]"


def reply_text(reply: Reply) -> str:
    lines = [*_written(reply), *remarks(reply), *_outcome(reply), *_older(reply)]
    return "\n".join(lines).expandtabs(4)


def draft_text(draft: Draft) -> str:
    """How the reply's text will begin."""
    return "\n".join([*_marked(draft.written), draft.pending]).expandtabs(4).rstrip()


def remarks(found: Search) -> Iterator[str]:
    """What was searched for in place of a typo, or why nothing was."""
    if found.corrected:
        yield f"Searched for {_listed(found.corrected.values(), 'and')}."
    if found.note:
        yield found.note


def table_text(rows: Iterable[Mapping[str, Any]]) -> str:
    """Each row's first value and place, and its quote below them."""
    lines, above = [], None
    for row in rows:
        first = next(iter(row.values())) or "no date"
        how = {"sentence": " (stated)", "document": " (the document's)"}.get(
            row.get("date_from", ""), ""
        )
        cited = Citation(*(row[field.name] for field in fields(Citation)))
        if (first, how) != above:
            lines.append(f"{first}{how}")
        lines.append(_quoted(cited))
        above = first, how
    return "\n".join(lines)


def nearest_heading(heading: str) -> str:
    return " ".join(heading.rpartition(" > ")[2].split())


def _numbers(written: Sequence[Written]) -> dict[Citation, int]:
    cited = dict.fromkeys(each for sentence in written for each in sentence.citations)
    return {each: number for number, each in enumerate(cited, 1)}


def _marked(written: Sequence[Written]) -> Iterator[str]:
    numbers = _numbers(written)
    for sentence in written:
        marks = "".join(f"[{numbers[cited]}]" for cited in sentence.citations)
        yield f"{sentence.text} {marks if sentence.supported else UNSUPPORTED}"


def _written(reply: Reply) -> Iterator[str]:
    yield from _marked(reply.written)
    for cited, number in _numbers(reply.written).items():
        yield f"   [{number}] {_quoted(cited).lstrip()}"
    if reply.written and reply.outcome != PROSE:
        yield "That is not a sure answer. Without the language model:"


def _outcome(reply: Reply) -> Iterator[str]:
    if reply.table:
        yield from [reply.answer or ""] * (reply.outcome != LIST)
        yield from (reply.working or "", table_text(reply.table.rows))
    elif reply.outcome == PROSE and reply.written:
        return
    elif reply.answer is None:
        if reply.outcome == EXCERPT:
            yield "No sure answer. The documents say:"
            yield from map(_quoted, reply.citations)
        elif not reply.note:
            yield "Not found: nothing in the documents is on this topic."
        if reply.missing:
            yield f"The documents never mention {_listed(reply.missing, 'or')}."
    elif reply.outcome in (LIST, STEPS):
        yield reply.answer
        yield from _beside(reply.answer, reply.citations)
    else:
        yield f"{reply.answer} ({reply.probability:.2f})"
        if reply.working:
            yield f"   {reply.working}"
        steps = (step for path in reply.paths[:1] for step in path.steps)
        yield from (f"   {step.text}" for step in steps if step.relation == LINK)
        yield from map(_quoted, reply.citations)


def _beside(block: str, citations: Iterable[Citation]) -> Iterator[str]:
    """Each section once, and of the quotes only what adds to the block and its lead-in."""
    sections = set()
    for cited in citations:
        if (section := (cited.source, cited.heading)) not in sections:
            sections.add(section)
            yield _place(cited)
        for line in cited.quote.splitlines():
            if line.strip() not in block and not line.endswith(":"):
                yield f"      {line}"


def _older(reply: Reply) -> Iterator[str]:
    if reply.older:
        yield "An older version says:"
        yield from map(_quoted, reply.older)


def _place(cited: Citation) -> str:
    heading = nearest_heading(cited.heading)
    return f'   {cited.origin}, "{heading}"' if heading else f"   {cited.origin}"


def _quoted(cited: Citation) -> str:
    return f"{_place(cited)}\n{textwrap.indent(cited.quote, ' ' * 6)}"


def _listed(words: Iterable[str], last: str) -> str:
    *others, final = (f'"{word}"' for word in dict.fromkeys(words))
    return f"{', '.join(others)} {last} {final}" if others else final
