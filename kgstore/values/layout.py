"""Stored sentences, laid out as their file has them."""

from collections.abc import Iterable, Iterator

from kgstore.values.documents import ITEM, NESTED, PROSE, ROW, Layout, Sentence, StoredPassage


def laid_out(sentences: Iterable[Sentence]) -> str:
    """Items, rows and code are on lines of their own, and a table has its headers once."""
    text, before = "", None
    for sentence in sentences:
        layout = sentence.layout
        if layout and sentence.form == ROW and layout.cells:
            text += "".join(f"\n{line}" for line in _row(layout, before))
        elif layout and layout.marker:
            text += f"\n{'  ' * max(0, layout.depth - 1)}{layout.marker} {own_words(sentence)}"
        else:
            text += (" " if before and _runs_on(before, sentence) else "\n") + own_words(sentence)
        before = sentence
    return text.strip()


def quoted(sentences: Iterable[Sentence]) -> str:
    """As `laid_out`, with the footnotes' marks and the hyphens that the file has."""
    return laid_out(s._replace(text=s.original or s.text) for s in sentences)


def body(passage: StoredPassage) -> str:
    """For models. A passage that begins inside a list has its lead-in once."""
    first, *rest = passage.sentences
    if first.form == ITEM and first.layout:
        return laid_out([first._replace(layout=None), *rest])
    return laid_out(passage.sentences)


def own_words(sentence: Sentence) -> str:
    """Without the lead-in, number or term that makes an item readable alone."""
    if sentence.form == ITEM and sentence.layout:
        return sentence.original or sentence.text
    return sentence.text


def _runs_on(before: Sentence, sentence: Sentence) -> bool:
    if sentence.form == ITEM:  # a further sentence of the same item
        return before.form == ITEM and sentence.layout is not None
    return sentence.form == before.form == PROSE


def _row(row: Layout, before: Sentence | None) -> Iterator[str]:
    above = before.layout if before and before.form == ROW else None
    if not above or (above.block, above.columns) != (row.block, row.columns):
        above = None
        unit = "" if row.unit.lower() in row.caption.lower() else f"({row.unit})"
        if caption := f"{row.caption} {unit}".strip():
            yield caption
        if any(row.columns):
            yield " | ".join(name.replace(NESTED, " ") for name in row.columns).strip()
    if row.section and not (above and above.section == row.section):
        yield row.section
    yield " | ".join(row.cells).strip()
