"""Text that leaves no trace on its page: painted over, clipped away or on a layer that is off.

The page's objects say where to suspect it, and drawing the page with and without the suspects decides.
"""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pypdfium2
import pypdfium2.raw as pdfium

from jarvis_assets.documents.layout.geometry import Box, cell_at
from jarvis_assets.documents.pdf.artwork import Artwork, bounds_of
from jarvis_assets.documents.pdf.layer import TextLayer
from jarvis_assets.documents.pdf.text import placing

if TYPE_CHECKING:
    import numpy as np

LINE_START = re.compile(r"(?:^|\n) *(\S)")
_PROBE_PIXELS = 1000
_SLIVER_POINTS = 2.5
_MOST_PAIRS = 2_000_000
_MOST_CORNERS = 6

_Suspect = tuple[object, Box]
"""A text object, and the part of the page where it may not show, as the file counts it."""


def undrawn_positions(page: pypdfium2.PdfPage, layer: TextLayer, artwork: Artwork) -> set[int]:
    places: dict[int, list[Box]] = defaultdict(list)
    for suspects in (_covered(artwork), _switched_off(layer, artwork)):
        for handle, box in _leaving_no_trace(page, list(suspects)):
            places[_address(handle)].append(layer.shown(*box))
    if not places:
        return set()
    written = [at for at, sign in enumerate(layer.text) if not sign.isspace()]
    undrawn = {at for at in written if cell_at(places.get(_address(layer.text_object(at)), []), *layer.middle(at))}
    # Of a character that is written again in the same place, the layer keeps only the first.
    others = [layer.shown(*bounds_of(text)) for text in artwork.texts if _address(text[0]) not in places]
    listed = [layer.box(at) for at in written if at not in undrawn]
    return {at for at in undrawn if not cell_at(others, *layer.middle(at)) or cell_at(listed, *layer.middle(at))}


def _address(handle: object) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0  # type: ignore[arg-type]


def _covered(artwork: Artwork) -> Iterator[_Suspect]:
    """An editor corrects a number by painting a box over it and writing on the box."""
    if not artwork.covers or len(artwork.covers) * len(artwork.texts) > _MOST_PAIRS:
        return
    places = [bounds_of(text) for text in artwork.texts[: artwork.covers[-1][1]]]
    for (left, bottom, right, top), earlier in artwork.covers:
        for text, place in zip(artwork.texts, places[:earlier], strict=False):
            if bottom < (place[1] + place[3]) / 2 < top and min(right, place[2]) - max(left, place[0]) > _SLIVER_POINTS:
                yield text[0], (left, bottom, right, top)


def _switched_off(layer: TextLayer, artwork: Artwork) -> Iterator[_Suspect]:
    """PDFium does not say which layers are off. A form may be on one, and so may text that is marked for it."""
    openings = (layer.text_object(line.start(1)) for line in LINE_START.finditer(layer.text))
    doubtful = any(_is_optional(handle) or _is_clipped(handle) for handle in openings)
    for handle, matrix in artwork.texts:
        if matrix or (doubtful and (_is_optional(handle) or _is_clipped(handle))):
            left, bottom, right, top = bounds_of((handle, matrix))
            # A font that the file does not carry may draw nothing on this machine.
            if pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(handle)) == 1:
                yield (
                    handle,
                    (left - _SLIVER_POINTS, bottom - _SLIVER_POINTS, right + _SLIVER_POINTS, top + _SLIVER_POINTS),
                )


def _is_clipped(handle: object) -> bool:
    """Whether it lies wholly beyond a rectangle that it is drawn through."""
    clip, x, y = pdfium.FPDFPageObj_GetClipPath(handle), ctypes.c_float(), ctypes.c_float()
    for path in range(pdfium.FPDFClipPath_CountPaths(clip) if clip else 0):
        corners, count = [], pdfium.FPDFClipPath_CountPathSegments(clip, path)
        # Two that lie opposite are enough.
        for corner in (0, 2) if 2 < count <= _MOST_CORNERS else ():
            pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, corner), x, y)
            corners.append((x.value, y.value))
        if corners:
            (left, bottom, right, top), (across, up) = bounds_of((handle, None)), zip(*corners, strict=True)
            if right < min(across) or left > max(across) or top < min(up) or bottom > max(up):
                return True
    return False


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
    without, whole = renderings(page, [handle for handle, _ in suspects], scale)
    for handle, box in suspects:
        left, top, right, bottom = (max(round(side * scale), 0) for side in shown(*box))
        inside = slice(top + 1, bottom - 1), slice(left + 1, right - 1)
        if whole[inside].size and (whole[inside] == without[inside]).all():
            yield handle, box


def renderings(page: pypdfium2.PdfPage, texts: list[object], scale: float) -> Iterator["np.ndarray"]:
    """Without these texts, and then as it is."""
    for active in (False, True):
        for text in texts:
            pdfium.FPDFPageObj_SetIsActive(text, active)
        yield page.render(scale, draw_annots=False, may_draw_forms=False).to_numpy().copy()
