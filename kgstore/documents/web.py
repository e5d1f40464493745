"""Web pages and EPUB books, without their menus, headers and footers."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import unquote

from lxml import etree
from w3lib.encoding import html_body_declared_encoding, read_bom

from kgstore.core.errors import InputError
from kgstore.core.files import text_codec
from kgstore.documents import archives
from kgstore.documents.blocks import Block, Source, titled, with_typed_lists
from kgstore.documents.elements import Element, blocks_in, parse, text_of
from kgstore.documents.front_matter import field_blocks
from kgstore.documents.sentences import tidy
from kgstore.documents.visibility import show_as_read
from kgstore.language.english import words

_FIELDS = {
    name: field
    for field, names in {
        "date": "date issued published publication publishedtime datepublished publicationdate "
        "pubdate",
        "modified": "modified modification modifiedtime datemodified lastmodified updated "
        "updatedtime revised changed",
        "created": "created creation datecreated",
        "version": "version revision",
        "author": "author creator",
        "publisher": "publisher",
        "description": "description",
        "keywords": "keywords subject",
    }.items()
    for name in names.split()
}
_ROLES = words("banner contentinfo dialog menu menubar navigation search doc-pagebreak doc-toc")
_NAMES = words(
    """breadcrumb breadcrumbs catlinks cookie-banner cookie-consent cookie-notice footer hash-link
    headerlink linenos menu mw-cite-backlink mw-editsection mw-jump-link nav nav-panel navbar navbox
    navfooter navheader navigation noprint pagenum pagination printfooter site-footer site-header
    skip-link sphinxsidebar sr-only toc viewcode-link visually-hidden"""
)
_WRAPPED_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?!title|script|style|textarea)/?[a-z][^<>\n]{0,500}\n[^<>]{0,2000}>",
    re.IGNORECASE | re.DOTALL,
)
_MENU_LINKS = 3


def read_html(source: Source) -> list[Block]:
    root = parse(_WRAPPED_TAG.sub(_unwrapped, _as_declared(source).text()).encode())
    fields = _fields(
        (meta.get(key, ""), meta.get("content", ""))
        for meta in root.iterfind("head/meta")
        for key in ("name", "property", "itemprop", "http-equiv")
    )
    show_as_read(root)
    title = next(map(text_of, root.iterfind("head/title")), "")
    main = [e for e in root.iter("main", "div") if e.tag == "main" or e.get("role") == "main"]
    content = main[0] if len(main) == 1 and text_of(main[0]) else root
    _remove_furniture(content)
    blocks = list(with_typed_lists(blocks_in(content, own_lines=True)))
    # A page's <title> often adds the site's name to its own.
    own = next((name for name in map(text_of, content.iter("h1")) if title.startswith(name)), "")
    return fields + titled(blocks, own or title)


def read_epub(source: Source) -> list[Block]:
    with archives.opened(source.file) as book:
        container = archives.xml(book.read("META-INF/container.xml"))
        name = next(container.iter("{*}rootfile")).get("full-path", "")
        package = archives.xml(book.read(name))
        items = {item.get("id"): item for item in package.iter("{*}item")}
        locked = set()
        if "META-INF/encryption.xml" in book.namelist():
            encryption = archives.xml(book.read("META-INF/encryption.xml"))
            locked = {unquote(ref.get("URI", "")) for ref in encryption.iter("{*}CipherReference")}
        css = "".join(
            book.read(part).decode(errors="replace")
            for part in book.namelist()
            if part.endswith(".css") and part not in locked
        )
        blocks: list[Block] = []
        for reference in package.iter("{*}itemref"):
            item = items[reference.get("idref")]
            if "html" not in item.get("media-type", "") or "nav" in item.get("properties", ""):
                continue
            chapter = posixpath.join(posixpath.dirname(name), unquote(item.get("href", "")))
            if (chapter := posixpath.normpath(chapter)) in locked:
                raise InputError(f"{source.file} is locked with DRM. Use a copy without it.")
            root = parse(_with_end_tags(book.read(chapter)))
            show_as_read(root, css)
            _remove_furniture(root)
            _link_within_book(root, chapter)
            blocks += with_typed_lists(blocks_in(root))
            source.advance()
    fields = _fields(
        (
            entry.get("{http://www.idpf.org/2007/opf}event")
            or entry.get("property")
            or etree.QName(entry).localname,
            text_of(entry),
        )
        for entry in package.iterfind("{*}metadata//{*}*")
    )
    return fields + titled(blocks, next(map(text_of, package.iter("{*}title")), ""))


def _as_declared(source: Source) -> Source:
    """In the page's own encoding, unless the user named one."""
    if text_codec(source.file.encoding) != "utf-8":
        return source
    with source.file.path.open("rb") as file:
        start = file.read(4_096)
    # The mark's name has the byte order, with which Python would keep the mark as text.
    marked = (read_bom(start)[0] or "").removesuffix("-le").removesuffix("-be")
    encoding = marked or html_body_declared_encoding(start) or "utf-8"
    return source._replace(file=replace(source.file, encoding=encoding))


