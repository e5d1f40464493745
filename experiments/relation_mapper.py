"""How often the relation mapper agrees with SocialIQa's `promptDim`.

python experiments/relation_mapper.py socialIWa_v1.4_dev_wDims.jsonl
"""

import json
import sys
from pathlib import Path

from kgstore.commonsense.wording import read_question

rows = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
relations = names = 0
for row in rows:
    asked = read_question(row["context"], row["question"])
    relations += bool(asked.relation and asked.relation.name == row["promptDim"])
    present = {name for name in row["charmap"] if name in row["context"]}
    names += present <= set(asked.cast.named)
print(f"questions        {len(rows)}")
print(f"relation agrees  {100 * relations / len(rows):.1f}%")
print(f"all names found  {100 * names / len(rows):.1f}%")
