"""A small file for each kind of fault that readers of documents are known for. All model-written.

Each group of `must` is within one stored sentence with its heading, and no group of `must_not` is.
"""

import json
from pathlib import Path

import pytest

from kgstore.documents.reading import read

FOLDER = Path(__file__).with_name("cases")
CASES = [json.loads(line) for line in (FOLDER / "reading.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_case(case):
    stored = [
        f"{passage.heading} {statement.text}".lower()
        for name in case["files"]
        for passage in read(FOLDER / name, "utf-8", lambda _: None)
        for statement in passage.statements
    ]

    def held(group):
        return any(all(part.lower() in text for part in group) for text in stored)

    assert [group for group in case["must"] if not held(group)] == [], stored
    assert [group for group in case["must_not"] if held(group)] == [], stored
