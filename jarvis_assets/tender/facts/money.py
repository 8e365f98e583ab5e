"""Budgets, ceilings, bonds and payment periods."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from jarvis_assets.tender.facts.readings import (
    BUYER,
    IS,
    MONEY,
    PERIOD,
    SELLER,
    SHARE,
    Reading,
    is_conditional,
    measured,
    quantity,
)
from jarvis_assets.tender.lines import Found, Lines, compiled, says
from jarvis_assets.tender.review_records import Section

SMALLEST_BUDGET = 1000

_UNIT = r"(?:\((?:如有|人民币|含税|单位:)?,?(?P<unit>万?元)?\)){0,2}"
_AMOUNT = rf"{_UNIT}{IS}(?:\(?[大小]写\)?:?)?(?P<value>{MONEY})(?![%\d.]| \d|以[上下内]|\(含|[年月个天台套人包])"
_TOTAL = (
    rf"(?:(?P<budget>预算(?:总?金额|限额|总[额价]|价)?)|最高"
    rf"(?:投标|采购)?限价|控制价)(?:及最高限价|\(最高限价\))?{_AMOUNT}"
)
_BASE = r"(?:本?项目|采购包?|政府采购|所投包?|总)*(?:合同|中标|成交|预算|最高限价|投标|报价)[^\d,。;|\n]{0,8}?"
_BOND = (
    r"(?:{names})(?:的?(?:金额|数额|比例|额度))?{unit}{is_}"
    r"(?:(?:需要|收取|缴纳|交纳|金额|按照?|不低于|不少于|应|须|为)[,:]?){{0,4}}"
)
_BID_BOND = "(?:投标|磋商|谈判|询价|响应)保证金|包保证金"
_PERFORMANCE_BOND = "履约(?:保证金|担保|保函)"
_STATUTE = r"不得?超过|不得?高于|最高|上限"
_PENALTY = r"违约金|滞纳金|利息|赔偿|罚|扣[除减款]|没收"
_TRIGGERS = {
    "invoice": "发票",
    "acceptance": "验收|交付|交货|到货|完工|结算|(?:达到|满足|具备)[^,:]{0,8}条件|期满",
    "signing": "签订|签署|生效",
}


def read_totals(lines: Lines) -> Iterator[Reading]:
    readings = []
    for found in lines.find("预算 限价 控制价", _TOTAL):
        about_a_part = says(r"(?:单价|单项|分项|每[年月人台]|年度|其中[^,]{0,12})[^,:|]{0,4}$", found.before)
        if about_a_part or found.after.startswith("/") or is_conditional(found):
            continue
        if (amount := _yuan(found)) and amount >= SMALLEST_BUDGET:
            readings.append(Reading("budget" if found["budget"] else "ceiling", found, amount, "CNY"))
    # A column with several amounts for one lot prices its items; only its total row, if any, is the lot's.
    rows = Counter(_column(reading) for reading in readings)
    for reading in readings:
        is_item = reading.found.line.span and rows[_column(reading)] > 1
        if not is_item or says("合计|总计", reading.found.line.chunk.text):
            yield reading


def read_bonds(lines: Lines) -> Iterator[Reading]:
    for name, names in [("bid_bond", _BID_BOND), ("performance_bond", _PERFORMANCE_BOND)]:
        label = _BOND.format(names=names, unit=_UNIT, is_=IS)
        shares = [
            *lines.find("保证金 担保 保函", rf"{label}(?P<base>{_BASE})?(?P<value>{SHARE})"),
            *lines.find("保证金 担保 保函", rf"(?P<base>{_BASE})(?P<value>{SHARE})[^\d,。;|\n]{{0,12}}?(?:{names})"),
        ]
        for found in shares:
            if not says(f"{_STATUTE}|{_PENALTY}|退还|返还", found.before[-12:] + found[0]) and not says(
                rf"^的?(?:作为)?(?:{_PENALTY})", found.after
            ):
                yield from measured(name, found, "budget" if says("预算", found["base"]) else None)
        for found in lines.find("保证金 担保 保函", rf"{label}(?P<value>{MONEY})(?![%\d.、)]|[年月个天日])"):
            if (amount := _yuan(found)) is not None and not says(_PENALTY, found.before[-12:]):
                yield Reading(name, found, amount, "CNY")
        none = r"不(?:需要?|收取?|[缴交]纳|要求)|无需|免收"
        waived = (
            rf"本(?:项目|次\w{{2}}|采购包)(?:{none})(?:[缴交]纳|[递提]交|收取)?(?:{names})"
            rf"|(?:{names})[:|](?:本项目)?(?:{none}|无(?!\w))"
        )
        for found in lines.find("保证金 担保", waived):
            if not is_conditional(found):
                yield Reading(name, found, Decimal(0), "CNY")


def read_payment_periods(lines: Lines) -> Iterator[Reading]:
    paid = (
        rf"(?P<value>{PERIOD})(?:\(\w{{2,4}}\))?[之以]?内,?(?P<between>[^。;\n\d]{{0,24}}?)(?:支付|付清|付款|结清|拨付)"
    )
    for found in lines.outside(Section.SCORING).find("支付 付清 付款 结清 拨付", paid):
        payer = compiled(rf"(?<![向给到])(?:({BUYER})|{SELLER})(?![提开的])").findall(found["between"])
        object_ = found["between"] + found.after.split(",")[0]
        if (payer and not payer[-1]) or says(
            f"{_PENALTY}|保证金|工资|服务费.{{0,6}}代理|代理服务费|退|申请|向(?:{BUYER})", object_
        ):
            continue
        lead = compiled("支付合同|[,:][^,]{0,12}%").split(found.before[-40:])[-1]
        trigger = next((name for name, words in _TRIGGERS.items() if says(words, lead)), None)
        if trigger or says(BUYER, found.sentence):
            yield from measured("payment_period", found, trigger)


def _yuan(found: Found) -> Decimal | None:
    """A bare number takes the unit of its label or column, and without one is not an amount."""
    value = quantity("".join(found["value"].split()))
    if value is None or not (value.unit == "CNY" or value.power or found["unit"]):
        return None
    return value.value * (10_000 if found["unit"] == "万元" and not value.power and "元" not in found["value"] else 1)


def _column(reading: Reading) -> tuple[object, ...]:
    chunk = reading.found.line.chunk
    return reading.name, chunk.source_id, chunk.table, reading.found.lot
