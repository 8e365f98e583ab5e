"""The tables of a filing, ruled or not, followed across pages: title, unit, rows, and a period for each column."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import median

from jarvis_assets.documents.pages_records import Page
from jarvis_assets.financials.columns import Column, Layout, layout_of
from jarvis_assets.financials.fiscal import FiscalCalendar
from jarvis_assets.financials.headings import Heading, Title, currency_of, heading_of, is_sentence, power_of, title_of
from jarvis_assets.financials.lines import Cell, Line

HEADING_LINES = 40
"""A heading whose every cell wraps takes this many lines."""
_FOOT = re.compile(r"(?i)accompanying|integral part|see notes|following|。|[□√]")
_NEW_CHINESE_TABLE = re.compile(r"项 ?目\b|.{0,8}单位:")


@dataclass(frozen=True, slots=True)
class Row:
    line: Line
    cells: tuple[Cell, ...]
    end: int
    above: tuple[Line, ...]
    """The lines without numbers since the last row: a sub-heading, blank rows, or the start of this row's caption."""

    @property
    def caption(self) -> str:
        return self.line.caption

    @property
    def page(self) -> Page:
        return self.line.page


@dataclass
class Table:
    heading: Heading
    above: tuple[Line, ...]
    """The lines that lead up to it."""
    title: Title | None
    power: int | None
    """None if no unit is printed."""
    currency: str | None
    lead_in: tuple[Line, ...] = ()
    """What leads up to the table that this one directly follows, with no words between them but its heading."""
    rows: list[Row] = field(default_factory=list)
    layout: Layout | None = None
    _edges: dict[int, list[float]] = field(default_factory=dict)

    def lay_out(self, calendar: FiscalCalendar) -> None:
        quarter = bool(self.title and self.title.quarter)
        self.layout = layout_of(self.heading, [row.cells for row in self.rows], calendar, quarter)
        if self.layout:
            notes = "note" in self.heading.kinds and self.layout.columns[0].index == 0
            self._edges = _column_edges(
                [row for row in self.rows if not (notes and _may_be_note(row.cells[0]))], self.layout.width
            )

    def cells(self, row: Row) -> dict[Column, Cell]:
        """A row's cell in each period. Empty if it cannot be told which cells are blank."""
        placed = self.placed(row)
        return (
            {column: placed[column.index] for column in self.layout.columns if column.index in placed}
            if self.layout
            else {}
        )

    def placed(self, row: Row) -> dict[int, Cell]:
        """A row's cells by the index of their column."""
        if self.layout is None:
            return {}
        cells, width, columns = row.cells, self.layout.width, self.layout.columns
        by_position = _by_position(cells, self._edges.get(row.page.number) or self._edges.get(0, []))
        note_first = "note" in self.heading.kinds and _may_be_note(cells[0])
        if len(cells) > width or (len(cells) == width and not (note_first and columns[0].index == 0)):
            return dict(enumerate(cells[-width:]))
        if by_position is not None:
            return by_position
        if len(cells) == len(columns) and not (note_first and _dwarfed(cells)):
            return {column.index: cell for column, cell in zip(columns, cells, strict=True)}
        return {}


def _may_be_note(cell: Cell) -> bool:
    return cell.bare and cell.number < 100


def _dwarfed(cells: tuple[Cell, ...]) -> bool:
    return abs(cells[-1].number) > 1000


def _column_edges(rows: list[Row], width: int) -> dict[int, list[float]]:
    """Where the columns end on each page, as the full rows show. Page 0 stands for the table as a whole."""
    seen: dict[int, list[list[int]]] = defaultdict(lambda: [[] for _ in range(width)])
    for row in rows:
        for index, cell in enumerate(row.cells if len(row.cells) == width else ()):
            if cell.edge is not None:
                seen[row.page.number][index].append(cell.edge)
                seen[0][index].append(cell.edge)
    return {page: [median(edges) for edges in columns] for page, columns in seen.items() if all(columns)}


