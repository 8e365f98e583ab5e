"""A fictional tender with planted faults, and its corrected twin, built as Word files from one text."""

import re
from datetime import UTC, datetime
from io import BytesIO
from itertools import groupby
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docx import Document
from docx.document import Document as WordDocument
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from jarvis_assets.reporting.layout import column_shares

# A line of the source is a paragraph. It starts with "!" on the cover, "#" or "##" if it is a heading, and "|" if it
# is a table row, in which "¶" parts a cell's paragraphs. ⟦faulty→corrected⟧ is where the two drafts differ.
_SOURCE = Path(__file__).parent / "data" / "tender.txt"
_DIFFERENCE = re.compile(r"⟦([^→⟧]*)→([^⟧]*)⟧")
_WRITTEN_AT = datetime(2026, 3, 9, tzinfo=UTC)
_TEXT_WIDTH_MM = 160


def write_tender_samples(folder: Path) -> tuple[Path, Path]:
    """The faulty draft and the corrected one. Their bytes never change, so a second demo makes no new case."""
    folder.mkdir(parents=True, exist_ok=True)
    source = _SOURCE.read_text(encoding="utf-8")
    faulty, corrected = folder / "fictional-tender.docx", folder / "fictional-tender-corrected.docx"
    faulty.write_bytes(_word_file(_DIFFERENCE.sub(r"\1", source)))
    corrected.write_bytes(_word_file(_DIFFERENCE.sub(r"\2", source)))
    return faulty, corrected


def _word_file(text: str) -> bytes:
    document = _blank_document()
    for is_table, lines in groupby(filter(None, text.splitlines()), key=lambda line: line.startswith("|")):
        if is_table:
            _add_table(document, [line[1:].replace("¶", "\n").split("|") for line in lines])
        else:
            for line in lines:
                _add_paragraph(document, line)
    saved, dated = BytesIO(), BytesIO()
    document.save(saved)
    with ZipFile(saved) as parts, ZipFile(dated, "w") as archive:
        for name in parts.namelist():
            archive.writestr(ZipInfo(name, _WRITTEN_AT.timetuple()[:6]), parts.read(name), ZIP_DEFLATED)
    return dated.getvalue()


def _blank_document() -> WordDocument:
    document = Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm((210 - _TEXT_WIDTH_MM) / 2)
    page.header.paragraphs[0].text = "虚构示例，仅供演示"
    for name, size in (("Normal", 10.5), ("Subtitle", 18), ("Heading 1", 16), ("Heading 2", 12)):
        font = document.styles[name].font
        font.name, font.size, font.italic, font.color.rgb = "Times New Roman", Pt(size), False, RGBColor(0, 0, 0)
        font.element.rPr.rFonts.set(qn("w:eastAsia"), "宋体")
    document.styles["Normal"].paragraph_format.space_after = Pt(4)
    cover, chapter = (document.styles[name].paragraph_format for name in ("Subtitle", "Heading 1"))
    cover.alignment = chapter.alignment = WD_ALIGN_PARAGRAPH.CENTER
    cover.space_before, chapter.page_break_before = Pt(36), True
    properties = document.core_properties
    properties.author, properties.comments, properties.created = "Jarvis", "", _WRITTEN_AT
    return document


def _add_paragraph(document: WordDocument, line: str) -> None:
    mark, _, text = line.partition(" ")
    if style := {"!": "Subtitle", "#": "Heading 1", "##": "Heading 2"}.get(mark):
        document.add_paragraph(text, style)
    else:
        document.add_paragraph(line)


def _add_table(document: WordDocument, rows: list[list[str]]) -> None:
    table = document.add_table(0, 0, "Table Grid")
    table.autofit = False
    for share in column_shares(rows, line=84):
        table.add_column(Mm(_TEXT_WIDTH_MM * share))
    for number, row in enumerate(rows):
        for cell, text in zip(table.add_row().cells, row, strict=True):
            first, *others = text.split("\n")
            cell.paragraphs[0].add_run(first).bold = number == 0 or None
            for other in others:
                cell.add_paragraph(other)
    document.add_paragraph()
