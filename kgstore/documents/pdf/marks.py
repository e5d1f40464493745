"""What is drawn on a page: its words, rules and pictures."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from kgstore.documents.pdf import direction
from kgstore.documents.pdf.annotations import overlay_of
from kgstore.documents.pdf.shapes import THIN, Box, Entry, Style, Word, turned
from kgstore.documents.pdf.strokes import unstruck

_WORD = re.compile(r"[^\s\x02\ufffe]*[\x02\ufffe]|\S+")  # PDFium's marks for a line-end hyphen
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd]")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi\b|-mediital|cmbx|cmb\d|sfbx", re.IGNORECASE)
_ITALIC = re.compile(r"ital|oblique|-it\b|cmti|cmsl", re.IGNORECASE)
_MONO = re.compile(r"mono(?!type)|monl|courier|consol|menlo|typewriter|tt\d|code", re.IGNORECASE)
_FIXED_PITCH, _SLANTED = 1, 64
_MOST_DRAWINGS, _MOST_SEGMENTS = 20_000, 2_000


class Marks(NamedTuple):
    """Those that are read from one side of the page."""

    bounds: Box
    words: list[Word]
    """In the order of drawing, which mostly is that of reading."""
    rules: list[Box]
    entries: Sequence[Entry] = ()
    links: Sequence[tuple[Box, str]] = ()


def marks_on(page: Any) -> tuple[list[Marks], float]:
    """The page turned so that most of its text is upright, and then as the rest of it needs; and
    the share of it that pictures cover. Writing that runs from the right is mirrored."""
    drawn, pictured = list[tuple[float, ...]](), 0.0
    for drawing, matrix in islice(_drawings(page), _MOST_DRAWINGS):
        if drawing.type == raw.FPDF_PAGEOBJ_IMAGE:
            pictured += abs(matrix.a * matrix.d - matrix.b * matrix.c)
        else:
            drawn += _rules(drawing, matrix)
    text, overlay = page.get_textpage(), overlay_of(page)
    by_turn, found = _words(text), list[Marks]()
    for turn in sorted(by_turn, key=lambda turn: -len(by_turn[turn])) or [0]:
        shown = turned(page.get_bbox(), turn)
        words = [w for w in by_turn.get(turn, ()) if _holds(shown, w.left, w.right, w.y - 1)]
        rules = [turned(rule, turn) for rule in drawn]
        strokes = rules + [turned(stroke, turn) for stroke in overlay.strokes]
        words = _with_underscores(unstruck(words, strokes, text.raw, turn), rules)
        mirrored = False
        if any(not word.text.isascii() and direction.LEFTWARD.match(word.text) for word in words):
            if mirrored := direction.is_leftward(words):
                words = [word._replace(left=-word.right, right=-word.left) for word in words]
                rules = [turned(rule, turn, mirrored) for rule in drawn]
            words = list(direction.in_logical_order(words, mirrored))
        marks = Marks(shown, words, rules)
        if not found:
            entries = [
                Entry(turned(place, turn, mirrored), value, name)
                for place, value, name in overlay.entries
                if _holds(shown, (box := turned(place, turn)).left, box.right, box.top + 1)
            ]
            links = [(turned(place, turn, mirrored), target) for place, target in overlay.links]
            marks = marks._replace(entries=entries, links=links)
        found.append(marks)
    text.close()
    return found, pictured / max(math.prod(page.get_size()), 1)


def _holds(box: Box, left: float, right: float, y: float) -> bool:
    return box.left < (left + right) / 2 < box.right and box.top < y < box.bottom


def _with_underscores(words: list[Word], rules: list[Box]) -> list[Word]:
    """TeX draws the underscore of a name such as LOG_LEVEL as a short rule."""
    dashes = defaultdict(list)
    for rule in rules:
        if rule.bottom - rule.top < 1 and THIN < rule.right - rule.left < 10:
            dashes[round(rule.bottom)].append(rule)
    for index in range(1, len(words) if dashes else 0):
        before, word = words[index - 1 : index + 1]
        near = (rule for step in (-1, 0, 1) for rule in dashes.get(round(word.y) + step, ()))
        if word.left - before.right < word.style.size and any(
            before.right - 1 < rule.left and rule.right < word.left + 1 for rule in near
        ):
            words[index] = word._replace(text=f"_{word.text}", left=before.right, spaced=False)
    return words


def _words(page: Any) -> dict[int, list[Word]]:
    """The words by how many quarter turns they are written at. None, if the fonts hide the text."""
    count, handle = page.count_chars(), page.raw
    text = page.get_text_range()
    if len(text) != count:
        text = "".join(chr(min(raw.FPDFText_GetUnicode(handle, n), 0x10FFFF)) for n in range(count))
    if len(_UNMAPPED.findall(text)) > 0.3 * len(text):
        return {}
    styles: dict[bytes, tuple[Style, int]] = {}
    x, y, last = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()

    def style_at(index: int) -> tuple[Style, int]:
        drawn_by = bytes(raw.FPDFText_GetTextObject(handle, index))
        if drawn_by not in styles:
            styles[drawn_by] = _style(handle, index)
        return styles[drawn_by]

    words = defaultdict(list)
    two_way = bool(direction.LEFTWARD.search(text))
    for match in (direction.RUN if two_way else _WORD).finditer(text):
        start, end = match.span()
        parts = [(style_at(start), start, end)]
        if style_at(end - 1) != parts[0][0]:
            runs = [(key, list(run)) for key, run in groupby(range(start, end), style_at)]
            parts = [(key, run[0], run[-1] + 1) for key, run in runs]
        for (style, turn), begin, stop in parts:
            raw.FPDFText_GetCharOrigin(handle, begin, x, y)
            raw.FPDFText_GetLooseCharBox(handle, stop - 1, last)
            origin = turned((x.value, y.value, x.value, y.value), turn)
            right = turned((last.left, last.bottom, last.right, last.top), turn).right
            left = origin.left
            if two_way and direction.LEFTWARD.match(text, begin):
                boxes = [turned(page.get_charbox(n, loose=True), turn) for n in range(begin, stop)]
                left, right = min(box.left for box in boxes), max(box.right for box in boxes)
            if shown := _shown(text[begin:stop]):
                word = Word(shown, left, right, origin.top, style, begin == start, begin)
                words[turn].append(word)
    return words


def _shown(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    if len(word) == 1 and _UNMAPPED.match(word):
        return "•"  # from a symbol font
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    word = word.replace("‘‘", "“").replace("’’", "”")
    return _UNMAPPED.sub("\ufffd", word).replace("\x02", "-").replace("\ufffe", "-")


def _style(page: Any, index: int) -> tuple[Style, int]:
    matrix, flags, buffer = raw.FS_MATRIX(), ctypes.c_int(), ctypes.create_string_buffer(200)
    raw.FPDFText_GetMatrix(page, index, matrix)
    raw.FPDFText_GetFontInfo(page, index, buffer, len(buffer), flags)
    name = buffer.value.decode("latin-1").rpartition("+")[2]
    size = abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
    style = Style(
        max(round(size, 1), 1),
        bool(_BOLD.search(name)),
        bool(flags.value & _SLANTED or _ITALIC.search(name)),
        bool(flags.value & _FIXED_PITCH or _MONO.search(name)),
    )
    return style, round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4


def _drawings(page: Any) -> Iterator[tuple[Any, Any]]:
    """Each path and picture, with the matrix that puts it on the page."""
    outer = [pypdfium2.PdfMatrix()]
    kinds = (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM)
    for drawing in page.get_objects(kinds):
        matrix = drawing.get_matrix().multiply(outer[drawing.level])
        if drawing.type == raw.FPDF_PAGEOBJ_FORM:
            outer[drawing.level + 1 :] = [matrix]
        else:
            yield drawing, matrix


def _rules(path: Any, matrix: Any) -> Iterator[tuple[float, ...]]:
    """The level and upright strokes of a path that has no curves, and its thin filled bars."""
    count = raw.FPDFPath_CountSegments(path)
    fill, stroked, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path, fill, stroked)
    figures: list[list[tuple[float, float]]] = []
    for index in range(count if count <= _MOST_SEGMENTS else 0):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return
        if kind == raw.FPDF_SEGMENT_MOVETO or not figures:
            figures.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        figures[-1].append(matrix.on_point(x.value, y.value))
    for figure in figures:
        for points in pairwise(figure) if stroked.value else [figure]:
            xs, ys = zip(*points, strict=True)
            thin, long = sorted((max(xs) - min(xs), max(ys) - min(ys)))
            if thin < THIN and long > max(1.5 * thin, 1):
                yield min(xs), min(ys), max(xs), max(ys)
