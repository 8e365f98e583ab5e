"""Non-recurring items: the table that Chinese rules require, and the unusual lines of other income statements."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from jarvis_assets.documents.blocks import Amount, Row
from jarvis_assets.documents.tables.headed import Scope
from jarvis_assets.financials.captions import full_caption
from jarvis_assets.financials.classifying import Reading
from jarvis_assets.financials.columns import Column
from jarvis_assets.financials.dated import DatedTable
from jarvis_assets.financials.records import OneOff
from jarvis_assets.financials.statements import Setting, costs_are_negative

_CHINESE_TABLE = re.compile(r"非经常性损益(?:项目|明细)")
_CHINESE_END = re.compile(r"所得税|少数股东|合计|小计|总额")
# How each item on the regulator's list begins, which tells it from the blank rows above it.
_CHINESE_ITEM = re.compile(
    r"^(?:非流动性?资产|越权|计入当期|企业取得|非货币|委托他人|因不可|债务重组|企业重组|交易价格|同一控制|与公司正常经营业务无关|除同公司|单独进行|对外委托"
    r"|采用公允|根据税收|受托经营|除上述|其他符合|因税收|因取消|对于现金|企业因|减:|合计|少数股东)"
)
_UNUSUAL = re.compile(
    r"restructuring|impairment|write-?(?:down|off)|litigation|legal settlement|extinguishment|bargain purchase|divest"
    r"|(?:gain|loss)[a-z()/ ,]{0,22} (?:on|from) (?:the )?(?:sales?|dispos|completion|settlement|deconsolidation)"
    r"|change in (?:the )?fair value of (?:derivative )?warrant|merger|出售.{0,12}(?:收益|亏损)|商誉减值|重组"
)
_GAIN = re.compile(r"gain|income|收益")
_LOSS = re.compile(r"loss|charge|impairment|write|expense|cost|亏损|减值")


def one_offs_of(tables: list[DatedTable], believed: list[Reading], setting: Setting) -> list[OneOff]:
    listed = next((table for table in tables if _is_listing(table)), None)
    if listed:
        return list(_listed(listed, setting))
    income = next((reading for reading in believed if reading.statement == "income"), None)
    return list(_unusual_lines(income, setting)) if income else []


def _is_listing(table: DatedTable) -> bool:
    return any(_CHINESE_TABLE.search(line.text) for line in table.above) and any(
        _CHINESE_END.search(row.caption) for row in table.rows
    )


def _listed(table: DatedTable, setting: Setting) -> Iterator[OneOff]:
    calendar = setting.calendar
    for row in table.rows:
        name, start = _listed_name(row)
        if _CHINESE_END.search(name[:12]) or name.startswith("减"):
            return
        cells = table.cells(row)
        # An interim report has one column, headed only 金额.
        if not table.layout and all(len(other.amounts) == 1 for other in table.rows):
            cells = {Column(0, calendar.period_end, calendar.months): row.amounts[0]}
        yield from _one_offs(table, setting.printed(row, start) | {"name": name}, cells, 1, setting)


def _listed_name(row: Row) -> tuple[str, int]:
    lines = [*row.above[-14:], row]
    texts = [*(line.text for line in lines[:-1]), row.caption]
    starts = [index for index, text in enumerate(texts) if _CHINESE_ITEM.match(text) or _CHINESE_END.match(text)]
    first = starts[-1] if starts else len(texts) - 1 - (not row.caption and len(texts) > 1)
    return "".join(texts[first:]), next(line.start for line in lines[first:] if line.page is row.page)


def _unusual_lines(income: Reading, setting: Setting) -> Iterator[OneOff]:
    last = income.rows.get("pretax_profit") or income.rows.get("net_profit") or income.rows.get("net_income")
    named = {named.row for named in income.rows.values()}
    for row in income.table.rows:
        if last and row is last.row:
            return
        name, start = full_caption(row)
        if row in named or not _UNUSUAL.search(name.lower()) or re.search("(?i)excluding|before|^total", name):
            continue
        own = {column: cell for column, cell in income.table.cells(row).items() if column.scope is not Scope.PARENT}
        largest = max((cell.number for column, cell in own.items() if column.months), key=abs, default=Decimal(0))
        sign = _effect(name.lower(), largest, costs_are_negative(income))
        yield from _one_offs(income.table, setting.printed(row, start) | {"name": name}, own, sign, setting)


def _effect(caption: str, largest: Decimal, costs_negative: bool) -> int:
    """The factor that turns the printed number into an effect on profit."""
    if re.search(r"\((?:gains?|income)\)", caption):
        return -1
    if re.search(r"\((?:loss|expense|charge)", caption) or "fair value" in caption:
        return 1
    gain, loss = _GAIN.search(caption), _LOSS.search(caption)
    if bool(gain) != bool(loss):
        return 1 if (largest > 0) == bool(gain) else -1
    return 1 if costs_negative else -1


def _one_offs(
    table: DatedTable, row: dict[str, Any], cells: dict[Column, Amount], sign: int, setting: Setting
) -> Iterator[OneOff]:
    currency = table.currency or setting.currency
    for column, cell in cells.items():
        if cell.value and column.months:
            value = sign * cell.scaled(setting.power_in(table))
            yield OneOff(**row, **setting.period(column.end, column.months), value=value, currency=currency)
