"""Leaving out text that is struck through."""

from collections import defaultdict
from typing import Any

from pypdfium2 import raw

from kgstore.documents.pdf.shapes import THIN, Box, Word, turned

_MOST_RULES = 2_000


def unstruck(words: list[Word], rules: list[Box], page: Any, turn: int) -> list[Word]:
    """Without the letters that have a line drawn through them."""
    levels = defaultdict(list)
    for rule in rules:
        if rule.bottom - rule.top < THIN < rule.right - rule.left:
            levels[round((rule.top + rule.bottom) / 2)].append(rule)
    near: dict[tuple[float, float], list[Box]] = {}
    crossed = defaultdict(list)
    for index, (_, left, right, y, style, *_) in enumerate(words if levels else ()):
        if (y, style.size) not in near:
            heights = range(round(y - 0.48 * min(style.size, 99)), round(y - 0.16 * style.size) + 1)
            near[y, style.size] = [rule for height in heights for rule in levels.get(height, ())]
        for rule in near[y, style.size][:_MOST_RULES]:
            if rule.left < right - 1 and left + 1 < rule.right:
                crossed[rule].append(index)
    strokes = defaultdict(list)
    for rule, indexes in crossed.items():
        own = [words[index] for index in indexes]
        # A line that runs on past the words is part of a table or a drawing.
        reach = 1.2 * own[0].style.size
        if (
            min(w.left for w in own) - reach < rule.left
            and rule.right < max(w.right for w in own) + reach
        ):
            for index in indexes:
                strokes[index].append(rule)
    kept, box, gap = list[Word](), raw.FS_RECTF(), None
    for index, word in enumerate(words):
        if index in strokes:
            letters = ""
            for offset, letter in enumerate(word.text):
                raw.FPDFText_GetLooseCharBox(page, word.at + offset, box)
                place = turned((box.left, box.bottom, box.right, box.top), turn)
                middle = (place.left + place.right) / 2
                letters += letter * all(not s.left < middle < s.right for s in strokes[index])
            struck_first = not word.text.startswith(letters[:1])
            word = word._replace(text=letters, spaced=not struck_first or letters[0].isalnum())
        # The next word takes its room, or the gap would pass for one between cells.
        if gap and abs(gap.y - word.y) < 1 and word.left - gap.left > 0:
            if word.left - gap.right < word.style.size:
                word = word._replace(left=gap.left)
        elif gap and kept and abs(gap.y - kept[-1].y) < 1:
            kept[-1] = kept[-1]._replace(right=max(gap.right, kept[-1].right))
        gap = None if word.text else word
        kept += [word] * bool(word.text)
    return kept
