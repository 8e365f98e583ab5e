"""Volumes, prices, orders, users and the like, from tables and sentences. One whose unit is not printed is left out."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any

from jarvis_assets.core.quantities import PERCENT, plain_number
from jarvis_assets.core.text import HAN, IDEOGRAPH
from jarvis_assets.documents.blocks import Row
from jarvis_assets.documents.document import Document
from jarvis_assets.documents.tables.amounts import POWERS
from jarvis_assets.documents.tables.headings import currency_of, power_of
from jarvis_assets.financials.columns import Column
from jarvis_assets.financials.currencies import bare_dollar
from jarvis_assets.financials.dated import DatedTable
from jarvis_assets.financials.prose import Sentence, operations, quantities_in, says, sentences_with, years_in
from jarvis_assets.financials.records import Measure
from jarvis_assets.financials.statements import Setting

_Unit = tuple[str, int, str | None]
"""Its word, its scale and its currency."""
_DIGIT = re.compile(r"\d")
_LINK = re.compile(
    r"(?i)(?:\s|\([^()]*\)|金额|总额|合计|总计|本年|约|为|达到?|人民币"
    r"|\b(?:of|was|were|is|totall?ed|reached|stood at|approximately|about)\b"
    r"|(?:at|as of) \w+ \w+,? 20\d\d,?|(?:increased|decreased|grew|rose|fell) (?:by )?[\d.]+% to)*"
)
_HOLDS = (
    r"\b(?:had|has|have|employ(?:s|ed)?|operat(?:es?|ed))(?: a total of| approximately| about)*"
    r" ([\d,.]+)( million)? ((?:[a-z-]+ ){0,2}"
)
_GROWTH = re.compile(r",同比(增长|增加|下降|减少)([\d.]+\d)%")
_PREFIX = re.compile(
    rf"(?:(?![司团内末年的]){IDEOGRAPH}){{0,10}}$|(?:(?!(?:[Oo]ur|[Tt]he|and|of|with|an?) )[A-Za-z-]+ ){{0,2}}$"
)
_NOT_THE_MEASURE = r"(?i)cost|expense|change|increase|decrease|additions|\bper\b|%|revenue|tax|比|率|成本|费用|增减"
_SCALE = r"(百万|[万亿]|千(?![克升瓦米])|thousand|million|billion|'?000'?)?s?(?: of)? ?"
_VOLUMES_HEADING = re.compile(r"单位[ |]+生产量[ |]+销售量[ |]+库存量")


def measures_of(document: Document, tables: list[DatedTable], setting: Setting) -> list[Measure]:
    if not setting.calendar.months:
        return []
    tabled = [measure for table in tables if not table.title for measure in _in_table(table, setting)]
    captions = {measure.name.lower() for measure in tabled}
    told = (
        measure
        for page in document.pages
        for sentence in sentences_with(operations().measure_cues, page)
        if _DIGIT.search(page.text, sentence.start, sentence.end)
        for measure in (*_named_first(sentence, setting), *_counted(sentence, setting))
        if measure.name.lower() not in captions
    )
    found: dict[object, Measure] = {}
    for measure in (*tabled, *told):
        found.setdefault((measure.kind, measure.period_start, measure.period_end, measure.value), measure)
    # Segments repeat a caption, and nothing then says whose each value is.
    names = [(each.name.lower(), each.period_start, each.period_end) for each in found.values()]
    return [each for each, name in zip(found.values(), names, strict=True) if names.count(name) == 1]


@cache
def _names() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{words.name})" for kind, words in operations().measures.items()), re.I)


def _measure(kind: str, setting: Setting, column: Column | None = None, /, **facts: Any) -> Measure:
    end = column.end if column else setting.calendar.period_end
    months = (column and column.months) or setting.calendar.months
    return Measure(kind=kind, **setting.period(end, None if operations().measures[kind].at_date else months), **facts)


def _unit(text: str) -> tuple[str, int] | None:
    """A unit of quantity that ends a caption, and its scale."""
    units = "|".join(sorted(operations().units, key=len, reverse=True))
    if not (found := re.search(rf"(?i)(?:^|[ (|])(?:in )?{_SCALE}({units})\)?$", text)):
        return None
    return found[2], POWERS.get(found[1].lower(), 3) if found[1] else 0


def _in_table(table: DatedTable, setting: Setting) -> Iterator[Measure]:
    if any(_VOLUMES_HEADING.search(line.text) for line in table.above):
        yield from _volumes_by_product(table, setting)
    product = ""
    for row in table.rows if table.layout else ():
        if row.above:
            product = row.above[-1].text if len(row.above[-1].text) < 16 and HAN.match(row.above[-1].text) else ""
        named = _names().search(row.caption)
        if not named or says(_NOT_THE_MEASURE, row.caption) or not (unit := _row_unit(row, named, table, setting)):
            continue
        kind, (word, power, currency) = str(named.lastgroup), unit
        facts = {"name": f"{product} {row.caption[: named.end()]}".strip(), "unit": word, "currency": currency}
        for column, cell in table.cells(row).items():
            dated = column.months or operations().measures[kind].at_date
            if dated and cell.value and not cell.percent and column.restated is not False:
                yield _measure(kind, setting, column, **facts, **cell.sized(power), **setting.printed(row))


def _row_unit(row: Row, named: re.Match[str], table: DatedTable, setting: Setting) -> _Unit | None:
    kind, rest = str(named.lastgroup), row.caption[named.end() :]
    words = operations().measures[kind]
    own = power_of(rest.strip())
    if unit := _unit(rest):
        return *unit, None
    if not re.fullmatch(r"(?i)(?:\s|\([^()]*\)|,?(?: at| end| of| the| period| year)+)*", rest):
        return None
    if words.money:
        power = own if own is not None or kind == "price" else table.power
        currency = currency_of(row.text, bare_dollar(setting.currency)) or table.currency
        whole_price = kind == "price" and not table.power
        return (currency, power or 0, currency) if currency and (power is not None or whole_price) else None
    return ("", own or 0, None) if words.counted and (own is not None or not table.power) else None


def _volumes_by_product(table: DatedTable, setting: Setting) -> Iterator[Measure]:
    """Shanghai's template: product, unit, three quantities and their three growth rates."""
    for row in table.rows:
        if len(row.amounts) == 6 and (unit := _unit(row.caption)):
            product = row.caption.replace("|", " ").rpartition(" ")[0].strip() or "".join(
                line.text for line in row.above[-2:] if "%" not in line.text
            )
            kinds = (("production", "生产量"), ("volume", "销售量"), ("stock", "库存量"))
            for (kind, name), cell, growth in zip(kinds, row.amounts[:3], row.amounts[3:], strict=True):
                if cell.value:
                    facts = {"name": f"{product} {name}", "unit": unit[0], "growth_pct": growth.value}
                    yield _measure(kind, setting, **facts, **cell.sized(unit[1]), **setting.printed(row))


