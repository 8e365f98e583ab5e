"""Filled-in fields and typewriter notes, which show on a page but are not in its text layer."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial

import pypdfium2
import pypdfium2.raw as pdfium

from jarvis_assets.documents.layout.geometry import Box, Fragment, cell_at
from jarvis_assets.documents.pdf.layer import BLANK, TextLayer

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TICKED_KINDS = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_TYPE_POINTS = 12


def typed_over(page: pypdfium2.PdfPage, layer: TextLayer, number: int) -> tuple[list[Fragment], list[str]]:
    """The lines that fill in the page, each to be read where it stands, and those of notes beside it.

    Also takes out of the layer the underscores that a field fills."""
    fields: dict[Box, str] = {}
    notes: list[str] = []
    for text, box, fills_in in _typed(page):
        left, top, right, bottom = layer.shown(*box)
        lines = list(filter(None, map(str.strip, text.splitlines())))
        notes += [] if fills_in else lines
        for row, line in enumerate(lines if fills_in else ()):
            height = (bottom - top) / len(lines)
            end = min(right, left + len(line) * _TYPE_POINTS) if len(lines) > 1 else right
            fields[left, top + row * height, end, top + (row + 1) * height] = line
    if boxes := list(fields):
        layer.text = "".join(
            BLANK if sign in "_＿" and cell_at(boxes, *layer.middle(at)) else sign for at, sign in enumerate(layer.text)
        )
    return [Fragment(text, *box, min(box[3] - box[1], _TYPE_POINTS), number) for box, text in fields.items()], notes


def _typed(page: pypdfium2.PdfPage) -> Iterator[tuple[str, Box, bool]]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, index)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        is_field = kind == pdfium.FPDF_ANNOT_WIDGET
        if (is_field or kind == pdfium.FPDF_ANNOT_FREETEXT) and not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            pdfium.FPDFAnnot_GetRect(annotation, place := pdfium.FS_RECTF())
            (left, right), (bottom, top) = sorted((place.left, place.right)), sorted((place.bottom, place.top))
            intent = _string(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"IT")).lower()
            fills_in = is_field or intent == "freetexttypewriter"
            yield _text(annotation, is_field, page.pdf.formenv), (left, bottom, right, top), fills_in
        pdfium.FPDFPage_CloseAnnot(annotation)


def _text(annotation: object, is_field: bool, form: object) -> str:
    if not (is_field and form):
        return _string(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"V" if is_field else b"Contents"))
    if pdfium.FPDFAnnot_GetFormFieldType(form, annotation) in _TICKED_KINDS:
        return "☑" if pdfium.FPDFAnnot_IsChecked(form, annotation) else "☐"
    return _string(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation))


def _string(get: Callable[..., int]) -> str:
    length = get(None, 0)
    get(buffer := (pdfium.FPDF_WCHAR * (length // 2))(), ctypes.sizeof(buffer))
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")
