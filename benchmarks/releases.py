"""A default commonsense question's cost, beside that at an earlier commit and `--preset large`'s.

python benchmarks/releases.py socialIQa_v1.4_dev.jsonl 8e41c3b [--questions 32] [--precision int8]
"""

import click

from harness import at_commit, scratch_store

# It uses only the public API, which every release has.
WARM_BUILD = """
import itertools, sys, time
from kgstore import BuildOptions, KGStore, QuestionFile
path, count, precision, preset = sys.argv[1], int(sys.argv[2]), *sys.argv[3:]
questions = list(itertools.islice(QuestionFile(path), count + 2))
with KGStore(BuildOptions(precision=precision, preset=preset)) as store:
    store.build(questions[count:])
    began = time.perf_counter()
    assert store.build(questions[:count]).built == count
    print((time.perf_counter() - began) / count)
    store.delete([question.id for question in questions])
"""


def seconds_at(commit: str, *arguments: str) -> float:
    with at_commit(commit) as python:
        return float(python(WARM_BUILD, *arguments))


@click.command()
@click.argument("path", type=click.Path(exists=True, resolve_path=True))
@click.argument("commit")
@click.option("--questions", default=32)
@click.option("--precision", default="auto")
def main(path: str, commit: str, questions: int, precision: str) -> None:
    # The earlier one first, since the later one upgrades the store.
    with scratch_store(started=False):
        then, now, large = (
            seconds_at(at, path, str(questions), precision, preset)
            for at, preset in ((commit, "default"), ("HEAD", "default"), ("HEAD", "large"))
        )
    print(f"{now:.2f} s a question, and {then:.2f} s at {commit}: {now / then:.2f}x")
    print(f"--preset large: {large:.2f} s, {large / now:.2f}x the default")


if __name__ == "__main__":
    main()
