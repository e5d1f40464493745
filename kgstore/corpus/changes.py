"""Adding files to a corpus, and keeping it in step with their folders."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from kgstore.core.errors import InputError, OnError
from kgstore.core.progress import bar, log
from kgstore.corpus.adding import add_file
from kgstore.corpus.describing import checked
from kgstore.corpus.encoders import with_encoder
from kgstore.corpus.files import (
    NAMED,
    File,
    find_files,
    find_moves,
    is_gone,
    listed,
    new_key,
    under,
)
from kgstore.corpus.removing import Removal, carry_out, changing
from kgstore.corpus.writing import Writer
from kgstore.runtime.uploads import Uploads
from kgstore.store.corpus import Document, documents, find_corpus, unique_name
from kgstore.store.database import Database
from kgstore.values.options import CorpusOptions
from kgstore.values.results import CorpusChange


class _Plan(NamedTuple):
    files: list[tuple[File, Document | None]]
    """Each under the name that it will have, with the document that it is a version of."""
    doomed: list[Document]
    keys: set[str]
    """Those of all the stored documents."""


def add(
    database: Database,
    options: CorpusOptions,
    paths: Sequence[Path],
    encoding: str,
    on_error: OnError | None,
    *,
    sync: bool = False,
    dry_run: bool = False,
    meta: Mapping[str, object] | None = None,
) -> CorpusChange:
    """Without `on_error`, faults are raised once the other files are stored, and a folder's
    files of unknown types only get a note."""
    faults: list[InputError] = []
    name, fields = options.corpus, tuple(checked(meta).items())
    report, places = on_error or faults.append, [Path(os.path.realpath(path)) for path in paths]
    files = find_files(places, encoding, report, on_error or log.warning, allow_empty=sync)
    files = [replace(file, meta=fields) for file in files]

    def stored() -> list[Document]:
        corpus = find_corpus(database, name)
        return documents(database, corpus) if corpus else []

    def plan() -> _Plan:
        uploads = {upload.name for upload in Uploads(database.login.connections.home).all(name)}
        return _plan(files, stored(), uploads, places, sync)

    if sync:
        _refuse_vanished(name, places, files, stored())
    change = CorpusChange(0, 0)
    if dry_run:
        change = _foreseen(plan())
    elif files:
        with changing(database, name) as writer:
            if options.encoder:
                with_encoder(database, writer.corpus, options, record=True)
            change = _apply(writer, plan(), report, on_error)
    if faults:
        raise InputError("\n".join(map(str, faults[:NAMED]))) from faults[0]
    return change


def _refuse_vanished(
    name: str, places: list[Path], files: list[File], stored: list[Document]
) -> None:
    """A drive that is not mounted looks like a folder that is missing, or empty."""
    for place in places:
        held, exists = under(stored, [place]), os.path.exists(place)  # noqa: PTH110 (any name)
        if not exists or (held and not any(file.path.is_relative_to(place) for file in files)):
            command = shlex.join(["kgstore", "corpus", "remove", str(place), "--corpus", name])
            advice = f" To remove its {len(held):,} stored file(s) on purpose, run: {command}"
            raise InputError(
                f"{place} {'holds no document' if exists else 'does not exist'}, so nothing was "
                f"changed. Check the path, and that its drive is mounted.{advice * bool(held)}"
            )


def _plan(
    files: list[File], stored: list[Document], uploads: set[str], places: list[Path], sync: bool
) -> _Plan:
    known = {Path(document.path): document for document in stored}
    given = {file.path for file in files}
    gone = [document for path, document in known.items() if path not in given and is_gone(document)]
    moves = find_moves([file for file in files if file.path not in known], gone)
    taken, pairs = uploads | {document.source for document in stored}, []
    for file in files:
        old = known.get(file.path) or moves.get(file.path)
        if old and (file.path in known or old.source == file.source):
            source = old.source
        else:
            taken.add(source := unique_name(file.path, file.source, taken))
        pairs.append((replace(file, source=source), old))

    moved = {document.key for document in moves.values()}
    gone = [document for document in gone if document.key not in moved]
    inside = under(gone, places)
    if inside and not sync:
        log.warning(
            "%d stored file(s) are gone, and stay until you add --sync: %s",
            len(inside),
            listed(inside),
        )
    if outside := sorted(set(gone) - set(inside)):
        log.warning(
            "%d stored file(s) outside these paths are missing, and stay until you run `kgstore "
            "corpus remove`: %s",
            len(outside),
            listed(outside),
        )
    return _Plan(pairs, inside if sync else [], {document.key for document in stored})


def _foreseen(plan: _Plan) -> CorpusChange:
    actions = [
        ("add" if not old else "replace" if old.path == str(file.path) else "move", str(file.path))
        for file, old in plan.files
        if not (old and file.is_stored_as(old))
    ]
    return CorpusChange(
        len(actions),
        0,
        len(plan.files) - len(actions),
        moved=sum(action == "move" for action, _ in actions),
        removed=len(plan.doomed),
        actions=(*actions, *(("remove", document.path) for document in plan.doomed)),
    )


def _apply(
    writer: Writer, plan: _Plan, report: OnError, on_bad_record: OnError | None
) -> CorpusChange:
    writer.index.create()
    added: list[Document] = []
    unchanged = moved = 0
    with bar("Adding", sum(file.size for file, _ in plan.files), "B") as progress:
        for file, old in plan.files:
            key = old.key if old else new_key(writer.corpus, file, plan.keys)
            end = progress.n + file.size

            def advance(characters: int, end: float = end) -> None:
                progress.update(min(characters, end - progress.n))

            try:
                if new := add_file(writer, file, key, old, on_bad_record, advance):
                    added.append(new)
                    moved += bool(old and old.path != new.path)
                else:
                    unchanged += 1
            except InputError as error:
                report(error)
            advance(file.size)
    if plan.doomed:
        paths = [document.path for document in plan.doomed]
        carry_out(writer, Removal(paths, places=paths))
        log.warning(
            "%d stored file(s) are gone, and were removed: %s", len(paths), listed(plan.doomed)
        )
    sentences = sum(document.sentences for document in added)
    return CorpusChange(len(added), sentences, unchanged, moved=moved, removed=len(plan.doomed))
