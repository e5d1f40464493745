"""What a reader of a page sees: nothing hidden or struck out, but each tab and folded panel."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from lxml import etree

from kgstore.documents.elements import LABEL, Element, text_of

_STRUCK = re.compile(r"line-through", re.IGNORECASE)
_HIDDEN = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_SHOWN = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible", re.IGNORECASE)
_PANEL = re.compile(r"(?<![a-z])tab(?!le)|accordion|collaps|faq|spoiler|carousel", re.IGNORECASE)
_CONTROLS = ("aria-controls", "data-target", "data-bs-target")
_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*+(?:[.#][\w-]++)*+")
_NAME = re.compile(r"[.#]?[\w-]+")
_RULES_A_NAME, _ANCESTORS = 20, 20

Selector = list[set[str]]
"""The tag, classes and id of an element, after those of its ancestors."""


def show_as_read(root: Element, css: str = "") -> None:
    """`css` is what applies beside the page's own style elements."""
    css += "".join(style.text or "" for style in root.iter("style"))
    rules = _rules(css)
    panels = _open_panels(root)
    whole = 0
    for element in list(root.iterdescendants(etree.Element)):
        if not (element.attrib or rules or element.tag in ("s", "strike", "del")):
            continue
        if element.tag in ("body", "html"):
            continue
        style, classes = element.get("style", ""), element.get("class", "")
        applied = " ".join(_applied(element, rules)) if rules else ""
        if (
            element.tag in ("s", "strike", "del")
            or _STRUCK.search(f"{style} {applied}")
            or {"line-through", "text-decoration-line-through"} & {*classes.split()}
        ):
            _empty(element)
        elif (
            element.get("hidden") not in (None, "until-found")
            or element.get("aria-hidden") == "true"
            or _HIDDEN.search(style if _SHOWN.search(style) else f"{style} {applied}")
        ) and not (element in panels or _is_panel(element)):
            # A script may show the whole page once it has loaded.
            whole = whole or len(text_of(root))
            if element.find(".//h1") is None or len(text_of(element)) < whole / 2:
                _empty(element)
                element.tag = "template" if element.tag == "li" else element.tag


def _is_panel(element: Element) -> bool:
    if element.get("role") == "tabpanel":
        return True
    # What is hidden inside a panel is hidden even when that is open.
    own = f"{element.get('class', '')} {element.get('id', '')}"
    before = element.getprevious()
    opener = "" if before is None or before.tag != "button" else before.get("class", "")
    if element.tag not in ("div", "section", "article", "dd", "p", "ul", "ol", "tr", "tbody"):
        return False
    return bool(_PANEL.search(f"{own} {opener}")) or (
        before is not None and before.get("aria-expanded") is not None
    )


def _open_panels(root: Element) -> set[Element]:
    """The elements that a control shows. A tab's name moves to its panel, and a button's stays."""
    controls: list[Element] = root.xpath(  # type: ignore[assignment]
        "//*[@role='tab' or @aria-controls or @data-toggle or @data-bs-toggle] | //button"
    )
    if not controls:
        return set()
    named = {element.get("id"): element for element in root.iterfind(".//*[@id]")}
    tabs = [control for control in controls if control.get("role") == "tab"]
    panes = root.findall(".//*[@role='tabpanel']")
    paired = dict(zip(tabs, panes, strict=True)) if len(tabs) == len(panes) else {}
    paired |= {named[key]: pane for pane in panes if (key := pane.get("aria-labelledby")) in named}
    panels = set()
    for control in controls:
        keys = (control.get(name, "").removeprefix("#") for name in (*_CONTROLS, "href"))
        panel = next((named[key] for key in keys if key and key in named), paired.get(control))
        toggle = control.get("data-toggle") or control.get("data-bs-toggle")
        if toggle == "modal" or control.get("aria-haspopup") not in (None, "false"):
            continue
        if panel is not None:
            panels.add(panel)
        if panel is not None and (control.get("role") == "tab" or toggle in ("tab", "pill")):
            panel.set(LABEL, "".join(filter(str.isprintable, text_of(control))))
            _empty(control)
        elif control.tag == "button" and (
            (panel is not None and panel.find(".//p") is not None)
            or _PANEL.search(control.get("class", ""))
            or next(control.iterancestors()).tag in ("h2", "h3", "h4", "h5", "h6", "dt")
        ):
            control.tag = "div"
            if panel is None and (following := control.getnext()) is not None:
                panels.add(following)
    return panels


def _empty(element: Element) -> None:
    """Its line ends stay, to be counted."""
    element.text = "\n" * str(element.xpath("string()")).count("\n")
    del element[:]


@lru_cache(maxsize=1)  # a book's chapters share theirs
def _rules(css: str) -> dict[str, list[tuple[Selector, str]]]:
    """The plain rules that strike out or hide, each under a name that its elements have."""
    found: list[tuple[Selector, str]] = []
    shown: set[str] = set()
    css = re.sub(r"/\*.*?(?:\*/|\Z)", "", css, flags=re.DOTALL)
    opened: list[str] = []
    for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", css):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            for selector in opened.pop().split(","):
                steps = selector.replace(">", " ").split()
                if steps and _SHOWN.search(text):
                    shown.update(_NAME.findall(steps[-1]))
                plain = steps and not opened and all(map(_SIMPLE_SELECTOR.fullmatch, steps))
                if plain and (effect := _STRUCK.search(text) or _HIDDEN.search(text)):
                    found.append(([set(_NAME.findall(step)) for step in steps], effect[0]))
    rules = defaultdict[str, list[tuple[Selector, str]]](list)
    for chain, style in found:
        # What another rule shows, as when it is chosen or on a wider screen, is not hidden.
        own = {name for name in chain[-1] if name[0] in ".#"} or chain[-1]
        if _STRUCK.match(style) or shown.isdisjoint(own):
            rules[min(own)].append((chain, style))
    return dict(rules)


def _applied(element: Element, rules: dict[str, list[tuple[Selector, str]]]) -> Iterator[str]:
    own = _names(element)
    for name in own & rules.keys():
        for (*outer, last), style in rules[name][:_RULES_A_NAME]:
            above = map(_names, islice(element.iterancestors(), _ANCESTORS))
            if last <= own and all(any(step <= names for names in above) for step in outer[::-1]):
                yield style


def _names(element: Element) -> set[str]:
    classes = element.get("class", "").split()
    return {str(element.tag), f"#{element.get('id')}", *(f".{name}" for name in classes)}
