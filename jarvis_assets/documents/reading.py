"""A file in, documents out, by clause or by page. The readers are imported only if the cache has no answer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.ids import digest_of
from jarvis_assets.documents import limits
from jarvis_assets.documents.archives import Allowance, members
from jarvis_assets.documents.cache import entry_path, remembered
from jarvis_assets.documents.document import Document
from jarvis_assets.documents.formats import format_of, load, refusal
from jarvis_assets.documents.limits import Unreadable
from jarvis_assets.documents.paging import pages_of, text_pages
from jarvis_assets.documents.wording import gap_reason
from resources.home.text import decode_text
from resources.wording.messages import Message, about

if TYPE_CHECKING:
    from resources.models.ocr import Ocr


def read_documents(
    path: Path, *, ocr: "Ocr | None" = None, cache: Path | None = None, name: str | None = None
) -> list[Document]:
    """By clause: one document, or one for each member of a ZIP. Raises InputError if the file cannot be used.

    A member that cannot be used is a document with no text and a gap that says why.
    """
    name = name or path.name
    try:
        return _by_clause(load(path), name, ocr, cache)
    except Unreadable as error:
        raise refusal(name, error) from error


def read_pages(
    path: Path, *, ocr: "Ocr | None" = None, cache: Path | None = None, name: str | None = None, thorough: bool = False
) -> Document:
    """By page, with the material gaps only. Raises InputError if the file cannot be used.

    `thorough` sends even the lone scanned pages of a long PDF through OCR.
    """
    name = name or path.name
    try:
        content = load(path)
        document = Document(name, digest_of(content), format_of(content, name))
        if document.format == "zip":
            raise InputError(about(name, Message("file.archive")))
        if document.format == "pdf":
            document = _pdf_by_page(document, content, None, cache)
            if ocr and any(gap.retry or thorough for gap in document.gaps):
                document = _pdf_by_page(document, content, ocr, cache, thorough)
        elif document.format in ("text", "markdown"):
            document = replace(document, pages=text_pages(decode_text(content)))
        else:
            (document,) = _by_clause(content, name, ocr, cache)
            # A filing on the web links to its charts and signatures, as a PDF holds them within pages of text.
            linked = gap_reason("picture_unreadable") if document.format == "html" else None
            gaps = tuple(gap for gap in document.gaps if gap.material and gap.reason != linked)
            document = replace(document, gaps=gaps, pages=pages_of(document.pieces))
        if not any(page.text for page in document.pages) and not document.gaps:
            raise Unreadable("no_text")
    except Unreadable as error:
        raise refusal(name, error) from error
    if not any(page.text for page in document.pages):
        raise InputError(about(name, Message("file.pictures")))
    return document


def _by_clause(content: bytes, name: str, ocr: "Ocr | None", cache: Path | None) -> list[Document]:
    def read() -> tuple[list[Document], bool]:
        from jarvis_assets.documents.clauses import Reading

        reading = Reading(ocr)
        # The same content may arrive under another name.
        documents = [replace(each, name=each.name.removeprefix(name)) for each in reading.file(name, content)]
        return documents, reading.repeatable

    entry = entry_path(cache, digest_of(content), name, ocr.engines if ocr else ())
    return [replace(each, name=name + each.name) for each in remembered(entry, list[Document], read)]


def _pdf_by_page(
    file: Document, content: bytes, ocr: "Ocr | None", cache: Path | None, thorough: bool = False
) -> Document:
    def read() -> tuple[Document, bool]:
        from jarvis_assets.documents.pdf.file import open_pdf
        from jarvis_assets.documents.pdf.pages import read_pdf_pages

        with open_pdf(content) as pdf:
            pages, gaps = read_pdf_pages(pdf, ocr, thorough)
        document = replace(file, name="", gaps=tuple(gaps), page_count=len(pages), pages=tuple(pages))
        return document, not (engines and any(gap.retry for gap in gaps))

    engines = ocr.engines if ocr else ()
    entry = entry_path(cache, file.digest, file.name, "pages", engines, thorough)
    return replace(remembered(entry, Document, read), name=file.name)


def member_content(archive: Path, digest: str) -> bytes | None:
    """The bytes of the member, at any depth, that was read as the document with this digest."""

    def search(content: bytes, depth: int) -> Iterator[bytes]:
        with suppress(Unreadable):
            if digest_of(content) == digest:
                yield content
            elif depth <= limits.ARCHIVE_DEPTH and format_of(content, "") == "zip":
                for _, data in members(content, allowance):
                    yield from search(data, depth + 1) if isinstance(data, bytes) else ()

    allowance = Allowance()
    return next(search(archive.read_bytes(), 1), None)
