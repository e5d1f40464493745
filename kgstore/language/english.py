"""Dictionary look-ups about English words."""

import re
import sys
import threading
from functools import cache, lru_cache
from typing import Any


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = words("a an the this that these those my your his her its our their")
AUXILIARIES = words(
    "am is are was were do does did has have had can could may might must shall should will would"
)
FUNCTION_WORDS = (DETERMINERS | (AUXILIARIES - {"will", "may"})) | words(
    """i you he she it we they me him us them who whom whose what which when where why how there
    here and or but so yet nor if as because since although though while whenever unless until
    after before during despite about at by for from in into of on onto over to under upon with
    without not no all any both each every some many most one two three everyone everybody someone
    somebody nobody something nothing everything then now once also even just be been being"""
)


class _SpacyHider(threading.local):
    """Other threads still find spaCy, and may be importing, so it never leaves `sys.meta_path`."""

    hiding = False

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if self.hiding and name == "spacy":
            raise ModuleNotFoundError(name)


@cache
def _lemminflect() -> Any:
    """If it finds spaCy it imports that, and so PyTorch, which takes seconds. It needs neither."""
    sys.meta_path.insert(0, hider := _SpacyHider())
    hider.hiding = True
    try:
        import lemminflect
    finally:
        hider.hiding = False
    return lemminflect


@lru_cache(maxsize=50_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """The word's lemmas by part of speech; empty for a word that is not in the dictionary."""
    return dict(_lemminflect().getAllLemmas(word.lower()))


def is_known(word: str) -> bool:
    """As an ordinary word or as a name."""
    return bool(
        word in FUNCTION_WORDS or lemmas(word) or _lemminflect().getAllLemmas(word, "PROPN")
    )


def can_be_verb(word: str) -> bool:
    return bool(lemmas(word).keys() & {"VERB", "AUX"})


def is_base_verb(word: str) -> bool:
    return word.lower() in lemmas(word).get("VERB", ())


def is_count_noun(word: str) -> bool:
    """Singular, and never a mass noun: the dictionary lists "water" among its own plurals."""
    plurals = _lemminflect().getAllInflections(word, "NOUN").get("NNS", (word,))
    return word not in plurals and not word.endswith("xide")


def inflect(verb: str, tag: str) -> str:
    """The form of `verb` for a Penn tag such as VBZ or VBD."""
    lemma = verb if is_base_verb(verb) else lemmas(verb).get("VERB", (verb,))[0]
    forms: tuple[str, ...] = _lemminflect().getInflection(lemma, tag)
    return forms[0] if forms else verb


def inflections(word: str) -> list[str]:
    """All the forms of the noun or verb that it is a form of, itself included."""
    stems = [
        stem for part, found in lemmas(word).items() if part in ("NOUN", "VERB") for stem in found
    ]
    if derived := re.fullmatch(r"(\w{5,}?)(?:ation|ion|ment)s?", word):  # arbitration, arbitrate
        stems += filter(is_base_verb, (derived[1] + ending for ending in ("", "e", "ate")))
    forms = (own for stem in stems for own in _lemminflect().getAllInflections(stem).values())
    plain = [word] if stems else [word.removesuffix("s"), word.removesuffix("s") + "s"]
    return sorted({word, *plain, *(form for own in forms for form in own if form.isalpha())})
