"""reStructuredText, Sphinx's directives and roles included. No other file is ever opened."""

import re
from collections import defaultdict
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.languages import en
from lxml import etree

from kgstore.documents.blocks import Block, Source, titled
from kgstore.documents.counters import counted
from kgstore.documents.elements import LINE, MARKER, Element, blocks_in
from kgstore.documents.front_matter import field_blocks
from kgstore.documents.sentences import tidy
from kgstore.language.english import words

_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "line_length_limit": 1_000_000,
}
_CODE = words("code code-block sourcecode doctest testcode testoutput ipython math productionlist")
_NO_TEXT = words("contents currentmodule highlight index module sectnum tabularcolumns toctree")
_NO_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # XML has no place for these
_OTHER_FILES = re.compile(r"include$|^auto[a-z]+$")
_DEFINES = re.compile(
    r"(attribute|class|confval|data|describe|envvar|exception|function|macro|member|method|option"
    r"|property|setting|type|var)$"
)
_TAGS = {
    name: tag
    for tag, names in {
        "ul": "bullet_list",
        "ol": "enumerated_list",
        "a": "reference",
        "strong": "strong",
        "li": "list_item",
        "dl": "definition_list field_list option_list",
        "dt": "term field_name option_group",
        "dd": "definition field_body description",
        "pre": "literal_block doctest_block math_block",
        "code": "literal",
        "sup": "superscript",
        "aside": "footnote citation",
        "table": "table",
        "thead": "thead",
        "tbody": "tbody",
        "tr": "row",
        "td": "entry",
        "template": "comment substitution_definition raw",
    }.items()
    for name in names.split()
}


def read_restructured(source: Source) -> list[Block]:
    text = source.text().replace("\f", " ").replace("\v", " ")
    for name in {name.lower() for name in re.findall(r"\.\. +(?:\|.+\| +)?([\w:+.-]+?) ?::", text)}:
        if name not in en.directives or name in _CODE | _NO_TEXT or _OTHER_FILES.search(name):
            directives.register_directive(name, _AnyDirective)
    for name in {name.lower() for name in re.findall(r":([\w:+.-]+):`", text)} - en.roles.keys():
        roles.register_local_role(name, _any_role)
    document = publish_doctree(text, settings_overrides=_SETTINGS)
    lines = [node["line"] for node in document.findall(nodes.comment) if "line" in node]
    lines += [
        message.get("line", 1)
        for message in document.findall(nodes.system_message)
        if "deactivated" in message.astext()
    ]
    if lines:
        source.note(
            f"{source.file}: text from other files is not included "
            f"(line {', '.join(map(str, sorted(lines)[:10]))}). Add those files too."
        )
    root = etree.Element("body")
    _name_targets(document)
    _convert(document, root, 0)
    return field_blocks(_fields(document), "front matter") + titled(blocks_in(root))


def _fields(document: nodes.document) -> dict[str, str]:
    """Those of `meta`, and of a field list that stands before all text but the titles."""
    fields = {meta.get("name"): meta.get("content") for meta in document.findall(nodes.meta)}
    waiting = document.children[::-1]
    while waiting and isinstance(waiting[-1], nodes.PreBibliographic | nodes.section | nodes.title):
        node = waiting.pop()
        waiting += node.children[::-1] if isinstance(node, nodes.section) else []
    if waiting and isinstance(waiting[-1], nodes.field_list):
        fields |= {f.children[0].astext(): f.children[1].astext() for f in waiting[-1].children}
    return {name.lower(): tidy(value) for name, value in fields.items() if name and value}


def _name_targets(document: nodes.document) -> None:
    """Set `anchors`: the author's labels, and the ids that this file's references use."""
    used = {reference.get("refid") for reference in document.findall(nodes.reference)}
    for key, node in document.ids.items():
        if "refuri" not in node:
            labels = [name for name in node["names"] if document.nametypes.get(name)]
            own = [*node.get("anchors", ()), *labels, *[key] * (key in used)]
            node["anchors"] = [] if isinstance(node, nodes.footnote) else [*dict.fromkeys(own)]


class _AnyOption(defaultdict[str, Any]):
    def __bool__(self) -> bool:
        return True


