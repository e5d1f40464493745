"""A question as it was typed, put into the form that the models learnt from."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from kgstore.language import english

PROCEDURE, ITEMS, COUNT = "procedure", "items", "count"
REASON, KEYWORDS, FACT = "reason", "keywords", "fact"
WORD = re.compile(r"[^\W\d_]+(?:['’][a-z]+)?")
_SHORT_FORMS = {
    **{f"{word}s": f"{word} is" for word in ("what", "who", "where", "how", "when", "that")},
    **{
        f"{verb}nt": f"{verb}n't" for verb in ("do", "does", "did", "is", "are", "was", "has", "ca")
    },
    **{"im": "I'm", "ive": "I've", "i": "I", "i'm": "I'm", "i've": "I've", "wont": "won't"},
}
_SHORT_FORM = re.compile(rf"(?<![\w./-])(?:{'|'.join(_SHORT_FORMS)})(?![\w./-])")
_WH = r"what|which|whom?|whose|where|when|why|how"
_ASKS = re.compile(rf"\b(?:{_WH}|{'|'.join(english.AUXILIARIES)})\b|^(?:list|name|tell|give)\b")
_PROCEDURE = re.compile(
    r"\bhow (?:(?:do|can|should|would|could) (?:i|we|you|one)|to)\b|\bwhat (?:do|should) (?:i|we) "
    r"(?:do|run|type)\b|\b(?:steps|procedure|instructions)\b"
)
_ITEMS = re.compile(
    r"^(?:list|name)\b|\b(?:what|which|who) (?:are|were)\b|\b(?:all|list of) the\b"
    r"|\bwhat (?:do|does|did|must|should) .*\b(?:do|need|include|cover|contain)\b"
)
_TWOFOLD = re.compile(
    rf"(?:\b(?:{_WH})|^(?:{'|'.join(english.AUXILIARIES)}))\b.* (?:and|or) "
    rf"(?:{_WH}|(?:can|do|should) (?:i|we))\b"
)
_ROLE = re.compile(
    r"\bwho (?:is|was|are|were) (?:the|our|my|.*?['’]s) (.+?)(?: (?:of|at|for|in) |\W*$)"
)
_WHICH = re.compile(r"\b(?:what|which) ([a-z-]+(?: [a-z-]+){1,3})")


def tidied(question: str) -> str:
    """Lower case and a missing question mark then make no difference."""
    text = _SHORT_FORM.sub(lambda found: _SHORT_FORMS[found[0]], question)
    if text.isupper() and " " in text:
        return tidied(text.lower())
    if not _ASKS.search(text.lower()):
        return text.rstrip("? ") or text
    first = text.split()[0].partition("'")[0]
    if first.lower() in english.FUNCTION_WORDS:
        text = text[0].upper() + text[1:]
    return text if re.search(r"[?.!]$", text) else f"{text}?"


def recased(question: str, texts: Iterable[str]) -> str:
    """If it was typed with no capitals, its names get those that these texts always give them."""
    if any(word != word.lower() and word[0] != "I" for word in WORD.findall(question)[1:]):
        return question
    inner = Counter(word for text in texts for word in re.findall(r"(?<=[a-z,] )[^\W\d_]+", text))
    usual = {
        word.lower(): word for word, _ in reversed(inner.most_common()) if not inner[word.lower()]
    }
    return re.sub(
        r"(?<![\w./-])[^\W\d_]+(?![\w/-]|\.\w)",
        lambda w: w[0] if w[0] in english.FUNCTION_WORDS else usual.get(w[0], w[0]),
        question,
    )


def kind_of(question: str) -> str:
    """What sort of reply it wants, other than yes or no."""
    text = question.lower()
    if not _ASKS.search(text):
        return KEYWORDS
    if "how many" in text:
        return COUNT
    if _PROCEDURE.search(text):
        return PROCEDURE
    if re.search(r"\bwhy\b", text):
        return REASON
    return ITEMS if _ITEMS.search(text) or _asks_for_plural(text) else FACT


def is_name(question: str) -> bool:
    """A bare code, flag or name wants its whole entry."""
    return " " not in question


def is_personal(question: str) -> bool:
    """Whether it is in the first person."""
    return bool(re.search(r"\b(?:i|me|my|we|our)\b", question.lower()))


def is_twofold(question: str) -> bool:
    """It asks two things, and one claim would answer half."""
    return bool(_TWOFOLD.search(question.lower())) or question.count("?") > 1


def role_in(question: str) -> list[str]:
    """The words of "acting treasurer", in "Who is the acting treasurer of the club?"."""
    return found[1].split() if (found := _ROLE.search(question.lower())) else []


def _asks_for_plural(text: str) -> bool:
    """As in "which states have …", but not "which flag limits the flow"."""
    words = found[1].split() if (found := _WHICH.search(text)) else []
    for word, following in pairwise(words):
        if word in english.FUNCTION_WORDS:
            break
        if word.endswith("s") and word not in english.lemmas(word).get("NOUN", (word,)):
            return not english.can_be_verb(word) or _is_plural_verb(following)
    return False


def _is_plural_verb(word: str) -> bool:
    return word in english.AUXILIARIES or (english.can_be_verb(word) and not word.endswith("s"))
