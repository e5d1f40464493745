"""The dates and versions that are found in collections of documents, from the files alone.

python experiments/versions.py DATA [--cache FOLDER] [--list]

Prints each pair that is joined, and scores the manual's pairs and the minutes' dated sections
(model-labelled). `--list` adds each document's date and version. `--cache` keeps the passages read,
for the next run.
"""

import argparse
import calendar
import pickle
import re
from pathlib import Path

from kgstore.core.errors import InputError
from kgstore.core.keys import content_key
from kgstore.corpus.versions import Known, Sketch, supersessions
from kgstore.documents.metadata import document_date, document_version
from kgstore.documents.reading import read
from kgstore.language.headings import heading_date
from kgstore.values.documents import Passage, Statement

RENAMED = {"v0.16/047_tuning_backup_parameters.rst": "v0.16/047_tuning_parameters.rst"}
SAME_TEXT = [Passage((Statement("Net sales rose.", 1),))]


def passages_of(path, cache):
    kept = cache and cache / content_key(str(path))
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    try:
        passages = list(read(path, "utf-8", lambda note: None))
    except InputError as error:
        print(error)
        passages = []
    if kept:
        cache.mkdir(exist_ok=True)
        kept.write_bytes(pickle.dumps(passages))
    return passages


def heading_dates(passages, date):
    """Of each heading, also one that has only other headings under it."""
    dates = {}
    for passage in passages:
        around = date
        for heading in passage.heading.split(" > "):
            dates[heading] = heading_date(heading, around)
            around = dates[heading] or around
    return dates


def labelled_headings(path):
    """The minutes' dated headings. The year is the file's, but for last year's end in January's."""
    for heading in re.findall(r"(?m)^#+ (.*?)\s*$", path.read_text("utf-8")):
        named = re.fullmatch(r"(\w+)(?: (\d\d?)(?: \(.*)?| recap:?)?", heading)
        if re.fullmatch(r"\d{4}-\d\d-\d\d", heading):
            yield heading, heading
        elif named and named[1] in calendar.month_name:
            month = list(calendar.month_name).index(named[1])
            year = int(path.name[:4]) - (path.name[5:7] == "01" and month > 10)
            yield heading, f"{year}-{month:02}" + (f"-{int(named[2]):02}" if named[2] else "")


def describe(source, passages):
    sketch = Sketch()
    for passage in passages:
        for statement in passage.statements:
            sketch.add(statement.text)
    stated = [find(source, passages[:3]) for find in (document_date, document_version)]
    if arguments.list and any(stated):
        print(source, *(f"{one.value} ({one.origin})" for one in stated if one), sep="\t")
    date, version = (one and one.value for one in stated)
    return Known(source, source, passages[0].title, date, version, sketch.values(), {})


def measure(collection):
    folder, documents, right = arguments.data / collection / "docs", [], []
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        # A filing is known by its name and has the same text as the others, the hardest case.
        passages = SAME_TEXT if path.suffix == ".pdf" else passages_of(path, arguments.cache)
        if passages:
            documents.append(describe(path.relative_to(folder).as_posix(), passages))
        if passages and collection.endswith("minutes"):
            found = heading_dates(passages, documents[-1].date)
            right += [found.get(heading) == date for heading, date in labelled_headings(path)]
    joined = supersessions(documents)
    wrong = [
        e for e in joined if e.newer != RENAMED.get(e.older, e.older).replace("v0.16", "v0.19")
    ]
    for newer, older, score in joined:
        print(f"{newer} supersedes {older} ({score:.2f})")
    dated = sum(bool(known.date) for known in documents)
    print(f"{collection}: {len(documents)} documents, {dated} dated;", end=" ")
    print(f"{len(joined) - len(wrong)} pairs right, {len(wrong)} wrong")
    if right:
        print(f"{collection}: {sum(right)} of {len(right)} dated sections right")


parser = argparse.ArgumentParser()
parser.add_argument("data", type=Path)
parser.add_argument("--cache", type=Path)
parser.add_argument("--list", action="store_true")
arguments = parser.parse_args()
for name in ("manual", "minutes", "handbook"):
    measure(f"workplace/{name}")
for name in ("legalbench", "financebench", "aws", "qasper"):
    measure(f"real/{name}")
