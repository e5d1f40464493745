"""How many planted sentences the check of `ask --llm` catches, and how many true ones it passes.

python experiments/written_sentences.py fit|test

written/ has a made-up document for each set, and sentences about its sections: `supported`, or
false in one of five ways. All are model-written and model-labelled. Only `fit` was used to shape
the check. Each sentence is checked citing its own passage, and again citing none.
"""

import csv
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from kgstore import BuildOptions
from kgstore.asking.checking import evidence_for
from kgstore.asking.prompt import Shown
from kgstore.documents.reading import read
from kgstore.models import source
from kgstore.models.judge import using_judge
from kgstore.values.documents import Sentence, StoredPassage


def passages(file):
    for position, passage in enumerate(read(file, "utf-8", print)):
        own = [Sentence(s.text, s.text, file.name, s.line) for s in passage.statements]
        yield Shown(StoredPassage.of(passage, position, own))


@cache
def odds(pair):
    with using_judge(source.JUDGE, BuildOptions()) as judge:
        return judge.odds([pair])[0]


file = Path(__file__).with_name("written") / f"{sys.argv[1]}.md"
shown, results = list(passages(file)), defaultdict(list)
with file.with_suffix(".tsv").open(encoding="utf-8", newline="") as rows:
    for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE):
        own = [n for n, s in enumerate(shown) if s.passage.heading.endswith(row["heading"])]
        for citing, cited in (("cited", own), ("uncited", [])):
            found = evidence_for(row["sentence"], cited, shown, "", lambda p: list(map(odds, p)))
            right = bool(found) == (row["kind"] == "supported")
            results[citing, "passed" if row["kind"] == "supported" else "caught"].append(right)
            if not right:
                print(f"{citing}, {row['kind']}: {row['sentence']}")
for (citing, what), each in sorted(results.items()):
    print(f"{citing}: {what} {sum(each)} of {len(each)}")
