"""What site generators add to Markdown: `:::` admonitions, shortcodes and Liquid tags."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.utils import is_code_block

from kgstore.documents.elements import LABEL
from kgstore.language.english import words

INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
UNREAD = "unread"
"""Set in the `meta` of a token that stands for text which only the site's build would give."""

_KINDS = words(
    """attention bug caution danger deprecated error example hint important info note notice
    question success tip todo warning"""
)
_COLONS = re.compile(r":{3,}+ *+(?:\{\.?(?P<braced>[\w-]++)[^{}]*+\}|(?P<kind>[\w-]++(?![.:]\w)))?")
_OPTION = re.compile(r":[\w-]+:( |$)")
_ALERT = re.compile(r"\[!(\w{1,20})\][-+]?")
_TAG = re.compile(
    r"\{\{[<%] *+(/? *+[\w./-]++)([^{}]{0,1000}?)[>%]\}\}|\{%-? *+(\w++)([^{}]{0,1000}?)%\}"
    r"|\{:[ .#][^{}\n]{0,200}\}"
)
_TITLE = re.compile(
    r"""\b(?:title|label|text|caption|header|name)=(?:"([^"]*)"|'([^']*)')|^ *"([^"]*)\""""
)
_INCLUDES = re.compile(r"include|param|readfile|snippet|embed|code_?(sample|new)|render")
_FENCE = re.compile(r"[ >]*+(`{3,}+(?!.*`)|~{3,})")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"""(\]\(|\]: |href=")\{\{[<%] *+(?:rel)?ref +"?([^\s"{}]++)"? *+[>%]\}\}""": r"\1\2",
        r"(\]\(|\]: )\{\{ *+site\.\w++ *+\}\}": r"\1",
        r"""(\]\(|\]: )\{\{ *+["']([^\s"'{}]++)["'] *+\| *+\w+_url *+\}\}""": r"\1\2",
        r"(\]\(|\]: )\{% *+link ++/?([^\s{}]++) *+%\}": r"\1/\2",
        r"(\]\(|\]: )\{% *+post_url ++([^\s{}]++) *+%\}": r"\1\2.md",
        r"^( *+)(?:\{\{[<%] *+/?|\{%-? *+(?:end)?)highlight\b[^{}]*+\}\}? *+$": r"\1```",
        r'^( *+)===[+!]? (".*") *+$': r"\1!!! tab \2",
    }.items()
]


def rewritten(text: str) -> str:
    """With plain addresses, fences and admonitions in place of those that a generator makes."""
    if not any(sign in text for sign in ("{{", "{%", '=== "')):
        return text
    lines, fence = text.split("\n"), ""
    for index, line in enumerate(lines):
        if found := _FENCE.match(line):
            fence = ("" if found[1].startswith(fence) else fence) if fence else found[1]
        elif not fence and ("{" in line or "===" in line):
            for pattern, replacement in _REWRITES:
                line = pattern.sub(replacement, line)
            lines[index] = line
    return "\n".join(lines)


def site_plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("table", "site_line", _line, {"alt": INTERRUPTS})
    parser.inline.ruler.before("html_inline", "site_tag", _inline_tag)


def _line(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A line that only opens or closes something. What lies between is read as any Markdown."""
    start = state.bMarks[line] + state.tShift[line]
    if not state.src.startswith((":::", "{", "[!"), start) or is_code_block(state, line):
        return False
    text = state.src[start : state.eMarks[line]].rstrip()
    colons, tag = _COLONS.match(text), _TAG.fullmatch(text)
    alert = _ALERT.match(text) if state.parentType == "blockquote" else None
    if silent or not (colons or tag or (alert and text[alert.end() :][:1] in ("", " "))):
        return bool(colons or tag)
    state.line, title = line + 1, ""
    if tag:
        token = state.push("html_block", "", 0)
        token.map, (token.content, token.meta[UNREAD]) = [line, line + 1], _html(tag, "p")
    elif alert:
        title = text[alert.end() :].strip() or alert[1].capitalize()
    elif colons:
        kind = (colons["braced"] or colons["kind"] or "").lower().removeprefix("callout-")
        rest = text[colons.end() :].rstrip(": ").strip()
        named = _TITLE.search(text) if "{" in text else None
        rest = re.sub(r"\{[^{}]*+\}$", "", rest)
        rest = rest[1:-1] if rest[:1] + rest[-1:] in ("[]", '""') else rest
        title = ": ".join(
            filter(None, (kind.capitalize() * (kind in _KINDS), rest or _given(named)))
        )
        while colons["braced"] and state.line < end:
            if not _OPTION.match(state.getLines(state.line, state.line + 1, 1_000, False)):
                break
            state.line += 1
    if title:
        state.push("title_open", "div", 1).map = [line, line + 1]
        token = state.push("inline", "", 0)
        token.map, token.content, token.children = [line, line + 1], title, []
        state.push("title_close", "div", -1)
    return True


def _inline_tag(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "{" or not (tag := _TAG.match(state.src, state.pos, state.posMax)):
        return False
    if tag[3] and not re.search("raw|comment|include|hint", tag[3]):
        return False  # in a sentence, it is more likely spoken of than used
    if not silent:
        token = state.push("markup", "", 0)
        token.content, token.meta[UNREAD] = _html(tag, "span")
    state.pos = tag.end()
    return True


def _html(tag: re.Match[str], holder: str) -> tuple[str, bool]:
    """What stands for the tag, and whether text is missing there."""
    name, arguments = (tag[1] or tag[3] or "").replace(" ", ""), tag[2] or tag[4] or ""
    title = escape(_given(_TITLE.search(arguments)))
    if _INCLUDES.match(name):
        return "", True
    if name in ("/tab", "endtab", "/comment", "endcomment"):
        return "</x-tab>" if "tab" in name else "</template>", False
    if name in ("tab", "comment"):
        return f'<x-tab {LABEL}="{title}">' if name == "tab" else "<template>", False
    if name == "tabs":
        return "", False
    kinds = [word for word in re.findall(r"\w+", f"{name} {arguments}") if word in _KINDS]
    if kinds and not name.startswith("/") and holder == "p":
        title = title or kinds[-1].capitalize()
    return f"<{holder}>{title}</{holder}>", False


def _given(title: re.Match[str] | None) -> str:
    return title[title.lastindex or 0] if title else ""
