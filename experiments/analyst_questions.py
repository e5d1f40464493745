"""The precision and recall of the rows that questions over a whole corpus get.

python experiments/analyst_questions.py seen|unseen

analyst_questions.jsonl has the questions and their full answers, model-written and model-labelled.
Each row of an answer lists its spellings. A reply that is not a table counts as one row.
"""

import json
import sys
from pathlib import Path

from kgstore import BuildOptions, KGStore


def rows_of(store, case):
    """Each as the spellings that it may be known by."""
    if case["kind"] == "timeline":
        return [{date} for date in {row["date"] for row in store.timeline(case["question"]).rows}]
    reply = store.ask(case["question"])
    if not reply.table:
        return [{item} for item in reply.items or filter(None, [reply.answer])]
    if case["kind"] != "entities":
        return [{Path(next(iter(row.values()))).name} for row in reply.table.rows]
    shown = (store.entities.show(row.get("entity") or "?")[0] for row in reply.table.rows)
    return [{entity["name"], *(own["text"] for own in entity["spellings"])} for entity in shown]


lines = Path(__file__).with_suffix(".jsonl").read_text().splitlines()
right = given = found = wanted = 0
with KGStore() as opened:
    for case in (case for case in map(json.loads, lines) if case["half"] == sys.argv[1]):
        rows = rows_of(opened.with_options(BuildOptions(corpus=case["corpus"])), case)
        good = [row for row in rows if any(row & set(own) for own in case["rows"])]
        extra = [r for r in rows if r not in good and not any(r & set(o) for o in case["optional"])]
        missed = [own[0] for own in case["rows"] if not any(row & set(own) for row in rows)]
        right, given = right + len(good), given + len(good) + len(extra)
        found, wanted = found + len(case["rows"]) - len(missed), wanted + len(case["rows"])
        spare = [min(row, key=str) for row in extra]
        print(f"{case['question']}: {len(good)} right, extra {spare}, missed {missed}")
print(f"precision {right} of {given}, recall {found} of {wanted}")
