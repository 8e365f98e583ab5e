"""Whether a page is read from its text layer or from its picture. Both views go by this."""

import math
import re
from enum import Enum, auto
from typing import TYPE_CHECKING

import pypdfium2
import pypdfium2.raw as pdfium

from jarvis_assets.documents.pdf.artwork import Artwork, images_decode, is_invisible
from jarvis_assets.documents.pdf.layer import TextLayer
from jarvis_assets.documents.pdf.text import is_garbled
from jarvis_assets.documents.pdf.undrawn import LINE_START
from jarvis_assets.documents.pdf.unseen import shown_and_hidden

if TYPE_CHECKING:
    from PIL.Image import Image

SCAN_SHARE_BY_PAGE = 1 / 3
"""Less than by clause, where a smaller picture is read on its own."""
_SCAN_DPI = 170
_SCAN_PIXELS = 6_000_000
_STRAY_CHARACTERS = 80
"""A scan may carry a page number, a stamp or a scanner's name as real text."""
_OUTLINED_TEXT_SEGMENTS = 1500
_IN_TABLES = re.compile(r"[\d,.$%()_—-]+")


class Kind(Enum):
    TEXT = auto()
    SCAN = auto()
    GARBLED = auto()
    LAYERED = auto()
    """A scan with somebody else's OCR under it."""


def triage(page: pypdfium2.PdfPage, layer: TextLayer, artwork: Artwork, scan_share: float) -> tuple[Kind, str]:
    """Also takes hidden text out of the layer, and returns it. Pictures must cover `scan_share` of a scan."""
    covered = sum((box[2] - box[0]) * (box[3] - box[1]) for box, _ in artwork.images)
    drawn = covered > scan_share * math.prod(page.get_size()) or artwork.curve_segments > _OUTLINED_TEXT_SEGMENTS
    shown, hidden = shown_and_hidden(page, layer, artwork)
    scanned = drawn and len("".join(shown.split())) < _STRAY_CHARACTERS
    layered = scanned and shown != layer.text
    layer.text = layer.text if layered else shown
    kind = Kind.LAYERED if layered else Kind.SCAN if scanned else Kind.TEXT
    return Kind.GARBLED if is_garbled(layer.text) else kind, hidden


def is_plainly_text(page: pypdfium2.PdfPage, layer: TextLayer) -> bool:
    """From samples. It spares most of a filing's pages the walk through their objects that `triage` needs."""
    return (
        len("".join(layer.text[:1000].split())) >= _STRAY_CHARACTERS
        and not _ends_with_large_picture(page)
        and not is_garbled(_IN_TABLES.sub("", layer.text[len(layer.text) // 3 :][:300]))
        and not any(is_invisible(layer.text_object(line.start(1))) for line in LINE_START.finditer(layer.text))
    )


def _ends_with_large_picture(page: pypdfium2.PdfPage) -> bool:
    last = inner = pdfium.FPDFPage_GetObject(page.raw, pdfium.FPDFPage_CountObjects(page.raw) - 1)
    while pdfium.FPDFPageObj_GetType(inner) == pdfium.FPDF_PAGEOBJ_FORM:
        inner = pdfium.FPDFFormObj_GetObject(inner, pdfium.FPDFFormObj_CountObjects(inner) - 1)
    if pdfium.FPDFPageObj_GetType(inner) != pdfium.FPDF_PAGEOBJ_IMAGE:
        return False
    left, bottom, right, top = pypdfium2.PdfObject(last, page=page, pdf=page.pdf).get_bounds()
    return (right - left) * (top - bottom) > math.prod(page.get_size()) / 2


def rendered(page: pypdfium2.PdfPage, rotation: int) -> "Image | None":
    scale = min(_SCAN_DPI / 72, math.sqrt(_SCAN_PIXELS / max(math.prod(page.get_size()), 1)))
    return page.render(scale, (rotation - page.get_rotation()) % 360).to_pil() if images_decode(page) else None
