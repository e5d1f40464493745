"""Cutting a language model's reply, as far as it has come, into sentences and their citations."""

import re
from typing import NamedTuple

from kgstore.documents.sentences import split

_NUMBERS = r"\d{1,2}(?:\s*(?:[,;&–-]|and)\s*(?:passage )?\d{1,2})*"
_CITATION = re.compile(
    rf"(`[^`\n]*`)|,? *(?:[\[【]{{1,2}}\^?(?:passages? |sources? )?({_NUMBERS})[\]】]{{1,2}}"
    rf"|\(passages? \[?({_NUMBERS})\]?\))",
    re.IGNORECASE,
)
_NO_PROSE = re.compile(
    r"^ *(?:```\w*|answer:)|</?(?:answer|response|passage\b(?:\"[^\"]*\"|[^\">])*)>", re.IGNORECASE
)
_REFERENCES = re.compile(r"\W*(?:source|citation|reference)s?\W*(?::|$)", re.IGNORECASE)
_MARKER = re.compile(r"(?:[-*•]|\d{1,2}[.)]) +")
_VERDICT = re.compile(r"\W*(?:yes|no)\W*", re.IGNORECASE)
_UNSETTLED = re.compile(r",? ?[\[(【<][^\])】>\n]{0,24}\Z|(?<!\S)\S*\Z")


class Claim(NamedTuple):
    text: str
    cited: frozenset[int]
    """The numbers of its passages, as the model gave them."""


def without_thoughts(reply: str) -> str:
    """Some templates open the <think> themselves, and a model that is cut off never closes it."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].lstrip()


def settled(text: str) -> str:
    """Without the word or the citation that is still being written."""
    return _UNSETTLED.sub("", text, count=1)


def claims(text: str) -> list[Claim]:
    """A lead-in, or a bare yes or no, says nothing alone, and so joins the sentence after it."""
    found: list[Claim] = []
    for line in text.splitlines():
        sentences, marks = _sentences(_NO_PROSE.sub("", line).strip())
        if found and (not sentences or _REFERENCES.match(line)):  # it only cites
            found[-1] = found[-1]._replace(cited=found[-1].cited.union(*marks))
            continue
        for sentence, cited in zip(sentences, marks, strict=False):
            if found and (found[-1].text.endswith(":") or _VERDICT.fullmatch(found[-1].text)):
                before = found.pop()
                space = "\n" if before.text.endswith(":") else " "
                sentence, cited = f"{before.text}{space}{sentence}", cited | before.cited
            found.append(Claim(sentence, cited))
    return found


def _sentences(line: str) -> tuple[list[str], list[frozenset[int]]]:
    """A citation belongs to the sentence that it stands in, or after."""
    prose, marks, done = "", [], 0
    for found in _CITATION.finditer(line):
        if not found[1]:
            prose, done = prose + line[done : found.start()], found.end()
            marks.append((len(prose), map(int, re.findall(r"\d+", found[2] or found[3]))))
    prose += line[done:]
    marker = _MARKER.match(prose)
    sentences = [s for s in split(prose[marker.end() if marker else 0 :]) if re.search(r"\w", s)]
    starts, end = [], 0
    for sentence in sentences:
        starts.append(prose.find(sentence, end))
        end = starts[-1] + len(sentence)
    cited = [frozenset[int]()] * max(1, len(sentences))
    for place, numbers in marks:
        cited[max(0, sum(start < place for start in starts) - 1)] |= set(numbers)
    if marker and sentences:
        sentences[0] = marker[0] + sentences[0]
    return sentences, cited
