"""Recall@5 of each method of the walk, and of the marginal with no weight on tuples.

python experiments/walk_recall.py CORPUS=dev.jsonl [CORPUS=dev.jsonl ...]
"""

import sys
from collections import defaultdict
from contextlib import closing
from statistics import fmean

from kgstore import BuildOptions, OpenQuestionFile
from kgstore.corpus.extracting import extract_corpus
from kgstore.corpus.walking import Walker
from kgstore.store.database import Database, Login
from kgstore.values.walk import MARGINAL, WalkWeights

NO_TUPLES = WalkWeights(step={**WalkWeights().step, "tuple": 0.0})

with closing(Database(Login.from_environment())) as database:
    for corpus, file in (pair.split("=", 1) for pair in sys.argv[1:]):
        extract_corpus(database, options := BuildOptions(corpus=corpus))
        walker = Walker(database, options)
        recalls = defaultdict(list)
        for question in OpenQuestionFile(file):
            scores = walker.walk(question.question).scores
            scores["no tuples"] = walker.walk(question.question, weights=NO_TUPLES).scores[MARGINAL]
            for method, ranked in scores.items():
                found = {e.passage.record for e in walker.excerpts(list(ranked)[:5]).values()}
                recalls[method].append(fmean(record in found for record in question.supports))
        print(corpus, {method: round(100 * fmean(shares), 1) for method, shares in recalls.items()})
