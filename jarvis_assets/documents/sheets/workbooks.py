"""Workbooks and CSV: each sheet is a heading and a table whose rows keep their numbers."""

import csv
import io
import re
import zipfile
from dataclasses import replace
from datetime import datetime, time
from functools import partial

import python_calamine
from lxml import etree

from jarvis_assets.documents import limits
from jarvis_assets.documents.archives import ZIP_ERRORS
from jarvis_assets.documents.blocks import Block, Cell, Paragraph, Picture, Row, Table, Unread
from jarvis_assets.documents.limits import Unreadable, require_within
from jarvis_assets.documents.sheets.appearance import Address, SheetLook, Shown, part_of
from jarvis_assets.documents.sheets.number_formats import is_blank, shown_number
from jarvis_assets.documents.sheets.ods import shown_in_ods
from jarvis_assets.documents.sheets.running_text import as_document
from jarvis_assets.documents.sheets.xls import shown_in_xls
from jarvis_assets.documents.sheets.xlsx import column_number, shown_in_xlsx
from jarvis_assets.documents.unseen import hidden_gaps
from jarvis_assets.documents.wording import gap_reason, place

_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c [^<>]{0,80}?r="([A-Z]{1,3})(\d{1,7})"[^<>/]{0,120}>')


def read_csv(text: str) -> list[Block]:
    declared = re.match(r"sep=(.)\r?\n", text)
    text = text[declared.end() :] if declared else text
    sample = text[:20_000].splitlines()
    # The separator is the one on most lines; csv.Sniffer gives up on a title above the header.
    separator = declared[1] if declared else max("\t;,|，", key=lambda sign: sum(sign in line for line in sample))
    require_within(text.count(separator), limits.CELLS, "too_many_cells")
    require_within(text.count("\n"), limits.CELLS, "too_many_cells")
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error as error:
        raise Unreadable("corrupt", format="CSV") from error
    return as_document(_table(rows))


def read_workbook(content: bytes, found: str) -> list[Block]:
    blocks: list[Block] = []
    cells = 0
    try:
        attached = _checked_package(content) if found != "xls" else []
        with python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            shown = _as_shown(content, found, attached)
            for about in workbook.sheets_metadata:
                sheet = workbook.get_sheet_by_name(about.name)
                if sheet.end is None:
                    continue
                cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
                require_within(cells, limits.CELLS, "too_many_cells")
                if about.visible == python_calamine.SheetVisibleEnum.Visible:
                    blocks += _sheet(sheet, shown.sheets[about.name])
                else:
                    hidden = " ".join(str(value) for row in sheet.to_python() for value in row)
                    attached += (replace(gap, placeless=True) for gap in hidden_gaps(hidden))
    except python_calamine.PasswordError as error:
        raise Unreadable("encrypted") from error
    except (python_calamine.CalamineError, etree.XMLSyntaxError, *ZIP_ERRORS) as error:
        raise Unreadable("corrupt", format=found.upper()) from error
    return blocks + attached


def _sheet(sheet: python_calamine.CalamineSheet, look: SheetLook) -> list[Block]:
    values = enumerate(sheet.to_python(skip_empty_area=False))
    rows = [[look.with_strikes((y, x), _text(value, look, (y, x))) for x, value in enumerate(row)] for y, row in values]
    merges, hidden = [], list[str]()
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        # A merged cell shows its text for as long as any of it shows.
        y = next((y for y in range(top, bottom + 1) if y not in look.hidden_rows), top)
        x = next((x for x in range(left, right + 1) if x not in look.hidden_columns), left)
        if y < len(rows) and x < len(rows[y]):
            rows[top][left], rows[y][x] = rows[y][x], rows[top][left]
            # What a merge covers stays in the file, often as a copy of what it shows.
            shown = rows[y][x]
            for row in rows[top : bottom + 1]:
                covered = row[left : right + 1]
                hidden += [text for text in covered if text not in ("", shown)]
                row[left : right + 1] = [""] * len(covered)
            rows[y][x] = shown
        merges.append((slice(y + 1, bottom + 1), slice(x, right + 1)))
    blanked = {at for at, code in look.formats.items() if is_blank(code)}
    for y, row in enumerate(rows) if look.hidden_rows or look.hidden_columns or blanked else ():
        for x, text in enumerate(row):
            if y in look.hidden_rows or x in look.hidden_columns or (y, x) in blanked:
                hidden.append(text)
                row[x] = ""
    table = _table(rows)
    for below, columns in merges:
        for cell in (cell for row in table.rows[below] for cell in row.cells[columns]):
            cell.merged_above = True
    return [Paragraph(sheet.name, level=1, opens_page=True), *as_document(table), *hidden_gaps(" ".join(hidden))]


