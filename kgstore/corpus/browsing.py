"""The methods of KGStore by which a corpus's documents are listed and read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from kgstore.core import limits
from kgstore.core.errors import InputError, MissingError
from kgstore.core.keys import file_digest
from kgstore.corpus.contents import Contents
from kgstore.documents.pdf.picture import picture
from kgstore.runtime.uploads import Upload, Uploads
from kgstore.store import contents
from kgstore.store import corpus as corpora
from kgstore.store.corpus import require_corpus
from kgstore.store.database import Database
from kgstore.store.retrying import retrying
from kgstore.values.contents import Document, Heading, Page, Picture, Section, check_paging
from kgstore.values.filters import Filters
from kgstore.values.options import BuildOptions


class Browsing:
    """Each takes a document's name as a citation has it. No model runs."""

    _database: Database
    _options: BuildOptions

    def documents(
        self,
        search: str = "",
        *,
        name: str | None = None,
        state: str | None = None,
        failed_first: bool = False,
        source: str | Sequence[str] = (),
        where: Mapping[str, str] | None = None,
        since: str | None = None,
        until: str | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> Page[Document]:
        """The corpus's documents and uploads, by name: those whose name or title has each word of
        `search`, or the one of this `name`. `failed_first` puts those that are indexed last.
        With a question's filters, only those that have a passage which passes them."""
        span, corpus = (offset, check_paging(offset, limit)), self._options.corpus
        limits.check_text("search", search, limits.FIELD_CHARACTERS)
        if state not in (None, *contents.STATES):
            raise InputError(f"The state must be one of {', '.join(contents.STATES)}.")
        # The journal first: the store then holds at least what it calls done.
        states, notes = self._uploads.unsettled(corpus, name)
        chosen = {"name": name, "state": state}
        page = contents.document_page(
            self._database,
            corpus,
            states,
            span,
            words=search.split(),
            failed_first=failed_first,
            filters=Filters.of(source, where or {}, since, until),
            **chosen,
        )
        if not page.total and not states:
            require_corpus(self._database, corpus)
        items = (replace(d, notes=notes.get(d.name, ())) if d.uploaded else d for d in page.items)
        return replace(page, items=tuple(items))

    def outline(self, name: str) -> list[Heading]:
        """A document's headings, in order."""
        return retrying(lambda: self._contents(name).outline())

    def section(
        self,
        name: str,
        heading: str | int | None = None,
        *,
        line: int | None = None,
        offset: int | None = None,
        limit: int = 20,
    ) -> Section:
        """Up to `limit` passages of a document, or of one section with those inside it. `heading`
        is its path, the end of that, or its position in the outline. They are the ones around
        `line`, unless an `offset` is given; `line` also tells sections of one name apart."""
        return retrying(lambda: self._contents(name).section(heading, line, offset, limit))

    def original(self, name: str) -> Path:
        """The file of an upload, in the version that is stored."""
        document = self._document(name)
        file = self._uploads.path(Upload(self._options.corpus, name))
        if not document.uploaded or not file.is_file():
            raise MissingError(f"kgstore keeps the files of uploads alone, and has none of {name}.")
        return file

    def picture(self, name: str, page: int, *, quote: str = "", width: int = 1200) -> Picture:
        """A PDF's page, from 1, with the quote marked. A file that was not uploaded must still be
        where and as it was when it was added."""
        limits.check_text("quote", quote, limits.TURN_CHARACTERS)
        document = self._document(name)
        file = self.original(name) if document.uploaded else Path(document.path)
        if file.suffix.lower() != ".pdf":
            raise InputError(f"{name} is no PDF, so it has no pages to draw. Read its sections.")
        if not file.is_file() or file_digest(file) != document.content:
            raise MissingError(f"The file of {name} has been moved or changed. Add it again.")
        return picture(file, name, page, quote, width)

    def _document(self, name: str) -> corpora.Document:
        limits.check_text("name", name, limits.CONTEXT_CHARACTERS)
        corpus = require_corpus(self._database, self._options.corpus)
        return contents.named_document(self._database, corpus, name)[0]

    @property
    def _uploads(self) -> Uploads:
        return Uploads(self._database.login.connections.home)

    def _contents(self, name: str) -> Contents:
        limits.check_text("name", name, limits.CONTEXT_CHARACTERS)
        return Contents(self._database, self._options.corpus, name)
