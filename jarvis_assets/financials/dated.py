"""A table with a period for each column, and each row's cells placed under them."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import median

from jarvis_assets.documents.blocks import Amount, Row
from jarvis_assets.documents.tables.headed import HeadedTable, Title
from jarvis_assets.documents.tables.headings import NUMBERED, is_sentence, is_title
from jarvis_assets.financials.columns import Column, Layout, layout_of
from jarvis_assets.financials.fiscal import FiscalCalendar

_OPENS_NOTES = re.compile(r"(?i)notes to|.{0,12}附注$|.{0,60}(?:reconciliation|adjusted|non-gaap|underlying)")


class DatedTable(HeadedTable):
    def __init__(self, table: HeadedTable, calendar: FiscalCalendar) -> None:
        super().__init__(**vars(table))
        self.calendar = calendar
        self.continuations: list[DatedTable] = []
        self.entitle(self.title)

    def entitle(self, title: Title | None) -> None:
        """A statement's columns may be read in ways that another table's may not."""
        self.title = title
        self.layout = layout_of(self.heading, [row.amounts for row in self.rows], self.calendar, title)
        """None if the heading names no period."""
        notes = self.layout and "note" in self.heading.kinds and self.layout.columns[0].index == 0
        rows = [row for row in self.rows if not (notes and _may_be_note(row.amounts[0]))]
        self._edges = _column_edges(rows, self.layout.width) if self.layout else {}

    def cells(self, row: Row) -> dict[Column, Amount]:
        """A row's cell in each period. Empty if it cannot be told which cells are blank."""
        for later in self.continuations:
            if self.layout and later.layout and row in later.rows:
                same = dict(zip(later.layout.columns, self.layout.columns, strict=True))
                return {same[column]: cell for column, cell in later.cells(row).items()}
        placed, columns = self.placed(row), self.layout.columns if self.layout else ()
        return {column: placed[column.index] for column in columns if column.index in placed}

    def placed(self, row: Row) -> dict[int, Amount]:
        """A row's cells by the index of their column."""
        if self.layout is None:
            return {}
        cells, width, columns = row.amounts, self.layout.width, self.layout.columns
        by_position = _by_position(cells, self._edges.get(row.page.number) or self._edges.get(0, []))
        note_first = "note" in self.heading.kinds and _may_be_note(cells[0])
        if by_position and "note" in self.heading.kinds and len(cells) == width and abs(cells[0].number) < 100:
            return by_position | {
                at: cell for at, cell in enumerate(cells) if cell.nil and cells[0] in by_position.values()
            }
        if len(cells) > width or (len(cells) == width and not (note_first and columns[0].index == 0)):
            return dict(enumerate(cells[-width:]))
        if by_position is not None:
            return by_position
        if len(cells) == len(columns) and not (note_first and abs(cells[-1].number) > 1000):
            return {column.index: cell for column, cell in zip(columns, cells, strict=True)}
        return dict(enumerate(cells, 1)) if len(cells) == width - 1 and columns[0].index == 1 and not note_first else {}

    def is_continued_by(self, later: "DatedTable") -> bool:
        """A statement's heading is printed again over its second page, its liabilities or its earnings per share."""
        if not (self.title and self.layout and later.layout) or later.title not in (None, self.title):
            return False
        turned = later.rows[0].page.number - self.rows[-1].page.number
        same_unit = later.power in (None, self.power) and later.currency in (None, self.currency)
        same_unit = same_unit or (self.layout.translated and later.layout.translated)
        headings = [line.text for line in later.above if is_title(line.text) and not line.text.endswith(".")]
        introduced = any(NUMBERED.match(text) or _OPENS_NOTES.match(text) for text in headings)
        unbroken = turned == 0 or (turned == 1 and not any(is_sentence(line.text) for line in later.above))
        flows = any("operating activities" in line.text.lower() for line in later.above)
        introduced = introduced or (flows and self.title.statement != "cash_flow")
        fresh = later.title and later.rows[0].caption == self.rows[0].caption
        return unbroken and same_unit and not (introduced or fresh) and _places(self.layout) == _places(later.layout)


def joined(tables: list[DatedTable]) -> list[DatedTable]:
    """With each statement in one piece."""
    whole: list[DatedTable] = []
    for table in tables:
        if whole and whole[-1].is_continued_by(table):
            whole[-1].rows = [*whole[-1].rows, *table.rows]
            whole[-1].continuations.append(table)
        else:
            whole.append(table)
    return whole


def _places(layout: Layout) -> list[Column]:
    return [replace(column, index=0, restated=column.restated is False) for column in layout.columns]


def _may_be_note(cell: Amount) -> bool:
    return cell.bare and cell.number < 100


def _column_edges(rows: list[Row], width: int) -> dict[int, list[float]]:
    """Where the columns end on each page, as the full rows show. Page 0 stands for the table as a whole."""
    seen: dict[int, list[list[int]]] = defaultdict(lambda: [[] for _ in range(width)])
    for row in rows:
        for index, cell in enumerate(row.amounts if len(row.amounts) == width else ()):
            if cell.edge is not None:
                seen[row.page.number][index].append(cell.edge)
                seen[0][index].append(cell.edge)
    return {page: [median(edges) for edges in columns] for page, columns in seen.items() if all(columns)}


def _by_position(cells: tuple[Amount, ...], edges: list[float]) -> dict[int, Amount] | None:
    gaps = [right - left for left, right in pairwise(edges)]
    if not gaps or min(gaps) <= 0:
        return None
    placed: dict[int, Amount] = {}
    for number, cell in enumerate(cells):
        if cell.edge is None:
            if not (cell.nil or cell.percent):
                return None
            continue
        distance, index = min((abs(cell.edge - edge), index) for index, edge in enumerate(edges))
        if number == 0 and cell.edge < edges[0] - gaps[0] / 2:
            continue
        if index in placed or distance > max(gaps) / 2:
            return None
        placed[index] = cell
    return placed
