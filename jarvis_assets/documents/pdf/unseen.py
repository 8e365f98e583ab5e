"""Text in a PDF that the page does not show: a scanner's text layer, or text that is hidden, covered or cropped off."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pypdfium2
import pypdfium2.raw as pdfium

from jarvis_assets.documents.layout.geometry import Box, cell_at
from jarvis_assets.documents.pdf.artwork import Artwork, bounds_of, is_invisible
from jarvis_assets.documents.pdf.layer import TextLayer
from jarvis_assets.documents.pdf.text import placing

if TYPE_CHECKING:
    import numpy as np

_BLANK = "\r"
"""Keeps a character's index, and adds no space to its line."""
_PROBE_SCALE, _PROBE_PIXELS = 0.5, 1000
_LEAST_COVERED_POINTS = 2.5
_MOST_PAIRS = 2_000_000
LINE_START = re.compile(r"(?:^|\n) *(\S)")

_Suspect = tuple[object, Box]
"""A text object, and the part of the page where it may not show, as the file counts it."""


def shown_and_hidden(page: pypdfium2.PdfPage, layer: TextLayer, artwork: Artwork) -> tuple[str, str]:
    """The page's text with what does not show blanked, and the part of that which no picture accounts for."""
    text = layer.text
    if artwork.picture_over_text and _looks_the_same_without_text(page):
        return _BLANK * len(text), ""
    undrawn: dict[int, list[Box]] = defaultdict(list)
    for suspects in (_covered(artwork), _on_layers(layer, artwork)):
        for handle, box in _leaving_no_trace(page, list(suspects)):
            undrawn[_address(handle)].append(layer.shown(*box))
    if not (artwork.invisible_text or undrawn):
        return text, ""
    shown, hidden = list(text), []
    pictures = [box for box, _ in artwork.images]
    for index, sign in enumerate(text):
        if sign.isspace() or not (owner := layer.text_object(index)):
            continue
        if is_invisible(owner) or cell_at(undrawn.get(_address(owner), []), *layer.middle(index)):
            shown[index] = _BLANK
            if not cell_at(pictures, *layer.middle(index)):
                hidden.append(" " * text[index - 1].isspace() + sign)
    return "".join(shown), "".join(hidden)


def drop_cropped(page: pypdfium2.PdfPage, layer: TextLayer) -> None:
    """What lies beyond the page's edge is a printer's note or the facing page, and leaves no gap."""
    if page.get_cropbox() == page.get_mediabox():
        return
    sheet = [layer.shown(*page.get_bbox())]
    ends = (at for line in re.finditer(r"\S(?:.*\S)?", layer.text) for at in (line.start(), line.end() - 1))
    if not all(cell_at(sheet, *layer.middle(at)) for at in ends):
        kept = (sign.isspace() or cell_at(sheet, *layer.middle(at)) for at, sign in enumerate(layer.text))
        layer.text = "".join(sign if keep else _BLANK for sign, keep in zip(layer.text, kept, strict=True))


def _address(handle: object) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0  # type: ignore[arg-type]


def _covered(artwork: Artwork) -> Iterator[_Suspect]:
    """An editor corrects a number by painting a box over it and writing on the box."""
    if not artwork.covers or len(artwork.covers) * len(artwork.texts) > _MOST_PAIRS:
        return
    places = [bounds_of(text) for text in artwork.texts[: artwork.covers[-1][1]]]
    for (left, bottom, right, top), earlier in artwork.covers:
        for text, place in zip(artwork.texts, places[:earlier], strict=False):
            if (
                bottom < (place[1] + place[3]) / 2 < top
                and min(right, place[2]) - max(left, place[0]) > _LEAST_COVERED_POINTS
            ):
                yield text[0], (left, bottom, right, top)


def _on_layers(layer: TextLayer, artwork: Artwork) -> Iterator[_Suspect]:
    """PDFium does not say which layers are off. A form may be on one, and so may text that is marked for it."""
    marked = any(_is_optional(layer.text_object(line.start(1))) for line in LINE_START.finditer(layer.text))
    for handle, matrix in artwork.texts:
        # A font that the file does not carry may draw nothing on this machine.
        if (matrix or (marked and _is_optional(handle))) and pdfium.FPDFFont_GetIsEmbedded(
            pdfium.FPDFTextObj_GetFont(handle)
        ) == 1:
            left, bottom, right, top = bounds_of((handle, matrix))
            yield (
                handle,
                (
                    left - _LEAST_COVERED_POINTS,
                    bottom - _LEAST_COVERED_POINTS,
                    right + _LEAST_COVERED_POINTS,
                    top + _LEAST_COVERED_POINTS,
                ),
            )


def _is_optional(handle: object) -> bool:
    name = (pdfium.FPDF_WCHAR * 3)()
    for index in range(pdfium.FPDFPageObj_CountMarks(handle)):
        pdfium.FPDFPageObjMark_GetName(pdfium.FPDFPageObj_GetMark(handle, index), name, 6, ctypes.c_ulong())
        if bytes(name) == "OC\0".encode("utf-16-le"):
            return True
    return False


def _leaving_no_trace(page: pypdfium2.PdfPage, suspects: list[_Suspect]) -> Iterator[_Suspect]:
    if not suspects:
        return
    scale, shown = _PROBE_PIXELS / max(*page.get_size(), 1), placing(page, page.get_rotation())
    without, whole = _renderings(page, [handle for handle, _ in suspects], scale)
    for handle, box in suspects:
        left, top, right, bottom = (max(round(side * scale), 0) for side in shown(*box))
        inside = slice(top + 1, bottom - 1), slice(left + 1, right - 1)
        if whole[inside].size and (whole[inside] == without[inside]).all():
            yield handle, box


def _looks_the_same_without_text(page: pypdfium2.PdfPage) -> bool:
    """A picture over the text may be a transparent stamp. Only drawing the page tells."""
    without, whole = _renderings(
        page, [text.raw for text in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT])], _PROBE_SCALE
    )
    return bool((without == whole).all())


def _renderings(page: pypdfium2.PdfPage, texts: list[object], scale: float) -> Iterator["np.ndarray"]:
    """Without these texts, and then as it is."""
    for active in (False, True):
        for text in texts:
            pdfium.FPDFPageObj_SetIsActive(text, active)
        yield page.render(scale, draw_annots=False, may_draw_forms=False).to_numpy().copy()
