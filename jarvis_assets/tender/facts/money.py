"""Budgets, ceilings, bonds and payment periods."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from jarvis_assets.tender.facts.fields import fields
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
from jarvis_assets.tender.lots import lot_mentioned
from jarvis_assets.tender.review_records import Section

SMALLEST_BUDGET = 1000
MOST_OVER_CEILINGS = 5
# A number with no unit is in yuan if in 万元 it would be beyond belief.
SURELY_YUAN = 50_000

_UNIT = r"(?:\((?:如有|人民币|含税|单位:)?,?万?元?\)){0,2}"
_AMOUNT = rf"(?!\d{{1,2}}[)、]){MONEY}(?![%\d.]| \d|以[上下内]|\(含\)|[年月个天台套包日]|人(?!民)|/年)"
_OF_A_PART = r"(?:年度|其中[^,]{0,12})[^,:|]{0,4}$|(?:设备|软件|硬件|服务|部分|费)的?$"
BOND_BASE = (
    r"(?:本?项目|采购包?|政府采购|所投包?|总){0,3}"
    r"(?:合同|中标|成交|预算|最高限价|投标(?!保证金|担保)|报价)[^\d,。;|\n]{0,8}?"
)
BOND_NAMES = {
    "bid_bond": "(?:(?:投标|磋商|谈判|询价|响应|包)保证金|投标担保金|(?<![^\\W\\d])保证金(?=金额))",
    "performance_bond": "履约(?:保证金|担保|保函)",
}
# Only the words listed may stand between a bond and its size, or a period and its payment. Sentences about
# advances, refunds and warranties hold the same nouns and numbers, and differ in just these words.
_BOND_IS = (
    rf"(?:的?(?:金额|数额|比例|额度))?{_UNIT}{IS}"
    rf"(?:,?(?:需要|收取|[缴交]纳|金额|按照?|不低于|不少于|[应须为(])[,:]?){{0,4}}"
)
_IS_BOND = (
    rf"整?\)?(?:的?(?:标准|比例|金额|款项|现金))?"
    rf"(?:的|(?:向(?:{BUYER}))?(?:[缴交][纳存]|提[交供]|收取|支付)|[作转]为)?(?:本项目的?)?"
)
_THEN_PAYS = (
    rf"(?:,|由?(?:{BUYER})|[向给](?:{SELLER}|中标供应商|成交供应商)|一次性|全额|及时|办理|完成|予以|进行|[应须当]"
    r"|(?:[将凭按以]|通过|根据)[^,。;\n未不无]{1,16}?){0,6}?"
)
_PAYS = "支付|付清|付款|结清|拨付|汇[至入到]|转[账入]|划[拨入]"
_PENALTY = r"违约金|滞纳金|利息|赔偿|罚|扣[除减款]|没收"
_NO_BOND = rf"{_PENALTY}|预付|质[保量]|工资|服务费|付款|支付|不得?[超高]|(?<!不)(?<!不得)低于|上限|最高(?!限价)"
_OTHER_SUMS = {"bid_bond": f"履约|{_NO_BOND}", "performance_bond": f"投标保证金|{_NO_BOND}"}
_TRIGGERS = {
    "invoice": "发票",
    "acceptance": "验收|交付|交货|到货|完工|结算|(?:达到|满足|具备)[^,:]{0,8}条件|期满",
    "signing": "签订|签署|生效",
}


def read_totals(lines: Lines) -> Iterator[Reading]:
    ceilings = list(_totals(lines, "ceiling"))
    yield from _totals(lines, "budget")
    yield from ceilings
    # Outside government procurement few tenders publish a budget; the estimate or the ceiling is what will be spent.
    estimates = list(_totals(lines.within(Section.FRONT, Section.NOTICE, Section.INSTRUCTIONS), "estimate"))
    if allowed := sum(each.number or 0 for each in ceilings):
        # Far more than may be bid is the cost of the whole works that this purchase serves.
        estimates = [each for each in estimates if (each.number or 0) <= MOST_OVER_CEILINGS * allowed]
    for each in estimates or ceilings:
        yield replace(each, name="budget", word=each.name, rank=2 + each.rank)


def _totals(lines: Lines, name: str) -> Iterator[Reading]:
    readings = []
    for field in fields(lines, name, _AMOUNT, by_lot=True):
        found = field.found
        of_a_part = says(_OF_A_PART, found.before) and not lot_mentioned(found.before[-12:] + found[0])
        if of_a_part or found.after.startswith("/") or is_conditional(found):
            continue
        if (amount := _yuan(field.value, field.label + _unit_after(found))) and amount >= SMALLEST_BUDGET:
            # An amount for a lot that cannot be told from the others must not pass for the project's.
            of_some_lot = not found.lot and says("(?:包|标项|标段|品目)(?:最高|投标|采购)*$", found.before)
            readings.append(Reading(name, found, amount, "CNY", rank=int(of_some_lot or "不含税" in field.label[-6:])))
    # A column with several amounts for one lot prices its items; only its total row, if any, is the lot's.
    rows = Counter(_column(reading) for reading in readings)
    for reading in readings:
        is_item = reading.found.line.span and rows[_column(reading)] > 1
        if not is_item or says("合计|总计", reading.found.line.chunk.text[:40]):
            yield reading


def read_bonds(lines: Lines) -> Iterator[Reading]:
    lines = Lines(lines.having("保证金 担保金 履约担保 履约保函"))
    for name, names in BOND_NAMES.items():
        share = rf"(?P<base>{BOND_BASE})?(?P<value>{SHARE})"
        words = ["履约"] if name == "performance_bond" else ["保证金", "担保金"]
        shares, amounts = (
            " ".join(f"{word}+{sign}" for word in words for sign in signs.split())
            for signs in ("% 分之 一成 两成 二成 三成 四成 五成", "元 万 圆 ¥")
        )
        for found in lines.find(shares, names + _BOND_IS + share):
            # Without its base, a share may be one of the bond itself, as in "collected at 50%".
            if (found["base"] or (found.after[:1] in ("", ",") and "按" not in found[0])) and _sets_a_bond(found):
                yield from measured(name, found)
        for found in lines.find(shares, share + _IS_BOND + names):
            if (found["base"] or says("[缴交]纳$|提[交供]$|收取$", found.before)) and _sets_a_bond(found):
                yield from measured(name, found)
        for found in lines.find(shares, rf"(?P<base>{BOND_BASE})(?P<value>{SHARE})"):
            # In whatever order: the one share of a sentence that names this bond and no other sum.
            alone = len(compiled(SHARE).findall(found.sentence)) == 1 and not says(_OTHER_SUMS[name], found.sentence)
            if alone and says(names, found.sentence) and _sets_a_bond(found):
                yield from measured(name, found)
        labelled = [(field.found, field.label) for field in fields(lines, name, _AMOUNT, by_lot=True)]
        leading = [(found, "") for found in lines.find(amounts, rf"(?<![\d,.])(?P<value>{_AMOUNT}){_IS_BOND}{names}")]
        for found, label in labelled + leading:
            if (amount := _yuan(found["value"], label)) is not None and _sets_a_bond(found):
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
    period = rf"(?P<value>{PERIOD})(?:\(\w{{2,4}}\))?"
    # A part paid years later is retention money; only the whole price makes it a payment period.
    within = "[之以]?内|(?<=[日天])后|后(?=(?:一次性)?(?:付清|支付)全[款部])"
    patterns = {
        "付 结清 汇 转账 转入 划": rf"{period}(?:{within}){_THEN_PAYS}(?:{_PAYS})",
        "付款期限 付款周期 支付期限 支付周期": (
            rf"(?:付款|支付)"
            rf"(?:期限|周期){IS}[^\d,。;\n]{{0,16}}?{period}[之以]?内?(?![^。;,\n])"
        ),
    }
    for found in (each for search in patterns.items() for each in lines.outside(Section.SCORING).find(*search)):
        other_money = says(f"{_PENALTY}|保证金|工资|代理|退|申请|向(?:{BUYER})", found[0] + found.after.split(",")[0])
        by_seller = says(rf"(?:{SELLER})(?:[应须在于]|必须)[^,]{{0,24}}$", found.before) and not says(BUYER, found[0])
        by_seller |= says(rf"^\w{{0,2}}(?:{BUYER})", found.after) and says("[至入到]$", found[0])
        by_seller |= says(rf"(?:{SELLER})[应须需]?(?:赔偿|退还|返还)", found.before)
        lead = (
            compiled("支付合同|[,:][^,]{0,12}%").split(found.before[-40:])[-1] + found[0].partition(found["value"])[0]
        )
        trigger = next((name for name, words in _TRIGGERS.items() if says(words, lead)), None)
        # An invoice that must come first starts the clock, wherever the clause asks for it.
        trigger = trigger or ("invoice" if "发票" in found.before else None)
        if not other_money and not by_seller and (trigger or says(f"{BUYER}|期限|周期", found.sentence)):
            yield from measured("payment_period", found, trigger)


def _sets_a_bond(found: Found) -> bool:
    other = says(
        f"不得?超过|不得?高于|最高|上限|退还|返还|{_PENALTY}", compiled("[,)]").split(found.before[-12:])[-1] + found[0]
    )
    return not other and not says(rf"^的?(?:作为)?(?:{_PENALTY})", found.after)


def _yuan(written: str, label: str) -> Decimal | None:
    """A bare number takes the unit of its label or column."""
    value = quantity("".join(written.split()))
    if value is None:
        return None
    if value.power or says("[元圆]", written):
        return value.value
    if says(r"万元\)", label):
        return value.value * 10_000
    return value.value if value.unit == "CNY" or says(r"元\)", label) or value.value >= SURELY_YUAN else None


def _unit_after(found: Found) -> str:
    return found.after[:4] if says(r"^\(万?元\)", found.after) else ""


def _column(reading: Reading) -> tuple[object, ...]:
    chunk = reading.found.line.chunk
    return reading.name, chunk.source_id, chunk.table, reading.found.lot
