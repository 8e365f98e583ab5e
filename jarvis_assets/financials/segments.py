"""Revenue by line of business, product and region. A row is taken only if its arithmetic shows it to be one."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import count
from typing import Any, NamedTuple

from jarvis_assets.core.text import HAN
from jarvis_assets.documents.blocks import Amount, Row
from jarvis_assets.financials.captions import cleaned, full_caption, metric_named
from jarvis_assets.financials.columns import Column
from jarvis_assets.financials.dated import DatedTable
from jarvis_assets.financials.records import Figure, Segment
from jarvis_assets.financials.segment_columns import revenue_by_column
from jarvis_assets.financials.statements import Setting

_AXES = {
    "行业": "industry",
    "产品": "product",
    "地区": "region",
    "销售模式": "channel",
    "业务": "business",
    "渠道": "channel",
}
_AXIS = re.compile(rf"(?:^|主营业务|按)分?({'|'.join(_AXES)})(?:情况|分类|划分)?(?: |$)")
_COLUMN_WORDS = re.compile(r"增减|同期|比上|比重|[(]%[)]|毛利率|营业[收成]|^[年上减增期%()]+$|百分点")
_WRAPPED_CHANGE = re.compile(r"\s*(?:增加|减少|上升|下降)\s*\d")
_SUBTOTAL = re.compile(r"^(?:sub)?total|合计|小计|总计")
_REGION = re.compile(
    r"(?i)united states|\bu\.s\b|international|europe|asia|america|china|japan|foreign|domestic|emea|canada|world"
    r"|united kingdom|germany|africa|east|oceania|emerging|taiwan|singapore|countries|^other$|laap|境[内外]"
    r"|国[内外]|中国|香港|[欧亚美]洲|美国|日本|海外"
    r"|australia|zealand|\bu[ks]a?\b|france|india|israel|korea|hong kong|apac|overseas"
)
_NOT_A_SEGMENT = re.compile(
    r"(?i)\b(?:cost|expenses?|profit|margin|quarter|interest income|over time|point in time|gross|allowances?"
    r"|returns|20\d\d)\b|成本|费用|利润|季度"
)
_PROFIT = re.compile(r"operatingincome|incomefromoperations|segmentincome|ebit(?!da)|分部(?:业绩|利润)|经营利润")
_AFTER_SEGMENTS = re.compile("销售量|产销量|成本构成|成本分析|实物销售|主要销售客户|占营业成本")
MOST_PARTS = 30


class _Part(NamedTuple):
    row: Row
    name: str
    cells: dict[Column, Amount]


def segments_of(tables: list[DatedTable], figures: list[Figure], setting: Setting) -> list[Segment]:
    revenues = [figure for figure in figures if figure.metric == "revenue"]
    numbers = count(1)
    templated = _templated(tables, revenues, setting, numbers) if setting.filing.language == "zh" else []
    in_rows = templated or _summing_to_revenue(tables, revenues, setting, numbers)
    return in_rows + ([] if templated else list(_in_columns(tables, revenues, in_rows, setting, numbers)))


def _in_columns(
    tables: list[DatedTable], revenues: list[Figure], known: list[Segment], setting: Setting, numbers: Iterator[int]
) -> Iterator[Segment]:
    seen = {(segment.period_end, segment.revenue) for segment in known}
    breakdowns: dict[tuple[str, ...], int] = {}
    for table in tables:
        for row, whole, parts in revenue_by_column(table, revenues, setting.power_in(table)):
            if len(parts) > 1 and (whole.period_end, max(parts.values())) not in seen:
                seen.add((whole.period_end, max(parts.values())))
                number = breakdowns.get(tuple(parts)) or breakdowns.setdefault(tuple(parts), next(numbers))
                column, axis = Column(0, whole.period_end, whole.months), _axis(list(parts))
                for name, revenue in parts.items():
                    yield _segment(table, row, column, setting, axis=axis, breakdown=number, name=name, revenue=revenue)


def _axis(names: list[str]) -> str:
    return "region" if sum(bool(_REGION.search(name)) for name in names) > 0.6 * len(names) else "business"


def _templated(
    tables: list[DatedTable], revenues: list[Figure], setting: Setting, numbers: Iterator[int]
) -> list[Segment]:
    """The exchanges' two tables: revenue with its share in both years, and revenue with cost and margin."""
    calendar = setting.calendar
    periods = [Column(0, calendar.earlier(calendar.period_end, back), calendar.months) for back in (0, 12)]
    totals = [_revenue_in(column, revenues) for column in periods]
    found: dict[tuple[str, Decimal, int], Segment] = {}
    breakdowns: dict[str, int] = {}
    for table, row, axis in _rows_by_axis(tables):
        name = _chinese_name(row)
        scale = Decimal(1).scaleb(setting.power_in(table))
        values = [cell.value for cell in row.amounts] + [None] * 5
        revenue = row.amounts[0].number * scale
        if not (name and revenue and totals[0]) or _SUBTOTAL.search(name) or revenue > totals[0] * Decimal("1.3"):
            continue
        facts: list[tuple[int, dict[str, object]]] = []
        if _is_percent_of(values[1], revenue, totals[0]):
            facts.append((0, {"revenue": revenue}))
            if values[2] and _is_percent_of(values[3], values[2] * scale, totals[1]):
                facts.append((1, {"revenue": values[2] * scale}))
        elif values[1] is not None and _is_percent_of(values[2], revenue - values[1] * scale, revenue):
            # The change in margin, last in the row, often wraps onto the next line.
            whole = len(row.amounts) == 6 or (len(row.amounts) == 5 and _WRAPPED_CHANGE.match(row.page.text, row.end))
            changes = {"growth_pct": values[3], "margin_change_points": values[5]} if whole else {}
            margin = _margin(row, cost=values[1] * scale, gross_margin_pct=values[2], **changes)
            facts.append((0, {"revenue": revenue, **margin}))
        for back, fact in facts:
            key = (axis, revenue, back)
            if key in found:
                found[key] = found[key].model_copy(update=fact)
            elif not any(old[0] == axis and segment.name == name and old[2] == back for old, segment in found.items()):
                number = breakdowns.get(axis) or breakdowns.setdefault(axis, next(numbers))
                found[key] = _segment(
                    table, row, periods[back], setting, axis=axis, breakdown=number, name=name, **fact
                )
    return list(found.values())


