"""Markdown, with GitHub's tables, front matter, footnotes, definitions and admonitions."""

import re
from functools import cache
from html import escape

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline, newline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from kgstore.documents.blocks import Block, Source, titled
from kgstore.documents.elements import LINE, blocks_in, parse
from kgstore.documents.sentences import tidy
from kgstore.documents.tables import Row, table_blocks

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=\S)(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_ROW_TAG = re.compile(r"<(?:tr|dt|dd)(?=[\s>])", re.IGNORECASE)
_INLINE_TAG = re.compile(
    r"<(?:!--|/?(?:a|abbr|b|big|br|center|cite|code|del|details|div|em|font|i|img|ins|kbd|li|mark"
    r"|ol|p|picture|s|samp|small|source|span|strong|sub|summary|sup|tt|u|ul|var|wbr)[\s/>])",
    re.IGNORECASE,
)


def read_markdown(source: Source) -> list[Block]:
    fields, text = _front_matter(source.text())
    title = fields.pop("title", "")
    parser, lines = _parser(), text.split("\n")
    tokens = parser.parse(text)
    for index, token in enumerate(tokens):
        if token.type == "tr_close":
            _keep_extra_cells(tokens, index, lines)
        elif token.map:
            _give_lines(token, token.map[0] + 1)
    html = parser.renderer.render(tokens, parser.options, {})
    blocks = titled(blocks_in(parse(f"<body>{html}".encode())), title)
    front_matter = table_blocks([Row(1, [*fields])], [Row(1, [*fields.values()])])
    return [*blocks[: bool(title)], *front_matter, *blocks[bool(title) :]]


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """Its fields, and the text with its lines emptied. `---` before anything else is a rule."""
    if not (match := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        fields = yaml.load(match[1], yaml.BaseLoader)
    except yaml.YAMLError:
        return {}, text
    if not isinstance(fields, dict):
        return {}, text
    shown = {str(name): tidy(_shown(value)) for name, value in fields.items()}
    return shown, "\n" * match[0].count("\n") + text[match.end() :]


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_shown(inner)}" for name, inner in value.items())
    return ", ".join(map(_shown, value)) if isinstance(value, list) else str(value)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 200}).enable("table")
    parser.use(deflist_plugin).use(admon_plugin)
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
        state.push("html_inline", "", 0).meta["below"] = state.src.count("\n", 0, state.pos)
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
        for child in token.children:
            if "below" in child.meta:
                child.content = _line_marker(line + child.meta["below"])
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
