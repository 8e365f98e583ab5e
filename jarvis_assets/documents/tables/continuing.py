"""A table that goes on: its header printed again, and the rows and merged cells that the end of a page cuts."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from jarvis_assets.documents.blocks import Row, Table
from jarvis_assets.documents.layout.geometry import PADDING_POINTS, SAME_RULE_POINTS, RuledCell, RuledTable
from jarvis_assets.documents.layout.lines import wraps
from jarvis_assets.documents.structure.markers import marker_of

_SAME_TABLE_POINTS = 12.0
_NEXT_COLUMN = 15
_LABEL_LENGTH = 12
_HEADER_ROWS = 4
_SPARE_LINES = 6
"""With room for this many characters' height below it, a row was not cut short by the page."""
_QUANTITY = re.compile(r"[\d.~～-]*\d\s?[分%]?|.*\d\s?分[）)]")
_FINISHED = ("。", "；", ";")


def repeated(table: Table[Any], opening: Sequence[Row[Any]]) -> int:
    """How many of the rows that open a page are the table's header again."""
    header = [[cell.text for cell in row.cells] for row in (*table.above, *table.rows[:_HEADER_ROWS])]
    texts = [[cell.text for cell in row.cells] for row in opening]
    pairings = (zip(header[first:], texts, strict=False) for first in range(len(table.above) or 1))
    return max(len(list(takewhile(lambda pair: any(pair[0]) and pair[0] == pair[1], pairs))) for pairs in pairings)


def add_row(table: Table, row: Row, columns: int) -> None:
    """Without rules, amounts that follow no caption may be the rest of the last row, rather than a subtotal."""
    if table.rows and not (row.above or row.caption) and (last := table.rows[-1]).page is row.page:
        widest = max((len(each.amounts) for each in table.rows[-9:-1]), default=columns + 1)
        left, right = last.amounts[-1].edge, row.amounts[0].edge
        if len(last.amounts + row.amounts) <= widest if left is None else (right or 0) > left + _NEXT_COLUMN:
            last.amounts, last.end = last.amounts + row.amounts, row.end
            return
    table.rows.append(row)


def carry_on(table: RuledTable, rest: RuledTable) -> bool:
    """Takes in the table at the top of the next page, if it is this one going on."""
    shift = table.box[0] - rest.box[0]
    if abs(table.box[2] - rest.box[2] - shift) > _SAME_TABLE_POINTS:
        return False
    rows = rest.rows[repeated(table, rest.rows[:-1]) :]
    for cell in {cell for row in rows for cell in row.cells}:
        cell.left, cell.right = cell.left + shift, cell.right + shift
        for line in cell.lines:
            line.left, line.right = line.left + shift, line.right + shift
    top = rows[0].cells
    _drop_unruled_header(table.rows[0].cells, top)
    tall = {cell for cell in table.rows[-1].cells + top for row in table.rows[-2:-1] + rows[1:2] if cell in row.cells}
    pairs = [(above, cell) for cell in top if (above := _above(table.rows[-1], cell))]
    split = len(pairs) == len(top) and _is_split_row(pairs, tall, table.room_below)
    first_filled = min((cell.left for cell in top if cell.lines), default=0)
    for above, cell in pairs:
        if split or _is_merged(above, cell, tall, leading=cell.left < first_filled):
            above.text += cell.text
            above.lines += cell.lines
            above.inner += cell.inner
            for row in rows:
                row.cells = [above if each is cell else each for each in row.cells]
    table.rows += rows[split:]
    table.room_below = rest.room_below
    return True


def _drop_unruled_header(header: list[RuledCell], top: list[RuledCell]) -> None:
    """A header that is printed again above the rest of a split row may have no rule under it."""
    pairs = list(zip(header, top, strict=False))
    openings = ("".join(line.text for line in cell.lines[: len(title.lines)]) == title.text for title, cell in pairs)
    if len(header) == len(top) and sum(bool(title.text) for title in header) > 1 and all(openings):
        for title, cell in pairs:
            cell.text, cell.lines = cell.text.removeprefix(title.text), cell.lines[len(title.lines) :]


def _above(row: Row[RuledCell], cell: RuledCell) -> RuledCell | None:
    for above in row.cells:
        if max(abs(above.left - cell.left), abs(above.right - cell.right)) <= SAME_RULE_POINTS * 2:
            return above
    return None


def _is_merged(above: RuledCell, cell: RuledCell, tall: set[RuledCell], leading: bool) -> bool:
    """Whether a cell of a new row is a merged cell running on from the page before."""
    if not cell.lines:
        return leading or bool(above.lines and tall & {above, cell})
    # Its text may be centred on the later page, or cut in two.
    return bool(tall & {above, cell}) and _is_unclosed(above) if above.lines else tall >= {above, cell}


def _is_split_row(pairs: list[tuple[RuledCell, RuledCell]], tall: set[RuledCell], room_below: float) -> bool:
    """A new row brings its own number, label or points. The rest of a split row leaves those cells empty."""
    both = [(above, cell) for above, cell in pairs if above.lines and cell.lines]
    broken = [above for above, cell in both if _breaks_off(above, cell)]
    ended = [above for above, cell in pairs if above.lines and not cell.lines]
    own_ended = [above for above in ended if above not in tall]
    if not broken and any(room_below > _SPARE_LINES * above.lines[-1].size for above, _ in both):
        return False
    if any(_QUANTITY.fullmatch(above.text) and _QUANTITY.fullmatch(cell.text) for above, cell in both):
        return False
    if own_ended and any(len(above.text) > _LABEL_LENGTH or _is_unclosed(above) for above in broken):
        return True
    labels = [above for above, cell in both if _is_label(above) and not marker_of(cell.text)]
    # A label often fills its narrow cell, so it needs another sign that it was cut.
    if labels and not (set(labels) <= set(broken) and (own_ended or len(broken) > len(labels))):
        return False
    if any(len(above.lines) > 2 for above in broken):
        return True
    if ended and not own_ended and any(_is_next_entry(above, cell) for above, cell in both):
        return False
    one_sided = any(bool(above.lines) != bool(cell.lines) for above, cell in pairs)
    return one_sided or len(pairs) == 1 or len(broken) == len(both)


def _is_label(cell: RuledCell) -> bool:
    return (
        len(cell.text) <= _LABEL_LENGTH and not cell.text.endswith(("：", ":", "，", "、")) and not _is_unclosed(cell)
    )


def _breaks_off(above: RuledCell, cell: RuledCell) -> bool:
    last = above.lines[-1]
    return _is_unclosed(above) or (
        not last.text.endswith(_FINISHED) and wraps(last, cell.lines[0], above.right - PADDING_POINTS)
    )


def _is_unclosed(cell: RuledCell) -> bool:
    tail = cell.text[-2 * _LABEL_LENGTH :]
    return max(map(tail.rfind, "(（【《")) > max(map(tail.rfind, ")）】》。"))


def _is_next_entry(above: RuledCell, cell: RuledCell) -> bool:
    """Under a merged label, a list may have one numbered entry to a row."""
    first, *others = (marker_of(line.text) for line in above.lines)
    following = marker_of(cell.text)
    return bool(first and following) and not any(others) and above.text.endswith(_FINISHED)
