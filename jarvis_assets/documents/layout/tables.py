"""Ruled tables from their cells' boxes."""

from bisect import bisect_right

from jarvis_assets.documents.blocks import Cell, Row, Table
from jarvis_assets.documents.layout.geometry import (
    PADDING_POINTS,
    SAME_RULE_POINTS,
    Box,
    RuledCell,
    RuledTable,
    bounds,
)
from jarvis_assets.documents.layout.lines import paragraphs_of


def ruled_table(cells: dict[Box, RuledCell]) -> RuledTable:
    rules = _rules([box[side] for box in cells for side in (1, 3)])
    rows: list[Row[RuledCell]] = [Row([]) for _ in rules[1:] or rules]
    for box in sorted(cells):
        first = min(bisect_right(rules, box[1]), len(rows)) - 1
        for row in rows[first : max(bisect_right(rules, box[3]) - 1, first + 1)]:
            row.cells.append(cells[box])
    return RuledTable(rows, box=bounds(list(cells)))


def on_grid(table: RuledTable) -> Table:
    """Once it has ended, since a later page may add lines to a cell, and columns to the table."""
    rules = _rules([side for row in table.rows for cell in row.cells for side in (cell.left, cell.right)])
    rows = [Row([Cell() for _ in rules[1:] or rules]) for _ in table.rows]
    placed = set()
    for row, ruled in zip(rows, table.rows, strict=True):
        for cell in ruled.cells:
            first = min(bisect_right(rules, cell.left), len(row.cells)) - 1
            if cell in placed:
                for covered in row.cells[first : bisect_right(rules, cell.right) - 1]:
                    covered.merged_above = True
            else:
                own, paragraphs = row.cells[first], paragraphs_of(cell.lines, cell.right - PADDING_POINTS)
                own.blocks = [*own.blocks, *paragraphs, *map(on_grid, cell.inner)]
                placed.add(cell)
    return Table(rows)


def _rules(positions: list[float]) -> list[float]:
    """The first of each cluster of positions."""
    rules: list[float] = []
    for position in sorted(positions):
        if not rules or position - rules[-1] > SAME_RULE_POINTS:
            rules.append(position)
    return rules