def _fields(entries: Iterable[tuple[str, str]]) -> list[Block]:
    """Those that are known under any scheme's name, such as `DC.date` or `article:author`."""
    found: dict[str, dict[str, None]] = {}
    for name, value in entries:
        name = re.sub(r"^.*[.:]|^citation_|[-_]", "", name.lower())
        if name in _FIELDS and (value := tidy(value)):
            found.setdefault(_FIELDS[name], {})[value] = None
    lists = ("author", "keywords")
    return field_blocks(
        {name: ", ".join(own) if name in lists else next(iter(own)) for name, own in found.items()},
        "properties",
    )


def _link_within_book(root: Element, chapter: str) -> None:
    """A book is one document, so each anchor takes its chapter's name."""
    for element in root.iter(etree.Element):
        for key in ("id", "name") if element.tag == "a" else ("id",):
            if name := element.get(key):
                element.set(key, f"{chapter}/{name}")
        if element.tag == "a" and ":" not in (target := element.get("href", ":")).split("#")[0]:
            path, _, name = target.partition("#")
            path = posixpath.join(posixpath.dirname(chapter), path) if path else chapter
            element.set("href", f"#{posixpath.normpath(path)}/{name}".rstrip("/"))
    root.set("id", chapter)


def _unwrapped(tag: re.Match[str]) -> str:
    """The tag on one line, with its line ends in a comment, where they can still be counted."""
    if tag[0].startswith("<!--"):
        return tag[0]
    return tag[0].replace("\n", " ") + "<!--" + "\n" * tag[0].count("\n") + "-->"


def _with_end_tags(xhtml: bytes) -> bytes:
    """As HTML, an XHTML chapter's <title/> or <script/> would swallow all that follows."""
    return re.sub(rb"<(title|script|style)\b[^>]*/>", b"", xhtml)


def _remove_furniture(content: Element) -> None:
    half = len(text_of(content)) / 2
    opening = True  # no section or paragraph yet, so a row of links is a menu
    for element in list(content.iterdescendants(etree.Element)):
        if _is_furniture(element) or (opening and _is_row_of_links(element)):
            # A wrapper of the whole page may carry any class.
            if element.tag == "nav" or len(text_of(element)) < half:
                element.clear(keep_tail=True)  # type: ignore[call-arg]
        elif element.tag in ("h2", "p") and content in element.iterancestors():
            opening = False


def _is_furniture(element: Element) -> bool:
    if element.tag in ("nav", "button", "dialog") or element.get("role") in _ROLES:
        return element.tag != "header" or element.find(".//h1") is None
    if element.tag in ("header", "footer", "aside"):
        within = next(element.iterancestors("article", "main", "section", "blockquote"), None)
        notes = "note" in " ".join(map(str, element.values()))
        if within is None and not notes and element.find(".//h1") is None:
            return element.tag != "aside" or _is_row_of_links(element)
    names = set(element.get("class", "").lower().split())
    # A section's id is made from its heading, which may well be "Navigation".
    if element.tag in ("div", "ul", "table") and "section" not in names:
        names.add(element.get("id", "").lower())
    return (
        not _NAMES.isdisjoint(names)
        or (element.tag == "a" and element.text in ("#", "¶"))
        or (element.tag == "p" and element.find("a[@accesskey][@rel]") is not None)
    )


def _is_row_of_links(element: Element) -> bool:
    if element.tag not in ("aside", "div", "ul", "td", "p", "center"):
        return False
    links = [text_of(link) for link in element.iterfind(".//a[@href]")]
    letters = sum(map(str.isalpha, text_of(element))) if len(links) >= _MENU_LINKS else 0
    return 0 < 0.8 * letters < sum(map(str.isalpha, "".join(links)))
