"""The walk's passages as a science question's supports, beside BM25's.

python experiments/walk_supports.py ARC-Challenge-Dev.jsonl COUNT

Extracting the whole default corpus takes hours. So the walk is over a pool: each sentence that BM25
gives for any of the file's questions, as a passage of its own, in the corpus `pool`.
"""

import json
import sys
import tempfile
from contextlib import closing
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from kgstore import BuildOptions, KGStore, QuestionFile
from kgstore.corpus.extracting import extract_corpus
from kgstore.corpus.index import SUPPORTS
from kgstore.corpus.walking import Walker
from kgstore.evaluation.accuracy import paired_interval
from kgstore.hypotheses.stems import stem_of
from kgstore.science.retrieval import Retrieved, retrieve
from kgstore.store.database import Database, Login
from kgstore.store.science import Searched
from kgstore.values.science import Support
from kgstore.values.walk import MARGINAL


def walked(database, options, questions):
    def supports(walker, text):
        best = dict(islice(walker.walk(text, top=SUPPORTS).scores[MARGINAL].items(), SUPPORTS))
        excerpts = walker.excerpts(best)
        return tuple(Support(excerpts[key].passage.sentences[0], s) for key, s in best.items())

    def found(walker):
        return Retrieved(
            Searched(walker.corpus, walker.corpus.version),
            {
                q.key: [supports(walker, f"{stem_of(q).text} {choice}") for choice in q.choices]
                for q in questions
            },
        )

    extract_corpus(database, options)
    return found(Walker(database, options))


questions = list(QuestionFile(sys.argv[1]))
with closing(Database(Login.from_environment())) as database:
    evidence = retrieve(database, BuildOptions(), questions).supports.values()
texts = sorted({s.sentence.text for choices in evidence for choice in choices for s in choice})
asked = questions[: int(sys.argv[2])]
with KGStore() as store, tempfile.TemporaryDirectory() as folder:
    records = (json.dumps({"id": str(n), "text": text}) for n, text in enumerate(texts))
    (file := Path(folder, "pool.jsonl")).write_text("\n".join(records), encoding="utf-8")
    pool = store.with_options(BuildOptions(corpus="pool"))
    pool.add_to_corpus([file])
    usual = [result.answer == result.gold for result in store.answer_all(asked)]
    with patch("kgstore.science.solver.retrieve", walked):
        walk = [result.answer == result.gold for result in pool.answer_all(asked)]
gain = paired_interval([ours - theirs for ours, theirs in zip(walk, usual, strict=True)])
print(f"{len(texts):,} sentences. Of {len(asked)}: BM25 {sum(usual)}, the walk {sum(walk)}; {gain}")
