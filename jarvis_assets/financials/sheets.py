"""Sheets with a period on each row and a metric in each column, as data vendors export them."""

import re
from dataclasses import replace
from itertools import groupby

from jarvis_assets.core.records import CELL_SEPARATOR
from jarvis_assets.documents.document import Document, Piece
from jarvis_assets.documents.paging import pages_of
from jarvis_assets.documents.tables.folding import folded
from jarvis_assets.financials.captions import metric_named
from jarvis_assets.financials.records import Figure

_PERIOD = re.compile(r"(?:FY ?)?((?:19|20)\d\d)(?:年度?|[-/.年]?(\d\d?)[-/.月]?(\d\d?)日?)?", re.I)
MOST_PERIODS = 24


def turned(document: Document) -> Document:
    """With such sheets turned on their side, so that they read like a statement."""
    tables = groupby(document.pieces, lambda piece: piece.table)
    return replace(document, pages=pages_of([piece for _, rows in tables for piece in _turned(list(rows))]))


def _turned(pieces: list[Piece]) -> list[Piece]:
    rows = [[folded(cell) for cell in piece.cells] for piece in pieces]
    at = next((at for at, row in enumerate(rows) if any(map(metric_named, list(filter(None, row))[1:]))), len(rows))
    first = next((column for row in rows[at:] for column, text in enumerate(row) if text), 0)
    dated = [
        [_day(period), *(text or "n/a" for text in row[first + 1 :])]
        for row in rows[at + 1 :]
        if (period := _PERIOD.fullmatch(row[first])) and any(row[first + 1 :])
    ]
    if not dated:
        return pieces
    columns = zip(["", *rows[at][first + 1 :]], *sorted(dated, reverse=True)[:MOST_PERIODS], strict=True)
    return pieces[:at] + [Piece("", table=pieces[0].table, cells=cells) for cells in columns]


def _day(period: re.Match[str]) -> str:
    return f"{period[1]}-{int(period[2]):02}-{int(period[3]):02}" if period[2] else period[1]


def in_original(figure: Figure, document: Document) -> Figure:
    """The figure with the row of the sheet as it was saved."""
    text = document.pages[(figure.page or 1) - 1].text
    if text[figure.start : figure.end] == figure.line:
        return figure
    for line in re.finditer(".+", text):
        period = _PERIOD.fullmatch(folded(line[0]).split(CELL_SEPARATOR)[0])
        if period and str(figure.period_end).startswith(_day(period)):
            return figure.model_copy(update={"line": line[0], "start": line.start(), "end": line.end()})
    return figure
