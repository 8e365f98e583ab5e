"""What a PDF page holds besides text: pictures, rulings and drawings."""

import ctypes
import io
import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2
import pypdfium2.raw as pdfium

from jarvis_assets.documents import limits
from jarvis_assets.documents.layout.geometry import Box
from jarvis_assets.documents.pdf.text import placing

_RECTANGLE_SEGMENTS, _SHAPE_SEGMENTS = 6, 12
_UNDERLINE_POINTS = 5
_INVISIBLE = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
Drawn = tuple[object, pypdfium2.PdfMatrix | None]
"""An object, with the matrix of the form that holds it."""


@dataclass
class Artwork:
    images: list[tuple[Box, tuple[int, int]]] = field(default_factory=list)
    """Where each is shown, and its size in pixels."""
    path_boxes: list[Box] = field(default_factory=list)
    """As the file counts them."""
    ruled: bool = False
    """Some path is more than an underline, so there may be a table."""
    curve_segments: int = 0
    invisible_text: bool = False
    picture_over_text: bool = False
    """One of half the page or more is drawn after some text."""
    texts: list[Drawn] = field(default_factory=list)
    covers: list[tuple[Box, int]] = field(default_factory=list)
    """Opaque rectangles that could hide a character, as the file counts them, and how many texts each follows."""


def is_invisible(text_object: object) -> bool:
    return pdfium.FPDFTextObj_GetTextRenderMode(text_object) in _INVISIBLE


def artwork_of(page: pypdfium2.PdfPage) -> Artwork:
    artwork = Artwork()
    shown = placing(page, page.get_rotation())
    for kind, handle, matrix in _objects(page.raw, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject, None):
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            left, bottom, right, top = box = bounds_of((handle, matrix))
            artwork.path_boxes.append(box)
            artwork.ruled |= top - bottom > _UNDERLINE_POINTS
            segments = pdfium.FPDFPath_CountSegments(handle)
            if min(top - bottom, right - left) > _UNDERLINE_POINTS and segments <= _RECTANGLE_SEGMENTS:
                artwork.covers += [(box, len(artwork.texts))] if artwork.texts and _is_opaque(handle) else []
            artwork.curve_segments += segments if segments > _SHAPE_SEGMENTS else 0
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            image = pypdfium2.PdfObject(handle, page=page, pdf=page.pdf)
            corners = matrix.on_rect(*image.get_bounds()) if matrix else image.get_bounds()
            artwork.images.append((shown(*corners), image.get_px_size()))
            area = (corners[2] - corners[0]) * (corners[3] - corners[1])
            artwork.picture_over_text |= bool(artwork.texts) and area > math.prod(page.get_size()) / 2
        elif kind == pdfium.FPDF_PAGEOBJ_TEXT:
            artwork.texts.append((handle, matrix))
            artwork.invisible_text = artwork.invisible_text or is_invisible(handle)
    artwork.images = _joined_strips(artwork.images)
    return artwork


def bounds_of(drawn: Drawn) -> Box:
    """As the file counts them: left, bottom, right, top."""
    handle, matrix = drawn
    left, bottom, right, top = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    box = left.value, bottom.value, right.value, top.value
    return matrix.on_rect(*box) if matrix else box


def _is_opaque(path: object) -> bool:
    pdfium.FPDFPath_GetDrawMode(path, fill := ctypes.c_int(), ctypes.c_int())
    return bool(fill.value) and not pdfium.FPDFPageObj_HasTransparency(path)


def _objects(
    parent: object, count: Callable, get: Callable, matrix: pypdfium2.PdfMatrix | None
) -> Iterator[tuple[int, object, pypdfium2.PdfMatrix | None]]:
    """Raw handles: wrapping each of a page's thousands of text objects would cost more than reading them."""
    for index in range(count(parent)):
        handle = get(parent, index)
        if (kind := pdfium.FPDFPageObj_GetType(handle)) == pdfium.FPDF_PAGEOBJ_FORM:
            own = pdfium.FS_MATRIX()
            pdfium.FPDFPageObj_GetMatrix(handle, own)
            inner = pypdfium2.PdfMatrix.from_raw(own)
            inner = inner.multiply(matrix) if matrix else inner
            yield from _objects(handle, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject, inner)
        else:
            yield kind, handle, matrix


def _joined_strips(images: list[tuple[Box, tuple[int, int]]]) -> list[tuple[Box, tuple[int, int]]]:
    """Printer drivers cut a picture into strips, none of which shows a whole line of text."""
    joined: list[tuple[Box, tuple[int, int]]] = []
    for box, pixels in sorted(images, key=lambda image: (round(image[0][0]), image[0][1])):
        last, last_pixels = joined[-1] if joined else (None, (0, 0))
        if last and max(abs(last[0] - box[0]), abs(last[2] - box[2]), abs(last[3] - box[1])) < 1:
            joined[-1] = (last[0], last[1], last[2], box[3]), (pixels[0], last_pixels[1] + pixels[1])
        else:
            joined.append((box, pixels))
    return joined


def images_decode(page: pypdfium2.PdfPage) -> bool:
    """A picture that does not decode is rendered as blank paper, which must not pass for a blank page."""
    for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        if math.prod(image.get_px_size()) > limits.PIXELS or not (bitmap := pdfium.FPDFImageObj_GetBitmap(image.raw)):
            return False
        pdfium.FPDFBitmap_Destroy(bitmap)
    return True


def render_picture(document: pypdfium2.PdfDocument, number: int, box: Box, pixels: tuple[int, int]) -> bytes | None:
    """The picture as the page shows it, turned and masked, but without what is printed over it."""
    if math.prod(pixels) > limits.PIXELS:
        return None
    with closing(document[number - 1]) as page:
        width, height = page.get_size()
        left, top, right, bottom = max(box[0], 0), max(box[1], 0), min(box[2], width), min(box[3], height)
        if min(right - left, bottom - top) < 2:
            return None
        for drawn in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_PATH]):
            pdfium.FPDFPageObj_SetIsActive(drawn.raw, False)
        longest = max(right - left, bottom - top)
        scale = min(max(max(pixels) / longest, 1.5), 2000 / longest)
        image = page.render(scale, crop=(left, height - bottom, width - right, top), draw_annots=False).to_pil()
        if image.convert("L").getextrema()[0] == 255 and not images_decode(page):
            return None
        buffer = io.BytesIO()
        image.save(buffer, "BMP")
        return buffer.getvalue()
