"""Every row of the income statement and the balance sheet under its own caption, known metric or not."""

from collections.abc import Iterator

from jarvis_assets.documents.tables.headed import Scope
from jarvis_assets.financials.captions import full_caption
from jarvis_assets.financials.classifying import Reading
from jarvis_assets.financials.records import StatementLine
from jarvis_assets.financials.statements import Setting


def statement_lines(believed: list[Reading], setting: Setting) -> Iterator[StatementLine]:
    for statement in ("income", "balance"):
        own = (each for each in believed if each.statement == statement and each.figures and not each.of_parent)
        if reading := min(own, key=lambda each: each.standing, default=None):
            yield from _lines(reading, statement, setting)


def _lines(reading: Reading, statement: str, setting: Setting) -> Iterator[StatementLine]:
    table, metrics = reading.table, {named.row: metric for metric, named in reading.rows.items()}
    for row in table.rows:
        name, start = full_caption(row)
        for column, cell in table.cells(row).items() if name else ():
            superseded = column.restated is False or column.opening or column.scope is Scope.PARENT
            if cell.value is not None and not cell.percent and not superseded:
                months = column.months if statement == "income" else None
                place = setting.printed(row, start) | setting.period(column.end, months)
                value = cell.scaled(setting.power_in(table))
                yield StatementLine(**place, statement=statement, name=name, metric=metrics.get(row), value=value)
