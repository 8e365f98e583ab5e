"""A value as read from the text, and the pieces of pattern that the readers share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from jarvis_assets.core.quantities import Quantity, chinese_number, find_quantities, plain_number
from jarvis_assets.tender.lines import Found, compiled, says
from jarvis_assets.tender.wording import facts_file

NUMBER = r"(?:\d{1,4}+(?:\.\d{1,4})?|[一二三四五六七八九十两百]{1,4})"
_FRACTION = (
    "(?<![一二三四五六七八九十])(?:[三四五八]|[二]?十)分之[一二三]|(?<=[额价款的])[一二两三四五]成(?![本交果品员立])"
)
SHARE = rf"(?:(?<![\d.])\d{{1,3}}(?:\.\d{{1,4}})?%|百分之{NUMBER}|{_FRACTION})"
PERIOD = rf"(?<![\d.年月])(?:{NUMBER}|半(?=年))个?(?:工作日|日历[日天]|自然日|日|天|(?<=个)月|周?年)"
# A narrow column can break a number over two lines.
MONEY = (
    r"(?:人民币|RMB|¥|￥){0,2}:?"
    r"(?:\d[\d,]{0,18}+(?:[ \n][\d,]{1,12}+(?=\.\d\d|$))?+(?:\.\d{1,6})?+[万亿]?+元?+"
    r"|[壹贰叁肆伍陆柒捌玖拾][壹贰叁肆伍陆柒捌玖拾佰仟万亿零]{0,24}[元圆])"
)
# Between a label and its value.
IS = r"(?:[:|为是\n]){0,3}"
BUYER = "采购人|采购方|采购单位|招标人|甲方|买方|需方"
SELLER = "中标人|中标方|中标单位|成交人|供应商|投标人|乙方|卖方|供方"

_DAYS: dict[str, Decimal | int] = {"day": 1, "working_day": Decimal("1.4"), "week": 7, "month": 30, "year": 360}


@dataclass(frozen=True, slots=True)
class Reading:
    name: str
    found: Found
    number: Decimal | None = None
    unit: str | None = None
    day: date | None = None
    word: str | None = None
    rank: int = 0
    """Of the readings of one name, only those of the lowest rank count. Above 0 are defaults and stand-ins."""


def quantity(text: str) -> Quantity | None:
    if fraction := compiled("([二三四五八十]{1,2})分之(.)|([一二两三四五])成").fullmatch(text):
        whole, part, tenths = fraction.groups()
        text = f"{100 * chinese_number(part or tenths) / chinese_number(whole or '十'):.4g}%"
    return next(iter(find_quantities(text.replace("半年", "6个月"))), None)


def quantified(matches: Iterable[Found]) -> Iterator[tuple[Found, Quantity]]:
    """Those whose `value` group is a quantity, each with it."""
    return ((found, value) for found in matches if (value := quantity(found["value"])))


def measured(name: str, found: Found, word: str | None = None) -> list[Reading]:
    """The quantity in the match's `value` group, if it is one."""
    value = quantity(found["value"])
    is_default = says("另有[规约]定", found.before)
    return [Reading(name, found, value.value, value.unit, word=word, rank=int(is_default))] if value else []


def is_conditional(found: Found) -> bool:
    """Standard text that covers every case, such as "if consortia are accepted", decides nothing."""
    return says(r"若|如果|假如|(?:^|[,(、.)])如(?!下)|凡|对于|除非|无论|未[载列注写]明|视为|注明", found.before[-40:])


def in_days(number: Decimal, unit: str | None) -> Decimal:
    """For comparing periods. A month is 30 days, and five working days are a week."""
    return number * _DAYS[unit or "day"]


def displayed(number: Decimal, unit: str | None) -> str:
    if unit == "CNY" and number >= 10_000 and number % 100 == 0:
        return plain_number(number / 10_000) + facts_file().units["ten_thousand_yuan"]
    return plain_number(number) + facts_file().units.get(unit or "", "")