def _as_shown(content: bytes, found: str, attached: list[Block]) -> Shown:
    """Adds to `attached` what an XLS draws over its cells, or a gap if the formats cannot be read."""
    try:
        if found != "xls":
            package = zipfile.ZipFile(io.BytesIO(content))
            return shown_in_ods(package) if found == "ods" else shown_in_xlsx(package)
        shown = shown_in_xls(content)
    except (OSError, ValueError, LookupError, etree.XMLSyntaxError):
        attached.append(Unread(gap_reason("sheet_formats")))
        return Shown()
    attached += [Picture(partial(bytes, picture) if picture else lambda: None) for picture in shown.pictures]
    attached += [Unread(gap_reason("diagram"))] if shown.text_in_shapes else []
    attached += [Unread(gap_reason("embedded_object"))] if shown.embedded_objects else []
    return shown


def _checked_package(content: bytes) -> list[Block]:
    """Refuses what would not fit in memory, and returns what the workbook holds besides cells."""
    package = zipfile.ZipFile(io.BytesIO(content))
    attached: list[Block] = []
    parts = [entry for entry in package.infolist() if entry.filename.endswith((".xml", ".bin"))]
    require_within(sum(entry.file_size for entry in parts), limits.XML_BYTES, "unpacks_too_large")
    for entry in package.infolist():
        name = entry.filename
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            # A sheet is laid out in full, so one cell in the far corner would ask for gigabytes.
            rows, columns = 0, (0, b"")
            for match in _CELL_ADDRESS.finditer(_part(package, entry) or b""):
                rows, columns = max(rows, int(match[2])), max(columns, (len(match[1]), match[1]))
            require_within(rows * column_number(columns[1].decode()), limits.CELLS, "too_many_cells")
        elif name.startswith(("xl/media/", "Pictures/")) and entry.file_size:
            attached.append(Picture(partial(_part, package, entry)))
        elif name.startswith("xl/embeddings/") and entry.file_size:
            attached.append(Unread(gap_reason("embedded_object")))
        elif re.fullmatch(r"xl/drawings/\w+\.xml", name) and b":t>" in (_part(package, entry) or b""):
            lines = ("".join(each.itertext("{*}t")).strip() for each in part_of(package, name).iter("{*}p"))
            attached += [
                Paragraph(line, aside=place("text_box"), placeless=True) for line in dict.fromkeys(lines) if line
            ]
    return attached


def _part(package: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes | None:
    try:
        with package.open(entry) as part:
            return part.read(entry.file_size + 1) if entry.file_size <= limits.XML_BYTES else None
    except ZIP_ERRORS:
        return None


def _table(rows: list[list[str]]) -> Table:
    require_within(sum(map(any, rows)), limits.CHUNKS, "too_many_chunks")
    width = max((column for row in rows for column, text in enumerate(row, 1) if text.strip()), default=0)
    require_within(width, limits.COLUMNS, "too_many_columns")
    require_within(width * len(rows), limits.CELLS, "too_many_cells")
    return Table([Row([_cell(text) for text in row[:width]] if any(row) else []) for row in rows], sheet=True)


def _cell(text: str) -> Cell:
    return Cell([Paragraph(line) for line in map(str.strip, text.splitlines()) if line])


def _text(value: object, look: SheetLook, at: Address) -> str:
    if isinstance(value, float | int) and not isinstance(value, bool):
        return look.printed.get(at) or shown_number(value, look.formats.get(at, ""))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