def _rows_by_axis(tables: list[DatedTable]) -> Iterator[tuple[DatedTable, Row, str]]:
    axis, page = None, 0
    for table in tables:
        for row in table.rows:
            for text in [*(line.text for line in row.above), row.caption]:
                if marker := _AXIS.search(text):
                    axis, page = _AXES[marker[1]], row.page.number
                elif _AFTER_SEGMENTS.search(text) and len(text) < 40:
                    axis = None
            if axis and row.page.number - page <= 1 and len(row.amounts) >= 3:
                yield table, row, axis


def _chinese_name(row: Row) -> str:
    """With the lines above that are neither headings nor the end of the last row."""
    parts = [_AXIS.sub("", row.caption)]
    for line in reversed(row.above[-3:]):
        heads = _AXIS.search(line.text) or _COLUMN_WORDS.search(line.text)
        if heads or len(line.text) > 16 or line.page is not row.page:
            break
        parts.insert(0, line.text)
    name = "".join(parts).strip(" |")
    return "" if name.startswith(("其中", "减")) else name


def _is_percent_of(percent: Decimal | None, part: Decimal, whole: Decimal | None) -> bool:
    if percent is None or not whole:
        return False
    return abs(part / whole * 100 - percent) <= max(
        Decimal(1).scaleb(int(percent.as_tuple().exponent)), Decimal("0.02")
    )


def _revenue_in(column: Column, revenues: list[Figure]) -> Decimal | None:
    return next(
        (figure.value for figure in revenues if (figure.period_end, figure.months) == (column.end, column.months)), None
    )


def _segment(table: DatedTable, row: Row, column: Column, setting: Setting, **facts: Any) -> Segment:
    place = setting.printed(row) | setting.period(column.end, column.months)
    return Segment(**place, currency=table.currency or setting.currency, **facts)


def _margin(row: Row, **facts: object) -> dict[str, object]:
    return {"margin_page": row.page.number, "margin_start": row.start, "margin_end": row.end, **facts}


def _summing_to_revenue(
    tables: list[DatedTable], revenues: list[Figure], setting: Setting, numbers: Iterator[int]
) -> list[Segment]:
    """Anywhere else, segments are the rows that add up to the company's revenue in two periods or more."""
    segments: list[Segment] = []
    seen: set[frozenset[Decimal | None]] = set()
    for at, table in enumerate(tables):
        for index, row in enumerate(table.rows):
            places = _revenue_places(row, setting.power_in(table), revenues) if len(row.amounts) > 1 else {}
            parts = _parts(table, index, places) if len(places) >= 2 else []
            amounts = frozenset(
                part.cells[max(places, key=lambda column: (column.end, column.months))].value for part in parts
            )
            if parts and amounts not in seen:
                seen.add(amounts)
                segments += _breakdown(table, parts, _profit_rows(tables[at : at + 6], parts), setting, next(numbers))
    return segments


