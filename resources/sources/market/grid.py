"""A CSV file, workbook or HTML table as rows of text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal

from resources.sources.market.cells import BLANKS, days_of, number_of, uses_decimal_comma
from resources.sources.market.records import Contents, FormatError

Grid = list[list[str]]

_DELIMITERS = ",;\t|"
_LONGEST_CELL = 1_000_000


class Table:
    """A header row and the rows under it, with a note of whatever could not be read."""

    def __init__(self, grid: Grid, header_at: int) -> None:
        self.above = grid[:header_at]
        self.header = grid[header_at]
        self.names = [heading(cell) for cell in self.header]
        self.contents = Contents()
        width = len(self.header)
        self.rows = [
            (line, row + [""] * (width - len(row)))
            for line, row in enumerate(grid[header_at + 1 :], start=header_at + 2)
            if any(row) and row != self.header
        ]
        self._decimal_comma = uses_decimal_comma(cell for _, row in self.rows for cell in row if len(cell) < 30)

    def column(self, *names: str) -> int | None:
        return next((self.names.index(name) for name in names if name in self.names), None)

    def dated_rows(self, column: int) -> Iterator[tuple[int, date, list[str]]]:
        days = days_of([row[column] for _, row in self.rows])
        for (line, row), day in zip(self.rows, days, strict=True):
            if day is None:
                self.skip(line, f"“{row[column][:40]}” is not a date")
            elif any(row[len(self.header) :]):
                self.skip(line, "it has more cells than the header")
            else:
                yield line, day, row

    def number(self, line: int, cell: str) -> Decimal | None:
        if cell.lower() in BLANKS:
            return None
        value = number_of(cell, self._decimal_comma)
        if value is None:
            self.skip(line, f"“{cell[:40]}” is not a number")
        return value

    def skip(self, line: int, reason: str) -> None:
        self.contents.skipped.append(f"row {line}: {reason}")


def grid_of_text(text: str) -> Grid:
    csv.field_size_limit(_LONGEST_CELL)
    # Separators inside quotes, or used as decimal commas, occur on fewer lines than the real one does.
    lines = re.sub(r'"[^"]*"', "", text[:200_000]).splitlines()
    delimiter = max(_DELIMITERS, key=lambda mark: (sum(mark in line for line in lines), mark != ","))
    try:
        rows = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error as error:
        raise FormatError(f"not a readable table: {error}") from error


def grids_of_workbook(content: bytes) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names]
    except CalamineError as error:
        raise FormatError(f"not a readable workbook: {error}") from error
    return [[[_cell_text(cell) for cell in row] for row in sheet] for sheet in sheets]


def grid_of_html(text: str) -> Grid:
    from lxml import etree, html

    try:
        page = html.document_fromstring(text.encode("utf-8"), html.HTMLParser(encoding="utf-8"))
    except etree.ParserError:  # Nothing but a comment or a declaration.
        return []
    return [[cell.text_content().strip() for cell in row.xpath("./td|./th")] for row in page.iter("tr")]


def heading(cell: str) -> str:
    """A column's name without case, width, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", cell[:80]))).lower()


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, date | datetime | time) else str(cell).strip()
