"""Laid-out pages back into paragraphs and tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median, median_high

from jarvis_assets.documents.blocks import Block, Paragraph
from jarvis_assets.documents.layout.geometry import Box, Fragment, PageLayout, RuledCell, RuledTable, bounds, cell_at
from jarvis_assets.documents.layout.labels import with_labels_first
from jarvis_assets.documents.layout.lines import joined, lines_of, wraps
from jarvis_assets.documents.layout.margins import drop_running_lines, printed_numbers
from jarvis_assets.documents.layout.tables import on_grid, ruled_table
from jarvis_assets.documents.tables.continuing import carry_on

_TITLE_SIZE = 1.15
_FRAME_POINTS = 120
_CONTINUED = re.compile(r"[（(]?(?:[续接]上?[表页]|续前表)[\d\s.-]*[）)]?|.{0,30}表.{0,20}[（(]续[）)]")


def blocks_of(pages: list[PageLayout], *, has_margins: bool = True) -> list[Block]:
    parted = [_lines_and_tables(page) for page in pages]
    if has_margins:
        running = drop_running_lines([(page.height, lines) for page, (lines, _) in zip(pages, parted, strict=True)])
        for page, printed in zip(pages, printed_numbers(running), strict=True):
            page.printed = printed
    _measure_room(pages, parted)
    margins = _right_margins(pages, [lines for lines, _ in parted])
    flow = _Flow(median([line.size for lines, _ in parted for line in lines if len(line.text) > 15] or [0]))
    for page, (lines, tables), right in zip(pages, parted, margins, strict=True):
        items: list[tuple[float, Fragment | RuledTable | Block]] = [(line.top, line) for line in lines]
        items += [(table.box[1], table) for table in tables]
        flow.add_page([item for _, item in sorted([*items, *page.extras], key=lambda item: item[0])], page.width, right)
    return flow.finish()


def _lines_and_tables(page: PageLayout) -> tuple[list[Fragment], list[RuledTable]]:
    cells = [cell for table in page.tables for cell in table]
    by_cell: dict[Box, list[Fragment]] = defaultdict(list)
    outside: list[Fragment] = []
    for fragment in page.fragments:
        cell = cell_at(cells, (fragment.left + fragment.right) / 2, fragment.middle)
        (by_cell[cell] if cell else outside).append(fragment)
    outermost = []
    owners: dict[Box, RuledCell] = {}
    for boxes in sorted(_unnested(page.tables), key=lambda boxes: bounds(boxes)[0] - bounds(boxes)[2]):
        own = {box: RuledCell(left=box[0], right=box[2], lines=lines_of(by_cell[box])) for box in boxes}
        table = ruled_table(own)
        left, top, right, bottom = table.box
        if around := cell_at(list(owners), (left + right) / 2, (top + bottom) / 2):
            owners[around].inner.append(table)
        else:
            outermost.append(table)
        owners |= own
    return with_labels_first(lines_of(outside)), outermost


def _unnested(tables: list[list[Box]]) -> Iterator[list[Box]]:
    """An inner table that touches its frame is found as part of the outer one."""
    for cells in tables:
        roomy = [cell for cell in cells if cell[2] - cell[0] > _FRAME_POINTS and cell[3] - cell[1] > _FRAME_POINTS / 3]
        groups: dict[Box | None, list[Box]] = defaultdict(list)
        for cell in cells:
            frames = (other for other in roomy if other != cell and bounds([other, _shrunk(cell)]) == other)
            groups[next(frames, None)].append(cell)
        yield from groups.values()


def _shrunk(box: Box) -> Box:
    return box[0] + 2, box[1] + 2, box[2] - 2, box[3] - 2


def _measure_room(pages: list[PageLayout], parted: list[tuple[list[Fragment], list[RuledTable]]]) -> None:
    """Full pages show where the text area ends."""
    feet: dict[int, list[float]] = defaultdict(list)
    for page, (lines, tables) in zip(pages, parted, strict=True):
        feet[round(page.height)].append(max([0, *(line.bottom for line in lines), *(each.box[3] for each in tables)]))
    usual = {height: median_high(ends) for height, ends in feet.items()}
    for page, (_, tables) in zip(pages, parted, strict=True):
        for table in tables:
            table.room_below = usual[round(page.height)] - table.box[3]


def _right_margins(pages: list[PageLayout], page_lines: list[list[Fragment]]) -> list[float]:
    """Where full lines end: by a page's own evidence, or else by that of the pages of its width."""
    own: list[float | None] = []
    usual: dict[int, Counter[int]] = defaultdict(Counter)
    for page, lines in zip(pages, page_lines, strict=True):
        long = [line for line in lines if line.right > 0.75 * page.width and line.right - line.left > page.width / 2]
        ends = sorted((line.right for line in long), reverse=True)
        # Punctuation may hang past the margin, so the margin is where several lines agree.
        agreed = next((third for end, third in zip(ends, ends[2:], strict=False) if end - third < 6), None)
        own.append(agreed)
        if agreed:
            usual[round(page.width)][round(agreed)] += 1
    margins = []
    for page, lines, agreed in zip(pages, page_lines, own, strict=True):
        common = usual[round(page.width)].most_common(1)
        widest = max([line.right for line in lines] + [0.8 * page.width])
        margins.append(agreed or (common[0][0] if common else widest))
    return margins


class _Flow:
    """Keeps a paragraph or table open at the foot of a page, in case the next page carries it on."""

    def __init__(self, body_size: float) -> None:
        self._body_size = body_size
        self._blocks: list[Block] = []
        self._lines: list[Fragment] = []
        self._table: RuledTable | None = None
        self._waiting: list[Block] = []
        self._width = self._right = 0.0

    def add_page(self, items: list[Fragment | RuledTable | Block], width: float, right: float) -> None:
        at_top = True
        for item in items:
            if isinstance(item, Fragment):
                if at_top and self._table and _CONTINUED.fullmatch(item.text):
                    continue
                last = self._lines[-1] if self._lines else None
                # A short line at the right margin is a signature or a date, and not a full line.
                if not (last and last.left < self._right / 2 and wraps(last, item, self._right)):
                    self._close()
                self._lines.append(item)
                self._width, self._right = width, right
            elif isinstance(item, RuledTable):
                if not (at_top and self._table and carry_on(self._table, item)):
                    self._close()
                    self._table = item
            else:
                self._waiting.append(item)
                continue
            at_top = False
        if at_top:
            self._close()

    def finish(self) -> list[Block]:
        self._close()
        return self._blocks

    def _close(self) -> None:
        if self._lines:
            self._blocks.append(self._paragraph())
        if self._table:
            self._blocks.append(on_grid(self._table))
        self._blocks += self._waiting
        self._lines, self._table, self._waiting = [], None, []

    def _paragraph(self) -> Paragraph:
        paragraph, first = joined(self._lines), self._lines[0]
        centred = abs(first.left + first.right - self._width) < 4 * first.size
        paragraph.prominent = centred and first.size >= _TITLE_SIZE * self._body_size > 0
        return paragraph
