"""Every row of the income statement and the balance sheet under its own caption, known metric or not."""

from collections.abc import Iterator
from decimal import Decimal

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
    table, metrics = reading.table, {id(named.row): metric for metric, named in reading.rows.items()}
    for row in table.rows:
        name, start = full_caption(row)
        for column, cell in table.cells(row).items() if name else ():
            superseded = column.restated is False or column.opening or column.scope is Scope.PARENT
            if cell.value is not None and not cell.percent and not superseded:
                facts = {
                    "statement": statement,
                    "name": name,
                    "metric": metrics.get(id(row)),
                    "value": Decimal(f"{cell.value.scaleb(setting.power_in(table)):f}"),
                    "period_start": setting.start_of(column) if statement == "income" else None,
                    "period_end": column.end,
                }
                yield StatementLine.model_validate(setting.printed(row, start) | facts)
