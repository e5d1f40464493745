"""Whole commands: building, answering from the store, and resuming after SIGKILL.

python benchmarks/resume.py socialIQa_v1.4_dev.jsonl
"""

import sys
import time
from statistics import median

from kgstore import KGStore

from harness import first_lines, run, scratch_store, start

BUILT = 128
INFERENCES = """
MATCH (q:Question)-[:HAS_GRAPH]->()-[:ABOUT]->()-[hop]->(i:Inference)-[s:SCORES]->(a)
RETURN q.id + i.relation + i.text + a.label AS key, hop.score AS score, s.logp AS logp"""


def main(path: str) -> None:
    with scratch_store() as server:
        file = first_lines(path, BUILT, server.home / "questions.jsonl")
        whole = run("build", file)
        print(f"build {BUILT}: {whole.seconds:.0f} s, peak {whole.peak_gb:.2f} GB")
        counts, again = run("stats").stdout, run("build", file)
        print(f"again: {again.stdout.strip()} Same counts: {counts == run('stats').stdout}")
        one = first_lines(path, 1, server.home / "one.jsonl")
        seconds = [run("answer", one).seconds for _ in range(11)]
        print(
            f"answer a stored question: first {seconds[0]:.2f} s, then {median(seconds[1:]):.2f} s"
        )

        unbroken = {row.pop("key"): row for row in run("query", INFERENCES, "--json").json()}
        run("delete", "--all")
        with KGStore() as store:
            build = start("build", file)
            while not store.graphs():
                time.sleep(0.5)
            time.sleep(whole.seconds / 8)
            build.kill()
            print(f"SIGKILL left {len(store.graphs())} graphs. {run('build', file).stdout.strip()}")
        resumed = {row.pop("key"): row for row in run("query", INFERENCES, "--json").json()}
        same = unbroken.keys() & resumed.keys()
        gap = max(abs(unbroken[k][n] - resumed[k][n]) for k in same for n in ("score", "logp"))
        print(f"  {len(same) / len(unbroken):.1%} of inferences the same; scores within {gap:.1g}")
        print(f"  same counts: {counts == run('stats').stdout}")


if __name__ == "__main__":
    main(sys.argv[1])
