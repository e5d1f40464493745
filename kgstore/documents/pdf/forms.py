"""Putting what was entered in a form with its label."""

from collections.abc import Sequence

from kgstore.documents.pdf.annotations import TICKED, UNTICKED
from kgstore.documents.pdf.lines import Line, line_of, lines_of
from kgstore.documents.pdf.shapes import Box, Entry, Style, Word

_MOST_ENTRIES = 1_000
_REACH = 200
Phrase = list[Word]


def with_entries(words: list[Word], entries: Sequence[Entry]) -> tuple[list[Word], list[Line]]:
    """The words, with the values that belong among them; and a line for each label and value."""
    if not any(entry.value for entry in entries):
        return words, []
    words = [word for word in words if word.text.strip("_")]  # the blanks to be filled
    phrases = [phrase for line in lines_of(words) for phrase in _phrases(line, entries)]
    boxes = [entry.box for entry in entries[:_MOST_ENTRIES]]
    replaced: dict[Word, list[Word]] = {}
    lines, loose = [], []
    size = words[len(words) // 2].style.size if words else 10
    ticks_first = sorted(entries, key=lambda entry: entry.value not in (TICKED, UNTICKED))
    for index, (box, value, name) in enumerate(ticks_first):
        near = phrases if index < _MOST_ENTRIES else []
        row = [p for p in near if box.top - 2 < p[0].y < box.bottom + 0.4 * p[0].style.size]
        left = max((p for p in row if p[0].left < box.left), key=_end, default=None)
        right = min((p for p in row if p[0].left > box.left), key=_end, default=None)
        beside = [b for b in boxes if b != box and b.top < (box.top + box.bottom) / 2 < b.bottom]
        mates = [b for b in beside if left and _end(left) - 5 < b.left]
        mates = [b for b in mates if not right or b.left < right[0].left]
        anchor = (left or right or [Word("", 0, 0, box.bottom - 3, Style(size))])[0]
        word = Word(value, box.left + 1, box.right - 1, anchor.y, Style(anchor.style.size))
        over = _over(box, near, boxes)
        if not value:
            continue
        if value in (TICKED, UNTICKED) and right and right[0].left - box.right < 2.5 * size:
            word = word._replace(right=right[0].left - 2)
            replaced[right[0]] = [word, *replaced.get(right[0], right[:1])]
        elif left and (mates or (right and _is_blank_in_sentence(left, right, box))):
            if right and not mates:
                word = word._replace(left=_end(left) + 2, right=right[0].left - 2)
            replaced[left[-1]] = sorted([*replaced.get(left[-1], left[-1:]), word], key=_left)
        elif label := _label(left, over, box):
            ticks = [tick for tick in replaced.get(label[0], ()) if tick.text in (TICKED, UNTICKED)]
            replaced |= {own: [] for own in label}
            lines.append(_pair(line_of(ticks + label).text, word._replace(left=label[0].left)))
        elif beside and _in_grid(box, boxes):
            loose.append(word)
        else:
            lines.append(_pair(name, word))
    kept = [new for word in words for new in replaced.get(word, [word])]
    return kept + sorted(loose, key=lambda word: (round(word.y), word.left)), lines


def _phrases(line: Line, entries: Sequence[Entry]) -> list[Phrase]:
    """A line's words, parted at wide gaps and at fields."""
    walls = [box.left for box, *_ in entries[:_MOST_ENTRIES] if box.top < line.y < box.bottom + 3]
    found = [[line.words[0]]]
    for word in line.words[1:]:
        last = found[-1][-1]
        if word.left - last.right > word.style.size or any(
            last.right - 2 < wall < word.left for wall in walls
        ):
            found.append([])
        found[-1].append(word)
    return found


def _over(box: Box, phrases: list[Phrase], boxes: list[Box]) -> Phrase | None:
    """The words just above a field or in its top, unless they head a whole column of fields."""
    above = [
        phrase
        for phrase in phrases
        if box.top - 1.5 * phrase[0].style.size < phrase[0].y < (box.top + box.bottom) / 2
        and box.left - 12 < phrase[0].left < box.right
    ]
    if not (found := max(above, key=lambda p: (round(p[0].y), -p[0].left), default=None)):
        return None
    size = found[0].style.size
    under = any(abs(b.left - box.left) < 2 and -2 < b.top - box.bottom < size for b in boxes)
    return None if under else found


def _label(left: Phrase | None, over: Phrase | None, box: Box) -> Phrase | None:
    if left and (left[-1].text.endswith((":", "?")) or not over):
        return left if box.left - _end(left) < 2 * _REACH else None
    return over


def _is_blank_in_sentence(left: Phrase, right: Phrase, box: Box) -> bool:
    close = right[0].left - box.right < 2 * right[0].style.size
    return close and not right[0].text[0].isupper() and not right[-1].text.endswith(":")


def _in_grid(box: Box, boxes: list[Box]) -> bool:
    return any(b != box and abs(b.left - box.left) < 2 and abs(b.top - box.top) < 30 for b in boxes)


def _pair(label: str, value: Word) -> Line:
    label = label.rstrip(":_. ")
    text = f"{label}{':' * (not label.endswith('?'))} {value.text}" if label else value.text
    return line_of([value._replace(text=text)])._replace(alone=True)


def _left(word: Word) -> float:
    return word.left


def _end(phrase: Phrase) -> float:
    return phrase[-1].right