def _by_position(cells: tuple[Cell, ...], edges: list[float]) -> dict[int, Cell] | None:
    gaps = [right - left for left, right in pairwise(edges)]
    if not gaps or min(gaps) <= 0:
        return None
    placed: dict[int, Cell] = {}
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


def tables_of(lines: Iterable[Line]) -> list[Table]:
    """Without their layouts, which need the filing's calendar."""
    tables: list[Table] = []
    for above, line in _rows_with_what_precedes(lines):
        last = tables[-1] if tables else None
        if opened := _opening(above[-HEADING_LINES:], last):
            tables.append(last := opened)
        if last is None:
            continue
        if not (above or line.caption) and last.rows and _is_unfinished(last, line):
            last.rows[-1] = replace(last.rows[-1], cells=last.rows[-1].cells + line.cells, end=line.end)
        else:
            last.rows.append(Row(line, line.cells, line.end, tuple(above[-HEADING_LINES:])))
    return tables


def _rows_with_what_precedes(lines: Iterable[Line]) -> Iterator[tuple[list[Line], Line]]:
    above: list[Line] = []
    for line in lines:
        # A lone small number is a page or a note, whose caption may be a heading.
        if line.cells and not (len(line.cells) == 1 and line.cells[0].bare and line.cells[0].number < 400):
            yield above, line
            above = []
        else:
            above.append(line)


def _is_unfinished(table: Table, line: Line) -> bool:
    """Whether cells without a caption are the rest of the last row, rather than a subtotal."""
    last = table.rows[-1]
    widest = max((len(row.cells) for row in table.rows[-9:-1]), default=len(table.heading.years) + 1)
    left, right = last.cells[-1].edge, line.cells[0].edge
    moves_right = left is not None and right is not None and right > left + 15
    return last.page is line.page and (moves_right or (left is None and len(last.cells) + len(line.cells) <= widest))


def _opening(above: list[Line], last: Table | None) -> Table | None:
    """The table that these lines open, or None if they leave the last one running."""
    if not above:
        return None if last else Table(Heading(), (), None, None, None)
    texts = [line.text for line in above]
    titles = [(index, title) for index, text in enumerate(texts) if (title := title_of(text))]
    broken_at = max((index for index, text in enumerate(texts) if is_sentence(text)), default=-1)
    title_at, title = titles[-1] if titles and titles[-1][0] >= broken_at - 1 else (-1, None)
    own = texts[max(title_at, broken_at + 1) :]
    heading = heading_of([_after_title(own[0]), *own[1:]] if title and title_at > broken_at else own)
    unbroken = last is not None and broken_at < 0 and title is None
    # A long caption in a statement may read like a sentence.
    within = bool(last and last.title) and title is None and len(texts) <= 4 and not any(map(_FOOT.search, texts))
    if (unbroken or within) and not heading.names_periods and not any(map(_NEW_CHINESE_TABLE.match, texts)):
        return None
    near = texts[max(title_at - 2 if title else broken_at - 2, 0) :]
    power = next((power for text in reversed(near) if (power := power_of(text)) is not None), None)
    currency = currency_of(" ".join(text for text in near if len(text) < 170 and not is_sentence(text)))
    if unbroken and last:
        # A heading repeated on the next page, or the balances that follow the flows in one summary.
        repeats = [year for year, _ in heading.years] == [year for year, _ in last.heading.years][-len(heading.years) :]
        turned = bool(last.rows) and last.rows[-1].page is not above[-1].page
        title = last.title if heading.names_periods and repeats and turned else None
        power, currency = last.power if power is None else power, currency or last.currency
    lead_in = (last.lead_in or last.above) if last and unbroken and len(last.rows) < 30 else ()
    return Table(heading, tuple(above), title, power, currency, lead_in)


def _after_title(text: str) -> str:
    """A title's words are no column's, but a date or a length on its line is."""
    return re.sub(r"^.*表|^.*?(?=\bfor the\b|\b(?:as of|years? ended)\b|$)", "", text, count=1, flags=re.I)
