"""From a file's bytes to its pages, by format."""

import re
from pathlib import Path
from typing import Any

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.text import decode_text
from jarvis_assets.documents.pages_records import Page, PagedDocument, PageGap


def parse_pages(path: Path, content: bytes, name: str, digest: str, ocr: Any) -> PagedDocument:
    if b"%PDF-" in content[:1024]:
        return _pdf(content, name, digest)
    text = decode_text(content)
    if re.search(r"<(?:html|body|table)\b", text[:20000], re.I):
        from jarvis_assets.documents.pages_html import html_pages

        pages, tagged, cover = html_pages(text)
        return PagedDocument(name, digest, "html", tuple(pages), tagged=tuple(tagged), cover=cover)
    return PagedDocument(name, digest, "text", text_pages(text))


def text_pages(text: str) -> tuple[Page, ...]:
    """Form feeds part the pages, as in the output of pdftotext."""
    sheets = text.rstrip().split("\f")
    return tuple(Page(number, "\n".join(sheet.splitlines()).strip("\n")) for number, sheet in enumerate(sheets, 1))


def _pdf(content: bytes, name: str, digest: str) -> PagedDocument:
    import pypdfium2

    from jarvis_assets.documents.pages_pdf import pdf_page

    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name}: {error}") from error
    pages, gaps = [], []
    with pdf:
        for number, sheet in enumerate(pdf, 1):
            pages.append(pdf_page(sheet, number))
            if not pages[-1].text:
                gaps.append(PageGap(f"page {number}", "no text layer"))
            sheet.close()
    return PagedDocument(name, digest, "pdf", tuple(pages), tuple(gaps))
