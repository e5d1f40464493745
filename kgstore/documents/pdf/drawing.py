"""The program that `picture.py` runs. It writes a line of JSON, and then the PNG."""

import json
import sys
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from io import BytesIO
from typing import Any

import pypdfium2
from PIL import Image, ImageChops, ImageDraw
from pypdfium2 import raw

_TALLEST = 3  # times its width
_YELLOW = (255, 232, 110)
_TELLING_LETTERS = 12
Box = tuple[int, int, int, int]


def main() -> None:
    path, number, quote, width = json.load(sys.stdin)
    document, png, shares = pypdfium2.PdfDocument(path), BytesIO(), []
    document.init_forms()
    if 1 <= number <= len(document):
        page = document[number - 1]
        across, down = page.get_size()
        bitmap = page.render(scale=min(width / across, _TALLEST * width / down))
        image = bitmap.to_pil().convert("RGB")
        ink = Image.new("RGB", image.size, "white")
        for box in _boxes(page.get_textpage(), bitmap.get_posconv(page), quote):
            ImageDraw.Draw(ink).rectangle(box, _YELLOW)
            shares.append([round(v / size, 4) for v, size in zip(box, image.size * 2, strict=True)])
        ImageChops.multiply(image, ink).save(png, "PNG", compress_level=3)
    sys.stdout.buffer.write(json.dumps([len(document), shares]).encode() + b"\n" + png.getvalue())


def _boxes(text: Any, places: Any, quote: str) -> Iterator[Box]:
    letters = [
        (letter, index)
        for index in range(text.count_chars() if quote else 0)
        for letter in _letters(chr(min(raw.FPDFText_GetUnicode(text, index), sys.maxunicode)))
    ]
    for start, end in _spans("".join(letter for letter, _ in letters), quote):
        first, last = letters[start][1], letters[end - 1][1]
        for n in range(text.count_rects(first, last - first + 1)):
            left, bottom, right, top = text.get_rect(n)
            corners = places.to_bitmap(left - 1, top + 1), places.to_bitmap(right + 1, bottom - 1)
            xs, ys = zip(*corners, strict=True)
            yield min(xs), min(ys), max(xs), max(ys)


def _spans(page: str, quote: str) -> Iterator[tuple[int, int]]:
    """Where the quote is. Its lines may lie apart, as a table's headers and its row do: then the
    longest leads, and the others are looked for nearest to it."""
    if (whole := _letters(quote)) and (start := page.find(whole)) >= 0:
        yield start, start + len(whole)
        return
    anchor = None
    for line in sorted(filter(None, map(_letters, quote.splitlines())), key=len, reverse=True):
        near = anchor or 0
        starts = [at for at in (page.find(line, near), page.rfind(line, 0, near)) if at >= 0]
        if starts and (anchor is not None or len(line) >= _TELLING_LETTERS):
            found = [(min(starts, key=lambda at: abs(at - near)), len(line))]
        else:  # a footnote's mark, a break between columns or pages
            blocks = SequenceMatcher(None, page, line, autojunk=False).get_matching_blocks()
            found = [(block.a, block.size) for block in blocks if block.size >= _TELLING_LETTERS]
            found = found if 3 * sum(size for _, size in found) >= len(line) else []
        anchor = found[0][0] if found and anchor is None else anchor
        yield from ((start, start + size) for start, size in found)


def _letters(text: str) -> str:
    """What spaces, hyphens, ligatures and accents do not change."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


if __name__ == "__main__":
    main()
