"""A spelling's form: spellings with one form are one entity. It depends on nothing else."""

import re
import unicodedata
from functools import lru_cache

from kgstore.language import english, vocabulary
from kgstore.values.entities import EVERYDAY_ACRONYMS

_LONGEST_ACRONYM = 5  # a longer word in capitals is more often shouted than abbreviated
_DOTTED = re.compile(r"\b(?:[A-Z]\.)+[A-Z]\b\.?")
_CODE = re.compile(r"[-./~$@]\S*|\S*_\S*|[a-z]\S*[./:]\w\S*")
_WORD = re.compile(r"\d+(?:\.\d+)+|[^\W_]+[+#]*")
_NAME_WORD = re.compile(r"[^\W\da-z](?:[^\W\d]|[-'’])*")
_WITH_LINK = re.compile(r"[A-Z]{1,2}[oi][A-Z]{1,2}")  # DoD, IoT
_QUALIFIED = re.compile(r"(.+?) ?\(([^()]+)\)")
FIRM = re.compile(rf"(?i:.+ (?:{'|'.join(sorted(vocabulary.LEGAL_FORMS))})\.?)")
NUMERAL = re.compile(r"[IVX]+")


def is_ordinary(word: str) -> bool:
    """Whether the dictionary has it in lower case, as it has "bill" but not "john"."""
    return word.lower() in english.FUNCTION_WORDS or bool(english.lemmas(word))


def is_acronym(form: str) -> bool:
    return form.isupper() and form.isalnum() and len(form) > 1


@lru_cache(maxsize=100_000)
def form_of(spelling: str) -> str:
    text = spelling.strip().removesuffix("()")
    if _CODE.fullmatch(text):
        return text  # -v is not -V
    text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = _DOTTED.sub(lambda dotted: dotted[0].replace(".", ""), text)
    text = re.sub(r"(?<=\b[A-Z]) (?=[A-Z]\b)", "", re.sub(r"(?<=\b[A-Z])\. ", " ", text))
    text = re.sub(r"(?<=\w)&(?=\w)", "", re.sub(r"['’][sS]$|['’]", "", text))
    words = _WORD.findall(text.replace("&", " and "))
    if len(words) > 1 and words[0].lower() == "the":
        del words[0]
    words = without_title(words)
    if len(words) > 2 and words[-1] in vocabulary.COMPANY_ENDINGS:
        del words[-1]
    if len(words) < 2:
        return _word_form(words[0]) if words else text
    last = words[-1]
    shouted = text.isupper() and len(last) > 1
    if last.islower() or ((last.istitle() or shouted) and all(map(is_ordinary, words))):
        words[-1] = _singular(last.lower())
    elif re.fullmatch(r"[A-Z]{2,}s", last):
        words[-1] = last[:-1]
    return " ".join(words).casefold()


def _word_form(word: str) -> str:
    """Case tells single words apart: AIDS and aids, Turkey and turkey, SAM and Sam."""
    if re.fullmatch(r"[A-Z]{2,}s", word):
        word = word[:-1]
    if word.isupper() and word.isalpha() and len(word) <= _LONGEST_ACRONYM:
        return word
    if _WITH_LINK.fullmatch(word):
        return word.upper()
    if word.islower():
        return _singular(word.casefold())
    return word.capitalize() if is_ordinary(word) else word.casefold()


def _singular(word: str) -> str:
    if not word.endswith("s"):
        return word
    nouns = english.lemmas(word).get("NOUN")
    if nouns:
        return next((noun for noun in nouns if word.endswith("ves") and noun[-1] == "f"), nouns[0])
    return word[:-1] if re.search(r"[a-z]{3}[^suiaoe]s$", word) else word


def without_title(words: list[str]) -> list[str]:
    """Without "Dr" or "President". "Major League Baseball" and "Dr Pepper" keep theirs."""
    title, *name = words or [""]
    if title in vocabulary.HONORIFICS and name:
        rest = without_title(name)
        # Mr Okafor and Mrs Okafor are two people.
        if len(rest) > 1 or (title in ("Dr", "Prof", "Professor") and not is_ordinary(rest[0])):
            return rest
    if title in vocabulary.OFFICES:
        rest = without_title(name)
        if is_personal(rest) or (len(rest) > 2 and NUMERAL.fullmatch(rest[1])):
            return rest
    return words


def is_personal(words: list[str]) -> bool:
    """Whether these words look like a given name and a surname."""
    if not 2 <= len(words) <= 5 or not (words[0][0].isupper() and words[-1][0].isupper()):
        return False
    first = words[0]
    if not all(word in vocabulary.PARTICLES or _NAME_WORD.fullmatch(word) for word in words):
        return False
    if first in vocabulary.NO_GIVEN_NAMES or (first.isupper() and len(first) > 2):
        return False
    if any(word in vocabulary.KINDS for word in words[1:]):
        return False
    return len(first) == 1 or first in vocabulary.GIVEN_NAMES or not is_ordinary(first)


def namesake_form(form: str, qualifier: str) -> str:
    return f"{form} ({' '.join(qualifier.lower().split())})"


def entity_form(typed: str) -> str:
    """Unlike a mention, an entity's name may tell it from a namesake: "John Smith (violinist)"."""
    found = _QUALIFIED.fullmatch(typed.strip())
    return namesake_form(form_of(found[1]), found[2]) if found else form_of(typed)


def forms_to_try(typed: str) -> list[str]:
    """For a name that a user typed: its own form first, then those of its other cases."""
    cases = (typed, typed.lower(), typed.title(), typed.upper())
    forms = [*map(entity_form, cases), form_of(typed)]
    return list(dict.fromkeys([*forms, *filter(None, map(EVERYDAY_ACRONYMS.get, forms))]))
