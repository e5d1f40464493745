"""Damaged files end in text or in a refusal. FUZZ_ROUNDS=500 tries more of them."""

import copy
import os
import random
import traceback
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest
from lxml import etree

from kgstore.core.errors import InputError
from kgstore.core.files import TextFile
from kgstore.documents.blocks import Source
from kgstore.documents.formats import FORMATS
from kgstore.documents.passages import passages

CASES = Path(__file__).with_name("cases")
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 20))
VALUES = ["", "0", "1", "-1", "9", "²", "999999999", "1e99", "x", "%9", "../..", "A1:XFD9", "rId9"]
PIECES = [*',;\t|"\n\r:=> é', "\n\n", "1", "--", "=?x?q?a?=", "charset=x", "<", "\ufeff"]
PARTS = ("word/document", "word/num", "word/chart", "ppt/slides/", "ppt/charts/", "xl/worksheets/")


def damaged_text(content, chance):
    for _ in range(chance.randint(1, 12)):
        at = chance.randrange(len(content) + 1)
        piece = chance.choice(PIECES).encode() * chance.choice((1, 1, 2, 50))
        content = content[:at] + piece + content[at + chance.choice((0, 0, 1, 9)) :]
    return content


def damaged_markup(content, chance):
    root = etree.fromstring(content)
    for _ in range(chance.randint(1, 6)):
        if not (elements := list(root.iterdescendants("{*}*"))):
            break
        element, other, how = chance.choice(elements), chance.choice(elements), chance.randrange(4)
        if how == 0:
            element.getparent().remove(element)
        elif how == 1:
            other.append(copy.deepcopy(element))
        elif how == 2 and element.attrib:
            element.set(chance.choice(element.keys()), chance.choice(VALUES))
        else:
            element.text = chance.choice(VALUES)
    return etree.tostring(root)


def write_damaged(path, chance):
    sample = chance.choice(sorted(CASES.glob(f"*{path.suffix}")))
    if zipfile.is_zipfile(sample):
        with zipfile.ZipFile(sample) as whole, zipfile.ZipFile(path, "w") as broken:
            for name in whole.namelist():
                content = whole.read(name)
                if name.startswith(PARTS) and name.endswith(".xml"):
                    content = damaged_markup(content, chance)
                broken.writestr(name, b"<s/>" if name.startswith("word/styles") else content)
        return
    content = sample.read_bytes()
    if path.suffix == ".eml" and chance.random() < 0.7:
        mail = EmailMessage()
        mail["From"], mail["Date"] = "Ada <a@example.com>", "Tue, 03 Mar 2026 10:12:00 +0000"
        mail.set_content("Hello.")
        mail.add_attachment("A,B\n1,2", subtype="csv", filename="é.csv")
        mail.set_boundary("b")
        content = bytes(mail)
    path.write_bytes(damaged_text(content, chance))


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".xlsx", ".csv", ".eml"])
def test_damage_never_breaks_our_code(tmp_path, suffix):
    path, read = tmp_path / f"a{suffix}", 0
    for seed in range(ROUNDS):
        write_damaged(path, random.Random(seed))
        try:
            blocks = FORMATS[suffix].read(Source(TextFile(path), lambda _: None, lambda: None))
            read += bool(list(passages(blocks)))
        except InputError as refusal:
            # A library may raise anything. Ours raise ValueError, and only on purpose.
            if (cause := refusal.__cause__) and not isinstance(cause, ValueError):
                place = Path(traceback.extract_tb(cause.__traceback__)[-1].filename)
                assert place.parent.name != "documents", (seed, cause)
    assert read > ROUNDS / 4
