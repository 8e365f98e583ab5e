"""Scanned pages line by line, so that an unruled statement keeps its rows."""

import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial

import pypdfium2

from jarvis_assets.documents.blocks import Unread
from jarvis_assets.documents.document import Page
from jarvis_assets.documents.layout.geometry import Fragment, PageLayout
from jarvis_assets.documents.layout.lines import rows_of
from jarvis_assets.documents.ocr.pictures import PictureReader
from jarvis_assets.documents.paging import Part, page_of
from jarvis_assets.documents.pdf.fragments import fragments_of
from jarvis_assets.documents.pdf.layer import TextLayer
from jarvis_assets.documents.pdf.triage import rendered
from resources.models.ocr import Ocr

_LAST_DIGIT = re.compile(r"\d(?=\D{0,4}$)")


def recognise_pages(pdf: pypdfium2.PdfDocument, numbers: list[int], ocr: Ocr) -> Iterator[tuple[Page, str, bool]]:
    """Each page, why that may not be all of it, and whether the engine has worked so far."""
    pictures = PictureReader(ocr)
    for number in numbers:
        with closing(pdf[number - 1]) as sheet:
            layout = pictures.read_page(partial(rendered, sheet, sheet.get_rotation()), number)
        yield *_page(number, layout, "unsure"), not pictures.engine_failed


def layered_page(sheet: pypdfium2.PdfPage, layer: TextLayer, number: int) -> tuple[Page, str]:
    layout = PageLayout(*layer.shown(*sheet.get_bbox())[2:], fragments_of(layer, [], number))
    return _page(number, PictureReader(None).read_layered(rendered(sheet, layer.rotation), layout, number), "holes")


def _page(number: int, layout: PageLayout, cause: str) -> tuple[Page, str]:
    lines = (list(map(_part, row)) for row in rows_of(layout.fragments))
    falls_short = any(isinstance(extra, Unread) and extra.material for _, extra in layout.extras)
    return page_of(number, lines, from_ocr=True), cause if falls_short else ""


def _part(fragment: Fragment) -> Part:
    digit = _LAST_DIGIT.search(fragment.text)
    return fragment.text, {digit.end(): round(fragment.right)} if digit else {}
