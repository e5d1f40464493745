"""What lies over a page: the values of its form, its links, and strokes through its text."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from pypdfium2 import raw

Rectangle = tuple[float, float, float, float]
"""Left, bottom, right and top, as the file has them."""
TICKED, UNTICKED = "☒", "☐"
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


class Overlay(NamedTuple):
    entries: list[tuple[Rectangle, str, str]]
    """Each field's place, value and name."""
    strokes: list[Rectangle]
    links: list[tuple[Rectangle, str]]


def overlay_of(page: Any) -> Overlay:
    found = Overlay([], [], [])
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFAnnot_GetRect(annotation, box)
        (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
        place = left, bottom, right, top
        if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            pass
        elif kind == raw.FPDF_ANNOT_WIDGET and page.formenv:
            name = _text(raw.FPDFAnnot_GetFormFieldAlternateName, page.formenv, annotation)
            name = name or _text(raw.FPDFAnnot_GetFormFieldName, page.formenv, annotation)
            found.entries.append((place, _value(page.formenv, annotation), name))
        elif kind == raw.FPDF_ANNOT_FREETEXT:  # how a form with no fields is filled in
            typed = _text(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
            found.entries.append((place, typed, ""))
        elif kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.strokes.extend(list(_strokes(annotation)) or [_level(*place)])
        elif kind == raw.FPDF_ANNOT_LINK and (target := _target(page.pdf, annotation)):
            found.links.append((place, target))
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _text(get: Callable[..., int], *of: Any) -> str:
    buffer = ctypes.create_string_buffer(get(*of, None, 0))
    get(*of, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())


def _value(form: Any, field: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    if kind in _BOXES:
        return TICKED if raw.FPDFAnnot_IsChecked(form, field) else UNTICKED
    if kind in _CHOICES:  # whose value may be a code for what is shown
        options = range(raw.FPDFAnnot_GetOptionCount(form, field))
        if chosen := [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, field, n)]:
            return ", ".join(_text(raw.FPDFAnnot_GetOptionLabel, form, field, n) for n in chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or (
        raw.FPDFAnnot_GetFormFieldFlags(form, field) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return ""
    return _text(raw.FPDFAnnot_GetFormFieldValue, form, field)


def _strokes(annotation: Any) -> Iterator[Rectangle]:
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield _level(min(xs), min(ys), max(xs), max(ys))


def _level(left: float, bottom: float, right: float, top: float) -> Rectangle:
    return left, (bottom + top) / 2, right, (bottom + top) / 2


def _target(document: Any, annotation: Any) -> str:
    """A relative URL, or a place in this file, as "#page=3" or "#page=3&top=700"."""
    link = raw.FPDFAnnot_GetLink(annotation)
    action = raw.FPDFLink_GetAction(link)
    kind = raw.FPDFAction_GetType(action) if action else raw.PDFACTION_GOTO
    buffer = ctypes.create_string_buffer(2_000)
    if kind == raw.PDFACTION_URI:
        raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    elif kind in (raw.PDFACTION_REMOTEGOTO, raw.PDFACTION_LAUNCH):
        raw.FPDFAction_GetFilePath(action, buffer, len(buffer))
    elif kind == raw.PDFACTION_GOTO and (place := raw.FPDFLink_GetDest(document, link)):
        page = raw.FPDFDest_GetDestPageIndex(document, place) + 1
        has_y, flag, y, length = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
        raw.FPDFDest_GetLocationInPage(place, flag, has_y, flag, length, y, length)
        return f"#page={page}" + f"&top={y.value:.0f}" * has_y.value if page else ""
    url = buffer.value.decode(errors="replace")
    return "" if ":" in url.partition("/")[0] or url.startswith(("//", "www.")) else url
