"""The methods of KGStore by which a corpus's documents are listed and read."""

from dataclasses import replace

from kgstore.core import limits
from kgstore.core.errors import InputError
from kgstore.corpus.contents import Contents
from kgstore.runtime.uploads import Uploads
from kgstore.store import contents
from kgstore.store.corpus import require_corpus
from kgstore.store.database import Database
from kgstore.store.retrying import retrying
from kgstore.values.contents import Document, Heading, Page, Section, check_paging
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
        offset: int = 0,
        limit: int | None = None,
    ) -> Page[Document]:
        """The corpus's documents and uploads, by name: those whose name or title has each word of
        `search`, or the one of this `name`. `failed_first` puts those that are indexed last."""
        span, corpus = (offset, check_paging(offset, limit)), self._options.corpus
        limits.check_text("search", search, limits.FIELD_CHARACTERS)
        if state not in (None, *contents.STATES):
            raise InputError(f"The state must be one of {', '.join(contents.STATES)}.")
        # The journal first: the store then holds at least what it calls done.
        states, notes = self._uploads.unsettled(corpus)
        chosen = {"name": name, "state": state}
        page = contents.document_page(
            self._database,
            corpus,
            states,
            span,
            words=search.split(),
            failed_first=failed_first,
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

    @property
    def _uploads(self) -> Uploads:
        return Uploads(self._database.login.connections.home)

    def _contents(self, name: str) -> Contents:
        limits.check_text("name", name, limits.CONTEXT_CHARACTERS)
        return Contents(self._database, self._options.corpus, name)
