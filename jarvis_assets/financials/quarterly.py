"""The four quarters that an annual report prints side by side, known by their adding up to the year."""

import re
from collections.abc import Iterator
from decimal import Decimal

from jarvis_assets.documents.blocks import Amount, Row
from jarvis_assets.financials.captions import full_caption, metric_named
from jarvis_assets.financials.dated import DatedTable
from jarvis_assets.financials.records import Figure, Unit
from jarvis_assets.financials.statements import Setting

SUM_CHECK = "the four quarters add up to the year"
_ORDINAL = re.compile(r"(?i)\b(?:(first|1st|q1|1q)|(second|2nd|q2|2q)|(third|3rd|q3|3q)|(fourth|4th|q4|4q))(?![a-z])")


def printed_quarters(tables: list[DatedTable], figures: list[Figure], setting: Setting) -> list[Figure]:
    years = [figure for figure in figures if figure.months == 12 and figure.unit is Unit.MONEY]
    known = {(figure.metric, figure.period_end) for figure in figures if figure.months == 3}
    found: dict[object, Figure] = {}
    for table in tables:
        order = [match.lastindex or 0 for line in table.above[-12:] for match in _ORDINAL.finditer(line.text)][-4:]
        for row in table.rows if order in ([1, 2, 3, 4], [4, 3, 2, 1]) else ():
            for figure in _quarters(row, order, years, setting.power_in(table), setting):
                found.setdefault((figure.metric, figure.period_end), figure)
    return [figure for key, figure in found.items() if key not in known]


def _quarters(row: Row, order: list[int], years: list[Figure], power: int, setting: Setting) -> Iterator[Figure]:
    caption, start = full_caption(row)
    named = metric_named(caption)
    metrics = {named.metric, named.metric.replace("net_profit", "net_income")} if named else set()
    for year in (year for year in years if year.metric in metrics):
        runs = (row.amounts[at : at + 4] for at in range(len(row.amounts) - 3))
        cells = next((run for run in runs if _add_up(run, year, power)), ())
        for number, cell in zip(order, cells, strict=False):
            end = setting.calendar.earlier(year.period_end, 12 - 3 * number)
            place = setting.printed(row, start) | setting.period(end, 3)
            yield year.model_copy(update=place | cell.sized(power) | {"checks": (SUM_CHECK,), "earlier": ()})


def _add_up(cells: tuple[Amount, ...], year: Figure, power: int) -> bool:
    slack = 2 * max(cell.step for cell in cells).scaleb(power)
    gap = abs(sum((cell.number for cell in cells), Decimal(0)).scaleb(power) - year.value)
    return all(cell.value and not cell.percent for cell in cells) and gap <= slack < abs(year.value) / 100
