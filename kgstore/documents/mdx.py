"""MDX: Markdown with JavaScript's imports, expressions and components, none of which is run."""

import re
from functools import reduce
from html import escape, unescape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from kgstore.documents.elements import LABEL
from kgstore.documents.site_syntax import INTERRUPTS, UNREAD

# With a bound on nesting and no backtracking, an unclosed brace costs little.
_BRACES = reduce(lambda inner, _: rf"\{{(?:[^{{}}]++|{inner})*+\}}", range(7), r"\{[^{}]*+\}")
_ATTRIBUTE = rf"""([\w:-]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|{_BRACES}))?|{_BRACES}"""
_ATTRIBUTES = re.compile(_ATTRIBUTE)
_PART = re.compile(
    rf"<(?P<closes>/?)(?P<name>[A-Za-z][\w.-]*+)?(?P<attributes>(?:\s++(?:{_ATTRIBUTE})){{0,50}})"
    rf"\s*+(?P<empty>/?)>|(?P<expression>{_BRACES})"
    r"|<!--(?:[^<-]++|-(?!->)|<(?!!--))*+-->"  # which older MDX allows
)
_GAP = re.compile(r"[ \t]*+")
_MODULE = re.compile(r"""import\s+(?:[{*"']|\w+(?:,|\s+from\b))|export\s+(?:[{*]|[a-z]+\s+\S)""")
_STRING = re.compile(r"""\s*+(["'`])(.*)\1\s*""", re.DOTALL)
_SHOWN = ("title", "label", "heading", "header", "summary", "question", "caption", "description")
_FIELD = ("name", "path", "query", "body")


def mdx_plugin(parser: MarkdownIt) -> None:
    parser.disable(["code", "html_block"])  # MDX indents freely, and reads Markdown inside tags
    parser.block.ruler.before("table", "module", _module)
    parser.block.ruler.after("site_line", "jsx_lines", _lines, {"alt": INTERRUPTS})
    parser.inline.ruler.after("site_tag", "jsx", _inline)


def _module(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Imports and exports, up to an empty line that the code does not go on after."""
    if state.level or not _MODULE.match(state.src, state.bMarks[line]):
        return False
    last, depth = line, 0
    while last < end:
        text = state.src[state.bMarks[last] : state.eMarks[last]]
        depth += sum(map(text.count, "{[(")) - sum(map(text.count, "}])"))
        last = state.skipEmptyLines(after := last + 1)
        goes_on = depth > 0 and state.src.startswith(tuple(" \t}])"), state.bMarks[min(last, end)])
        if last > after and not goes_on:
            break
    state.line = min(last, end)
    code = state.src[state.bMarks[line] : state.bMarks[state.line]]
    token = state.push("html_block", "", 0)
    token.map, token.meta[UNREAD] = [line, state.line], bool(re.search(r"""\.mdx?["']""", code))
    return True


def _lines(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Tags and expressions with no text beside them."""
    start = at = state.bMarks[line] + state.tShift[line]
    parts = []
    while part := _PART.match(state.src, at, state.eMarks[end - 1]):
        parts.append(part)
        at = next(_GAP.finditer(state.src, part.end())).end()
    if not parts or state.src[at : at + 1] not in ("", "\n"):
        return False
    if len(parts) > 2 and parts[1]["expression"] and "\n" not in parts[1][0]:
        return False  # such as <td>{size}</td>
    if not silent:
        state.line = line + state.src.count("\n", start, at) + 1
        token = state.push("html_block", "", 0)
        pieces = [_html(part, inline=False) for part in parts]
        token.map, token.content = [line, state.line], "".join(filter(None, pieces))
        token.meta[UNREAD] = None in pieces
    return True


def _inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "<{":
        return False
    if not (part := _PART.match(state.src, state.pos, state.posMax)) or part[0].startswith("{#"):
        return False
    if not silent:
        html = _html(part, inline=True)
        # A sentence would say something else without it, so an expression stays as typed.
        state.push("markup", "", 0).content = escape(part[0]) if html is None else html
    state.pos = part.end()
    return True


def _html(part: re.Match[str], inline: bool) -> str | None:
    """None for an expression that would have to be run."""
    if part[0].startswith("<!--"):
        return ""
    if code := part["expression"]:
        if string := _STRING.fullmatch(code[1:-1]):
            is_listing = string[1] == "`" and "\n" in string[2]
            return f"<pre>{escape(string[2])}</pre>" if is_listing else escape(string[2])
        return "" if code[1:].lstrip().startswith(("/*", "}")) else None
    name = part["name"] or "Fragment"
    is_component = name[0].isupper() or "." in name
    tag = "a" if name == "Link" else f"x-{name.lower()}" if is_component else name
    if part["closes"]:
        return f"</{tag}>"
    given = {
        key.lower().replace("classname", "class"): re.sub("^[\"'`]|[\"'`]$", "", value)
        for key, raw in _ATTRIBUTES.findall(part["attributes"])
        if key and (value := raw[1:-1].strip()) != "false"
        if not (is_component and raw[:1] == "{" and not _STRING.fullmatch(value))
    }
    text = ""
    if tag == "a":
        given = {"href": given.get("to", ""), **given}
    elif is_component and re.search(r"Tab(Item|Panel)?$", name):
        given = {LABEL: given.get("label") or given.get("title") or given.get("value", "")}
    elif is_component:
        keys = (*_FIELD, *_SHOWN) if name.endswith("Field") else _SHOWN
        shown = (escape(unescape(given[key])) for key in keys if given.get(key))
        text = "".join(f"{words} " if inline else f"<p>{words}</p>" for words in shown)
        given = {}
    if "style" in given:
        given["style"] = re.sub("[\"']", "", given["style"])
    attributes = "".join(f' {key}="{escape(unescape(value))}"' for key, value in given.items())
    return f"<{tag}{attributes}>{text}" + (f"</{tag}>" if part["empty"] and tag != "br" else "")
