"""A table for PDF pages, whose header repeats and whose rows may be taller than a page.

ReportLab's own Table fails on some rows that it has to split, and a report must not fail on a long clause.
"""

from collections.abc import Sequence

from reportlab.platypus import Flowable

from jarvis_assets.reporting.layout import ACCENT, RULE, SHADE
from jarvis_assets.reporting.typesetting import Text, colour

Row = Sequence[Text]

_ABOVE_AND_BELOW = 3.5
_TALLEST_UNSPLIT_ROW = 130
_LEAST_SPLIT_ROOM = 45


class Table(Flowable):
    """Without a header, the first column is shaded as the names of the rows."""

    def __init__(self, header: Row | None, rows: Sequence[Row], widths: Sequence[float]) -> None:
        super().__init__()
        self._header, self._rows, self._widths = header, rows, widths
        self._side = min(5, min(widths) / 5)
        self.spaceBefore, self.spaceAfter = 2, 8

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        # Rows past the foot of the page are not measured, which keeps a table of many pages linear.
        self.width, self.height = sum(self._widths), self._height(self._header)
        for row in self._rows:
            if self.height > height:
                break
            self.height += self._height(row)
        return self.width, self.height

    def split(self, width: float, height: float) -> list["Table"]:
        room = height - self._height(self._header)
        for index, row in enumerate(self._rows):
            needed = self._height(row)
            if needed > room:
                here, later = [*self._rows[:index]], [*self._rows[index:]]
                if needed > _TALLEST_UNSPLIT_ROW and room >= _LEAST_SPLIT_ROOM:
                    upper, later[0] = zip(*(cell.cut(room - 2 * _ABOVE_AND_BELOW) for cell in row), strict=True)
                    here.append(upper)
                return [Table(self._header, rows, self._widths) for rows in (here, later)] if here else []
            room -= needed
        return []

    def draw(self) -> None:
        top = self.height
        if self._header:
            self._fill(ACCENT, top, self.width, self._height(self._header))
        else:
            self._fill(SHADE, top, self._widths[0], self.height)
            self._fill(RULE, top, self.width, 0.5)
        for row in [self._header, *self._rows] if self._header else self._rows:
            left, height = self._side, self._height(row)
            for cell, width in zip(row, self._widths, strict=True):
                cell.draw_at(self.canv, left, top - _ABOVE_AND_BELOW)
                left += width
            top -= height
            self._fill(RULE, top, self.width, 0.5)

    def _height(self, row: Row | None) -> float:
        if row is None:
            return 0
        cells = zip(row, self._widths, strict=True)
        return max(cell.wrap(width - 2 * self._side, 0)[1] for cell, width in cells) + 2 * _ABOVE_AND_BELOW

    def _fill(self, ink: str, top: float, width: float, height: float) -> None:
        self.canv.setFillColor(colour(ink))
        self.canv.rect(0, top - height, width, height, stroke=0, fill=1)
