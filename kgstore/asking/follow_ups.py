"""What a question takes over from the turns before it."""

import re
from collections.abc import Sequence

from kgstore.asking.wording import WORD
from kgstore.language import english
from kgstore.language.words import stems
from kgstore.values.asking import USER, Turn

_GOES_ON = re.compile(r"^(?:and|but|so|or|also|then|no|ok(?:ay)?|(?:what|how) about|i meant?)\b")
_POINTS_BACK = re.compile(
    r"\b(?:it(?! (?:is )?(?:ok|okay|possible|true|allowed|safe|necessary)\b)|its|they|them|their"
    r"|he|him|his|she|her|those|these|(?:one|there|this|that)(?=\W*$)|(?:this|that)(?= (?:is|was) )"
    r"|(?<=is )(?:this|that)|(?<=does )(?:this|that)|same|else|other ones?)\b|^(?:this|that)\b"
)
_EMPTY = english.FUNCTION_WORDS | english.words("much long often please")
_FEW_WORDS, _BARE = 5, 1
_NAME_WORDS, _MOST_WORDS = 4, 16


def carried_over(question: str, turns: Sequence[Turn]) -> str:
    """The key words of the last topic, if the question cannot stand without them."""
    if not turns or not _leans_back(question):
        return ""
    texts: list[str] = []
    for role, text in reversed(turns):
        if role == USER or (text.istitle() and text.count(" ") < _NAME_WORDS and not texts):
            texts.append(text)
        if role == USER and not _leans_back(text):
            break
    own = set(stems(question))
    words = (word.strip('?!.,;:"“”()') for text in reversed(texts) for word in text.split())
    kept = (w for w in words if w.lower() not in _EMPTY and set(stems(w)) - own)
    return " ".join(list(dict.fromkeys(kept))[:_MOST_WORDS])


def last_question(turns: Sequence[Turn]) -> str:
    return next((text for role, text in reversed(turns) if role == USER), "")


def _leans_back(question: str) -> bool:
    text = question.lower()
    words = [word for word in WORD.findall(question) if word.lower() not in english.FUNCTION_WORDS]
    if _GOES_ON.match(text) or (
        len(words) <= _BARE and re.match(r"wh|how\b", text) and not _has_name(words)
    ):
        return True
    if not (pointer := _POINTS_BACK.search(text)):
        return False
    # In "if my backup stops, does it resume", the pronoun has what it needs.
    before = WORD.findall(question[: pointer.start()])[1:]
    if english.DETERMINERS.intersection(before) or _has_name([w for w in before if w in words]):
        return False
    return not (len(words) > _FEW_WORDS and _has_name(words[1:]))


def _has_name(words: Sequence[str]) -> bool:
    return any(not word.islower() or not english.lemmas(word) for word in words)
