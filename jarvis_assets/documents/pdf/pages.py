"""A PDF by page. It finds no ruled tables and opens no pictures, which makes it several times quicker."""

from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

import pypdfium2

from jarvis_assets.documents.document import Omission, Page
from jarvis_assets.documents.layout.margins import printed_numbers
from jarvis_assets.documents.paging import page_of
from jarvis_assets.documents.pdf.artwork import artwork_of
from jarvis_assets.documents.pdf.layer import PaleText, TextLayer
from jarvis_assets.documents.pdf.lines import lines_of
from jarvis_assets.documents.pdf.triage import SCAN_SHARE_BY_PAGE, Kind, is_plainly_text, triage
from jarvis_assets.documents.pdf.unseen import drop_off_page, is_cropped
from jarvis_assets.documents.unseen import hidden_gaps
from resources.wording.messages import Message

if TYPE_CHECKING:
    from resources.models.ocr import Ocr

LONG_PAGES = 30
"""In a longer file, a lone scanned page is a cover or a signature, and not worth the seconds that OCR takes."""


def read_pdf_pages(pdf: pypdfium2.PdfDocument, ocr: "Ocr | None", thorough: bool) -> tuple[list[Page], list[Omission]]:
    pages: dict[int, Page] = {}
    causes: dict[int, str] = {}
    pale: PaleText = set()
    for number in range(1, len(pdf) + 1):
        try:
            with closing(pdf[number - 1]) as sheet:
                pages[number], causes[number] = _from_layer(sheet, TextLayer(sheet, pale), number)
        except RuntimeError:
            pages[number], causes[number] = Page(number, ""), "broken"
    scans = {number for number, cause in causes.items() if cause in ("scan", "holes")}
    wanted = {number for number in scans if thorough or len(pdf) <= LONG_PAGES or scans & {number - 1, number + 1}}
    if wanted and ocr and ocr.engines:
        from jarvis_assets.documents.pdf.scans import recognise_pages

        for page, cause, settled in recognise_pages(pdf, sorted(wanted), ocr):
            if page.text or not cause:
                pages[page.number], causes[page.number] = page, cause
            wanted -= {page.number} if settled else set()
    gaps = [
        Omission(str(Message("page.place", page=number)), str(Message(f"page.{cause}")), retry=number in wanted)
        for number, cause in causes.items()
        if cause
    ]
    printed = printed_numbers([_outermost(page.text) for page in pages.values()])
    return [replace(page, printed=label) for page, label in zip(pages.values(), printed, strict=True)], gaps


def _from_layer(sheet: pypdfium2.PdfPage, layer: TextLayer, number: int) -> tuple[Page, str]:
    """The page, and why that may not be all of it."""
    if is_cropped(sheet):
        drop_off_page(sheet, layer)
    if is_plainly_text(sheet, layer):
        return page_of(number, lines_of(layer)), ""
    kind, hidden = triage(sheet, layer, artwork_of(sheet), SCAN_SHARE_BY_PAGE)
    if kind is Kind.LAYERED:
        from jarvis_assets.documents.pdf.scans import layered_page

        return layered_page(sheet, layer, number)
    if kind is not Kind.TEXT:
        return Page(number, ""), "scan"
    return page_of(number, lines_of(layer)), "hidden" if hidden and any(
        gap.material for gap in hidden_gaps(hidden)
    ) else ""


def _outermost(text: str) -> list[str]:
    """A footer may be drawn before the page's text."""
    return [*text.split("\n", 3)[:3], *text.rsplit("\n", 2)[1:]]
