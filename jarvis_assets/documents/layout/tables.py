"""Ruled tables from their cells' boxes, joined where they, or one of their rows, cross a page."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field

from jarvis_assets.documents.blocks import Block, Cell, Row, Table
from jarvis_assets.documents.layout.geometry import Box, Fragment, bounds
from jarvis_assets.documents.layout.lines import lines_of, paragraphs_of, wraps
from jarvis_assets.documents.structure.markers import marker_of

_SAME_RULE_POINTS = 4.0
_SAME_TABLE_POINTS = 12.0
_PADDING_POINTS = 5.0
_LABEL_LENGTH = 12
_HEADER_ROWS = 4
_SPARE_LINES = 6
"""With room for this many characters' height below it, a row was not cut short by the page."""
_QUANTITY = re.compile(r"[\d.~～-]*\d\s?[分%]?|.*\d\s?分[）)]")
_FINISHED = ("。", "；", ";")


@dataclass(slots=True, eq=False)
class _Area:
    left: float
    right: float
    first_row: int
    last_row: int
    lines: list[Fragment]
    inner: list["RuledTable"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(line.text for line in self.lines)


def _rules(positions: list[float]) -> list[float]:
    """The first of each cluster of positions."""
    rules: list[float] = []
    for position in sorted(positions):
        if not rules or position - rules[-1] > _SAME_RULE_POINTS:
            rules.append(position)
    return rules


class RuledTable:
    def __init__(self, cells: list[Box], fragments: dict[Box, list[Fragment]]) -> None:
        self.box = bounds(cells)
        rules = _rules([cell[side] for cell in cells for side in (1, 3)])
        self._rows = max(len(rules) - 1, 1)
        self._areas = {}
        for cell in sorted(cells, key=lambda cell: (bisect_right(rules, cell[1]), cell[0])):
            first = min(bisect_right(rules, cell[1]) - 1, self._rows - 1)
            last = max(bisect_right(rules, cell[3]) - 2, first)
            self._areas[cell] = _Area(cell[0], cell[2], first, last, lines_of(fragments.get(cell, [])))
        self._all = list(self._areas.values())
        self._opening = [[area.text for area in self._all if area.first_row == row] for row in range(_HEADER_ROWS)]
        self.room_below = 0.0
        """How much more of the page could have been filled."""
        self._bottom = [area for area in self._all if area.last_row == self._rows - 1]

    def nest(self, cell: Box, inner: "RuledTable") -> None:
        self._areas[cell].inner.append(inner)

    def extend(self, rest: "RuledTable") -> bool:
        """Takes in the table at the top of the next page, if it is this one going on."""
        shift = self.box[0] - rest.box[0]
        if abs(self.box[2] - rest.box[2] - shift) > _SAME_TABLE_POINTS:
            return False
        start = 0
        while start < min(_HEADER_ROWS, rest._rows - 1) and any(rest._opening[start]):
            if rest._opening[start] != self._opening[start]:
                break
            start += 1
        areas = [area for area in rest._all if area.last_row >= start]
        for area in areas:
            area.left, area.right, area.first_row = area.left + shift, area.right + shift, max(area.first_row, start)
            for line in area.lines:
                line.left, line.right = line.left + shift, line.right + shift
        top = [area for area in areas if area.first_row == start]
        pairs = [(above, area) for area in top if (above := self._above(area))]
        split = len(pairs) == len(top) and _is_split_row(pairs, self.room_below)
        offset = self._rows - start - split
        for area in areas:
            area.first_row, area.last_row = area.first_row + offset, area.last_row + offset
        absorbed = {}
        first_filled = min((area.left for area in top if area.lines), default=0)
        for above, area in pairs:
            if not (split or _is_merged(above, area, leading=area.left < first_filled)):
                continue
            above.lines += area.lines
            above.inner += area.inner
            above.last_row = area.last_row
            absorbed[id(area)] = above
        self._all += [area for area in areas if id(area) not in absorbed]
        self._rows, self.room_below = rest._rows + offset, rest.room_below
        self._bottom = [absorbed.get(id(area), area) for area in areas if area.last_row == self._rows - 1]
        return True

    def _above(self, area: _Area) -> _Area | None:
        for above in self._bottom:
            if max(abs(above.left - area.left), abs(above.right - area.right)) <= _SAME_RULE_POINTS * 2:
                return above
        return None

    def table(self) -> Table:
        rules = _rules([side for area in self._all for side in (area.left, area.right)])
        width = max(len(rules) - 1, 1)
        rows = [[Cell() for _ in range(width)] for _ in range(self._rows)]
        for area in self._all:
            first = min(bisect_right(rules, area.left) - 1, width - 1)
            blocks: list[Block] = [*paragraphs_of(area.lines, area.right - _PADDING_POINTS)]
            own = rows[area.first_row][first]
            own.blocks = [*own.blocks, *blocks, *(inner.table() for inner in area.inner)]
            for row in rows[area.first_row + 1 : area.last_row + 1]:
                for cell in row[first : bisect_right(rules, area.right) - 1]:
                    cell.merged_above = True
        return Table(list(map(Row, rows)))


def _is_merged(above: _Area, area: _Area, leading: bool) -> bool:
    """Whether a cell of a new row is a merged cell running on from the page before."""
    tall = [each.last_row > each.first_row for each in (above, area)]
    if not area.lines:
        return leading or (bool(above.lines) and any(tall))
    # Its text may be centred on the later page, or cut in two.
    return any(tall) and _is_unclosed(above) if above.lines else all(tall)


def _is_split_row(pairs: list[tuple[_Area, _Area]], room_below: float) -> bool:
    """A new row brings its own number, label or points. The rest of a split row leaves those cells empty."""
    both = [(above, area) for above, area in pairs if above.lines and area.lines]
    broken = [above for above, area in both if _breaks_off(above, area)]
    ended = [above for above, area in pairs if above.lines and not area.lines]
    own_ended = [above for above in ended if above.first_row == above.last_row]
    if not broken and any(room_below > _SPARE_LINES * above.lines[-1].size for above, _ in both):
        return False
    if any(_QUANTITY.fullmatch(above.text) and _QUANTITY.fullmatch(area.text) for above, area in both):
        return False
    if own_ended and any(len(above.text) > _LABEL_LENGTH or _is_unclosed(above) for above in broken):
        return True
    labels = [above for above, area in both if _is_label(above) and not marker_of(area.text)]
    # A label often fills its narrow cell, so it needs another sign that it was cut.
    if labels and not (set(labels) <= set(broken) and (own_ended or len(broken) > len(labels))):
        return False
    if any(len(above.lines) > 2 for above in broken):
        return True
    if ended and not own_ended and any(_is_next_entry(above, area) for above, area in both):
        return False
    one_sided = any(bool(above.lines) != bool(area.lines) for above, area in pairs)
    return one_sided or len(pairs) == 1 or len(broken) == len(both)


def _is_label(area: _Area) -> bool:
    return (
        len(area.text) <= _LABEL_LENGTH and not area.text.endswith(("：", ":", "，", "、")) and not _is_unclosed(area)
    )


def _breaks_off(above: _Area, area: _Area) -> bool:
    last = above.lines[-1]
    return _is_unclosed(above) or (
        not last.text.endswith(_FINISHED) and wraps(last, area.lines[0], above.right - _PADDING_POINTS)
    )


def _is_unclosed(area: _Area) -> bool:
    tail = area.text[-2 * _LABEL_LENGTH :]
    return max(map(tail.rfind, "(（【《")) > max(map(tail.rfind, ")）】》。"))


def _is_next_entry(above: _Area, area: _Area) -> bool:
    """Under a merged label, a list may have one numbered entry to a row."""
    first, *others = (marker_of(line.text) for line in above.lines)
    following = marker_of(area.text)
    return bool(first and following) and not any(others) and above.text.endswith(_FINISHED)
