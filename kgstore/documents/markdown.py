"""Markdown and MDX, with GitHub's tables, front matter, footnotes, definitions and admonitions."""

import re
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline, newline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from kgstore.documents.blocks import TITLE, Block, Source, titled
from kgstore.documents.elements import LINE, blocks_in, parse
from kgstore.documents.front_matter import field_blocks, front_matter, stated
from kgstore.documents.mdx import mdx_plugin
from kgstore.documents.site_syntax import UNREAD, rewritten, site_plugin
from kgstore.documents.visibility import show_as_read

_COMPONENT_IMPORT = re.compile(r"""^import .{1,200} from ["']@(theme|site)/""", re.MULTILINE)
_HEADING_ID = re.compile(r"\{:? ?#([\w.:-]++) ?\}$")
_BLOCK_TAG = re.compile(rf"</?(?:{'|'.join(block_names)})[\s>]")
_ROW_TAG = re.compile(r"<(?:tr|dt|dd)(?=[\s>])", re.IGNORECASE)
_INLINE_TAG = re.compile(
    r"<(?:!--|/?(?:a|abbr|b|big|br|center|cite|code|del|details|div|em|font|i|img|ins|kbd|li|mark"
    r"|ol|p|picture|s|samp|small|source|span|strike|strong|sub|summary|sup|tt|u|ul|var|wbr)"
    r"[\s/>])",
    re.IGNORECASE,
)


def read_markdown(source: Source) -> list[Block]:
    text = source.text()
    # Docusaurus reads its .md files as MDX.
    return _read(source, text, bool(_COMPONENT_IMPORT.search(text.partition("```")[0])))


def read_mdx(source: Source) -> list[Block]:
    return _read(source, source.text(), is_mdx=True)


def _read(source: Source, text: str, is_mdx: bool) -> list[Block]:
    fields, text = front_matter(text)
    title, text = fields.pop("title", ""), rewritten(text)
    parser, lines = _parser(is_mdx), text.split("\n")
    tokens = parser.parse(text)
    unread = []
    for index, token in enumerate(tokens):
        if token.type == "tr_close":
            _keep_extra_cells(tokens, index, lines)
        elif token.map:
            if any(part.meta.get(UNREAD) for part in token.children or [token]):
                unread.append(token.map[0] + 1)
            if token.children:
                _adjust(tokens[index - 1], token.children, tokens[index + 1])
            _give_lines(token, token.map[0] + 1)
    if unread:
        source.note(
            f"{source.file}: text that is filled in when its site is built is not included "
            f"(line {', '.join(map(str, unread[:10]))}). Add the files that hold it, too."
        )
    root = parse(f"<body>{parser.renderer.render(tokens, parser.options, {})}".encode())
    if "<" in text:
        show_as_read(root)
    blocks = titled(blocks_in(root), title)
    top = int(bool(blocks) and blocks[0].kind == TITLE)
    return [*field_blocks(fields, "front matter"), *blocks[:top], *stated(fields), *blocks[top:]]


def _adjust(opening: Token, children: list[Token], closing: Token) -> None:
    if opening.type == "heading_open" and (named := _HEADING_ID.search(children[-1].content)):
        if children[-1].type == "text":
            opening.attrSet("id", named[1])
            children[-1].content = children[-1].content[: named.start()]
    elif children[0].type == "markup" and _BLOCK_TAG.match(children[0].content):
        opening.hidden = closing.hidden = opening.type == "paragraph_open"  # as for MDX's <td>


@cache
def _parser(is_mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 200}).enable(["table", "strikethrough"])
    parser.use(deflist_plugin).use(admon_plugin).use(site_plugin)
    if is_mdx:
        parser.use(mdx_plugin)
    parser.add_render_rule("markup", lambda _, tokens, at, *__: tokens[at].content)
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.inline.ruler.at("newline", _counted_newline)
    parser.add_render_rule("footnote_reference_open", lambda *_: "<aside>")
    parser.add_render_rule("footnote_reference_close", lambda *_: "</aside>")
    parser.add_render_rule(
        "footnote_ref", lambda _, tokens, at, *__: escape(f"[^{tokens[at].meta['label']}]")
    )
    return parser


def _counted_newline(state: StateInline, silent: bool) -> bool:
    """Counting a paragraph's breaks would miss those inside a code span or a link's address."""
    found = newline(state, silent)
    if found and not silent:
        state.push("html_inline", "", 0).meta["starts"] = state.pos
    return found


def _give_lines(token: Token, line: int) -> None:
    if token.type in ("fence", "code_block"):
        code = f'<pre {LINE}="{line + (token.type == "fence")}">{escape(token.content)}</pre>'
        token.type, token.content = "html_block", code
    elif token.type == "html_block":
        token.content = _line_marker(line) + "\n".join(
            _ROW_TAG.sub(rf'\g<0> {LINE}="{number}"', text)
            for number, text in enumerate(token.content.split("\n"), line)
        )
    elif token.nesting == 1:
        token.attrSet(LINE, line)
    elif token.children:
        below, counted = line, 0
        for child in token.children:
            if start := child.meta.get("starts"):
                below, counted = below + token.content.count("\n", counted, start), start
                child.content = _line_marker(below)
            elif child.type == "html_inline" and not _INLINE_TAG.match(child.content):
                child.type = "text"  # a placeholder such as <file>
        token.children.insert(0, Token("html_inline", "", 0, content=_line_marker(line)))


def _line_marker(line: int) -> str:
    return f'<span {LINE}="{line}"></span>'


def _keep_extra_cells(tokens: list[Token], row_end: int, lines: list[str]) -> None:
    """The parser drops what a row has beyond the header's columns."""
    start = next(at for at in range(row_end, 0, -1) if tokens[at].type == "tr_open")
    line = lines[(tokens[start].map or [0])[0]].strip().lstrip("> ").removeprefix("|")
    if extra := "|".join(escapedSplit(line)[(row_end - start) // 3 :]).strip("| "):
        last = tokens[row_end - 2]
        last.children = [*(last.children or ()), Token("text", "", 0, content=f" | {extra}")]
