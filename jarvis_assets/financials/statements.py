"""Figures from one table, with unit, sign and period applied."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from jarvis_assets.documents.blocks import Amount, Row
from jarvis_assets.documents.tables.headed import Scope
from jarvis_assets.documents.tables.headings import power_of
from jarvis_assets.financials.captions import speaks_only_of_loss
from jarvis_assets.financials.choosing import NamedRow
from jarvis_assets.financials.classifying import Reading
from jarvis_assets.financials.columns import Column, grew_by
from jarvis_assets.financials.dated import DatedTable
from jarvis_assets.financials.fiscal import FiscalCalendar
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.financials.per_share import in_cents
from jarvis_assets.financials.records import EarlierValue, Figure, Filing, Unit

GROWTH_CHECK = "printed growth rate"


@dataclass(frozen=True)
class Setting:
    """What the filing as a whole says, for tables that do not."""

    filing: Filing
    calendar: FiscalCalendar
    power: int
    currency: str | None

    def printed(self, row: Row, start: int | None = None) -> dict[str, Any]:
        return self.filing.at(row.page, row.start if start is None else start, row.end)

    def period(self, end: date, months: int | None) -> dict[str, Any]:
        return {"period_start": self.calendar.start(end, months) if months else None, "period_end": end}

    def power_in(self, table: DatedTable) -> int:
        return self.power if table.power is None else table.power


def read_figures(reading: Reading, setting: Setting, every_metric: bool = False) -> list[Figure]:
    """`every_metric` is for a spreadsheet, whose one table may mix all three statements."""
    figures: list[Figure] = []
    for name, named in reading.rows.items():
        metric = catalogue().metrics[name]
        if every_metric or (metric.statement == reading.statement if reading.statement else metric.key):
            figures += _row_figures(reading, named, setting)
    return figures


def _row_figures(reading: Reading, named: NamedRow, setting: Setting) -> Iterator[Figure]:
    table, metric = reading.table, catalogue().metrics[named.metric]
    cells = {
        column: cell
        for column, cell in table.cells(named.row).items()
        if cell.value is not None and not cell.nil and (metric.instant or column.months)
    }
    if metric.unit is not Unit.PERCENT and any(cell.percent for cell in cells.values()):
        return
    # A sheet stores 12% as 0.12, so a bare fraction could be either.
    marked = "%" in named.row.text or "%" in named.caption
    if metric.unit is Unit.PERCENT and not marked and all(abs(cell.number) < Decimal("0.5") for cell in cells.values()):
        return
    scale = Decimal(1).scaleb(_power(named, table, setting))
    sign = _sign(reading, named, list(cells.values()))
    for column, cell in cells.items():
        twins = [other for other in cells if other is not column and _same_period(other, column)]
        if column.restated is False or (column.opening and twins):
            continue
        value = cell.number * scale * sign
        originals = [cells[twin].number * scale * sign for twin in twins if twin.restated is False]
        place = setting.printed(named.row, named.start)
        where = {key: place[key] for key in ("file", "page", "line", "start", "end")}
        earlier = [EarlierValue(value=old, step=cell.step * scale, **where) for old in originals if old != value]
        yield Figure(
            **place,
            **setting.period(column.end, None if metric.instant else column.months),
            metric=named.metric,
            value=Decimal(f"{abs(value) if metric.sign == 'cost' else value + 0:f}"),
            unit=metric.unit,
            currency=None if metric.unit is Unit.PERCENT else table.currency or setting.currency,
            step=Decimal(f"{(cell.step or Decimal(1)) * scale:f}"),
            scope=column.scope or (table.title and table.title.scope) or Scope.CONSOLIDATED,
            filed=setting.filing.filed,
            restated=bool(earlier) or bool(column.restated and not originals),
            earlier=tuple(earlier),
            checks=(GROWTH_CHECK,) if column in _confirmed_by_growth(table, named.row, cells) else (),
        )


def _same_period(column: Column, other: Column) -> bool:
    lengths = {column.months, other.months} - {None}
    return column.end == other.end and column.scope == other.scope and len(lengths) <= 1


def _power(named: NamedRow, table: DatedTable, setting: Setting) -> int:
    unit = catalogue().metrics[named.metric].unit
    if unit is Unit.PER_SHARE:
        return -2 if in_cents(named.row, table) else 0
    if unit is not Unit.MONEY:
        return 0
    own = own_power(named)
    return setting.power_in(table) if own is None else own


def own_power(named: NamedRow) -> int | None:
    """Of a unit in the row's cells, in brackets after its caption, or in a column of units."""
    unit = re.search(r"(?:\([^()]*\)|\|[^|]*)$", named.caption.strip())
    printed = power_of(unit[0].replace(" ", "").replace("|", "(")) if unit else None
    return next((cell.power for cell in named.row.amounts if cell.power is not None), printed)


def costs_are_negative(reading: Reading) -> bool:
    """Whether the statement prints what it subtracts in brackets."""
    costs = (name for name in reading.rows if catalogue().metrics[name].sign == "cost" and name != "interest_expense")
    return sum(cell.number for name in costs for cell in reading.cells(name).values()) < 0


def _sign(reading: Reading, named: NamedRow, cells: list[Amount]) -> int:
    convention = catalogue().metrics[named.metric].sign
    if convention == "result":
        unsigned = all(cell.number >= 0 for cell in cells) and not _signs_its_results(reading, named)
        return -1 if unsigned and speaks_only_of_loss(named.caption) else 1
    if named.metric in ("income_tax", "minority_profit"):
        total, remainder = ("pretax_profit", "net_profit") if convention == "charge" else ("net_profit", "net_income")
        remainder = remainder if remainder in reading.rows else "net_income"
        if sign := _sign_between(reading, total, named, remainder):
            return sign
    if convention != "charge":
        return 1
    return -1 if costs_are_negative(reading) or re.search(r"损失\s*以", named.caption) else 1


def _signs_its_results(reading: Reading, named: NamedRow) -> bool:
    """Cash "used in" an activity is an inflow if it is printed positive in a statement that signs its outflows."""
    flows = [name for name in reading.rows if name.endswith("_cash_flow")]
    return named.metric in flows and any(cell.number < 0 for name in flows for cell in reading.cells(name).values())


def _sign_between(reading: Reading, total: str, part: NamedRow, remainder: str) -> int | None:
    """The sign that makes total - part come nearer to the remainder."""
    if total not in reading.rows or remainder not in reading.rows:
        return None
    above, taken, below = (reading.cells(name) for name in (total, part.metric, remainder))
    columns = above.keys() & taken.keys() & below.keys()
    fall = sum((above[column].number - below[column].number) * taken[column].number for column in columns)
    return None if not fall else 1 if fall > 0 else -1


def _confirmed_by_growth(table: DatedTable, row: Row, cells: dict[Column, Amount]) -> list[Column]:
    change = table.placed(row).get(table.layout.growth) if table.layout and table.layout.growth else None
    pair = sorted((column for column in cells if column.restated is not False), key=lambda column: column.end)[-2:]
    return pair if change and len(pair) == 2 and grew_by(cells[pair[1]], cells[pair[0]], change) else []
