"""A sentence's tokens, and the plainer words that the parser is shown in their place.

The parser learnt from newspapers. It cuts `--max-size` into four words, and loses its way at
"km/s" or "neither", but does well on a sentence of the same shape with common words.
"""

import re
from dataclasses import dataclass, field

from spacy.language import Language

from kgstore.language import english

_UNIT = r"(?:[kmcnµμMGT]?(?:m|g|s|l|L|W|Wh|V|A|J|N|Hz|Pa|B|iB|eV|mol|cal)|ft|lbs?|oz|mph|rpm|psi|K)"
_POWER = r"(?:[²³]|\^?-?[23])?"
_WHOLE = re.compile(
    rf"""(?<![\w/.-])(?:
      (?P<number>\d[\d.,]*\ ?[×x]\ ?10(?:\^?[-−]?\d+|[⁻⁰¹²³⁴-⁹]+)
        |\d[\d.]*[eE][-+]?\d+|\d[\d.,]*[–-]\d+(?:[.,]\d+)*(?![\w-]))
    | (?P<unit>(?<=[\d⁰¹²³⁴-⁹]\ )
        (?:°\ ?[CF]|[^\W\d]{{1,6}}{_POWER}(?:[/·][^\W\d]{{1,6}}{_POWER})+|{_UNIT}{_POWER}(?!-)))
    | (?P<measure>\d[\d.,]*(?:°[CF]|{_UNIT}(?:/[^\W\d]{{1,6}}{_POWER})+))
    | (?P<name>--?[A-Za-z][\w-]*(?:=[^\s,;]*[\w/])?
        |[a-z]+://\S*[\w/]
        |(?:~|\.\.?)?/[\w.*~-]+(?:/[\w.*~-]*)*(?<!\.)
        |[A-Za-z]:\\\S*\w
        |[\w.-]+(?:/[\w.*-]+)*/[\w*-]+\.[a-z]\w*
        |\$?[\w.-]*_[\w.-]*\w(?:\(\))?(?:=[^\s,;]*\w)?
        |[a-z][\w-]+(?:\.[a-z]\w+)+(?:\(\))?|\w+\(\))
    | (?P<version>v?\d+\.\d+(?:\.\d+)+(?:[-+]?[A-Za-z]\w*(?:\.\d+)?)?)
    | (?P<citation>et\ al\b\.?(?:,?\ [\[(]\d[\d,;\ a-z–-]{{0,20}}[\])])?)
    | (?:[Nn]on|[Uu]n|[Aa]nti|[Pp]re|[Rr]e|[Cc]o|[Ee]x|[Ss]emi|[Mm]ulti)-(?P<stem>[^\W\d]+)
    | (?P<about>(?:[Aa]pprox|ca|c|est|max|min|avg)\.(?=\ [$€£]?\d))
    | (?P<label>(?:[Ff]igs?|[Ee]qs?|[Nn]os?|[Vv]ol|[Ss]ect?|[Cc]h|[Aa]rt|[Rr]ef|pp?)\.(?=\ \d))
    )(?!\w)""",
    re.VERBOSE,
)
# Most sentences hold none of the above, and this is much the quicker search.
_MAY_HOLD_WHOLE = re.compile(r"[\d_/\\-]|\.[a-z]|\(\)|et al")
_STAND_INS = {
    "number": "20",
    "unit": "miles",
    "measure": "20",
    "name": "Linux",
    "version": "20",
    "citation": "",
    "about": "about",
    "label": "Chapter",
}
_NO_CONTRAST = frozenset({"only", "just", "to", "even", "all", "least", "yet", "that", "every"})
_BEFORE_CONTRAST = (",", "and", "but", "—", "–")
_BEFORE_SUBJECT = ("", ",", ";", "and", "but", "that", "because", "although")
_REWORDED = frozenset({"neither", "not", "longer", "respectively", "rather", "instead"})
_INSTEAD = (("rather", "than"), ("instead", "of"))


@dataclass
class Wording:
    words: list[str]
    spaces: list[bool]
    shown: list[str]
    """What the parser sees for each word; "" hides it."""
    opening: set[int] = field(default_factory=set)
    """The hidden words that hang from the next word. The others hang from the one before."""


def wording_of(sentence: str, nlp: Language) -> Wording:
    wording, start = Wording([], [], []), 0

    def add(text: str) -> None:
        if wording.words and text.startswith(" "):
            wording.spaces[-1], text = True, text[1:]
        tokens = list(nlp.tokenizer(text))
        words = [token.text for token in tokens]
        wording.words += words
        wording.shown += words
        wording.spaces += [bool(token.whitespace_) for token in tokens]

    for match in _WHOLE.finditer(sentence) if _MAY_HOLD_WHOLE.search(sentence) else ():
        add(sentence[start : match.start()])
        wording.words.append(match[0])
        wording.shown.append(match["stem"] or _STAND_INS[str(match.lastgroup)])
        wording.spaces.append(False)
        start = match.end()
    add(sentence[start:])
    _reword(wording)
    if not any(wording.shown):
        wording.shown = list(wording.words)
    return wording


def _reword(wording: Wording) -> None:
    """Show each contrast as a plain "and". The real word is then found as the conjunction."""
    words, shown = [word.lower() for word in wording.words], wording.shown
    if _REWORDED.isdisjoint(words):
        return

    def hide_opening(n: int) -> None:
        shown[n] = ""
        wording.opening.add(n)

    padded = ["", *words, ""]
    for n, (previous, word, following) in enumerate(zip(padded, words, padded[2:], strict=False)):
        if word == "neither" and "nor" in words[n:]:
            hide_opening(n)
            shown[n:] = ["and" if later == "nor" else later for later in shown[n:]]
        elif (previous, word) == ("no", "longer") and following != "than":
            hide_opening(n - 1)
            shown[n] = "never"
        elif (previous, word) in _INSTEAD and n > 2 and not following.endswith("ing"):
            hide_opening(n - 1)
            shown[n] = "and"
        elif word == "respectively":
            shown[n] = ""
            if previous == ",":
                shown[n - 1] = ""
        elif word == "not" and following in ("all", "every") and previous in _BEFORE_SUBJECT:
            hide_opening(n)
        elif word == "not" and previous in _BEFORE_CONTRAST and n > 1 and _contrasts(following):
            shown[n] = "and"
            hide_opening(n - 1)
            if words[n - 2] == ",":
                hide_opening(n - 2)
            # "Bats, not birds, pollinate it."
            if "," in (phrase := words[n : n + 6]) and "," in words[n - 2 : n]:
                shown[n + phrase.index(",")] = ""


def _contrasts(word: str) -> bool:
    """Whether ", not" before this word opens the other of two things."""
    if word in _NO_CONTRAST:
        return False
    return not word.endswith(("ly", "ing")) or not english.lemmas(word).keys() & {"ADV", "VERB"}
