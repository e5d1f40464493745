"""How many of a file's groups of spellings are joined, pairs kept apart, and types right.

python experiments/entity_cases.py entities.json

The file has `same`, `apart` and `types`. Names are looked for in the extracted corpus `minutes`,
unless `set` lists them under another.
"""

import json
import sys
from pathlib import Path

from kgstore import KGStore

SPELT = """
MATCH (e:Entity {corpus: $corpus}) WHERE $name IN e.aliases
RETURN e.kg_key AS key, e.type AS type
ORDER BY [i IN range(0, size(e.aliases) - 1) WHERE e.aliases[i] = $name | e.counts[i]][0] DESC
"""
cases = json.loads(Path(sys.argv[1]).read_text())


def called(name, field="key"):
    """The entity that most often has this spelling is first."""
    corpus = next((corpus for corpus, names in cases["set"].items() if name in names), "minutes")
    return [row[field] for row in store.query(SPELT, {"corpus": corpus, "name": name})]


def is_joined(names):
    found = [called(name) for name in names]
    return all(found) and len({keys[0] for keys in found}) == 1


def are_apart(one, other):
    first, second = set(called(one)), set(called(other))
    return bool(first and second) and first.isdisjoint(second)


with KGStore() as store:
    wrong = {
        "same": [names for names in cases["same"] if not is_joined(names)],
        "apart": [pair for pair in cases["apart"] if not are_apart(*pair)],
        "types": [
            name for name, kind in cases["types"].items() if called(name, "type")[:1] != [kind]
        ],
    }
for kind, missed in wrong.items():
    print(f"{kind}: {len(cases[kind]) - len(missed)} of {len(cases[kind])}; wrong: {missed}")