class _AnyDirective(Directive):
    """Keeps the text of a directive that docutils does not know."""

    has_content = final_argument_whitespace = True
    optional_arguments = 1
    option_spec = _AnyOption(lambda: directives.unchanged)

    def run(self) -> list[nodes.Node]:
        name, argument = self.name.lower(), "".join(self.arguments)
        if name in _CODE:
            # With no empty line after the directive, the code is taken for its argument.
            listing = nodes.literal_block("", "\n".join(self.content) or argument)
            listing.line = self.content_offset + 1 if self.content else self.lineno
            return [listing]
        if name in _NO_TEXT:
            return []
        body = nodes.definition() if _DEFINES.search(name) else nodes.container()
        self.state.nested_parse(self.content, self.content_offset, body)
        if _OTHER_FILES.search(name):
            return [nodes.comment(line=self.lineno), *body.children]
        if isinstance(body, nodes.definition):
            term = nodes.term("", "", nodes.literal("", argument))
            term.line = self.lineno
            return [nodes.definition_list("", nodes.definition_list_item("", term, body))]
        if name.startswith(("version", "deprecated")):
            argument = f"{name.removeprefix('version').capitalize()} in version {argument}"
        opening = nodes.paragraph("", "", *self.state.inline_text(argument, self.lineno)[0])
        opening.line = self.lineno
        return [opening, body]


def _any_role(name: str, raw: str, text: str, *_: Any, **__: Any) -> Any:
    if name.lower() in ("strike", "del", "strikethrough"):
        return [], []
    text = " ".join(nodes.unescape(text).split())
    named = re.fullmatch(r"(.*\S) ?<([^<>]*)>", text) if " <" in text else None
    shown, target = (named[1], named[2]) if named else (text.lstrip("~!"), text)
    kind = name.lower().removeprefix("std:")
    if kind in ("ref", "numref", "doc"):
        address = f"{target}.rst" if kind == "doc" else f"#{target.lower()}"
        return [nodes.reference(raw, "", nodes.literal(raw, shown), refuri=address)], []
    return [nodes.literal(raw, shown)], []


def _convert(node: nodes.Element, parent: Element, depth: int) -> None:
    """Append the node's children to `parent`, as the HTML elements that mean the same."""
    for child in node.children:
        if not isinstance(child, nodes.Element):
            _append(parent, child.astext())
        elif isinstance(child, nodes.system_message):
            for unparsed in child.findall(nodes.literal_block):
                listing = etree.SubElement(parent, "pre", {LINE: str(child.get("line", 1))})
                _append(listing, unparsed.astext())
        elif isinstance(child, nodes.footnote_reference):
            _append(etree.SubElement(parent, "sup"), f"[{child.astext()}]")
        elif isinstance(child, nodes.tgroup):
            _convert(child, parent, depth)
        elif not (isinstance(child, nodes.label) and isinstance(node, nodes.footnote)):
            element = _element(child, parent, depth)
            for name in child.attributes.get("anchors", ()):
                etree.SubElement(element, "a", name=_NO_XML.sub("", name))
            _convert(child, element, depth + isinstance(child, nodes.section))
            for item, number in counted(element) if element.tag == "ol" else ():
                item.set(MARKER, f"{child['prefix']}{number}{child['suffix']}")


def _element(node: nodes.Element, parent: Element, depth: int) -> Element:
    is_inline = isinstance(node, nodes.Inline | nodes.Part) and isinstance(
        node.parent, nodes.TextElement | nodes.option_group | nodes.option
    )
    tag = _TAGS.get(str(node.tagname), "span" if is_inline else "div")
    first = next(node.findall(nodes.paragraph), node) if tag in ("tr", "dt") else node
    line = first.line
    if isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
        tag, line = f"h{min(depth, 9)}", line and line - 1  # docutils gives the underline's
    elif isinstance(node, nodes.option) and node.parent.index(node):
        _append(parent, ", ")
    elif isinstance(node, nodes.option_argument):
        _append(parent, node.get("delimiter", " "))
    element = etree.SubElement(parent, tag, {LINE: str(line)} if line and not is_inline else {})
    if tag == "td":
        element.set("colspan", str(node.get("morecols", 0) + 1))
        element.set("rowspan", str(node.get("morerows", 0) + 1))
    elif tag == "ol":
        element.set("class", node["enumtype"])
        element.set("start", str(node.get("start", 1)))
    elif tag == "a":
        element.set("href", _NO_XML.sub("", node.get("refuri") or f"#{node.get('refid', '')}"))
    return element


def _append(element: Element, text: str) -> None:
    text = _NO_XML.sub("", text)
    if len(element):
        element[-1].tail = (element[-1].tail or "") + text
    else:
        element.text = (element.text or "") + text
