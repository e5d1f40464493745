"""Finding the people in a story, and swapping them with ATOMIC's placeholders."""

import re

from kgstore.language import english

_PLACEHOLDER = re.compile(r"\b(?:person ?([xyz])|(?<!-)([xy])(?!-))(s)?\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|[.!?\"“]")
_TITLES = re.compile(r"\b(Mr|Mrs|Ms|Dr|Prof)\.")
GREETINGS = english.words("hi hello hey dear thanks sorry regards cheers")
_NOT_PEOPLE = (english.FUNCTION_WORDS | GREETINGS) | english.words(
    """monday tuesday wednesday thursday friday saturday sunday january february march july
    september october november december christmas halloween thanksgiving easter english
    today yesterday tomorrow tonight others mr mrs ms dr prof"""
)
_BEFORE_PLACES = english.words("in the a an into near")


def find_people(context: str, question: str = "") -> tuple[str, ...]:
    """The names in the context, in order of first mention, then any in the question alone."""
    words = _WORD.findall(_TITLES.sub(r"\1", f"{context} . {question}"))
    sure: set[str] = set()
    mentions: list[str] = []
    for before, word, after in zip([".", *words], words, [*words[1:], "."], strict=False):
        if not word[0].isupper() or word.isupper() or word.lower() in _NOT_PEOPLE:
            continue
        if before in mentions and before[0].isupper():  # a surname
            continue
        mentions.append(word)
        is_place = before in _BEFORE_PLACES and after != "s"
        opens_sentence = not before[0].isalpha()
        if _opens_like_a_name(word, after) if opens_sentence else not is_place:
            sure.add(word)
    return tuple(dict.fromkeys(word for word in mentions if word in sure))


def _opens_like_a_name(word: str, after: str) -> bool:
    """A capital proves nothing here; but "Robin ran" has a bare singular noun for a subject."""
    known = english.lemmas(word)
    if not known:
        return not word.endswith(("ing", "ly"))
    acts = after in ("and", "s") or english.can_be_verb(after)
    return acts and word.lower() in known.get("NOUN", ()) and not word.endswith("ing")


def mentions(text: str, person: str) -> bool:
    return bool(_whole_word(person).search(text))


def anonymize(text: str, people: tuple[str, ...]) -> str:
    for person, letter in zip(people, "XYZ", strict=False):
        text = _whole_word(person).sub(f"Person{letter}", text)
    return text


def restore(text: str, people: tuple[str, ...]) -> str:
    """Put the people in place of PersonX, PersonY and PersonZ, however those are spelt."""

    def name(match: re.Match[str]) -> str:
        place = "xyz".index((match[1] or match[2]).lower())
        person = people[place] if place < len(people) else "someone"
        return person + ("'s" if match[3] else "")

    return _PLACEHOLDER.sub(name, text)


def _whole_word(person: str) -> re.Pattern[str]:
    # "Will" is not "will", but "the cook" may open a sentence.
    return re.compile(rf"\b{re.escape(person)}\b", 0 if person[0].isupper() else re.IGNORECASE)
