"""What `corpus list` shows."""

from typing import Any

from kgstore.store.corpus import documents, extracted_sentences, list_corpora, require_corpus
from kgstore.store.database import Database
from kgstore.store.relations import descriptions


def corpora(database: Database) -> list[dict[str, Any]]:
    return [
        {
            "name": found.name,
            "backend": found.backend,
            "files": found.files,
            "sentences": found.sentences,
            "extracted": extracted_sentences(database, found),
            "complete": found.complete,
            "encoder": found.encoder,
        }
        for found in list_corpora(database)
        if found.files
    ]


def files(database: Database, name: str) -> list[dict[str, Any]]:
    corpus = require_corpus(database, name)
    stored, described = (
        documents(database, corpus),
        {d.key: d for d in descriptions(database, corpus)},
    )
    first_with = {d.content: d.source for d in reversed(stored) if d.content}
    return [
        {
            "path": d.path,
            "sentences": d.sentences,
            "complete": bool(d.digest),
            "source": d.source,
            "uploaded": d.uploaded,
            "date": about.date,
            "date_from": about.date_from,
            "version": about.version,
            "version_from": about.version_from,
            "supersedes": sorted(described[k].source for k in about.supersedes if k in described),
            "copy_of": first if (first := first_with.get(d.content or "")) != d.source else None,
            "fields": about.fields,
        }
        for d in stored
        if (about := described.get(d.key))  # or it was removed just now
    ]
