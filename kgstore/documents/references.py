"""Giving statements their links: those that are marked up, and references such as "see 4.2"."""

import re
from collections.abc import Sequence

from kgstore.values.documents import CODE, Link, Statement

# "Section 5 of the Securities Act" is another text's.
_REFERENCE = re.compile(
    r"(?:\b(?i:section|clause|chapter|article|appendix|annex|schedule)|§) ?"
    r"(?P<number>(?:\d{1,3}|[A-Z])(?:\.\d{1,3})*)\b(?!\.\d)(?!\S* (?:of|in) (?!this\b))"
    r"|\b[Ss]ee (?:also )?(?:the )?(?:section )?[\"“](?P<heading>[^\"“”]{3,80})[\"”]"
)


def with_links(
    statements: list[Statement], links: Sequence[Link], anchors: tuple[str, ...]
) -> list[Statement]:
    """Each link goes to the statement that has its text, and the anchors to the first."""
    left, linked = list(links), []
    for statement in reversed(statements):
        is_first = statement is statements[0]
        own = [link for link in left if is_first or (link.text and link.text in statement.text)]
        left = [link for link in left if link not in own] if own else left
        if statement.form != CODE:
            found = _REFERENCE.finditer(statement.text)
            own += [Link(m[0], f"#{m['number'] or m['heading']}") for m in found]
        if own or (anchors and is_first):
            statement = statement._replace(links=tuple(own), anchors=anchors * is_first)
        linked.append(statement)
    return linked[::-1]
