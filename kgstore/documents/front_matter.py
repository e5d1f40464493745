"""The fields at the top of a Markdown file, in YAML or TOML."""

import re
import tomllib

import yaml

from kgstore.documents.blocks import FIELD, Block
from kgstore.documents.sentences import tidy
from kgstore.values.documents import PROSE

_YAML = re.compile(r"\s*+---[ \t]*\n(?=\S)(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_TOML = re.compile(r"\s*+\+\+\+[ \t]*\n(.*?\n)\+\+\+[ \t]*(?:\n|$)", re.DOTALL)
_PLUMBING = re.compile(
    r"alias(es)?|cascade|comments|draft|(cover|feature[d_]*)?image|icon|id|lang|layout|link_?title"
    r"|math|menus?|nav_?\w+|order|orphan|(grand_)?parent|has_\w+|permalink|published|redirect\w+"
    r"|robots|search|sitemap|slug|template|toc\w*|tocdepth|url|weight|(hide|show|no)(_\w+)?"
    r"|(displayed_)?sidebar\w*|pagination_\w+|custom_edit_url|(?-i:(book|geekdoc)[A-Z]\w+)",
    re.IGNORECASE,
)


def front_matter(text: str) -> tuple[dict[str, str], str]:
    """Its fields, and the text with its lines emptied. `---` before anything else is a rule."""
    try:
        if match := _YAML.match(text):
            fields = yaml.load(match[1], yaml.BaseLoader)
        elif match := _TOML.match(text):
            fields = tomllib.loads(match[1])
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        return {}, text
    if not match or not isinstance(fields, dict):
        return {}, text
    seen: set[int] = set()
    shown = {str(name): tidy(_shown(value, seen)) for name, value in fields.items()}
    return shown, "\n" * match[0].count("\n") + text[match.end() :]


def field_blocks(fields: dict[str, str], origin: str) -> list[Block]:
    return [
        Block(FIELD, [(1, value)], term=name, original=origin)
        for name, value in fields.items()
        if value
    ]


def stated(fields: dict[str, str]) -> list[Block]:
    """As text, those that say something to a reader, and do not just set up a site."""
    return [
        Block(PROSE, [(1, value)], term=name)
        for name, value in fields.items()
        if value and not _PLUMBING.fullmatch(name)
    ]


def _shown(value: object, seen: set[int]) -> str:
    """YAML's aliases can repeat a value without end, so a large one is shown once."""
    if isinstance(value, dict | list) or len(str(value)) > 100:
        if id(value) in seen:
            return ""
        seen.add(id(value))
    if isinstance(value, dict):
        return ", ".join(f"{name} {_shown(inner, seen)}" for name, inner in value.items())
    if isinstance(value, list):
        return ", ".join(filter(None, (_shown(inner, seen) for inner in value)))
    return str(value).lower() if isinstance(value, bool) else str(value)
