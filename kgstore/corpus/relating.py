"""Bringing the edges between documents up to date. Only what has changed is written."""

from collections import defaultdict
from collections.abc import Sequence

from kgstore.core.keys import content_key
from kgstore.core.progress import log
from kgstore.corpus.links import Targets, sections_by_anchor, slug
from kgstore.corpus.versions import Known, supersessions, unmatched
from kgstore.store import relations
from kgstore.store.corpus import Corpus
from kgstore.store.database import Transaction
from kgstore.store.relations import Described


def relate(transaction: Transaction, corpus: Corpus) -> bool:
    """Whether anything changed."""
    documents = relations.descriptions(transaction, corpus)
    joined = _join_versions(transaction, corpus, documents)
    return _link(transaction, [d for d in documents if d.outlined]) or joined


def _join_versions(
    transaction: Transaction, corpus: Corpus, documents: Sequence[Described]
) -> bool:
    known = [
        Known(d.key, d.source, d.title, d.date, d.version, d.sketch, d.fields) for d in documents
    ]
    for source, name in unmatched(known):
        log.warning("%s supersedes %r, but no one document has that name.", source, name)
    older: dict[str, dict[str, float]] = defaultdict(dict)
    for newer, key, score in supersessions(known):
        older[newer][key] = score
    if changed := {d.key: older[d.key] for d in documents if older[d.key] != d.supersedes}:
        relations.write_versions(transaction, corpus, changed)
    return bool(changed)


def _link(transaction: Transaction, documents: Sequence[Described]) -> bool:
    if not (linking := [document for document in documents if document.targets]):
        return False
    targets = Targets(documents)
    stale: dict[str, dict[str, Described]] = {}
    hashes = {}
    for document in linking:
        found = {t: d for t in document.targets if (d := targets.document(document, t))}
        made_from = content_key({target: d.edition for target, d in found.items()})
        if made_from != document.linked:
            stale[document.key], hashes[document.key] = found, made_from
    if not stale:
        return False
    keys = {*stale, *(d.key for found in stale.values() for d in found.values())}
    outlines = relations.outlines(transaction, keys)
    sections = {key: sections_by_anchor(outline) for key, outline in outlines.items()}
    links = set()
    for key, found in stale.items():
        for passage in outlines[key]["passages"]:
            for target in filter(found.get, passage["links"]):
                other, anchor = found[target].key, slug(target.partition("#")[2])
                end = (anchor and sections[other].get(anchor)) or other
                if end not in (key, passage["section"]):
                    links.add((passage["key"], end))
    relations.write_links(transaction, hashes, sorted(links))
    return True
