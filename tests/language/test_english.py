import subprocess
import sys

import pytest

from kgstore.language import english

_LOOK_UPS = """
import sys
from kgstore.language import english
assert english.lemmas("geese") and english.is_count_noun("pump")
assert english.inflect("go", "VBD") == "went" and english.inflect("zorb", "VBD") == "zorbed"
assert not {"spacy", "torch"} & sys.modules.keys()
from importlib.util import find_spec
assert find_spec("spacy")
"""


@pytest.mark.parametrize(
    ("word", "lemmas"),
    [
        ("Geese", {"NOUN": ("goose",)}),
        ("leaves", {"NOUN": ("leave", "leaf"), "VERB": ("leave",)}),
        ("ours", {"NOUN": ("ours",)}),
        ("John", {}),
        ("velm", {}),
        ("", {}),
    ],
)
def test_lemmas_are_those_of_the_word_in_lower_case(word, lemmas):
    assert english.lemmas(word) == lemmas


def test_look_ups_import_neither_spacy_nor_pytorch_and_leave_spacy_to_be_found():
    done = subprocess.run([sys.executable, "-c", _LOOK_UPS], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