def _is_of_this_period(before: str, sentence: str, setting: Setting) -> bool:
    """By the last year named before the number or else the first after it, of which there may be none."""
    words, calendar = operations(), setting.calendar
    year = (years_in(before)[-1:] or years_in(sentence)[:1] or [calendar.period_end.year])[0]
    other_period = says(r"quarter|month|季度|[上去]年|累计|新增|\d月(?!末|底|3)", before)
    plain = not (other_period or says(words.forward, before) or says(words.others, before))
    return (
        plain
        and says(words.own, before)
        and year in (calendar.period_end.year, calendar.year_name if calendar.months == 12 else 0)
    )


def _named_first(sentence: Sentence, setting: Setting) -> Iterator[Measure]:
    """As in "our backlog was $4.2 billion"."""
    text = sentence.text
    for named in _names().finditer(text):
        link = _LINK.match(text, named.end())
        start = link.end() if link else named.end()
        rest, kind = text[start : start + 50], str(named.lastgroup)
        amount = next(iter(quantities_in(rest, setting.filing)), None) if re.match(r".{0,4}\d", rest) else None
        if not amount or amount.start or amount.unit == PERCENT or not _is_of_this_period(text[:start], text, setting):
            continue
        words, is_money = operations().measures[kind], str(amount.unit).isupper()
        if is_money and words.money:
            fits = kind == "price" or amount.power > 0
        else:
            fits = amount.unit in operations().units and not re.match(r"/| per", rest[amount.end :])
        if fits:
            prefix, growth = _PREFIX.search(text, 0, named.start()), _GROWTH.match(rest, amount.end)
            yield _measure(
                kind,
                setting,
                name=(prefix[0] if prefix else "") + named[0],
                value=plain_number(amount.value),
                step=f"{amount.step:f}",
                unit=amount.unit,
                currency=amount.unit if is_money else None,
                growth_pct=Decimal(growth[2]) * (1 if "增" in growth[1] else -1) if growth else None,
                **sentence.printed(setting.filing),
            )


def _counted(sentence: Sentence, setting: Setting) -> Iterator[Measure]:
    """As in "we had approximately 5,500 employees"."""
    text = sentence.text
    for kind, words in operations().measures.items():
        found = words.counted and re.search(
            rf"{_HOLDS}(?:{words.counted}))(?! (?:in|at|who|that|located|based|working)\b)", text
        )
        amount = next(iter(quantities_in(found[1] + (found[2] or ""), setting.filing)), None) if found else None
        if found and amount and _is_of_this_period(text[: found.start()], text, setting):
            size = {"value": plain_number(amount.value), "step": f"{amount.step:f}"}
            yield _measure(kind, setting, name=found[3], unit="", **size, **sentence.printed(setting.filing))
