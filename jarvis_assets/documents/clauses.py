"""The view by clause. Each format's reader is imported when it is needed."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import tee
from pathlib import PurePath
from typing import TYPE_CHECKING

from jarvis_assets.core.ids import digest_of
from jarvis_assets.documents import limits
from jarvis_assets.documents.archives import Allowance, members
from jarvis_assets.documents.blocks import Block
from jarvis_assets.documents.document import Document, Omission, Piece
from jarvis_assets.documents.formats import format_of, is_misnamed, refusal_reason
from jarvis_assets.documents.limits import Unreadable, require_within
from jarvis_assets.documents.ocr.pictures import PictureReader
from jarvis_assets.documents.structure.flatten import Line, flatten
from jarvis_assets.documents.structure.locating import locate
from jarvis_assets.documents.word.kept import keep
from jarvis_assets.documents.wording import gap_reason, place
from resources.home.text import decode_text

if TYPE_CHECKING:
    from resources.models.ocr import Ocr


@dataclass
class Reading:
    """Of one file, with the archives inside it."""

    ocr: "Ocr | None"
    allowance: Allowance = field(default_factory=Allowance)
    chunks: int = 0
    repeatable: bool = True

    def file(self, name: str, content: bytes, depth: int = 1) -> Iterator[Document]:
        found = format_of(content, name)
        if found != "zip":
            yield self._document(name, content, found)
            return
        require_within(depth, limits.ARCHIVE_DEPTH, "too_deep")
        for member, data in members(content, self.allowance):
            try:
                if isinstance(data, Unreadable):
                    raise data
                yield from self.file(f"{name}/{member}", data, depth + 1)
            except Unreadable as error:
                digest = digest_of(data if isinstance(data, bytes) else member.encode())
                gap = Omission(place("whole_file"), refusal_reason(error))
                yield Document(f"{name}/{member}", digest, "unread", gaps=(gap,))

    def _document(self, name: str, content: bytes, found: str) -> Document:
        require_within(self.chunks, limits.CHUNKS, "too_many_chunks")
        pictures = PictureReader(self.ocr)
        printed: list[str] = []
        if found == "docx":
            pieces, gaps = _word(content, pictures)
        else:
            with ExitStack() as stack:
                blocks, printed = _blocks(content, found, pictures, stack)
                pieces, gaps = locate(flatten(blocks, pictures.read_picture), printed)
        self.repeatable &= not pictures.engine_failed
        self.chunks += len(pieces)
        if not pieces and not any(gap.material for gap in gaps):
            raise Unreadable("no_text")
        if sum(piece.text.count("\ufffd") for piece in pieces) > limits.UNDECODED_CHARACTERS:
            gaps.append(Omission(place("whole_file"), gap_reason("undecodable")))
        if is_misnamed(name, found):
            reason = gap_reason("misnamed", claimed=PurePath(name).suffix, format=found.upper())
            gaps.append(Omission(place("whole_file"), reason, material=False))
        return Document(name, digest_of(content), found, tuple(pieces), tuple(gaps), len(printed) or None)


def _word(content: bytes, pictures: PictureReader) -> tuple[list[Piece], list[Omission]]:
    from jarvis_assets.documents.word.docx import read_word
    from jarvis_assets.documents.word.package import WordPackage

    package = WordPackage(content)
    items, again = tee(flatten(read_word(package), pictures.read_picture))
    located = locate(items)
    keep(digest_of(content), package, [item for item in again if isinstance(item, Line)])
    return located


def _blocks(content: bytes, found: str, pictures: PictureReader, stack: ExitStack) -> tuple[list[Block], list[str]]:
    """The blocks and, if the format has pages, the number printed on each."""
    match found:
        case "pdf":
            from jarvis_assets.documents.pdf.file import open_pdf
            from jarvis_assets.documents.pdf.reader import read_pdf

            document = stack.enter_context(open_pdf(content))
            return read_pdf(content, document, pictures)
        case "doc" | "rtf" | "odt":
            from jarvis_assets.documents.word.legacy import read_legacy_word

            return read_legacy_word(content, found), []
        case "xlsx" | "xls" | "ods":
            from jarvis_assets.documents.sheets.workbooks import read_workbook

            return read_workbook(content, found), []
        case "image":
            from jarvis_assets.documents.ocr.image_files import read_image

            return read_image(content, pictures)
        case "csv":
            from jarvis_assets.documents.sheets.workbooks import read_csv

            return read_csv(decode_text(content)), []
        case "text":
            from jarvis_assets.documents.plain_text import read_text

            return read_text(decode_text(content)), []
        case _:
            from jarvis_assets.documents.web import html

            if found == "mhtml":
                return html.read_web_archive(content), []
            return (html.read_html if found == "html" else html.read_markdown)(decode_text(content)), []
