"""Draw merges, or resolved references, from extracted corpora, to be judged by reading.

python experiments/entity_merges.py merges|references SEED COUNT CORPUS... > drawn.tsv

Each corpus gives an equal share. A merge is a spelling that leads to an entity for a reason, and
so not for its case or its plural alone. It comes with a sentence of its own and one of the name's.
A reference comes with its sentence and the one before.
"""

import csv
import random
import sys

from kgstore import KGStore

MERGES = """
MATCH (s)-[edge:MENTIONS]->(entity:Entity {corpus: $corpus}) WHERE edge.reason IS NOT NULL
WITH entity, edge.text AS text, edge.reason AS reason, collect(s.text) AS uses
WHERE toLower(text) <> toLower(entity.name)
RETURN text, entity.name AS name, reason, uses, [(o)-[e:MENTIONS|DESCRIBES]->(entity)
  WHERE e.reason IS NULL | coalesce(o.text, o.title + ' > ' + o.heading)] AS others
ORDER BY name, text, reason
"""
REFERENCES = """
MATCH (p)-[place:HAS_SENTENCE]->(s)-[edge:REFERS_TO]->(entity:Entity {corpus: $corpus})
RETURN edge.text AS text, entity.name AS name, coalesce(edge.reason, '') AS reason,
  [s.text] AS uses,
  [(p)-[e:HAS_SENTENCE]->(o) WHERE e.position = place.position - 1 | o.text] AS others
ORDER BY s.kg_key, text
"""
CONTEXT = 110

what, seed, count, *corpora = sys.argv[1:]
chance, table = (
    random.Random(int(seed)),
    csv.writer(sys.stdout, delimiter="\t", lineterminator="\n"),
)


def around(texts: list[str], spelling: str) -> str:
    text = chance.choice(sorted(texts) or [""])
    start = max(0, f" {text}".find(f" {spelling}"))
    return " ".join(text[max(0, start - 2 * CONTEXT) : start + len(spelling) + CONTEXT].split())


with KGStore() as store:
    left = int(count)
    pools = [
        list(store.query(MERGES if what == "merges" else REFERENCES, {"corpus": c}))
        for c in corpora
    ]
    for done, rows in enumerate(sorted(pools, key=len)):
        drawn = chance.sample(rows, min(len(rows), left // (len(pools) - done)))
        left -= len(drawn)
        print(f"{len(drawn)} of {len(rows):,}", file=sys.stderr)
        for text, name, reason, uses, others in (row.values() for row in drawn):
            table.writerow([text, name, reason, around(uses, text), around(others, name)])
