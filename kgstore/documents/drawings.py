"""The text boxes, tables, charts and SmartArt of Office files, as HTML."""

import re
from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import groupby

from kgstore.core.cells import formatted
from kgstore.documents.elements import Element, text_of
from kgstore.documents.numbering import numeral, whole
from kgstore.documents.office import STRUCK, TRUE, Part, reference

_BRACKETS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def item(html: str, depth: int, marker: str = "") -> str:
    """A paragraph that is in so many lists."""
    if not depth:
        return f"<p>{html}</p>"
    number = f' data-marker="{escape(marker)}"' if marker else ""
    return f"{'<ul>' * depth}<li{number}>{html}</li>{'</ul>' * depth}"


def gap(text: str) -> str:
    """What stays of text that is left out, so that its neighbours do not run together."""
    return " " if text != text.strip() else ""


class Drawings:
    """Those of one part."""

    def __init__(self, part: Part, left_out: set[str]) -> None:
        self.part, self.references, self.left_out = part, part.references(), left_out

    def target(self, link: Element) -> str:
        kind, target = self.references.get(reference(link), ("", ""))
        return f"#{self.part.at(target).name}" if kind == "slide" else target.replace("\\", "/")

    def paragraphs(self, body: Element, inherited: Iterable[Element] = ()) -> str:
        """`inherited` has the list styles of its placeholder."""
        styles, html = [*body.iterfind("{*}lstStyle"), *inherited], []
        counts: dict[int, tuple[tuple[str, int], int]] = {}
        announcing = None  # the indent of a line that ends in a colon, whose list is not indented
        for paragraph in body.iterfind("{*}p"):
            formats = paragraph.findall("{*}pPr")
            indent = min(whole(formats[0].get("lvl")), 8) if formats else 0
            formats += [f for style in styles for f in style.iterfind(f"{{*}}lvl{indent + 1}pPr")]
            if not (text := self.line(paragraph, formats)):
                continue
            if text.endswith(":") and announcing in (None, indent):
                depth, announcing = indent, indent
            else:
                depth = indent or int(announcing == 0)
            announcing = None if indent else announcing
            marker = _number(formats, indent, counts)
            numbered = any(n <= indent for n in counts)
            html.append(item(text, indent + 1 if numbered else depth, marker))
        return "".join(html)

    def line(self, paragraph: Element, formats: Iterable[Element] = ()) -> str:
        defaults = [run for found in formats for run in found.iterfind("{*}defRPr")]
        pieces = []
        for run in paragraph.iterchildren("{*}r", "{*}fld", "{*}br", "{*}m"):
            own = [*run.iterfind("{*}rPr"), *defaults]
            strike, baseline, bold = (
                next(filter(None, (found.get(name) for found in own)), "")
                for name in ("strike", "baseline", "b")
            )
            text = " " if run.tag.endswith("}br") else run.findtext("{*}t") or ""
            if run.tag.endswith("}m"):
                text = self.equation(run)
            if strike not in ("", "noStrike") and text.strip():
                self.left_out.add(STRUCK)
                text = gap(text)
            link = next(map(self.target, run.iterfind("{*}rPr/{*}hlinkClick")), "")
            raised = whole(baseline.rstrip("%")) > 0
            pieces.append((re.sub(r"\s", " ", text), link, bold in TRUE, "sup" if raised else ""))
        return inline(pieces).strip() if any(text.strip() for text, *_ in pieces) else ""

    def equation(self, math: Element) -> str:
        """Its text, if it is set on one line. A fraction or a power would be misread."""
        parts = (part for whole_ in math.iter("{*}oMath") for part in whole_.iterchildren("{*}*"))
        if all(part.tag.endswith("}r") for part in parts):
            return "".join(text.text or "" for text in math.iter("{*}t"))
        self.left_out.add("equations")
        return " … "

    def graphic(self, data: Element) -> str:
        kind = data.get("uri", "").rpartition("/")[2]
        for table in data.iterfind("{*}tbl"):
            return self.table(table)
        for link in data.iterchildren("{*}chart", "{*}relIds"):
            _, target = self.references.get(reference(link) or reference(link, "dm"), ("", ""))
            part = self.part.at(target)
            if part.name in part.archive.NameToInfo:
                root = part.xml()
                if kind == "diagram":
                    return "".join(map(self.paragraphs, root.iterfind(".//{*}pt/{*}t")))
                if html := self.chart(root):
                    return html
        if not kind.startswith("wordprocessing"):  # a shape, whose text is Word's own
            self.left_out.add("pictures" if kind == "picture" else "charts or embedded objects")
        return ""

    def table(self, table: Element) -> str:
        named = any(look.get("firstRow") in TRUE for look in table.iterfind("{*}tblPr"))
        rows: list[str] = []
        for row in table.iterfind("{*}tr"):
            tag = "th" if named and not rows else "td"
            cells = (
                f'<{tag} colspan="{whole(cell.get("gridSpan"), 1)}" '
                f'rowspan="{whole(cell.get("rowSpan"), 1)}">'
                f"{''.join(map(self.paragraphs, cell.iterfind('{*}txBody')))}</{tag}>"
                for cell in row.iterfind("{*}tc")
                if cell.get("hMerge") not in TRUE and cell.get("vMerge") not in TRUE
            )
            rows.append(f"<tr>{''.join(cells)}</tr>")
        return f"<table>{''.join(rows)}</table>"

    def chart(self, chart: Element) -> str:
        """A row for each category, from the copy of the values that the chart keeps."""
        from_1904 = any(e.get("val", "1") in TRUE for e in chart.iterfind("{*}date1904"))
        names: list[str] = []
        rows: dict[tuple[int, str], dict[int, str]] = {}
        for series in chart.iterfind(".//{*}plotArea/*/{*}ser"):
            labels, values = (
                _points(next(series.iterchildren(*tags), None), shown, from_1904)
                for tags, shown in (
                    (("{*}cat", "{*}xVal"), _label_format(series)),
                    (("{*}val", "{*}yVal"), _value_format(series)),
                )
            )
            for index, value in values.items():
                rows.setdefault((index, labels.get(index, "")), {})[len(names)] = value
            names.append(" ".join(map(text_of, series.iterfind("{*}tx//{*}v"))))
        if not rows:
            return ""
        titles = (
            " ".join(map(self.line, title.iter("{*}p"))).strip()
            or escape(" ".join(map(text_of, title.iter("{*}v"))))
            for title in chart.iter("{*}title")
        )
        body = (
            _row("td", [label, *(cells.get(n, "") for n in range(len(names)))])
            for (_, label), cells in sorted(rows.items())
        )
        caption = f"<caption>{', '.join(filter(None, titles))}</caption>"
        return f"<table>{caption}<thead>{_row('th', ['', *names])}</thead>{''.join(body)}</table>"


