"""Filled-in fields and typewriter notes, which show on a page but are not in its text layer."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial

import pypdfium2
import pypdfium2.raw as pdfium

from jarvis_assets.documents.layout.geometry import Box, Fragment, cell_at
from jarvis_assets.documents.pdf.layer import TextLayer

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TICKED_KINDS = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_LINE_POINTS, _TYPE_POINTS = 30, 12


def typed_over(page: pypdfium2.PdfPage, layer: TextLayer, number: int) -> tuple[list[Fragment], list[str]]:
    """The fields of one line, each to be read where it stands, and the lines of all else.

    Also takes out of the layer the underscores that such a field fills."""
    fields: dict[Box, str] = {}
    rest: list[str] = []
    for text, box, is_field in _typed(page):
        _, top, _, bottom = box = layer.shown(*box)
        lines = list(filter(None, map(str.strip, text.splitlines())))
        if is_field and len(lines) == 1 and bottom - top < _LINE_POINTS:
            fields[box] = lines[0]
        else:
            rest += lines
    if boxes := list(fields):
        layer.text = "".join(
            "\r" if sign in "_＿" and cell_at(boxes, *layer.middle(at)) else sign for at, sign in enumerate(layer.text)
        )
    return [Fragment(text, *box, min(box[3] - box[1], _TYPE_POINTS), number) for box, text in fields.items()], rest


def _typed(page: pypdfium2.PdfPage) -> Iterator[tuple[str, Box, bool]]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, index)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        is_field = kind == pdfium.FPDF_ANNOT_WIDGET
        if (is_field or kind == pdfium.FPDF_ANNOT_FREETEXT) and not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            pdfium.FPDFAnnot_GetRect(annotation, place := pdfium.FS_RECTF())
            (left, right), (bottom, top) = sorted((place.left, place.right)), sorted((place.bottom, place.top))
            yield _text(annotation, is_field, page.pdf.formenv), (left, bottom, right, top), is_field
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
