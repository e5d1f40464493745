"""Reading a scanned page, if the `ocr` extra is installed. Its models come in its wheel."""

from importlib.util import find_spec
from statistics import median
from typing import Any

from kgstore.documents.pdf.lines import Line, follows, line_of, lines_of
from kgstore.documents.pdf.shapes import Style, Word
from kgstore.models.hardware import cores

_LONG_SIDE_PIXELS = 1_600
_PROSE_CHARACTERS = 25


def is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


def engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": cores(),
        }
    )


def lines_on(page: Any, reader: Any) -> list[Line]:
    """The lines of the page as it is shown, with y running down from its top."""
    scale = _LONG_SIDE_PIXELS / max(page.get_size())
    found = reader(page.render(scale=scale).to_numpy(), use_cls=False)
    if not found.txts:
        return []
    boxes = found.boxes / scale
    heights = [float(box[3][1] - box[0][1] + box[2][1] - box[1][1]) / 2 for box in boxes]
    usual = median(heights)
    words = []
    for text, box, height in zip(found.txts, boxes, heights, strict=True):
        # A box's height also depends on which letters it holds, so only a clear excess counts.
        large = height > 1.45 * usual and box[1][0] - box[0][0] > 0.5 * usual * len(text)
        style = Style(round(0.8 * (height if large else usual), 1))
        left, right, middle = float(box[0][0]), float(box[1][0]), float(box[:, 1].mean())
        words.append(Word(text, left, right, middle + 0.3 * style.size, style))
    return _by_column([word for word in words if word.text.strip()])


def _by_column(words: list[Word]) -> list[Line]:
    """OCR goes across the page. That suits a table, but columns of prose are read downwards."""
    if 2 * sum(len(word.text) >= _PROSE_CHARACTERS for word in words) < len(words):
        return lines_of(words)
    columns: list[list[Line]] = []
    for word in words:
        line = line_of([word])
        first_word = (word.right - word.left) * len(word.text.split()[0]) / len(word.text)
        above = [c for c in columns if follows(c[-1], line) and _share_width(c[-1], line)]
        if len(above) != 1:
            columns.append([])
        (above[0] if len(above) == 1 else columns[-1]).append(line._replace(first_word=first_word))
    return [line for column in sorted(columns, key=lambda c: c[0].left) for line in column]


def _share_width(upper: Line, lower: Line) -> bool:
    return lower.left < upper.right and upper.left < lower.right
