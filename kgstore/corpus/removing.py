"""Taking files out of a corpus, with all that holds their text."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from kgstore.core.errors import InputError, MissingError, StalledError, StoreError
from kgstore.core.keys import file_digest
from kgstore.core.progress import log
from kgstore.core.safe_text import visible_name
from kgstore.corpus.files import listed, under
from kgstore.corpus.writing import Writer, writing
from kgstore.runtime.uploads import FAILED, Upload, Uploads
from kgstore.store import drafts, withdrawal
from kgstore.store.corpus import Document, documents, list_corpora, require_corpus
from kgstore.store.database import Database
from kgstore.store.withdrawal import Remnant
from kgstore.values.results import CorpusChange


class Removal(NamedTuple):
    """It is recorded in the store before its first step, so that anyone can finish it."""

    files: Sequence[str] = ()
    """The paths of the documents."""
    uploads: Sequence[tuple[str, str]] = ()
    """Names and tickets, so that a later upload of the same name is spared."""
    places: Sequence[str] | None = ()
    """The paths that the user gave. None for the whole corpus."""
    names: Sequence[str] = ()
    erase: bool = False

    def covers(self, remnant: Remnant) -> bool:
        if self.places is None or remnant.source in self.names:
            return True
        paths = self.places if remnant.path else [*self.places, *self.files]
        return any(remnant.came_from(Path(path)) for path in paths)


@contextmanager
def changing(database: Database, name: str) -> Iterator[Writer]:
    """The sole right to change a corpus, once any change that was interrupted is finished."""
    with writing(database, name) as writer:
        if writer.editor.interrupted:
            _settle_uploads(writer)
        if writer.editor.removal:
            carry_out(writer, Removal(*json.loads(writer.editor.removal)))
        yield writer


def finish_interrupted(database: Database) -> None:
    for name in drafts.interrupted(database):
        try:
            with changing(database, name):
                log.info("Finished an interrupted change to the corpus %r.", name)
        except StalledError:
            raise
        except StoreError as error:  # a full disk, say, must not keep anyone from reading
            log.warning("A change to the corpus %r is still unfinished: %s", name, error)


def remove(
    database: Database, name: str, given: Sequence[str] | None, *, erase: bool, paths: bool = True
) -> CorpusChange:
    """Remove the documents of these names or, with `paths`, at or under these paths.
    With None, remove the whole corpus."""
    with changing(database, name) as writer:
        held = _Holdings(
            documents(database, writer.corpus),
            Uploads(database.login.connections.home).all(name),
            withdrawal.remnants(database, name, erase=erase),
        )
        try:
            doomed, removal = held.everything() if given is None else held.named(name, given, paths)
        except InputError as error:  # raised later, so that the turn ends in order
            fault: InputError | None = error
        else:
            fault, graphs = None, carry_out(writer, removal._replace(erase=erase))
    if not any(held):
        require_corpus(database, name)
    if fault:
        raise fault
    for other in list_corpora(database) if erase and removal.places else ():
        if copies := under(documents(database, other), map(Path, removal.places or ())):
            log.warning("The corpus %r still holds %s.", other.name, listed(copies))
    return CorpusChange(len(doomed), sum(d.sentences for d in doomed), graphs=graphs)


def carry_out(writer: Writer, removal: Removal) -> int:
    """Each step may be repeated. Returns how many graphs an erase deleted."""
    database, corpus, files = writer.database, writer.corpus, set(removal.files)
    writer.index.commit()  # fails here, before any change, if its server is away
    writer.editor.plan(json.dumps(removal))
    for name, ticket in removal.uploads:
        Uploads(database.login.connections.home).forget(Upload(corpus.name, name, ticket))
    for document in documents(database, corpus):
        if document.path in files:
            writer.swap(document, None)
    writer.finish()
    graphs = withdrawal.clear(database, corpus.name, removal.covers, erase=removal.erase)
    writer.editor.plan(None)
    return graphs


def _settle_uploads(writer: Writer) -> None:
    """A kill may have come between storing an upload's text and replacing its earlier file."""
    uploads = Uploads(writer.database.login.connections.home)
    stored = {d.source: d.content for d in documents(writer.database, writer.corpus) if d.uploaded}
    for upload in uploads.all(writer.corpus.name):
        if (staged := uploads.next_path(upload)).exists():
            if stored.get(upload.name) == file_digest(staged):
                uploads.publish(upload)
            elif upload.state == FAILED:
                staged.unlink()


class _Holdings(NamedTuple):
    """All that a removal can mean in one corpus."""

    documents: list[Document]
    uploads: list[Upload]
    remnants: list[Remnant]

    def everything(self) -> tuple[list[Document], Removal]:
        removal = self._removal(self.documents, {upload.name for upload in self.uploads})
        return self.documents, removal._replace(places=None)

    def named(
        self, corpus: str, given: Sequence[str], paths: bool
    ) -> tuple[list[Document], Removal]:
        doomed: dict[str, Document] = {}
        places: list[str] = []
        names: set[str] = set()
        for text in given:
            place = [self._place(Path(text))] if paths else []
            by_path, by_name = under(self.documents, place), self._called(text)
            if by_path and by_name and by_path != by_name:
                raise InputError(
                    f"{text} is the name of {listed(by_name)}, and the path of {listed(by_path)}. "
                    "Give the full path of the one that you mean."
                )
            uploads = {upload.name for upload in self.uploads if upload.name == text}
            if uploads and not paths:  # one that failed may have the name of a user's own file
                by_name = [document for document in by_name if document.uploaded]
            meant = Removal(places=[*map(str, place), *(d.path for d in by_name)])
            meant = meant._replace(names=[] if by_path else [text])
            if not (by_path or by_name or uploads or any(map(meant.covers, self.remnants))):
                raise MissingError(
                    f"The corpus {corpus!r} has no file called {visible_name(text)}. See "
                    f"`kgstore corpus list --corpus {corpus}`."
                )
            doomed |= {document.key: document for document in by_path or by_name}
            places += meant.places or ()
            names.update(meant.names)
        removal = self._removal(list(doomed.values()), names)
        return list(doomed.values()), removal._replace(places=places)

    def _removal(self, doomed: list[Document], names: set[str]) -> Removal:
        uploaded = {document.source: "" for document in doomed if document.uploaded}
        names = names | uploaded.keys()
        uploaded |= {upload.name: upload.ticket for upload in self.uploads if upload.name in names}
        return Removal([d.path for d in doomed], list(uploaded.items()), names=sorted(names))

    def _called(self, text: str) -> list[Document]:
        """By its own name, or else as a terminal shows that."""
        exact = [document for document in self.documents if document.source == text]
        return exact or [d for d in self.documents if visible_name(d.source) == text]

    def _place(self, path: Path) -> Path:
        """A link inside an added folder is stored under its own name; any other, as its target."""
        written = Path(os.path.realpath(path.parent), path.name)
        return written if under(self.documents, [written]) else Path(os.path.realpath(path))
