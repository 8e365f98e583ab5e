"""A file as read: its text by clause and by page, and what could not be read. It belongs to no case."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from jarvis_assets.core.records import ChunkKind

SHEET_FORMATS = ("csv", "xlsx", "xls", "ods")


@dataclass(frozen=True, slots=True)
class Tag:
    """What a filer marked up in inline XBRL: a number, with its scale and sign applied, or an entry of the cover."""

    concept: str
    value: str
    unit: str = ""
    start: str | None = None
    end: str = ""
    members: tuple[tuple[str, str], ...] = ()
    """Axis and member. Empty for the company as a whole."""


@dataclass(slots=True)
class Piece:
    """A heading, paragraph or table row. The fields without a note mean what they do on `EvidenceChunk`."""

    text: str
    kind: ChunkKind = ChunkKind.PARAGRAPH
    locator: str = ""
    page: int | None = None
    headings: tuple[str, ...] = ()
    table: int | None = None
    row: int | None = None
    cells: tuple[str, ...] = ()
    merged_above: tuple[int, ...] = ()
    from_ocr: bool = False
    written: str = ""
    struck: tuple[int, ...] = ()
    opens_page: bool = False
    """It starts a sheet, or follows a web page's page break."""
    tags: tuple[Tag, ...] = ()


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    """From 1. A file without page breaks is one page."""
    text: str
    """Lines are parted by one newline. A table row is one line; outside PDFs its cells are parted by "|"."""
    from_ocr: bool = False
    edges: dict[int, int] = field(default_factory=dict)
    """Offset of the end of a number's last digit -> how far right it stands. Of a PDF."""
    grid: dict[int, list[tuple[str, int | None]]] = field(default_factory=dict)
    """Offset of a line -> the text and edge of each filled cell, where the file itself has them as cells."""
    tags: tuple[tuple[int, Tag], ...] = ()
    """Each with the offset of its line."""
    printed: str = ""
    """The page number in its margin."""

    @property
    def locator(self) -> str:
        return f"p. {self.number}" + ("" if self.printed in ("", str(self.number)) else f" (printed {self.printed})")


@dataclass(frozen=True, slots=True)
class Omission:
    """The first three fields mean what they do on `Gap`."""

    locator: str
    reason: str
    material: bool = True
    retry: bool = False
    """The cause lies in the set-up, such as a missing OCR engine, and not in the file."""


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    """For a member of an archive, the archive's name, a slash and the path within it."""
    digest: str
    format: str
    """What the content is, whatever the name says: docx, pdf, xlsx, text, image ..."""
    pieces: tuple[Piece, ...] = ()
    """The view by clause, which `read_documents` fills."""
    gaps: tuple[Omission, ...] = ()
    page_count: int | None = None
    """Of a PDF or an image."""
    pages: tuple[Page, ...] = ()
    """The view by page, which `read_pages` fills."""

    def tagged(self) -> Iterator[tuple[Page, int, Tag]]:
        return ((page, offset, tag) for page in self.pages for offset, tag in page.tags)

    def on_cover(self, concept: str) -> str:
        """An entry of the inline XBRL cover, such as EntityRegistrantName."""
        return next((tag.value for _, _, tag in self.tagged() if tag.concept == f"dei:{concept}"), "")