def inline(pieces: Iterable[tuple[str, str, bool, str]]) -> str:
    """Pieces of text, each with its link, whether it is bold, and a tag. An editor splits runs
    anywhere, so like neighbours are joined. The tag "html" is for what is markup already."""
    found = []
    for link, linked in groupby((piece for piece in pieces if piece[0]), lambda piece: piece[1]):
        parts = []
        for (bold, tag), alike in groupby(linked, lambda piece: piece[2:]):
            text = "".join(piece[0] for piece in alike)
            if tag != "html":
                text = escape(text).replace("\n", "<br>")
                text = f"<{tag}>{text}</{tag}>" if tag else text
            parts.append(f"<b>{text}</b>" if bold else text)
        found.append(f'<a href="{escape(link)}">{"".join(parts)}</a>' if link else "".join(parts))
    return "".join(found)


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"


def _number(
    formats: Iterable[Element], indent: int, counts: dict[int, tuple[tuple[str, int], int]]
) -> str:
    """`counts` has the scheme and the last number at each indent, and is kept up to date."""
    kinds = "{*}buAutoNum", "{*}buNone", "{*}buChar", "{*}buBlip"
    bullet = next((b for found in formats for b in found.iterchildren(*kinds)), None)
    before = counts.get(indent)
    for ended in [n for n in counts if n >= indent]:
        del counts[ended]
    if bullet is None or not (form := bullet.get("type")):
        return ""
    scheme = form, whole(bullet.get("startAt"), 1)
    counts[indent] = scheme, before[1] + 1 if before and before[0] == scheme else scheme[1]
    pattern = next((p for end, p in _BRACKETS.items() if form.endswith(end)), "{}.")
    return pattern.format(numeral(counts[indent][1], form))


def _axis_formats(series: Element, kind: str) -> Iterator[str]:
    own = {axis.get("val") for axis in series.iterfind("../{*}axId")}
    for axis in series.iterfind(f"../../{{*}}{kind}"):
        if any(key.get("val") in own for key in axis.iterfind("{*}axId")):
            yield from _own_formats(axis, "{*}numFmt")


def _own_formats(element: Element, path: str) -> list[str]:
    found = element.iterfind(path)
    return [f.get("formatCode", "") for f in found if f.get("sourceLinked") not in TRUE]


def _label_format(series: Element) -> Callable[[str], str]:
    axes = [*_axis_formats(series, "dateAx"), *_axis_formats(series, "catAx")]
    return lambda cells: next((code for code in axes if code != "General"), cells)


def _value_format(series: Element) -> Callable[[str], str]:
    """A label's format outranks the cells'. An axis's is too coarse, but tells a percentage."""
    labels = [c for up in ("", "../") for c in _own_formats(series, up + "{*}dLbls/{*}numFmt")]
    stacked = series.find("../{*}grouping[@val='percentStacked']") is not None
    share = not stacked and any(code.endswith("0%") for code in _axis_formats(series, "valAx"))
    return lambda cells: next(iter(labels), "0.0%" if share and cells == "General" else cells)


def _points(data: Element | None, shown: Callable[[str], str], from_1904: bool) -> dict[int, str]:
    if data is None:
        return {}
    levels = data.findall(".//{*}lvl")
    own = (levels[0] if levels else data).iter("{*}pt")
    points, code = {}, data.findtext(".//{*}formatCode") or "General"
    numeric = any(True for _ in data.iter("{*}numCache", "{*}numLit"))
    for point in own:
        text = text_of(point)
        if numeric and re.fullmatch(r"-?\d{1,20}(\.\d*)?([eE][-+]?\d\d?)?", text):
            text = formatted(float(text), shown(point.get("formatCode", code)), from_1904)
        points[whole(point.get("idx"))] = text
    for level in levels[1:]:  # an outer label is given only where it starts
        starts, outer = {whole(p.get("idx")): text_of(p) for p in level.iter("{*}pt")}, ""
        for index in sorted(points):
            outer = starts.get(index, outer)
            points[index] = f"{outer} {points[index]}".strip()
    return points