def _breakdown(
    table: DatedTable, parts: list[_Part], profits: dict[str, tuple[DatedTable, Row]], setting: Setting, number: int
) -> Iterator[Segment]:
    group = {"axis": _axis([part.name for part in parts]), "breakdown": number}
    for part in parts:
        for column, cell in part.cells.items():
            revenue, profit = cell.scaled(setting.power_in(table)), _profit(profits.get(part.name), column, setting)
            if revenue or profit:
                yield _segment(table, part.row, column, setting, **group, name=part.name, revenue=revenue, **profit)


def _revenue_places(row: Row, power: int, revenues: list[Figure]) -> dict[Column, Amount]:
    """The numbers themselves say which column is which period, however wide the heading."""
    places: dict[Column, Amount] = {}
    least = min((figure.value for figure in revenues), default=Decimal(0)) / 2
    for index, cell in enumerate(row.amounts):
        if not cell.value or cell.percent or cell.value.scaleb(power) < least:
            continue
        value, step = cell.value.scaleb(power), cell.step.scaleb(power)
        for figure in revenues:
            if abs(value - figure.value) < step < figure.value / 100:
                places[Column(index, figure.period_end, figure.months)] = cell
    return places if len({(column.end, column.months) for column in places}) == len(places) else {}


def _parts(table: DatedTable, index: int, total: dict[Column, Amount]) -> list[_Part]:
    """The rows above a total that add up to it, without subtotals."""
    parts: list[_Part] = []
    width = len(table.rows[index].amounts)
    for row in reversed(table.rows[max(0, index - MOST_PARTS) : index]):
        cells = dict(enumerate(row.amounts[-width:])) if len(row.amounts) >= width else table.placed(row)
        name = _name(row)
        if any(column.index not in cells or cells[column.index].percent for column in total) or _SUBTOTAL.search(
            name.lower()
        ):
            continue
        if not name or _NOT_A_SEGMENT.search(name):
            return []
        parts.insert(0, _Part(row, name, {column: cells[column.index] for column in total}))
        gaps = (
            abs(sum(part.cells[column].number for part in parts) - cell.number) / cell.step
            for column, cell in total.items()
        )
        if max(gaps) <= len(parts) / 2:
            return parts if len({part.name for part in parts}) == len(parts) > 1 else []
    return []


def _name(row: Row) -> str:
    """ "Net sales" under "Europe:" is Europe."""
    caption = row.caption if HAN.search(row.caption) else full_caption(row)[0]
    named, heading = metric_named(caption), row.above[-1].text if row.above else ""
    is_name = 0 < len(heading) < 50 and not (metric_named(heading) or re.search(r"\d{4}", heading))
    caption = heading if named and named.metric == "revenue" and is_name else caption
    return re.sub(r"(?:\s*(?:\([a-z\d]{1,2}\)|[*:|]))+$", "", caption).strip()


def _profit_rows(tables: list[DatedTable], parts: list[_Part]) -> dict[str, tuple[DatedTable, Row]]:
    """The same names again, under a heading of operating profit, in the same table or one close by."""
    names = {part.name for part in parts}
    for table in tables:
        found: dict[str, tuple[DatedTable, Row]] = {}
        under_profit = False
        for row in table.rows if table.layout and table.rows[0].page.number - parts[0].row.page.number <= 2 else ():
            if row.above:
                under_profit = any(
                    _PROFIT.search(cleaned(line.text)) for line in row.above[-5:] if len(line.text) < 120
                )
            if under_profit and _name(row) in names and all(row is not part.row for part in parts):
                found.setdefault(_name(row), (table, row))
        if len(found) >= max(2, len(names) - 2):
            return found
    return {}


def _profit(place: tuple[DatedTable, Row] | None, column: Column, setting: Setting) -> dict[str, object]:
    if place is None:
        return {}
    table, row = place
    for other, cell in table.cells(row).items():
        if (other.end, other.months) == (column.end, column.months):
            is_amount = cell.value is not None and not cell.percent
            return _margin(row, operating_profit=cell.scaled(setting.power_in(table))) if is_amount else {}
    return {}
